"""Profiles, lists and matrices as they are typed on a command line, or kept in a small file."""

import math
import os
import reprlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bendixson.formats import json
from bendixson.formats.notation import decimal_mark, is_number, value
from bendixson.formats.rows import place, read_table
from bendixson.formats.text import number, read_text, reading
from bendixson.model.errors import InputError, located
from bendixson.model.game import Game


def interpreted(values: dict[str, Any], game: Game | None) -> dict[str, Any]:
    """A command's arguments, with the text of the shared options replaced by what it means."""
    meanings: dict[str, Callable[[str], Any]] = {
        "rule": _rule,
        "model": _rule,
        "start": lambda text: _start(text, game),
        "starts": _starts,
        "times": flat,
    }
    result = dict(values)
    for name, meaning in meanings.items():
        if isinstance(values.get(name), str):
            with located(f"--{name}"):
                result[name] = meaning(values[name])
    return result


def _rule(text: str) -> Any:
    from bendixson.cli.rules import parse_rule  # It imports Numba, which commands without a rule never need.

    return parse_rule(text)


def _start(text: str, game: Game | None) -> Any:
    if text != "game":
        return flat(text)
    if game is None or game.start is None:
        raise InputError("This game offers no start. Give probabilities, or leave the option out.")
    return game.start


def _starts(text: str) -> Any:
    count = number(text)
    return int(count) if count.is_integer() else rows(text)


def axis_of(text: str) -> Any:
    """A player, or from `PLAYER:ACTION` a pair."""
    words = [word.strip() for word in text.rsplit(":", 1)]
    return words if len(words) == 2 else words[0]


def _is_json(text: str) -> bool:
    return text.lstrip().startswith(("[", "{")) or text.lower().endswith(".json")


def flat(text: str) -> Any:
    """JSON as it is, or else all the numbers in one list."""
    return rows(text) if _is_json(text) else [entry for row in rows(text) for entry in row]


def rows(text: str) -> Any:
    """JSON, or rows of numbers such as `1,0;0,1`, or a file with either."""
    if os.path.isfile(text):
        with reading(text) as path:
            return json.parsed(read_text(path)) if _is_json(text) else _rows_of_table(path)
    if text.lstrip().startswith(("[", "{")):
        return json.parsed(text)
    listed = [[number(word) for word in row.replace(",", " ").split()] for row in text.split(";")]
    if not all(row and all(map(math.isfinite, row)) for row in listed):
        raise InputError(
            f"{reprlib.repr(text)} is neither a file nor a list of finite numbers such as 0.8,0.6."
        )
    return listed


def _rows_of_table(path: Path) -> list[list[float]]:
    table = read_table(path)
    mark = decimal_mark(cell for _, cells in table.head for cell in cells)
    listed = []
    for line, cells in table.rows(skip=not any(map(is_number, table.head[0][1]))):
        listed.append([value(cell, mark) for cell in cells])
        for column, entry in enumerate(listed[-1]):
            if not math.isfinite(entry):
                raise InputError(f"{place(line, column, cells[column])} is not a finite number.")
    return listed
