"""Loading and saving a game, in the format that the file's suffix names."""

import importlib
import inspect
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from bendixson.formats.text import reading
from bendixson.model.errors import InputError, located
from bendixson.model.files import replacing
from bendixson.model.game import Game

FORMATS = {
    ".toml": "toml",
    ".json": "json",
    ".nfg": "nfg",
    ".gam": "gam",
    ".csv": "tables",
    ".tsv": "tables",
    ".xlsx": "tables",
}
"""The module, with a `read` and a `write`, for each suffix. Only the one in use is imported."""


def _module(path: Path) -> ModuleType:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"The name of a game file ends in one of {', '.join(FORMATS)}. A network file becomes a game "
            "once it has rewards: use Game.social, or --rewards on the command line."
        )
    return importlib.import_module(f"bendixson.formats.{FORMATS[path.suffix.lower()]}")


def load(path: str | os.PathLike[str], **options: Any) -> Game:
    """The game in a TOML, JSON, Gambit .nfg or GameTracer .gam file, or in a CSV, TSV or XLSX table.

    Tables take the options `sheet`, the name of a worksheet, and `decimal`, which is "." or ",".
    """
    with reading(path) as file:
        read = _module(file).read
        for option in options:
            if option not in inspect.signature(read).parameters:
                raise InputError(f"The option {option} does not apply to a {file.suffix} file.")
        return read(file, **options)


def save(game: Game, path: str | os.PathLike[str]) -> None:
    with replacing(path) as scratch, located(os.fspath(path)):
        try:
            _module(Path(path)).write(game, scratch)
        except UnicodeEncodeError as error:
            raise InputError(
                f"A name holds {error.object[error.start]!r}, which is not a character."
            ) from None
