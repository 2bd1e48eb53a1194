"""TOML files, which hold the structure that `Game.from_dict` takes."""

import re
import tomllib
from pathlib import Path
from typing import Any

import rtoml
import tomli_w

from bendixson.formats.document import from_dict
from bendixson.formats.text import line_of, read_text
from bendixson.model.errors import InputError
from bendixson.model.game import Game

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"\.(?:{_KEY_PART}){{31}}")
"""Deep dotted keys could fill the stack of `rtoml`, and cost `tomllib` the square of their depth."""
_MOST_FOR_RTOML = 2**23
"""Characters. `rtoml` is eight times as fast as `tomllib`, but holds 300 bytes for each number."""
_FLAT_ARRAY = re.compile(r'\[\n(?: +(?:[-+.\de]++|"(?:[^"\\\n]|\\.)*+"),\n)++ *\]')


def parsed(text: str) -> Any:
    if deep := _DEEP_KEY.search(text):
        raise InputError(f"{line_of(text, deep.start())}: the key is nested too deeply.")
    try:
        return rtoml.loads(text) if len(text) <= _MOST_FOR_RTOML else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if "recursion" in str(error):
            raise InputError("The lists are nested too deeply.") from None
        raise InputError(f"This is not TOML: {error}.") from None


def read(path: Path) -> Game:
    return from_dict(parsed(read_text(path)), path.parent)


def _on_one_line(array: re.Match[str]) -> str:
    return "[" + ", ".join(line.strip()[:-1] for line in array[0].split("\n")[1:-1]) + "]"


def write(game: Game, path: Path) -> None:
    path.write_text(_FLAT_ARRAY.sub(_on_one_line, tomli_w.dumps(game.to_dict())), encoding="utf-8")
