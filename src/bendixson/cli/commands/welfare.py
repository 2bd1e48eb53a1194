import bendixson as bx
from bendixson.cli import options


def welfare(game: "bx.Game", budget: options.Seconds = None) -> "bx.Welfare":
    """Compare the welfare of the optimum and of Nash, correlated and coarse correlated equilibria."""
    return bx.welfare(game, **options.given(budget=budget))
