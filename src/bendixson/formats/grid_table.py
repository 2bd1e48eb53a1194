"""A matrix as a table: square for one population or a graph, or with cells such as `3, 1` for two players."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bendixson.formats import error_bars
from bendixson.formats.notation import decimal_mark, is_number, value
from bendixson.formats.rows import SAMPLE_ROWS, Row, Table, place, simplified
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, quoted
from bendixson.model.game import Game

_SEPARATORS = [re.compile(pattern) for pattern in (r";", r",\s", r",")]
_TIGHT_PAIR = re.compile(r"[-+]?\d+,\d+")
_BRACKETED = re.compile(r"\S?[\d.,]+ ?\([\d.,]+\)")
_NETWORK = "(A list of who meets whom needs rewards too: see --rewards, or Game.social.)"
_TOTALS = {"total", "totals", "sum", "mean", "average"}
_REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks"}
Labels = list[str] | None


class Notation(NamedTuple):
    """How each cell holds its numbers."""

    split: Callable[[str], list[str]]
    parts: int
    what: str

    def fits(self, cell: str) -> bool:
        parts = self.split(cell)
        return len(parts) == self.parts and all(map(is_number, parts))


def _halves(cell: str) -> list[str]:
    inner = cell[1:-1] if cell[:1] + cell[-1:] in ("()", "[]") else cell
    parts = next((parts for pattern in _SEPARATORS if len(parts := pattern.split(inner)) > 1), [inner])
    return [part.strip() for part in parts]


SINGLE = Notation(lambda cell: [cell], 1, "a finite number")
_PAIR = Notation(_halves, 2, "a pair of finite numbers such as 3, 1")
_MEASURED = Notation(
    lambda cell: [part.strip() for part in re.split(r"±|\+/?-", cell)],
    2,
    "a payoff and its error, as in 3 ± 0.1",
)


def read(table: Table, decimal: str | None) -> Game:
    rows = without_remarks(list(table.rows()))
    if tables := error_bars.parted(rows):
        (payoffs, labels), (errors, names) = (square(part, SINGLE, decimal) for part in tables)
        if errors.shape != payoffs.shape or names not in (None, labels):
            raise InputError(
                f"line {tables[1][0][0]}: the errors need the actions of the payoffs, in the same order."
            )
        return _measured(np.dstack([payoffs, errors]), labels)
    if any(_MEASURED.fits(cells[-1]) for _, cells in rows):
        return _measured(*square(rows, _MEASURED, decimal))
    if not _holds_pairs(rows, table.delimiter, decimal):
        numbers, labels = square(rows, SINGLE, decimal)
        return Game.population(numbers[..., 0], actions=labels)
    payoffs, down, across = _matrix(rows, _PAIR, decimal)
    actions = [labels or range(size) for labels, size in zip((down, across), payoffs.shape)]
    game = Game.normal_form(
        *np.moveaxis(payoffs, -1, 0), players=("row", "column"), actions=actions if down or across else None
    )
    return replace(game, notes=("Each cell was read as the payoffs of the row and of the column player.",))


def _measured(numbers: Floats, labels: Labels) -> Game:
    errors = Game.population(abs(numbers[..., 1])).store
    return replace(Game.population(numbers[..., 0], actions=labels), errors=errors)


def square(rows: list[Row], notation: Notation, decimal: str | None) -> tuple[Floats, Labels]:
    """The numbers of a table with the same labels on both sides, its columns in the order of its rows."""
    numbers, down, across = _matrix(rows, notation, decimal)
    if numbers.shape[0] != numbers.shape[1]:
        raise InputError(
            f"The table has {numbers.shape[0]} rows of {numbers.shape[1]} numbers, and must be square. "
            f"Two players need cells such as 3, 1. {_NETWORK}"
        )
    if down and across and down != across:
        column_of = {label.casefold(): j for j, label in enumerate(across)}
        order = [column_of.get(label.casefold(), i) for i, label in enumerate(down)]
        if len(set(order)) < len(order):
            stray = next(label for i, label in enumerate(down) if order.index(order[i]) < i)
            raise InputError(
                f"The row {quoted(stray)} has no column of its own. Use the same names for both."
            )
        numbers = numbers[:, order]
    return numbers, down or across


def _matrix(rows: list[Row], notation: Notation, decimal: str | None) -> tuple[Floats, Labels, Labels]:
    """The numbers as an array (rows, columns, parts), the rows' labels and the columns' labels."""
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in rows)
    rows = [(line, cells[margin:]) for line, cells in rows]
    rows, down, across = _unlabelled(rows, notation.fits)
    payoffs = _payoffs(rows, margin + (down is not None), notation, decimal)
    if across is not None and len(across) != payoffs.shape[1]:
        raise InputError(
            f"The heading names {len(across)} actions, but the rows have {payoffs.shape[1]} payoffs."
        )
    for label in (*(down or ())[-1:], *(across or ())[-1:]):
        if simplified(label) in _TOTALS:
            raise InputError(
                f"{quoted(label)} looks like a summary rather than an action. Remove or rename it."
            )
    return payoffs, down, across


def without_remarks(rows: list[Row]) -> list[Row]:
    """Without a last column of notes, nor lines of text that stand apart below the table."""
    end, top = len(rows), rows[0][1]
    while end > 1 and sum(map(bool, rows[end - 1][1])) == 1 and not is_number(rows[end - 1][1][-1]):
        end -= 1
    if end < len(rows) and rows[end][0] > rows[end - 1][0] + 1:
        rows = rows[:end]
    if simplified(top[-1]) in _REMARKS and any(top[:-1]):
        rows = [(line, cells[: len(top) - 1]) for line, cells in rows if any(cells[: len(top) - 1])]
    return rows


def _holds_pairs(rows: list[Row], delimiter: str | None, decimal: str | None) -> bool:
    """Whether cells hold two payoffs. A cell such as 2,5 may also be one, with a decimal comma."""
    body = [
        (line, cell)
        for line, cells in rows[:SAMPLE_ROWS]
        for cell in cells
        if is_number(cell) or _PAIR.fits(cell)
    ]
    pairs = [(line, cell) for line, cell in body if _PAIR.fits(cell)]
    if not pairs:
        return False
    if any(math.isnan(value(cell, ",")) and math.isnan(value(cell, ".")) for _, cell in pairs):
        return True
    if decimal == "," or len(pairs) < len(body) or not all(_TIGHT_PAIR.fullmatch(cell) for _, cell in pairs):
        return False
    if any(re.search(r",0\d", cell) for _, cell in pairs):
        return False
    if decimal == "." or delimiter in (",", None):
        return True
    raise InputError(
        f"line {pairs[0][0]}: {pairs[0][1]!r} may be two payoffs, or one with a decimal comma. Put a space "
        'after the comma for two, or give the option decimal as "," for one.'
    )


def _unlabelled(rows: list[Row], is_payoff: Callable[[str], bool]) -> tuple[list[Row], Labels, Labels]:
    """The payoffs' cells, the rows' labels and the columns' labels."""
    top, side = rows[0][1], [cells[0] for _, cells in rows[1:]]
    numbered = bool(side) and not is_payoff(top[0]) and top[1:] == side
    across = None
    if numbered or not any(map(is_payoff, top)):
        across, rows = top, rows[1:]
    if not rows:
        raise InputError("The table has no payoffs.")
    if not numbered and any(is_payoff(cells[0]) for _, cells in rows):
        return rows, None, across
    for line, cells in rows:
        if not cells[0]:
            raise InputError(f"line {line} has no label, and no number in its first cell. Fill it in.")
    if across is not None and (not across[0] or len(across) >= max(len(cells) for _, cells in rows)):
        across = across[1:]
    return [(line, cells[1:]) for line, cells in rows], [cells[0] for _, cells in rows], across


def _payoffs(rows: list[Row], margin: int, notation: Notation, decimal: str | None) -> Floats:
    """An array (rows, columns, parts)."""
    split = notation.split
    mark = decimal_mark((part for _, cells in rows for cell in cells for part in split(cell)), decimal)
    width, payoffs = max(1, *(len(cells) for _, cells in rows)), []
    for line, cells in rows:
        for column, cell in enumerate(cells + [""] * (width - len(cells))):
            numbers = [value(part, mark) for part in split(cell)]
            if len(numbers) != notation.parts or not all(map(math.isfinite, numbers)):
                cure = f"Every row needs {width} of them. {_NETWORK}"
                if _BRACKETED.fullmatch(cell):
                    cure = "Write a payoff and its standard error as in 3 ± 0.1 or 3 +/- 0.1."
                raise InputError(f"{place(line, margin + column, cell)} is not {notation.what}. {cure}")
            payoffs += numbers
    return np.reshape(payoffs, (len(rows), width, -1))
