"""The replicator's fast path: steps along the Taylor series of the scores."""

import math

import numpy as np

from bendixson.dynamics import tails
from bendixson.dynamics.equations import Layout
from bendixson.dynamics.flows import SMALL, Flow, System
from bendixson.dynamics.paying import Panels
from bendixson.dynamics.series import (
    MOST_TERMS,
    ROW,
    Series,
    agreed,
    every,
    expand,
    extremes,
    rates_of,
    summed,
)
from bendixson.dynamics.tails import FREQUENCY_SQUARED, LAST, LONGEST, PREVIOUS, UNIT
from bendixson.engine.driver import OFFSET, PACE, STEP, Lanes, Stepper, fit_step
from bendixson.engine.numbers import Number, rough_log, some, where
from bendixson.engine.structs import NOTHING, Pointer, Struct, Task, aligned, inline, perform

_TURN = 2.0
"""Radians in a step, at most. A tiny orbit could else hide two crossings of a section in one step."""
_ENDLESS = 1e280
"""The step, in units, of a series that has ended. With the largest unit it is still finite."""
_RETREAT = 1e-3
"""What the tail's unit of time is multiplied by, at most, after an overflow."""


class Taylor(Struct):
    series: Series
    order: int
    """It exceeds that of the series if there is a tail."""
    lanes: Lanes
    point: Pointer
    powers: Pointer
    """Of the offset, each divided by its exponent."""
    speed: float
    """The series measure time in units of its inverse, so that no term overflows."""
    log_tolerance: float
    bounds: Pointer
    lengthen: Task
    add_to_ahead: Task
    add_to_point: Task


@inline
def _log_step(method: Taylor, rate: Number, power: int) -> Number:
    """Where the integral of this term of the rate reaches the tolerance."""
    return (method.log_tolerance - rough_log(rate * (1.0 / power))) * (1.0 / power)


@inline
def _accurate_step(method: Taylor) -> Number:
    """The last two terms stay within the tolerance."""
    order, bounds = method.order, method.bounds
    last, previous, unit = bounds[LAST], bounds[PREVIOUS], bounds[UNIT]
    by_last, by_previous = (
        _log_step(method, last * unit, order),
        _log_step(method, previous * unit, order - 1),
    )
    step = where(last + previous > 0.0, math.exp(min(by_last, by_previous)), _ENDLESS)
    turns = bounds[FREQUENCY_SQUARED] * step * step > _TURN**2
    if some(turns):
        step = where(turns, _TURN / math.sqrt(bounds[FREQUENCY_SQUARED]), step)
    return min(bounds[LONGEST], step * unit)


@inline
def _safe_step(method: Taylor, step: Number) -> Number:
    """No gap closes faster than the series can tell."""
    series, longest = method.series, step
    for row in range(0, series.panels.size, every(series)):
        w, gap = rates_of(series, row), -series.scores[row]
        closing = w[0]
        if every(series) == 2:
            gap, closing = gap - series.scores[row + 1], where(gap > 0.0, closing, -closing)
        closing += step * (0.5 * abs(w[1]) + step * abs(w[2]) * (1 / 3))
        room = max(gap + (method.log_tolerance - 2.0), 0.5 * method.order)
        if some(closing * step > room):
            longest = min(longest, where(closing * step > room, room / closing, step))
    return -agreed(series, -longest)


@inline
def _scores_at(method: Taylor, offset: Number, scores: Pointer) -> None:
    series, powers = method.series, method.powers
    power = scaled = offset * method.speed
    for k in range(series.order):
        powers[k] = min(power, 1e300) * series.inverses[k]
        power *= scaled
    for row in range(series.panels.size):
        if row % every(series):
            scores[row] = series.scores[row]
        else:
            change = powers[0] * rates_of(series, row)[0] + summed(series, row, powers, 1)
            scores[row] = series.scores[row] + change


def _attempt(method: Taylor) -> None:
    bounds, clock = method.bounds, method.lanes.clock
    expand(method.series)
    if method.lengthen:
        perform(method.lengthen)
    else:
        bounds[LAST], bounds[PREVIOUS], bounds[FREQUENCY_SQUARED] = extremes(method.series)
    step = _safe_step(method, _accurate_step(method))
    if method.lengthen:
        pace = where(step > 0.0, step, min(_RETREAT * bounds[UNIT], 1.0)) * (1.0 / method.speed)
        clock[PACE] = where(bounds[LONGEST] < math.inf, pace, clock[PACE])
    _scores_at(method, fit_step(clock, step * (1.0 / method.speed)), method.lanes.ahead)
    perform(method.add_to_ahead)


def _sample(method: Taylor) -> None:
    lanes = method.lanes
    if some(lanes.clock[OFFSET] < lanes.clock[STEP]):
        _scores_at(method, min(lanes.clock[OFFSET], lanes.clock[STEP]), method.point)
        perform(method.add_to_point)
    else:
        for row in range(lanes.bottom):
            method.point[row] = lanes.ahead[row]


def suits(system: System) -> bool:
    """The series carry no tangent, and take too much memory in a huge game."""
    return system.buffers.state.ndim == 2 and system.flow.features <= SMALL and system.team.size == 1


def speed_of(flow: Flow) -> float:
    """The inverse of the series' unit of time. A power of 2 leaves sums of whole payoffs exact."""
    return float(2.0 ** math.ceil(math.log2(flow.speed)))


def taylor(flow: Flow, lanes: Lanes, point: Pointer, layout: Layout, panels: Panels) -> Stepper:
    """The panels give the rates of the scores, divided by `speed_of(flow)`."""
    width, speed = lanes.state.shape[-1], speed_of(flow)
    order = terms = max(round(-0.5 * math.log(flow.tolerance)) + 3, 9) | 1
    if panels.abreast or width == 1:  # One orbit waits on each step's choice of length, so it takes fewer.
        order = terms = min(order + 4, MOST_TERMS)
    elif flow.tolerance >= tails.FINEST:
        order += 2  # Cheaper terms make a higher order the faster one.
        terms = tails.head_terms(order, flow.tolerance)
    rows = aligned((panels.size + panels.product_count * (2 if panels.abreast else 1)) * ROW, width)
    series = Series(lanes.state, layout, panels, terms, rows, 1 / np.arange(1.0, terms + 1))
    powers, bounds = aligned(terms, width), aligned(LONGEST + 1, width)
    bounds[UNIT], bounds[LONGEST] = 1.0, math.inf
    tail = (NOTHING, NOTHING, NOTHING)
    if terms < order:
        tail = tails.tail_tasks(flow, lanes, point, series, order, speed, bounds, powers)
    method = Taylor(series, order, lanes, point, powers, speed, math.log(flow.tolerance), bounds, *tail)
    return Stepper(Task(_attempt, method), Task(_sample, method))
