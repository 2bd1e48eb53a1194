from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import options

Start = Annotated[
    Any,
    Option(
        parser=str,
        metavar="PROFILE",
        help="Probabilities such as 0.8,0.6, or JSON, or a file; or 'game' for the start that the game "
        "offers. By default the answer covers all interior starts.",
    ),
]


def predict(game: "bx.Game", rule: options.Rule = None, start: Start = None) -> "bx.Prediction":
    """Say which limit sets theory allows, and why, without simulating."""
    return bx.predict(game, rule, start=start)
