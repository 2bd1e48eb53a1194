from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def classify(
    game: "bx.Game",
    rule: options.Rule = None,
    start: options.Start = None,
    seed: options.Seed = 0,
    budget: Annotated[
        float | None, Option(help="Multiplies the work allowed before saying undecided.")
    ] = None,
) -> "bx.LimitSet":
    """Say where one orbit ends up: equilibrium, periodic, heteroclinic, torus or chaotic."""
    return bx.classify(game, rule, start=start, seed=seed, **options.given(budget=budget))
