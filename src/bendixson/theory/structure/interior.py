"""A rest point at which every action is played, confirmed in rationals."""

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.theory.exact import Exact, rationals
from bendixson.theory.structure.algebra import solve

GUESS_DECIMALS = 9
"""The undetermined coordinates are rounded to this, so that their rationals are short."""
CLEARLY_OUTSIDE = 1e-3
"""A probability this far below 0 in floats is not worth an exact solution."""


def interior_rest_point(matrix: Exact, constant: Exact, counts: Ints, thorough: bool) -> Floats | None:
    """Coordinates z with `matrix @ z + constant = 0` inside the simplices, of `counts` actions each.

    If there are many solutions, the one nearest the centre is tried, and if `thorough` the deepest too.
    """
    sums = np.repeat(np.eye(len(counts), dtype=int), counts - 1, axis=1)
    table = np.column_stack([matrix, constant]).astype(float)
    table /= abs(table).max(axis=1, keepdims=True, initial=np.finfo(float).tiny)
    centre = np.repeat(1 / counts, counts - 1)
    shift, _, rank, _ = np.linalg.lstsq(table[:, :-1], table @ np.append(centre, 1))

    def confirmed(guess: Floats) -> Floats | None:
        if min(guess.min(), 1 - (sums @ guess).max()) < -CLEARLY_OUTSIDE:
            return None
        point = solve(matrix, -constant, rationals(guess.round(GUESS_DECIMALS)))
        return point.astype(float) if point is not None and min(point) > 0 and max(sums @ point) < 1 else None

    point = confirmed(centre - shift)
    if point is None and thorough and rank < len(matrix):
        deepest = _deepest(table, sums)
        return None if deepest is None else confirmed(deepest)
    return point


def _deepest(table: Floats, sums: Ints) -> Floats | None:
    """The solution whose least probability is largest."""
    from scipy.optimize import linprog

    size = len(table)
    walls = np.column_stack([np.vstack([-np.eye(size), sums]), np.ones(size + len(sums))])
    limits = np.append(np.zeros(size), np.ones(len(sums)))
    equations = np.column_stack([table[:, :-1], np.zeros(size)])
    result = linprog(np.append(np.zeros(size), -1), walls, limits, equations, -table[:, -1])
    return result.x[:-1] if result.success else None
