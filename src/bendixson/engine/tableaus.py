"""The coefficients of the Runge-Kutta methods, as sparse sums over the stages."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from bendixson.model.arrays import Floats, Ints, offsets_of


class Tableau(NamedTuple):
    """Sum s < `all_stages` leads to stage s. Then come the solution, and a fine and a coarse error."""

    stages: int
    all_stages: int
    """Including those that only dense output needs."""
    begins: Ints
    columns: Ints
    weights: Floats
    dense: Floats
    """For each stage, its weight as a polynomial in the share of the step: powers `degree` down to 1."""
    degree: int
    error_order: int
    averaged: bool
    """Whether the error is the root mean square over the rows, rather than the largest."""


def _tableau(stages: int, sums: Floats, dense: Floats, error_order: int, averaged: bool) -> Tableau:
    rows, columns = np.nonzero(sums)
    begins = offsets_of(np.bincount(rows, minlength=len(sums)))
    polynomials = dense[:, :0:-1].ravel()
    shape = stages, len(dense), begins, columns.copy(), sums[rows, columns]
    return Tableau(*shape, polynomials, dense.shape[1] - 1, error_order, averaged)


@functools.cache
def dormand_prince() -> Tableau:
    """DOP853 of Hairer, Nørsett and Wanner: order 8, with dense output of order 7."""
    from scipy.integrate import DOP853

    def padded(rows: Floats) -> Floats:
        rows = np.atleast_2d(rows)
        return np.pad(rows, ((0, 0), (0, 16 - rows.shape[1])))

    solution, first, last = padded(DOP853.B)[0], np.eye(16)[0], np.eye(16)[12]
    parts = [DOP853.A, solution, DOP853.A_EXTRA, solution, DOP853.E5, DOP853.E3]
    # The interpolant is s (F0 + (1 - s) (F1 + s (F2 + ...))), and each F is a sum over the stages.
    terms = [solution, first - solution, 2 * solution - first - last, *DOP853.D]
    share, factor, dense = Polynomial([0, 1]), Polynomial([1]), np.zeros((16, 8))
    for i, term in enumerate(terms):
        factor = factor * (1 - share if i % 2 else share)
        dense[:, : i + 2] += np.outer(term, factor.coef.astype(float))
    return _tableau(12, np.vstack([padded(part) for part in parts]), dense, 8, averaged=False)


@functools.cache
def kutta() -> Tableau:
    """Kutta's method of order 3, for fields with too many kinks to locate.

    Its last stage lies at the step's end, so its error sees a kink anywhere in the step.
    """
    sums = [[0, 0, 0], [1 / 2, 0, 0], [-1, 2, 0], [1 / 6, 2 / 3, 1 / 6], [1 / 6, -1 / 3, 1 / 6], [0, 0, 0]]
    dense = [[0, 1, -3 / 2, 2 / 3], [0, 0, 2, -4 / 3], [0, 0, -1 / 2, 2 / 3]]
    return _tableau(3, np.array(sums), np.array(dense), 3, averaged=True)
