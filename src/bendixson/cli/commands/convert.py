from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import bendixson as bx


def convert(
    game: "bx.Game",
    to: Annotated[Path | None, Argument(metavar="FILE", help="The file to write.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="The same as the second argument.")] = None,
) -> "bx.Game":
    """Write a game as .toml, .json, .nfg, .gam, .csv, .tsv or .xlsx.

    With no file to write, check the game and describe it.
    """
    for path in filter(None, (to, out)):
        game.save(path)
    return game
