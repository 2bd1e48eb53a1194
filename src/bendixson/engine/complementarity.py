"""Lemke's method for a small linear complementarity problem: z >= 0 and w = q + M z >= 0, with z'w = 0."""

import math

from bendixson.engine.structs import Pointer, Struct, at, inline

_PIVOTS_PER_VARIABLE = 50
_LEAST_PIVOT = 1e-11
"""For a problem whose entries are of order 1."""
_GOLDEN = 0.6180339887498949


class Problem(Struct):
    size: Pointer
    """The number of variables, n. It is set to 0 if no solution is found."""
    table: Pointer
    """n rows of `stride` doubles: M's row, a free place, and q's entry."""
    stride: int
    basic: Pointer
    free: Pointer
    """The variable of each row and column: z[i] is i, the covering variable n, and w[i] is n + 1 + i."""
    solution: Pointer


@inline
def _pivot(problem: Problem, n: int, row: int, column: int) -> None:
    ours = at(problem.table, row * problem.stride)
    inverse = 1.0 / ours[column]
    for j in range(n + 2):
        ours[j] *= -inverse
    ours[column] = inverse
    for i in range(n):
        theirs = at(problem.table, i * problem.stride)
        if i != row:
            factor, theirs[column] = theirs[column], 0.0
            for j in range(n + 2):
                theirs[j] += factor * ours[j]
    problem.basic[row], problem.free[column] = problem.free[column], problem.basic[row]


@inline
def _blocking_row(problem: Problem, n: int, column: int) -> int:
    """The row that first reaches 0 as the column's variable rises. The covering variable wins a tie."""
    row, least = -1, math.inf
    for i in range(n):
        entries = at(problem.table, i * problem.stride)
        if entries[column] < -_LEAST_PIVOT:
            ratio = max(entries[n + 1], 0.0) / -entries[column] - _LEAST_PIVOT * (problem.basic[i] == n)
            if ratio < least:
                row, least = i, ratio
    return row


def solve(problem: Problem) -> None:
    """Some entry of q must be negative. An irregular covering vector keeps the path clear of ties."""
    n, row, column, lowest = problem.size[0], 0, problem.size[0], 0.0
    for i in range(n):
        entries = at(problem.table, i * problem.stride)
        entries[n] = 1.0 + math.sqrt(i * _GOLDEN % 1.0)
        problem.basic[i], problem.free[i], problem.solution[i] = n + 1 + i, i, 0.0
        if entries[n + 1] / entries[n] < lowest:
            row, lowest = i, entries[n + 1] / entries[n]
    problem.free[n] = n
    for _ in range(_PIVOTS_PER_VARIABLE * n):
        leaving = problem.basic[row]
        _pivot(problem, n, row, column)
        if leaving == n:
            for i in range(n):
                if problem.basic[i] < n:
                    problem.solution[problem.basic[i]] = max(problem.table[i * problem.stride + n + 1], 0.0)
            return
        for j in range(n + 1):
            if abs(problem.free[j] - leaving) == n + 1:
                column = j
        row = _blocking_row(problem, n, column)
        if row < 0:
            break
    problem.size[0] = 0
