"""A result on stdout and in a file."""

import itertools
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bendixson.cli import terminal
from bendixson.cli.options import given
from bendixson.model.errors import InputError
from bendixson.model.files import inert, replacing
from bendixson.model.game import Game
from bendixson.model.results import plain

_NUMBERS_AT_ONCE = 100_000


def check_path(path: Path) -> None:
    """Refuse a mistyped path before the work, rather than after it."""
    if not os.path.isdir(path.parent):
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.suffix.lower() not in (suffixes := [*_WRITERS, ".npz", ".html", ".htm"]):
        raise InputError(f"Cannot write {path}: its name must end in one of {', '.join(suffixes)}.")


def check_view(view: str | None, path: Path | None) -> None:
    if view is not None and (path is None or path.suffix.lower() not in _PICTURES):
        raise InputError("--view picks a picture. Add --out with a name that ends in .png, .svg or .pdf.")


def deliver(
    result: Any, game: Game | None, as_json: bool, path: Path | None, view: str | None = None
) -> None:
    if path is not None:
        _write(result, path, given(view=view))
    if as_json:
        print(_json(result), flush=True)
        return
    summary = result.summary()
    terminal.say(summary if game is None or game.summary() in summary else f"{game.summary()}\n{summary}")


def _json(result: Any) -> str:
    return json.dumps(plain(result), allow_nan=False)


def _write_json(result: Any, path: Path) -> None:
    path.write_text(_json(result) + "\n", encoding="utf-8")


def _table(result: Any) -> Any:
    table = result.to_pandas()
    return table.reset_index(drop=not any(table.index.names))


def _write_workbook(result: Any, path: Path) -> None:
    from bendixson.formats.xlsx import write_sheet

    table = _table(result)
    rows = (map(plain, row) for row in table.itertuples(index=False))
    cells = ([str(cell) if isinstance(cell, list | dict) else cell for cell in row] for row in rows)
    write_sheet(itertools.chain([list(map(str, table.columns))], cells), path)


def _write_numbers(table: Any, path: Path, separator: str) -> None:
    """Pandas formats floats one by one, which takes longer than most simulations."""
    from bendixson.formats.text import written

    values, rows = table.to_numpy(float), max(1, _NUMBERS_AT_ONCE // table.shape[1])
    with path.open("w", encoding="utf-8") as file:
        file.write(table.head(0).to_csv(sep=separator, index=False, lineterminator="\n"))
        file.writelines(written(values[i : i + rows], separator) for i in range(0, len(values), rows))


def _write_table(result: Any, path: Path) -> None:
    def safe(cell: Any) -> Any:
        return inert(cell) if isinstance(cell, str) else cell

    table, separator = _table(result), "\t" if path.suffix.lower() == ".tsv" else ","
    numeric = all(kind == np.float64 or kind == np.int64 for kind in table.dtypes)
    if numeric and np.isfinite(table).all(axis=None):
        _write_numbers(table.rename(columns=safe), path, separator)
        return
    for column, kind in enumerate(table.dtypes):
        if kind.kind not in "biuf":
            table.isetitem(column, table.iloc[:, column].astype(object).map(safe))
    table.rename(columns=safe).to_csv(path, sep=separator, index=False)


def _write_picture(result: Any, path: Path, **options: str) -> None:
    import matplotlib

    matplotlib.use("agg")
    figure = np.ravel(result.plot(**options))[0].figure
    figure.savefig(path, dpi=200, bbox_inches="tight")


_PICTURES = ".png", ".svg", ".pdf"
_WRITERS: dict[str, tuple[str, Callable[..., None]]] = {
    ".json": ("to_dict", _write_json),
    **dict.fromkeys((".csv", ".tsv"), ("to_pandas", _write_table)),
    ".xlsx": ("to_pandas", _write_workbook),
    **dict.fromkeys(_PICTURES, ("plot", _write_picture)),
}
"""For each suffix, the method that a result needs, and the writer."""


def _write(result: Any, path: Path, options: dict[str, str]) -> None:
    writers = {suffix: write for suffix, (method, write) in _WRITERS.items() if hasattr(result, method)}
    if path.suffix.lower() in writers:
        with replacing(path) as scratch:
            writers[path.suffix.lower()](result, scratch, **options)
    elif not hasattr(result, "save"):
        raise InputError(f"Cannot write {path}: this result can be saved as {', '.join(writers)}.")
    else:
        try:
            result.save(path)
        except InputError as error:
            raise InputError(f"{error} --out also writes {', '.join(writers)}.") from None
