"""Linear algebra on small matrices of rationals."""

from fractions import Fraction

import numpy as np

from bendixson.theory.exact import Exact, whole_numbers


def _pivot(table: Exact, row: int, column: int, previous: int) -> Exact:
    """Clear the column by Bareiss's step, in which the division is exact."""
    cleared = (table * table[row, column] - np.outer(table[:, column], table[row])) // previous
    cleared[row] = table[row]
    return cleared


def solve(matrix: Exact, target: Exact, free: Exact | None = None) -> Exact | None:
    """The solution whose undetermined unknowns equal `free`. None if there is none, or many and no `free`."""
    table, previous, pivots = whole_numbers(np.column_stack([matrix, target]))[0], 1, {}
    for column in range(matrix.shape[1]):
        rows = [row for row in np.flatnonzero(table[:, column]).tolist() if row not in pivots]
        if rows:
            table = _pivot(table, rows[0], column, previous)
            previous, pivots[rows[0]] = table[rows[0], column], column
    if np.delete(table[:, -1], list(pivots)).any() or (free is None and len(pivots) < matrix.shape[1]):
        return None
    solution = np.zeros(matrix.shape[1], dtype=object) if free is None else free.copy()
    solution[list(pivots.values())] = 0
    rest = table[:, -1] - table[:, :-1] @ solution
    for row, column in pivots.items():
        solution[column] = Fraction(rest[row]) / previous
    return solution


def positive_on(matrix: Exact, count: int) -> Exact | None:
    """If a symmetric matrix is positive definite on its first unknowns, its scaled Schur complement."""
    table, previous = whole_numbers(matrix)[0], 1
    for _ in range(count):
        if table[0, 0] <= 0:
            return None
        table, previous = _pivot(table, 0, 0, previous)[1:, 1:], table[0, 0]
    return table
