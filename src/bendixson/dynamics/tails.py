"""The later terms of a Taylor series, in single precision, which halves their cost.

They are so small that seven digits of them stay within the tolerance. Singles have a narrow range, so each
lane measures time in units of its last step, and may not outgrow that by much.
"""

import math

import numpy as np

from bendixson.dynamics.flows import Flow
from bendixson.dynamics.paying import Panels
from bendixson.dynamics.series import ROW, Series, every, extend, extremes, rates_of, summed
from bendixson.engine.driver import PACE, TIME, Lanes
from bendixson.engine.numbers import where
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, inline
from bendixson.engine.subnormals import start_flushing, stop_flushing

FINEST = 1e-11
"""The tolerance below which too few terms are small enough."""
_NOISE = 3e-7
"""The rounding error of a term in single precision, relative to its size."""
_GROWTH, _LARGEST_UNIT = 16.0, 1e12
"""A step of up to this many units, each of up to this many inverse speeds, loses nothing to underflow."""
_FIRST = 10.0
"""How much longer the first unit is than an orbit's first pace, which is meant for Runge-Kutta."""

# The rows of `bounds`: the three `extremes`, the unit of time that they are in, and the longest step.
LAST, PREVIOUS, FREQUENCY_SQUARED, UNIT, LONGEST = range(5)


class Tail(Struct):
    head: Series
    whole: Series
    """In singles. Its `inverses` are numbers, which carry the unit of time."""
    clock: Pointer
    speed: float
    scales: Pointer
    """The powers of the unit."""
    bounds: Pointer


class TailSum(Struct):
    tail: Tail
    offset: Pointer
    """In inverse speeds."""
    powers: Pointer
    scores: Pointer


def head_terms(order: int, tolerance: float) -> int:
    """How many terms need doubles. Term k is about `tolerance ** (k / order)` in size."""
    return max(math.ceil(order * (1 - math.log(_NOISE) / math.log(tolerance))) - 1, 3) | 1


@inline
def _narrow(doubles: Pointer, singles: Pointer, scales: Pointer, count: int) -> None:
    singles[0] = doubles[0]
    for k in range(1, count):
        singles[k] = doubles[k] * scales[k]


def _lengthen(tail: Tail) -> None:
    head, whole, scales, bounds = tail.head, tail.whole, tail.scales, tail.bounds
    pace = tail.clock[PACE] * where(tail.clock[TIME] > 0.0, tail.speed, _FIRST * tail.speed)
    bounds[UNIT] = unit = min(pace, _LARGEST_UNIT)
    scales[0] = 1.0
    for k in range(1, head.order):
        scales[k] = scales[k - 1] * unit
    for k in range(head.order - 1, whole.order):
        whole.inverses[k] = unit * (1.0 / (k + 1))
    mode, motion = start_flushing(), 0.0 * unit
    for row in range(head.panels.size + head.panels.product_count):
        _narrow(at(head.rows, row * ROW), at(whole.rows, row * ROW), scales, head.order)
    for row in range(0, head.panels.size, every(head)):
        _narrow(rates_of(head, row), rates_of(whole, row), scales, head.order - 1)
        motion = max(motion, abs(head.rows[row * ROW + 1]))
    extend(whole, head.order - 1)
    bounds[LAST], bounds[PREVIOUS], bounds[FREQUENCY_SQUARED] = extremes(whole)
    stop_flushing(mode)
    # An overflow rejects the step. Where no probability moves, there is no term to lose.
    bounds[LONGEST] = where(bounds[LAST] < math.inf, where(motion > 0.0, _GROWTH * unit, math.inf), 0.0)


def _add(run: TailSum) -> None:
    head, whole, unit = run.tail.head, run.tail.whole, run.tail.bounds[UNIT]
    share = min(run.offset[0] / unit, _GROWTH)
    mode, power = start_flushing(), share
    for k in range(1, whole.order):
        power *= share
        run.powers[k] = power * (1.0 / (k + 1))
    for row in range(0, head.panels.size, every(head)):
        run.scores[row] += where(share > 0.0, unit * summed(whole, row, run.powers, head.order), 0.0)
    stop_flushing(mode)


def tail_tasks(
    flow: Flow,
    lanes: Lanes,
    point: Pointer,
    head: Series,
    order: int,
    speed: float,
    bounds: Pointer,
    offset: Pointer,
) -> tuple[Task, Task, Task]:
    """The tasks that carry the head on and fill `bounds`, and that add the tail to `ahead` and to `point`."""
    table, width = flow.table, lanes.state.shape[-1]
    values = table.values * np.repeat(head.panels.factors, np.diff(table.begins))
    scaled = table._replace(values=values.astype(np.float32))
    panels = Panels.of(scaled, np.ones(flow.game.count, np.float32), width)
    room = aligned(2 * order + flow.features * ROW, width, single=True)
    inverses, powers, rows = room, room[order:], room[2 * order :]
    whole = Series(head.scores, head.layout, panels, order, rows, inverses)
    tail = Tail(head, whole, lanes.clock, speed, aligned(head.order, width), bounds)
    sums = (TailSum(tail, offset, powers, to) for to in (lanes.ahead, point))
    to_ahead, to_point = (Task(_add, each) for each in sums)
    return Task(_lengthen, tail), to_ahead, to_point
