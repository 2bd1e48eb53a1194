"""TOML files, which hold the structure that `Game.from_dict` takes."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from bendixson.formats.document import from_dict
from bendixson.formats.text import line_of, read_text
from bendixson.model.errors import InputError
from bendixson.model.game import Game

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"(?:^[ \t]*+\[?\[?|[{{,])(?:{_KEY_PART}){{32}}", re.MULTILINE)
"""`tomllib` takes time and memory that grow as the square of the depth of a dotted key."""
_FLAT_ARRAY = re.compile(r'\[\n(?: +(?:[-+.\de]++|"(?:[^"\\\n]|\\.)*+"),\n)++ *\]')


def parsed(text: str) -> Any:
    if deep := _DEEP_KEY.search(text):
        raise InputError(f"{line_of(text, deep.start())}: the key is nested too deeply.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("The lists are nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"This is not TOML. {error}.") from None


def read(path: Path) -> Game:
    return from_dict(parsed(read_text(path)), path.parent)


def _on_one_line(array: re.Match[str]) -> str:
    return "[" + ", ".join(line.strip()[:-1] for line in array[0].split("\n")[1:-1]) + "]"


def write(game: Game, path: Path) -> None:
    path.write_text(_FLAT_ARRAY.sub(_on_one_line, tomli_w.dumps(game.to_dict())), encoding="utf-8")
