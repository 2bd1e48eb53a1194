"""What `record=` keeps of a large game: means by cell type, or chosen players."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Ints, stretches
from bendixson.model.axes import axes_of
from bendixson.model.errors import InputError, quoted, suggestion
from bendixson.model.game import Game
from bendixson.model.stores import Meetings


class Projection(NamedTuple):
    matrix: sparse.csr_array
    """Shape (outputs, size)."""
    columns: tuple[tuple[Any, str], ...]
    """The player or group, and the action, of each output."""


def projection_of(game: Game, record: Any) -> Projection | None:
    """None keeps all; "mean" the mean over players; "types" the mean of each type; a list its players."""
    if record is None:
        return None
    if not isinstance(record, str):
        return _chosen(game, record)
    if record not in ("mean", "types"):
        raise InputError(f'record must be "mean", "types" or a list of players, not {quoted(record)}.')
    if record == "mean":
        return _means(game, np.zeros(game.count, dtype=int), ("mean",))
    store = game.stages[0].store
    if not isinstance(store, Meetings) or store.types is None:
        raise InputError('record="types" needs a social game with cell types. Use "mean" or a list of cells.')
    return _means(game, store.reward_of, store.types)


def _means(game: Game, groups: Ints, names: tuple[str, ...]) -> Projection:
    actions = game.size // game.count
    if (np.diff(game.offsets) != actions).any():
        raise InputError("A mean over players needs them all to have the same number of actions.")
    rows = (groups[:, None] * actions + np.arange(actions)).ravel()
    weights = np.repeat(1 / np.bincount(groups)[groups], actions)
    matrix = sparse.csc_array((weights, rows, np.arange(game.size + 1)), (len(names) * actions, game.size))
    return Projection(
        matrix.tocsr(), tuple((name, action) for name in names for action in game.actions_of(0))
    )


def _chosen(game: Game, names: Any) -> Projection:
    if not np.iterable(names) or not len(names := list(names)):
        raise InputError('record must be "mean", "types" or a list of at least one player.')
    for name in names:
        if name not in game.names:
            raise InputError(
                f"record names {quoted(name)}, who is not a player.{suggestion(name, game.names[:999])}"
            )
    players = np.array([game.names.index(name) for name in names])
    counts = np.diff(game.offsets)[players]
    picked = stretches(game.offsets[players], counts)
    matrix = sparse.csr_array(
        (np.ones(len(picked)), picked, np.arange(len(picked) + 1)), (len(picked), game.size)
    )
    return Projection(matrix, axes_of(game, players))
