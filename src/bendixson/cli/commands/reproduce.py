import bendixson as bx


def reproduce() -> "bx.Reproduction":
    """Recompute the papers' claims. Add --out papers.html for a page with their figures."""
    return bx.reproduce()
