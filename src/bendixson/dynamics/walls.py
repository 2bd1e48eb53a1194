"""One cell's path, `p' = u` held at 0 and 1, where the drive u is a parabola in time.

Time s is a share of the step. The parabola is fitted to the drive's means over three adjacent intervals.
"""

from typing import NamedTuple

from bendixson.engine.structs import inline


class Fit(NamedTuple):
    """Newton's form for four descending knots, of which the last three are 0 or below."""

    near: float
    far: float
    across: float
    """Inverse distances between knots, or 0 where a mean is not known yet."""
    pair: float
    triple: float
    products: float


class Parabola(NamedTuple):
    start: float
    slope: float
    bend: float


@inline
def fit_of(a: float, b: float, c: float, d: float, known: int) -> Fit:
    """For the means between these knots, of which the latest `known` exist."""
    near = 1.0 / (a - c) if known > 1 else 0.0
    far, across = (1.0 / (b - d), 1.0 / (a - d)) if known > 2 else (0.0, 0.0)
    return Fit(near, far, across, a + b, a + b + c, a * b + (a + b) * c)


@inline
def parabola(fit: Fit, latest: float, middle: float, earliest: float) -> Parabola:
    second = (latest - middle) * fit.near
    third = (second - (middle - earliest) * fit.far) * fit.across
    start = latest - second * fit.pair + third * fit.products
    return Parabola(start, 2.0 * (second - third * fit.triple), 3.0 * third)


@inline
def drive_at(u: Parabola, s: float) -> float:
    return u.start + s * (u.slope + s * u.bend)


@inline
def integral(u: Parabola, s: float) -> float:
    return s * (u.start + s * (0.5 * u.slope + s * (1 / 3) * u.bend))


@inline
def position(p: float, u: Parabola, step: float, s: float) -> float:
    """Where the cell is. It may meet a wall before the drive turns, and again after."""
    end = drive_at(u, s)
    before = step * integral(u, s * u.start / (u.start - end) if u.start * end < 0.0 else 0.0)
    return min(max(min(max(p + before, 0.0), 1.0) + (step * integral(u, s) - before), 0.0), 1.0)


@inline
def mean_position(p: float, u: Parabola, step: float) -> float:
    """The mean over the step. It is exact for a cell that is free throughout, or whose drive is constant."""
    moved, unhindered = position(p, u, step, 1.0) - p, step * integral(u, 1.0)
    free = min(moved / unhindered, 1.0) if moved * unhindered > 0.0 else 0.0
    return p + moved * (1.0 - 0.5 * free) - step * (1 / 12) * (u.slope + u.bend) * free * free * free
