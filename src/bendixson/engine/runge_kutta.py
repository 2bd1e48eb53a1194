"""Adaptive explicit Runge-Kutta steps with dense output, for any field."""

import math

import numpy as np

from bendixson.engine.driver import OFFSET, PACE, REJECTED, STEP, Lanes, Stepper, fit_step
from bendixson.engine.fields import Field, begin_step, evaluate
from bendixson.engine.numbers import Number, primal, some, where
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, inline, lane_count
from bendixson.engine.tableaus import Tableau
from bendixson.engine.teams import pooled

ROUNDING = 2e-15
"""The noise in a slope, relative to the field's speed. No step is asked to be more exact than this."""
_VAST = 1e3
"""Past this size, such as that of a score far behind, a row's error is relative."""
_QUANTUM = 2.0**36
"""Adding and subtracting it rounds to 2^-16. Sums of such terms are exact, however threads split them."""
_MANY, _BLOCK = 24, 512
"""Rows from which one orbit's sums are taken in blocks, and the rows in a block."""


class RungeKutta(Struct):
    field: Field
    lanes: Lanes
    stages: int
    all_stages: int
    begins: Pointer
    columns: Pointer
    weights: Pointer
    dense: Pointer
    degree: int
    error_order: int
    averaged: int
    tolerance: float
    longest: float
    rows: int
    slopes: Pointer
    """This thread's rows of each stage."""
    stride: int
    blend: Pointer
    """The weight of each stage in a sample, and then the length of the step that the stages belong to."""
    interpolable: Pointer


@inline
def _sum(method: RungeKutta, which: int, totals: Pointer) -> None:
    """One of the tableau's sums, for each of this thread's rows."""
    top, bottom = method.lanes.top, method.lanes.bottom
    terms, slopes = range(method.begins[which], method.begins[which + 1]), at(method.slopes, -top)
    if lane_count(totals) > 1 or bottom - top < _MANY:
        for row in range(top, bottom):
            total = 0.0
            for term in terms:
                total += method.weights[term] * slopes[method.columns[term] * method.stride + row]
            totals[row] = total
        return
    for first in range(top, bottom, _BLOCK):  # Without lanes, vector instructions run along the rows.
        block, count = at(totals, first), min(_BLOCK, bottom - first)
        for row in range(count):
            block[row] = 0.0
        for term in terms:
            weight, stage = method.weights[term], at(slopes, method.columns[term] * method.stride + first)
            for row in range(count):
                block[row] += weight * stage[row]


@inline
def _run_stages(method: RungeKutta, first: int, last: int) -> None:
    field, lanes, step = method.field, method.lanes, method.blend[method.all_stages]
    for stage in range(first, last):
        if stage > 0:
            _sum(method, stage, field.point)
            for row in range(lanes.top, lanes.bottom):
                field.point[row] = lanes.state[row] + step * field.point[row]
            evaluate(field, False)
        kept = at(method.slopes, stage * method.stride - lanes.top)
        for row in range(lanes.top, lanes.bottom):
            kept[row] = field.slope[row]


@inline
def _error(method: RungeKutta, step: Number) -> Number:
    """The step's error, in units of what is allowed."""
    lanes, team = method.lanes, method.field.team
    unit = step / (method.tolerance + ROUNDING * method.field.speed * step)
    fine = coarse = total = 0.0 * step
    _sum(method, method.all_stages + 1, method.field.point)
    _sum(method, method.all_stages + 2, method.field.slope)
    for row in range(lanes.top, lanes.bottom):
        size = abs(primal(lanes.state[row]))
        weight = unit * _VAST / max(size, _VAST) if some(size > _VAST) else unit
        error = primal(method.field.point[row]) * weight
        total += (min(error * error, 1e4) + _QUANTUM) - _QUANTUM
        fine = max(fine, abs(error))
        coarse = max(coarse, abs(primal(method.field.slope[row]) * weight))
    total, fine = pooled(team, total, True), pooled(team, fine, False)
    if method.averaged:
        return max(math.sqrt(total / method.rows), fine / math.sqrt(method.rows))
    coarse = pooled(team, coarse, False)
    return fine * fine / math.sqrt(fine * fine + 0.01 * coarse * coarse + 1e-300) + 0.0 * total


def _attempt(method: RungeKutta) -> None:
    field, lanes, clock = method.field, method.lanes, method.lanes.clock
    begin_step(field, lanes)
    wanted = min(min(clock[PACE], method.longest), -pooled(field.team, -field.reach[0], False))
    step = method.blend[method.all_stages] = fit_step(clock, wanted)
    method.interpolable[0] = 0
    _run_stages(method, 0, method.stages)
    error = _error(method, step)
    good = error <= 1.0
    # Right after a rejection the step may not grow, or it would run into the same kink again.
    most_growth = where(clock[REJECTED] > 0.0, 1.0, 6.0)
    clock[REJECTED] = where(step > 0.0, where(good, 0.0, 1.0), clock[REJECTED])
    growth = min(0.85 * math.exp(-math.log(error) / method.error_order), most_growth)
    pace = step * where(error < 1e6, max(growth, 0.2), 0.2)
    # A step that was cut short by the end says little about the next one.
    clock[PACE] = where(good & (step < 0.99 * wanted), wanted, pace)
    fit_step(clock, where(good, wanted, 0.0))
    _sum(method, method.all_stages, lanes.ahead)
    for row in range(lanes.top, lanes.bottom):
        state = lanes.state[row]
        lanes.ahead[row] = where(good, state + step * lanes.ahead[row], state)


def _sample(method: RungeKutta) -> None:
    lanes, point = method.lanes, method.field.point
    within = lanes.clock[OFFSET] < lanes.clock[STEP]
    if not some(within):
        for row in range(lanes.top, lanes.bottom):
            point[row] = lanes.ahead[row]
        return
    if not method.interpolable[0]:
        method.interpolable[0] = 1
        _run_stages(method, method.stages, method.all_stages)
    step = method.blend[method.all_stages]
    share = lanes.clock[OFFSET] / step
    for stage in range(method.all_stages):
        weight = 0.0 * share
        for power in range(method.degree):
            weight = (weight + method.dense[stage * method.degree + power]) * share
        method.blend[stage] = weight * step
    for row in range(lanes.top, lanes.bottom):
        change = 0.0
        for stage in range(method.all_stages):
            change += method.blend[stage] * method.slopes[stage * method.stride + row - lanes.top]
        point[row] = where(within, lanes.state[row] + change, lanes.ahead[row])


def runge_kutta(field: Field, lanes: Lanes, tableau: Tableau, tolerance: float) -> Stepper:
    """A stepper whose error per step, in the state's own units, is about `tolerance`."""
    rows, *number = lanes.state.shape
    stride = (lanes.bottom - lanes.top) | 1  # An odd stride spreads the stages over the cache's sets.
    method = RungeKutta(
        field,
        lanes,
        *tableau,
        tolerance=tolerance,
        # Tangent vectors have no say in the steps, so they need a cap where the orbit itself is at rest.
        longest=2.0 / field.speed if len(number) == 2 else math.inf,
        rows=rows,
        slopes=aligned(tableau.all_stages * stride, *number),
        stride=stride,
        blend=aligned(tableau.all_stages + 1, number[-1]),
        interpolable=np.zeros(1, dtype=np.int64),
    )
    return Stepper(Task(_attempt, method), Task(_sample, method))
