"""The vertices of a polytope, in exact arithmetic, by the double description method."""

from fractions import Fraction

import numpy as np

from bendixson.theory.equilibria.search import Budget, Numbers


def vertices(table: Numbers, budget: Budget) -> list[Numbers]:
    """`table[0] + y @ table[1:]` and y, joined, at each vertex of the set where both are non-negative.

    The cone over that set is cut out of an orthant one constraint at a time. Each extreme ray carries
    the bit set of the constraints that it meets with equality.
    """
    width, rows = table.shape
    units = np.eye(width, dtype=int).astype(object) * Fraction(1)
    rays = {((1 << width) - 1 ^ 1 << j) << rows: np.concatenate([table[j], units[j]]) for j in range(width)}
    for row in range(rows):
        kept = {tight | (ray[row] == 0) << row: ray for tight, ray in rays.items() if ray[row] >= 0}
        inside = [(tight, ray) for tight, ray in rays.items() if ray[row] > 0]
        for tight, outer in (item for item in rays.items() if item[1][row] < 0):
            for other, inner in inside:
                budget.enforce()
                common = tight & other
                if common.bit_count() >= width - 2 and sum(common & t == common for t in rays) == 2:
                    kept[common | 1 << row] = outer - inner * (outer[row] / inner[row])
        rays = kept
    return [np.delete(ray, rows) / ray[rows] for ray in rays.values() if ray[rows] > 0]
