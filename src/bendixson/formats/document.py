"""A game from the plain structure that TOML and JSON files hold."""

import functools
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from bendixson.formats.describing import FORMAT
from bendixson.formats.limits import MAX_ACTIONS, MAX_TOTAL_ACTIONS
from bendixson.formats.phases import schedule_of
from bendixson.formats.schema import Document, Payoffs, validated
from bendixson.model import building, contacts
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, finite_array, located, quoted, suggestion, whole
from bendixson.model.game import Game
from bendixson.model.stores import Blocks, Tensor, laid_out_alike

Actions = dict[str, Any]

_KEYS = {
    "payoffs": ("players",),
    "edges": ("players", "own"),
    "own": ("players",),
    "meets": ("players", "rewards", "types", "directed"),
    "graph": ("rewards", "types", "directed", "weight", "actions"),
}
"""The key that sets the kind of game, and the keys that may stand beside it."""


def from_dict(content: Any, folder: Path = Path()) -> Game:
    """The game of a file's content. Paths in it are relative to `folder`."""
    document = validated(content)
    if document.format != FORMAT:
        raise InputError(f"This version reads format {FORMAT}, not {document.format}. Upgrade bendixson.")
    if document.phases is not None:
        return schedule_of(content, lambda phase: from_dict(phase, folder))
    game = _game(document, folder)
    with located("errors"):
        errors = None if document.errors is None else _errors(document, game, folder)
    return replace(
        game,
        names=_integers(game.names) if document.numbered else game.names,
        labels=None if document.players and _only_counts(document.players) else game.labels,
        name=document.name,
        start=None if document.start is None else game.profile(document.start, "start"),
        positions=game.positions if document.positions is None else _positions(document.positions, game),
        errors=errors,
    )


def _game(document: Document, folder: Path) -> Game:
    kind = _kind(document)
    if document.graph is not None:
        return _on_graph_file(document, folder / document.graph, folder)
    actions = _actions(document.players)
    if kind == "payoffs":
        return Game.normal_form(*_each(document.payoffs, actions, kind), players=actions, actions=actions)
    return _social(document, actions) if kind == "meets" else _network(document, actions)


def _kind(document: Document) -> str:
    known = dict.fromkeys(key for kind, beside in _KEYS.items() for key in (kind, *beside))
    given = [key for key in known if getattr(document, key) is not None]
    kind = next((key for key in _KEYS if key in given), None)
    if kind is None:
        raise InputError("The game has no payoffs. Give payoffs, edges, or rewards beside meets or graph.")
    for key in given:
        if key != kind and key not in _KEYS[kind]:
            raise InputError(f"{quoted(key)} has no meaning beside {quoted(kind)}. Remove one of them.")
    if "rewards" in _KEYS[kind] and document.rewards is None:
        raise InputError(f'A game with {quoted(kind)} needs "rewards": a matrix by cell, by type or for all.')
    return kind


def _only_counts(players: Mapping[str, Any]) -> bool:
    return all(isinstance(actions, numbers.Real) for actions in players.values())


def _actions(players: Mapping[str, Any] | None) -> Actions:
    if not players:
        raise InputError('"players" is missing or empty. Give each player its action names or their count.')
    numbering, actions, total = functools.cache(lambda count: tuple(map(str, range(count)))), {}, 0
    for name, listed in players.items():
        is_list = isinstance(listed, list | tuple)
        if is_list and not all(isinstance(action, str | numbers.Real) for action in listed):
            raise InputError(f"The actions of {quoted(name)} must be a list of names, or a count.")
        count = whole(len(listed) if is_list else listed, f"the number of actions of {quoted(name)}")
        total += count
        if count > MAX_ACTIONS or total > MAX_TOTAL_ACTIONS:
            raise InputError(
                f"{quoted(name)} has too many actions. The limits are {MAX_ACTIONS:,} for a player and "
                f"{MAX_TOTAL_ACTIONS:,} in all."
            )
        actions[name] = listed if is_list else numbering(count)
    return actions


def _check_known(names: Iterable[str], players: Mapping[str, Any]) -> None:
    for name in names:
        if name not in players:
            raise InputError(f"{quoted(name)} is not one of the players.{suggestion(name, players)}")


def _each(table: Any, players: Mapping[str, Any], key: str) -> list[Any]:
    """The entries of a table by player, in player order."""
    with located(key):
        _check_known(table, players)
    for name in players:
        if name not in table:
            raise InputError(f"{key} has no entry for player {quoted(name)}. Give each player one.")
    return [table[name] for name in players]


def _network(document: Document, actions: Actions) -> Game:
    counts: dict[Any, int] = {name: len(listed) for name, listed in actions.items()}
    composed = {normalize("NFC", name): name for name in actions}

    def player(name: str) -> str:
        """An accent can be encoded in two ways, which look the same."""
        return name if name in actions else composed.get(normalize("NFC", name), name)

    edges = {}
    for i, edge in enumerate(document.edges or ()):
        pair = player(edge.player), player(edge.against)
        with located(f"edges[{i}]"):
            _check_known(pair, actions)
            if pair in edges:
                raise InputError(
                    f"{quoted(pair[0])} already has an edge against {quoted(pair[1])}. Add them up."
                )
            edges[pair] = building.payoff(edge.payoff, counts, *pair)
    with located("own"):
        _check_known(document.own or (), actions)
    return Game.network(edges, document.own, players=actions, actions=actions)


def _social(document: Document, actions: Actions) -> Game:
    index = {name: i for i, name in enumerate(actions)}
    pairs, weights = [], []
    for cell, neighbours in (document.meets or {}).items():
        with located(f"meets.{cell}"):
            _check_known([cell, *neighbours], actions)
        pairs += [(index[cell], index[other]) for other in neighbours]
        weights += [contacts.as_weight(weight, cell, other) for other, weight in neighbours.items()]
    rows, columns = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    graph = contacts.weighted(
        tuple(actions), rows, columns, np.array(weights), document.directed is not False
    )
    if not isinstance(document.types, Mapping | None):
        raise InputError('Beside "meets", "types" must be a table that gives each cell its type.')
    return Game.social(graph, document.rewards, types=document.types, players=actions, actions=actions)


def _on_graph_file(document: Document, path: Path, folder: Path) -> Game:
    types = document.types
    if isinstance(types, str) and Path(types).suffix:
        types = folder / types
    if not isinstance(document.weight, str | bool | None):
        raise InputError('"weight" must be the name of a column or an attribute, or false.')
    return Game.social(
        path,
        document.rewards,
        types=types,
        directed=document.directed,
        weight=document.weight,
        actions=document.actions,
    )


def _errors(document: Document, game: Game, folder: Path) -> Tensor | Blocks:
    numbers = {key: getattr(document.errors, key) for key in Payoffs.model_fields}
    errors, store = _game(document.model_copy(update=numbers), folder).store, game.store
    if not laid_out_alike(store, errors):
        raise InputError("They must be laid out like the payoffs, with one entry for each of theirs.")
    if any((part < 0).any() for part in errors.parts):
        raise InputError("A standard error cannot be negative.")
    return errors


def _positions(positions: Mapping[str, Any], game: Game) -> Floats:
    array = finite_array(_each(positions, dict.fromkeys(map(str, game.names)), "positions"), "positions")
    if array.shape[1:] not in ((2,), (3,)):
        raise InputError("positions must give each player two or three coordinates.")
    return array


def _integers(names: Iterable[Any]) -> tuple[int, ...]:
    try:
        integers = [int(name) for name in names]
    except ValueError:
        raise InputError('"numbered" is true, so the name of each player must be an integer.') from None
    return building.unique(integers, "the players")
