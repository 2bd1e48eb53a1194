"""The replicator's fast path: steps along the Taylor series of the scores."""

import math

import numpy as np

from bendixson.dynamics.flows import SMALL, System
from bendixson.dynamics.paying import Panels
from bendixson.dynamics.series import Series, expand
from bendixson.engine.driver import OFFSET, STEP, Lanes, Stepper, fit_step
from bendixson.engine.numbers import Number, rough_log, some, where
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, inline
from bendixson.model.arrays import Floats

_TURN = 2.0
"""Radians in a step, at most. A tiny orbit could else hide two crossings of a section in one step."""


class Taylor(Struct):
    series: Series
    lanes: Lanes
    point: Pointer
    powers: Pointer
    speed: float
    """The series measure time in units of its inverse, so that no term overflows."""
    log_tolerance: float


@inline
def _longest_step(method: Taylor) -> Number:
    """The last two terms stay within the tolerance, and no gap closes faster than the series can tell."""
    series = method.series
    order, state, inverses = series.order, series.scores, series.inverses
    every = 2 if series.layout.actions == 2 else 1
    last = previous = swing = pull = 0.0 * abs(state[0])
    for row in range(0, series.panels.size, every):
        w = at(series.w, row * order)
        last, previous = max(last, abs(w[order - 1])), max(previous, abs(w[order - 2]))
        swing, pull = max(swing, w[1] * w[1]), min(pull, w[1] * w[3])
    by_last = (method.log_tolerance - rough_log(last * inverses[order - 1])) * inverses[order - 1]
    by_previous = (method.log_tolerance - rough_log(previous * inverses[order - 2])) * inverses[order - 2]
    step = where(last + previous > 0.0, math.exp(min(by_last, by_previous)), 1e100)
    # In a rotation, -6 w3 / w1 is the frequency squared.
    turns = -6.0 * pull * step * step > _TURN**2 * swing
    if some(turns):
        step = where(turns, _TURN * math.sqrt(swing / (-6.0 * pull)), step)
    longest = step
    for row in range(0, series.panels.size, every):
        w, gap = at(series.w, row * order), -state[row]
        closing = w[0]
        if every == 2:
            gap, closing = gap - state[row + 1], where(gap > 0.0, closing, -closing)
        closing += step * (0.5 * abs(w[1]) + step * abs(w[2]) * (1 / 3))
        room = max(gap + (method.log_tolerance - 2.0), 0.5 * order)
        if some(closing * step > room):
            longest = min(longest, where(closing * step > room, room / closing, step))
    return longest


@inline
def _scores_at(method: Taylor, offset: Number, scores: Pointer) -> None:
    series, powers = method.series, method.powers
    order, state = series.order, series.scores
    power = scaled = offset * method.speed
    for k in range(order):
        powers[k] = min(power, 1e300) * series.inverses[k]
        power *= scaled
    for row in range(series.panels.size):
        if series.layout.actions == 2 and row % 2:
            scores[row] = state[row]
            continue
        w = at(series.w, row * order)
        even, odd = powers[0] * w[0], 0.0
        for k in range(1, order, 2):
            odd += powers[k] * w[k]
            even += powers[k + 1] * w[k + 1]
        scores[row] = state[row] + (even + odd)


def _attempt(method: Taylor) -> None:
    expand(method.series)
    _scores_at(method, fit_step(method.lanes.clock, _longest_step(method) / method.speed), method.lanes.ahead)


def _sample(method: Taylor) -> None:
    lanes = method.lanes
    if some(lanes.clock[OFFSET] < lanes.clock[STEP]):
        _scores_at(method, min(lanes.clock[OFFSET], lanes.clock[STEP]), method.point)
    else:
        for row in range(lanes.bottom):
            method.point[row] = lanes.ahead[row]


def suits(system: System) -> bool:
    """The series carry no tangent, and take too much memory in a huge game."""
    return system.buffers.state.ndim == 2 and system.flow.features <= SMALL and system.team.size == 1


def taylor(system: System, rates: Floats) -> Stepper:
    flow, width = system.flow, system.width
    order = max(round(-0.5 * math.log(flow.tolerance)) + 3, 9) | 1
    speed = 2.0 ** math.ceil(math.log2(flow.speed))
    series = Series(
        system.lanes.state,
        system.layout,
        Panels.of(flow.table, flow.table.factors * rates / speed, width),
        order,
        aligned(flow.features * order, width),
        aligned(flow.game.size * order, width),
        1 / np.arange(1.0, order + 1),
    )
    method = Taylor(
        series, system.lanes, system.buffers.point, aligned(order, width), speed, math.log(flow.tolerance)
    )
    return Stepper(Task(_attempt, method), Task(_sample, method))
