from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import options

_HELP = f"{options.PROFILE} By default the answer covers all interior starts."
Start = Annotated[Any, Option(parser=str, metavar="PROFILE", help=_HELP)]


def predict(game: "bx.Game", rule: options.Rule = None, start: Start = None) -> "bx.Prediction":
    """Say which limit sets theory allows, and why, without simulating."""
    return bx.predict(game, rule, start=start)
