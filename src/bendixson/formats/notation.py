"""Numbers as people and spreadsheets write them in a cell."""

import math
import re
from collections.abc import Iterable

from bendixson.formats.text import number
from bendixson.model.errors import InputError

_PLAIN = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\xa0": " ", "\N{NARROW NO-BREAK SPACE}": " "}
)
_NUMBER = re.compile(r"[-+]?(?:[.,]?\d[\d.,' ]*+(?:e[-+]?\d+|/\d+)?|nan|inf(?:inity)?)", re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[,' ]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[.' ]\d{3})+(?:,\d*)?"),
}
"""Digits in groups of three, by decimal mark."""


def is_number(cell: str) -> bool:
    """Whether the cell is meant as a number, under either decimal mark."""
    return bool(_NUMBER.fullmatch(cell.translate(_PLAIN)))


def value(cell: str, decimal: str) -> float:
    """The cell's number under this decimal mark, or NaN."""
    if decimal == ".":
        try:
            return float(cell)
        except ValueError:
            pass
    cell = cell.translate(_PLAIN)
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    elif decimal == "," and "." in cell:
        return math.nan
    return number(cell.replace(decimal, "."))


def decimal_mark(cells: Iterable[str], given: str | None = None) -> str:
    """The mark under which the cells are numbers. If both fit and they disagree, the user must choose."""
    if given is not None:
        if given not in (".", ","):
            raise InputError(f'decimal must be "." or ",", not {given!r}.')
        return given
    marked = [cell for cell in cells if "," in cell or "." in cell]
    if not any("," in cell for cell in marked):
        return "."
    fits = {mark: sum(not math.isnan(value(cell, mark)) for cell in marked) for mark in ".,"}
    if fits["."] == fits[","] == len(marked):
        raise InputError(
            f"In {marked[0]!r} the mark may set off decimals or thousands. Write the numbers without "
            'thousands marks and with a decimal point, or give the option decimal as "." or ",".'
        )
    return max(fits, key=fits.__getitem__)
