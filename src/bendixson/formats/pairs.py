"""Lists of who meets whom: edge lists, and tables with a header."""

import math
from array import array
from collections import defaultdict
from itertools import count, zip_longest
from unicodedata import normalize

import numpy as np

from bendixson.formats.notation import decimal_mark, is_number, value
from bendixson.formats.rows import Table, place, simplified
from bendixson.model.arrays import Floats, Ints
from bendixson.model.building import as_integers
from bendixson.model.contacts import Contacts, reading, weighted
from bendixson.model.errors import InputError, quoted, suggestion

_ENDS = [
    ("source", "target"),
    ("from", "to"),
    ("pre", "post"),
    ("src", "dst"),
    ("cell", "neighbour"),
    ("cell", "neighbor"),
    ("cell1", "cell2"),
    ("node1", "node2"),
]
"""Headings that mark the two cells of a pair, wherever their columns stand."""
_NOT_WEIGHTS = {"", "id", "index", "edgeid", "row", "time", "timestamp", "date", "year"}


def read(table: Table, expects_header: bool, weight: str | bool | None, directed: bool | None) -> Contacts:
    header = _header(table, expects_header)
    ends = _ends(header)
    column = _weight_column(table, header, ends, weight)
    labels, pairs, weights = _pairs(table, header, ends, column)
    names, notes = list(as_integers(labels)), list(table.notes)
    if header:
        notes.append(f"Pairs are in the columns {quoted(header[ends[0]])} and {quoted(header[ends[1]])}.")
    source = None if column is None else f"the column {quoted(header[column] if header else column + 1)}"
    notes.append(reading(directed is not False, source))
    if isinstance(names[0], int):
        sorted_names, rank = np.unique(np.array(names), return_inverse=True)
        names, pairs = sorted_names.tolist(), rank[pairs]
    else:
        notes += _lookalikes(labels)
    graph = weighted(names, pairs[:, 0], pairs[:, 1], weights, directed is not False)
    return Contacts(tuple(names), graph, notes=tuple(notes))


def _lookalikes(names: list[str]) -> list[str]:
    """A sentence on the first two names that may be one cell, typed in two ways."""
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            return [f"{quoted(other)} and {quoted(name)} look alike, but count as two cells."]
    return []


def named_ends(header: list[str]) -> tuple[int, int] | None:
    headings = list(map(simplified, header))
    found = ((headings.index(a), headings.index(b)) for a, b in _ENDS if a in headings and b in headings)
    return next(found, None)


def _header(table: Table, expected: bool) -> list[str]:
    """The first row if it holds headings, which are not numbers and do not recur as cells."""
    top, below = table.head[0][1], [cells for _, cells in table.head[1:]]
    if named_ends(top):
        return top
    if any(map(is_number, top)) or any(cell in top[:2] for cells in below for cell in cells[:2]):
        return []
    return top if expected or (below and any(map(is_number, below[0][: len(top)]))) else []


def _ends(header: list[str]) -> tuple[int, int]:
    has_index = len(header) > 2 and not header[0]
    ends = named_ends(header) or ((1, 2) if has_index else (0, 1))
    if header and any(simplified(header[end]) == "weight" for end in ends if end < len(header)):
        raise InputError(
            'Each row needs two cells besides its weight. Head their columns "source" and "target".'
        )
    return ends


def _weight_column(
    table: Table, header: list[str], ends: tuple[int, int], weight: str | bool | None
) -> int | None:
    """The column asked for, else the one headed weight, else the only other one with numbers."""
    if weight is False:
        return None
    headings = list(map(simplified, header))
    if isinstance(weight, str):
        if simplified(weight) not in headings:
            raise InputError(f"No column is headed {quoted(weight)}.{suggestion(weight, header)}")
        return headings.index(simplified(weight))
    if "weight" in headings:
        return headings.index("weight")
    body = [cells for _, cells in table.head[bool(header) :]]
    columns = enumerate(zip_longest(*body, fillvalue=""))
    numeric = [j for j, cells in columns if j not in ends and _mostly_numbers(cells)]
    if header:
        numeric = [j for j in numeric if j < len(header) and headings[j] not in _NOT_WEIGHTS]
    if len(numeric) > 1:
        first, second = (quoted(header[j] if header else j + 1) for j in numeric[:2])
        raise InputError(
            f"The columns {first} and {second} both hold numbers. Each row must be one pair of cells. "
            'Head the column of weights "weight", or name it with the option weight.'
        )
    return numeric[0] if numeric else None


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    return 2 * sum(map(is_number, cells)) >= len(cells) - cells.count("") > 0


def _pairs(
    table: Table, header: list[str], ends: tuple[int, int], column: int | None
) -> tuple[list[str], Ints, Floats]:
    """The cells' names in order of first appearance, the pairs of their indices, and the weights."""
    index: dict[str, int] = defaultdict(count().__next__)
    pairs, weights, (first, second) = array("i"), array("d"), ends
    least, most = max(ends) + 1, len(header) or math.inf
    mark = decimal_mark(
        cells[column] for _, cells in table.head if column is not None and column < len(cells)
    )
    for line, cells in table.rows(skip=bool(header)):
        if not least <= len(cells) <= most or not (cells[first] and cells[second]):
            raise InputError(
                f"line {line} is not a pair of cells" + (f" under {most} headings." if header else ".")
            )
        pairs.append(index[cells[first]])
        pairs.append(index[cells[second]])
        if column is not None:
            cell = cells[column] if column < len(cells) else ""
            weights.append(value(cell, mark))
            if not 0 <= weights[-1] < math.inf:
                raise InputError(
                    f"{place(line, column, cell)} is the weight with which cell {quoted(cells[first])} meets "
                    f"cell {quoted(cells[second])}. A weight must be a finite number and not negative."
                )
    if not pairs:
        raise InputError("The table lists no pairs of cells.")
    return (
        list(index),
        np.reshape(pairs, (-1, 2)),
        np.asarray(weights) if weights else np.ones(len(pairs) // 2),
    )
