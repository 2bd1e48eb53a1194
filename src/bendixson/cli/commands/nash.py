from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def nash(
    game: "bx.Game",
    exact: Annotated[bool, Option("--exact", help="Give probabilities as fractions, where known.")] = False,
    limit: Annotated[int | None, Option(metavar="N", help="Seek this many equilibria, then stop.")] = None,
    budget: options.Seconds = None,
    seed: options.Seed = 0,
) -> "bx.Equilibria":
    """List Nash equilibria, and say whether they are all there are."""
    return bx.nash(game, exact=exact, seed=seed, **options.given(limit=limit, budget=budget))
