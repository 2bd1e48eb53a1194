import bendixson as bx
from bendixson.cli import options


def classify(
    game: "bx.Game",
    rule: options.Rule = None,
    start: options.Start = None,
    seed: options.Seed = 0,
    budget: options.Budget = 1.0,
) -> "bx.LimitSet":
    """Say where one orbit ends up: equilibrium, periodic, heteroclinic, torus or chaotic."""
    return bx.classify(game, rule, start=start, seed=seed, budget=budget)
