from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def rest_points(
    game: "bx.Game",
    rule: options.Rule = None,
    limit: Annotated[int | None, Option(metavar="N", help="Seek this many points, then stop.")] = None,
    budget: options.Seconds = None,
    seed: options.Seed = 0,
) -> "bx.RestPoints":
    """List the profiles at which a rule stands still, with their stability."""
    return bx.rest_points(game, rule, seed=seed, **options.given(limit=limit, budget=budget))
