"""Payoffs one to a row: player, against, action, other action, payoff and, optionally, standard error.

Without the first two columns the game is one population. A row with no opponent is an own payoff.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from bendixson.formats import error_bars
from bendixson.formats.notation import decimal_mark, value
from bendixson.formats.rows import Table, place, simplified
from bendixson.model.building import as_integers
from bendixson.model.errors import InputError, quoted
from bendixson.model.files import revived
from bendixson.model.game import Game

_HEADINGS = {
    "player": {"player"},
    "against": {"against", "opponent", "otherplayer"},
    "action": {"action", "strategy", "ownaction", "playeraction"},
    "other action": {"otheraction", "other", "otherstrategy", "opponentaction", "againstaction"},
    "payoff": {"payoff", "payoffs", "reward", "utility", "fitness", "mean", "value"},
    "standard error": error_bars.HEADINGS,
}
_NAMES = ("player", "against", "action", "other action")
Key = tuple[str, ...]
"""The cells under `_NAMES`."""


def columns(table: Table) -> dict[str, int] | None:
    """The column under each heading, or None if this is no long table."""
    line, top = table.head[0]
    pairs = itertools.product(enumerate(top), _HEADINGS.items())
    matches = [(heading, column) for (column, cell), (heading, known) in pairs if simplified(cell) in known]
    if len(found := dict(matches)) < 3:
        return None
    for heading, column in matches:
        if found[heading] != column:
            raise InputError(f"line {line}: two columns could hold the {heading}. Rename one.")
    needed = [*(_NAMES if found.keys() & _NAMES[:2] else _NAMES[2:]), "payoff"]
    for heading in needed:
        if heading not in found:
            raise InputError(f"line {line}: no column is headed {quoted(heading)}. A long table needs one.")
    return found


def read(table: Table, columns: dict[str, int], decimal: str | None) -> Game:
    lines, cells = _by_column(table)
    # A workbook marks its text as such, and needs no quote.
    named = functools.cache(revived) if table.delimiter else str
    alone = ["population"] * len(lines)
    names = [list(map(named, cells[columns[name]])) if name in columns else alone for name in _NAMES]
    keys = list(zip(*names))
    filled = all(names[0]) and all(names[2]) and list(map(bool, names[1])) == list(map(bool, names[3]))
    if not filled or len(set(keys)) < len(keys):
        _refuse_first_bad(lines, keys)
    numeric = [columns[heading] for heading in ("payoff", "standard error") if heading in columns]
    if not any(cells[numeric[-1]]):
        numeric = numeric[:1]
    mark = decimal_mark(itertools.chain(*(cells[column] for column in numeric)), decimal)
    games = [
        _game(dict(zip(keys, _numbers(lines, cells[column], column, mark, column != numeric[0]))))
        for column in numeric
    ]
    return replace(games[0], errors=games[1].store if len(games) > 1 else None)


def _by_column(table: Table) -> tuple[list[int], list[list[str]]]:
    """The line of each row, and the cells under each heading."""
    width, lines, flat = len(table.head[0][1]), [], []
    for line, cells in table.rows(skip=1):
        if len(cells) > width:
            raise InputError(
                f"line {line} has {len(cells)} cells under {width} headings. Quote cells with commas."
            )
        lines.append(line)
        flat += cells + [""] * (width - len(cells))
    if not lines:
        raise InputError("The table has no payoffs.")
    return lines, [flat[column::width] for column in range(width)]


def _refuse_first_bad(lines: list[int], keys: list[Key]) -> None:
    seen: dict[Key, int] = {}
    for line, key in zip(lines, keys):
        if not (key[0] and key[2]) or bool(key[1]) != bool(key[3]):
            raise InputError(f"line {line} has nothing under {quoted(_NAMES[key.index('')])}. Fill it in.")
        if seen.setdefault(key, line) != line:
            raise InputError(
                f"line {line} repeats the case of line {seen[key]}. Give one payoff for each case."
            )


def _numbers(lines: list[int], cells: list[str], column: int, mark: str, is_error: bool) -> list[float]:
    numbers = [value(cell, mark) for cell in cells]
    if (bad := ~np.isfinite(numbers) | (is_error and np.less(numbers, 0))).any():
        what = "a standard error. Write 0 for an exact payoff" if is_error else "a finite number"
        raise InputError(f"{place(lines[bad.argmax()], column, cells[bad.argmax()])} is not {what}.")
    return numbers


def _game(payoffs: dict[Key, float]) -> Game:
    actions: dict[str, dict[str, None]] = {}
    for side in (0, 1):
        for player, action in dict.fromkeys(map(itemgetter(side, side + 2), payoffs)):
            if player:
                actions.setdefault(player, {})[action] = None
    names = dict(zip(actions, as_integers(list(actions))))
    edges, own = {}, {}
    for player, against in dict.fromkeys(map(itemgetter(0, 1), payoffs)):
        others = actions.get(against, [""])
        matrix = [[_entry(payoffs, (player, against, a, b)) for b in others] for a in actions[player]]
        if against:
            edges[names[player], names[against]] = matrix
        else:
            own[names[player]] = np.ravel(matrix)
    labels = [list(listed) for listed in actions.values()]
    return Game.network(edges, own, players=names.values(), actions=labels)


def _entry(payoffs: dict[Key, float], key: Key) -> float:
    if key not in payoffs:
        case = ", ".join(f"{name} {quoted(cell)}" for name, cell in zip(_NAMES, key) if cell)
        raise InputError(f"No row has {case}. Add it, or check the spelling of the names.")
    return payoffs[key]


def rows(game: Game) -> Iterator[list[Any]]:
    """The heading and the rows of a game's long table."""
    stores = [store.blocks for store in (game.store, game.errors) if store is not None]
    blocks = [store for store in stores if store is not None]
    if not blocks:
        raise InputError("A table cannot hold a normal form of three or more players. Use .toml or .nfg.")
    yield list(_HEADINGS)[: 4 + len(blocks)]
    first, shares = blocks[0], blocks[0].shares
    for i, name in enumerate(map(str, game.names)):
        edges = range(first.indptr[i], first.indptr[i + 1])
        for edge in edges:
            j = first.against[edge]
            cases = itertools.product(game.actions_of(i), game.actions_of(j))
            numbers = [(shares[edge] * store.block(i, edge)).ravel().tolist() for store in blocks]
            yield from ([name, str(game.names[j]), *case, *cells] for case, *cells in zip(cases, *numbers))
        own = np.array([store.own[game.offsets[i] : game.offsets[i + 1]] for store in blocks])
        if own.any() or not edges:
            yield from (
                [name, "", action, "", *cells] for action, cells in zip(game.actions_of(i), own.T.tolist())
            )
