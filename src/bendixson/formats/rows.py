"""The rows of a delimited text file or a worksheet, as text, without titles, comments or blank lines."""

import csv
import itertools
import re
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bendixson.formats.notation import is_number
from bendixson.formats.text import read_text
from bendixson.model.errors import InputError

Row = tuple[int, list[str]]
"""A line number, and the cells up to the last that is not empty."""

SAMPLE_ROWS = 200
"""The rows from which the layout of a table is judged."""
_DELIMITERS = "\t;|,"
"""In order of precedence: commas also occur inside cells, as in 3, 1 and in 2,5."""
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_COMMENT_IN_LIST = re.compile(r"^[ \t]*+[#%].*", re.MULTILINE)
_COMMENT_IN_TABLE = re.compile(r"^[#%]++(?: .*|[^\t;|,\n]*+)$", re.MULTILINE)
"""In a table, a mark with no space after it may begin a name, or an error such as #N/A."""


@dataclass(frozen=True)
class Table:
    head: list[Row]
    """The first rows."""
    rest: Iterator[Row]
    """The others, which can be read once."""
    delimiter: str | None
    """None for a worksheet."""
    notes: tuple[str, ...] = ()

    def rows(self, skip: int = 0) -> Iterator[Row]:
        return itertools.chain(self.head[skip:], self.rest)


def read_table(path: Path, sheet: str | None = None) -> Table:
    notes: tuple[str, ...] = ()
    if path.suffix.lower() == ".xlsx":
        from bendixson.formats.xlsx import read_sheet

        (cells, notes), delimiter = read_sheet(path, sheet), None
    elif sheet is not None:
        raise InputError("Only an .xlsx file has sheets.")
    else:
        comment = _COMMENT_IN_TABLE if path.suffix.lower() in TABLE_SUFFIXES else _COMMENT_IN_LIST
        text = unicodedata.normalize("NFC", comment.sub("", read_text(path)))
        delimiter = _delimiter(text)
        cells = _split(text, delimiter)
    rows = _trimmed(cells)
    head = _without_titles(list(itertools.islice(rows, SAMPLE_ROWS)))
    if not head:
        raise InputError("The table is empty.")
    return Table(head, rows, delimiter, notes)


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, re.finditer(r".*\n|.+", text))


def _split(text: str, delimiter: str) -> Iterator[Row]:
    lines = _lines(text.replace("\t", " ") if delimiter == " " else text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}. Look for a quote that is not closed.") from None


def _delimiter(text: str) -> str:
    """The first delimiter that parts all lines alike, else the first that is common, else a space."""
    lines = (line for line in _lines(text) if line.strip())
    sample = [re.sub(r'"[^"]*"', "", line) for line in itertools.islice(lines, SAMPLE_ROWS)]
    for mark in _DELIMITERS:
        if sample and mark in sample[0] and len({line.count(mark) for line in sample}) == 1:
            return mark
    counts = {mark: sum(mark in line for line in sample) for mark in _DELIMITERS}
    most = max(counts.values())
    if 3 * most <= len(sample):
        return " "
    return next(mark for mark, count in counts.items() if 2 * count > most)


def _trimmed(rows: Iterable[Row]) -> Iterator[Row]:
    for line, cells in rows:
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _without_titles(head: list[Row]) -> list[Row]:
    """Without the leading rows that are too sparse for a header, or narrow and followed by a blank line."""
    widths = Counter(len(cells) - cells.count("") for _, cells in reversed(head) if any(cells[:-1]))
    width, begin = max(widths, key=widths.__getitem__, default=0), 0
    for i, ((line, cells), (following, _)) in enumerate(itertools.pairwise(head)):
        filled = len(cells) - cells.count("")
        if filled < max(2, width - 1) <= width and begin == i and not any(map(is_number, cells)):
            begin = i + 1
        elif len(cells) >= width or is_number(cells[0]):
            break
        elif following > line + 1:
            begin = i + 1
    return head[begin + _heads_groups(head[begin : begin + 3]) :]


def _heads_groups(rows: list[Row]) -> bool:
    """Whether the first row has merged cells that span the headings in the second."""
    has_digits = [any(map(str.isdigit, "".join(cells))) for _, cells in rows]
    return has_digits == [False, False, True] and "" in rows[0][1][1:]


def simplified(heading: str) -> str:
    """A column's heading without case, spacing, punctuation or a unit in brackets."""
    return re.sub(r"\([^()]*\)|[\W_]", "", heading.casefold())


def place(line: int, column: int, cell: str) -> str:
    return f"line {line}, column {column + 1}: " + (reprlib.repr(cell) if cell else "the empty cell")
