"""A game's payoffs as one run of numbers, from which games of the same shape are made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.model.axes import index_of, player_of
from bendixson.model.errors import InputError, quoted, real, suggestion
from bendixson.model.game import Game
from bendixson.model.schedule import Schedule
from bendixson.model.stores import Blocks, Meetings, Tensor


def entries_of(store: Tensor | Blocks) -> Floats:
    """A new array with each number that a file would hold for this store."""
    if isinstance(store, Tensor):
        return store.tensors.flatten()
    return store.entries.copy() if isinstance(store, Meetings) else np.append(store.entries, store.own)


def with_entries(game: Game, entries: Floats) -> Game:
    """The game with other numbers in place of `entries_of(game.store)`, and without standard errors."""
    store = game.store
    if isinstance(store, Tensor):
        store = Tensor(entries.reshape(store.tensors.shape))
    elif isinstance(store, Meetings):
        store = replace(store, entries=entries, rewards=entries.reshape(store.rewards.shape))
    else:
        store = replace(store, entries=entries[: -game.size], own=entries[-game.size :])
    return replace(game, store=store, errors=None)


def measured_stages(game: Game) -> list[Game]:
    """The game, or a schedule's games. Phases with the same payoffs are one measurement, and count once."""
    return list({entries_of(stage.store).tobytes(): stage for stage in game.stages}.values())


def shifted(game: Game, places: Ints, shifts: Floats) -> Game:
    """The game with `shifts` added to these places of the entries of its `measured_stages`, end to end."""
    parts = [entries_of(stage.store) for stage in measured_stages(game)]
    entries = np.concatenate(parts)
    entries[places] += shifts
    if not isinstance(game, Schedule):
        return with_entries(game, entries)
    pieces = np.split(entries, np.cumsum([len(part) for part in parts])[:-1])
    drawn = {part.tobytes(): piece for part, piece in zip(parts, pieces)}
    stages = (with_entries(stage, drawn[entries_of(stage.store).tobytes()]) for stage in game.stages)
    return Schedule(
        *(replace(phase, game=stage) for phase, stage in zip(game.phases, stages)), name=game.name
    )


def with_payoff(game: Game, entry: Sequence[Any], value: float) -> Game:
    """A copy of the game in which one payoff has another value. Actions are names or indices.

    In a population, `entry` is (action, other action). In a normal form it is (player, each player's action).
    In a network it is (player, against, action, other action), or (player, action) for an own payoff.
    In a social game it is (cell type or cell, action, other action), or the last two if all share a matrix.
    """
    if not isinstance(game, Game):
        raise InputError(f"The first argument must be a Game, not {type(game).__name__}.")
    words, store = list(entry) if isinstance(entry, tuple | list) else [entry], game.store
    if isinstance(store, Tensor):
        place = _in_tensor(game, words)
    elif isinstance(store, Meetings):
        place = _in_rewards(game, store, words)
    else:
        place = _in_blocks(game, store, words)
    entries = entries_of(store)
    entries[place] = real(value, "The payoff")
    return replace(with_entries(game, entries), errors=game.errors)


def _require(words: list[Any], length: int, form: str) -> None:
    if len(words) != length:
        raise InputError(f"A payoff of this game is named by {form}, not by {', '.join(map(quoted, words))}.")


def _in_tensor(game: Game, words: list[Any]) -> int:
    _require(
        words, 1 + game.count, f"the player who is paid, and then the action of each of {game.count} players"
    )
    actions = (index_of(game, player, action) for player, action in enumerate(words[1:]))
    return int(np.ravel_multi_index((player_of(game, words[0]), *actions), (game.count, *game.shape)))


def _in_blocks(game: Game, store: Blocks, words: list[Any]) -> int:
    if len(words) == 2 and game.count == 1 and len(store.against):
        words = [game.names[0], game.names[0], *words]
    if len(words) == 2:
        player = player_of(game, words[0])
        return len(store.entries) + int(game.offsets[player]) + index_of(game, player, words[1])
    _require(words, 4, "player, against, action, other action" if game.count > 1 else "action, other action")
    player, against = player_of(game, words[0]), player_of(game, words[1])
    edges = np.arange(store.indptr[player], store.indptr[player + 1])
    if not len(edges := edges[store.against[edges] == against]):
        raise InputError(f"No edge pays {quoted(words[0])} against {quoted(words[1])}. Add one to the game.")
    row, column = index_of(game, player, words[2]), index_of(game, against, words[3])
    return int(store.begins[edges[0]]) + row * game.shape[against] + column


def _in_rewards(game: Game, store: Meetings, words: list[Any]) -> int:
    if len(store.rewards) == 1:
        _require(words, 2, "action, other action")
        matrix = 0
    else:
        _require(words, 3, f"cell{' type' * bool(store.types)}, action, other action")
        if store.types and str(words[0]) not in store.types:
            raise InputError(f"{quoted(words[0])} is not a cell type.{suggestion(words[0], store.types)}")
        owner = words[0]
        matrix = store.types.index(str(owner)) if store.types else store.reward_of[player_of(game, owner)]
    cell = int(np.argmax(store.reward_of == matrix))
    actions = (index_of(game, cell, action) for action in words[-2:])
    return int(np.ravel_multi_index((matrix, *actions), store.rewards.shape))
