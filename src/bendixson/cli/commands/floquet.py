import bendixson as bx
from bendixson.cli import options


def floquet(
    game: "bx.Game", rule: options.Rule = None, start: options.Start = None, seed: options.Seed = 0
) -> "bx.Floquet":
    """Find the Floquet multipliers of the periodic orbit that a start leads to."""
    return bx.floquet(game, rule, start=start, seed=seed)
