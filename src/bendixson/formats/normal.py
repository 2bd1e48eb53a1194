"""What the formats for normal forms share: checked shapes, and any game as one tensor per player."""

from collections.abc import Iterable

import numpy as np

from bendixson.formats.limits import check_normal_form
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, quoted, whole
from bendixson.model.game import Game
from bendixson.model.stores import Tensor


def checked_shape(counts: Iterable[float]) -> tuple[int, ...]:
    shape = tuple(whole(count, f"The number of actions of player {i + 1}") for i, count in enumerate(counts))
    check_normal_form(shape)
    return shape


def tensors_of(game: Game) -> Floats:
    """Each player's payoff, indexed by all players' actions."""
    store = game.store
    if isinstance(store, Tensor):
        return store.tensors
    if (own_edges := store.paid[store.paid == store.against]).size:
        raise InputError(
            f"{quoted(game.names[own_edges[0]])} plays against itself, which a normal form cannot express. "
            "Save the game as TOML or JSON."
        )
    check_normal_form(game.shape)
    actions = np.indices(game.shape, sparse=True)
    tensors = np.empty((game.count, *game.shape))
    for i, own in enumerate(game.split(store.own)):
        tensors[i] = own[actions[i]]
    for edge, (i, j, share) in enumerate(zip(store.paid, store.against, store.shares)):
        tensors[i] += share * store.block(i, edge)[actions[i], actions[j]]
    return tensors
