"""Excel workbooks as rows of text."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any
from unicodedata import normalize

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils.exceptions import IllegalCharacterError

from bendixson.formats.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from bendixson.formats.text import parsing
from bendixson.model.errors import InputError, quoted

_MAX_ROWS, _MAX_COLUMNS = 2**20, 2**14
"""Excel's own limits."""


def read_sheet(path: Path, sheet: str | None) -> tuple[Iterable[tuple[int, list[str]]], tuple[str, ...]]:
    """The numbered rows of the named sheet, or of the only one with numbers, and a note that says which."""
    with parsing("an Excel workbook"):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"The workbook unpacks to more than {MAX_WORKBOOK_BYTES:,} bytes. Use CSV.")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            names = ", ".join(map(quoted, book.sheetnames))
            if sheet is not None and sheet not in book.sheetnames:
                raise InputError(f"There is no sheet {quoted(sheet)}. The sheets are {names}.")
            shown = [page for page in book.worksheets if page.sheet_state == "visible"]
            pages = {page.title: _rows(page) for page in (shown if sheet is None else [book[sheet]])}
    tables = [title for title, rows in pages.items() if _is_table(rows)] or list(pages)[:1]
    if len(tables) != 1:
        names = ", ".join(map(quoted, tables))
        raise InputError(f"Several sheets hold a table. Choose one of {names} with the option sheet.")
    return pages[tables[0]], (f"Read from the sheet {quoted(tables[0])}.",)


def _is_table(rows: list[tuple[int, list[str]]]) -> bool:
    filled = (cells for _, cells in rows if len(cells) - cells.count("") > 1)
    return sum(any(map(str.isdigit, "".join(cells))) for cells in filled) > 1


def _rows(page: Any) -> list[tuple[int, list[str]]]:
    page.reset_dimensions()  # Some programs write a wrong size.
    rows, cells = [], 0
    for line, values in enumerate(page.iter_rows(values_only=True), 1):
        cells += len(values)
        if cells > MAX_SHEET_CELLS or line > _MAX_ROWS:
            raise InputError(
                f"The sheet {quoted(page.title)} spans more than {MAX_SHEET_CELLS:,} cells. Use CSV."
            )
        if values:
            rows.append((line, ["" if value is None else normalize("NFC", str(value)) for value in values]))
    return rows


def write_sheet(rows: Iterable[Sequence[Any]], path: Path) -> None:
    book = openpyxl.Workbook()
    page = book.active
    try:
        for line, row in enumerate(rows, 1):
            if len(row) > _MAX_COLUMNS:
                raise InputError(f"A sheet holds at most {_MAX_COLUMNS:,} columns. Use CSV.")
            page.append([_text(page, value) if isinstance(value, str) else value for value in row])
            if line > _MAX_ROWS:
                raise InputError(f"A sheet holds at most {_MAX_ROWS:,} rows. Use CSV.")
    except IllegalCharacterError:
        raise InputError("A name holds a control character, which a workbook cannot. Use CSV.") from None
    packed = io.BytesIO()  # After a failed write to a file, openpyxl leaves the archive open.
    book.save(packed)
    path.write_bytes(packed.getvalue())


def _text(page: Any, value: str) -> Any:
    cell = WriteOnlyCell(page, value)
    cell.data_type = "s"  # Or else a name that begins with = would be a formula.
    return cell
