"""Sums of payoffs whose signs are exact: floats where rounding cannot matter, rationals elsewhere."""

import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.theory.exact import rationals

ROUNDING = 2.0**-51
"""A bound on the relative error that one term brings to a sum, with the gap from a float to its rational."""


def cross_differences(corners: Floats) -> Floats:
    """(P00 - P10) - (P01 - P11), from the four rows P00, P01, P10, P11."""
    p00, p01, p10, p11 = corners
    values = (p00 - p10) - (p01 - p11)
    unsure = np.flatnonzero(abs(values) <= 4 * ROUNDING * abs(corners).sum(axis=0))
    if len(unsure):
        p00, p01, p10, p11 = near = corners[:, unsure]
        cancelled = ((p00 == p10) & (p01 == p11)) | ((p00 == p01) & (p10 == p11))
        unsure = unsure[~(cancelled | (_whole(near) & (abs(near) < 1 / ROUNDING)).all(axis=0))]
    if len(unsure):
        values[unsure] = np.dot([1, -1, -1, 1], rationals(corners[:, unsure]))
    return values


def weighted_gaps(groups: Ints, weights: Floats, first: Floats, second: Floats, count: int) -> Floats:
    """The sum of `weights * (first - second)` within each of `count` groups."""
    sums = np.bincount(groups, weights * (first - second), count).astype(float, copy=False)
    sizes = np.bincount(groups, abs(weights) * (abs(first) + abs(second)) * (first != second), count)
    unsure = abs(sums) < (np.bincount(groups, minlength=count) + 2) * ROUNDING * sizes
    if unsure.any():
        fractional = np.bincount(groups, ~(_whole(weights) & _whole(first) & _whole(second)), count) > 0
        unsure &= fractional | (sizes > 1 / ROUNDING)
    if unsure.any():
        terms = unsure[groups]
        exact = np.zeros(count, dtype=object)
        gaps = rationals(first[terms]) - rationals(second[terms])
        np.add.at(exact, groups[terms], rationals(weights[terms]) * gaps)
        sums[unsure] = exact[unsure]
    return sums


def _whole(values: Floats) -> Bools:
    return values == np.rint(values)
