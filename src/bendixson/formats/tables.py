"""Payoff tables in CSV, TSV and XLSX files."""

import csv
from dataclasses import replace
from pathlib import Path

from bendixson.formats import grid_table, long_table
from bendixson.formats.rows import read_table
from bendixson.model.files import inert
from bendixson.model.game import Game


def read(path: Path, sheet: str | None = None, decimal: str | None = None) -> Game:
    table = read_table(path, sheet)
    columns = long_table.columns(table)
    game = grid_table.read(table, decimal) if columns is None else long_table.read(table, columns, decimal)
    return replace(game, notes=(*table.notes, *game.notes))


def write(game: Game, path: Path) -> None:
    rows = long_table.rows(game)
    if path.suffix.lower() == ".xlsx":
        from bendixson.formats.xlsx import write_sheet

        write_sheet(rows, path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(
            file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", quoting=csv.QUOTE_NONNUMERIC
        )
        writer.writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
