"""The replicator's fast path: Taylor series of the scores, which need one exponential a step.

With w the rate of the scores, `x' = x w` if w is taken relative to the mean payoff. With two actions and
the gap z, `x' = s z'`, where `s = x (1 - x)`. Term k of row r lies at `r * order + k`. Time is
measured in units of the inverse speed, so that no term overflows.
"""

import math

import numpy as np

from bendixson.dynamics.equations import Layout, stretch
from bendixson.dynamics.flows import SMALL, System
from bendixson.dynamics.panels import Panels, pay_rows
from bendixson.engine.driver import OFFSET, STEP, Lanes, Stepper, fit_step
from bendixson.engine.numbers import Number, where
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, inline
from bendixson.model.arrays import Floats

_FAR = 44.0
"""A gap in scores past which a probability, below 1e-19, counts as 0. Steps can then grow without bound."""


class Taylor(Struct):
    lanes: Lanes
    point: Pointer
    layout: Layout
    panels: Panels
    order: int
    x: Pointer
    """The series of the features. With two actions, s takes the place of the second probability."""
    w: Pointer
    powers: Pointer
    inverses: Pointer
    """1 / (k + 1)."""
    speed: float
    log_tolerance: float


@inline
def _convolve(rising: Pointer, falling: Pointer, count: int) -> Number:
    """The sum of `rising[j] * falling[-j]` over j below `count`."""
    total = 0.0
    for j in range(count):
        total += rising[j] * falling[-j]
    return total


@inline
def _probabilities(series: Taylor, first: int, actions: int) -> None:
    """Term 0 of one player."""
    scores, x, order = at(series.lanes.state, first), at(series.x, first * series.order), series.order
    if series.layout.actions == 2:
        gap = scores[0] - scores[1]
        odds = where(abs(gap) < _FAR, math.exp(-abs(gap)), 0.0)
        larger = 1.0 / (1.0 + odds)
        x[0], x[order] = where(gap < 0.0, odds * larger, larger), odds * larger * larger
        scores[0], scores[1] = min(gap, 0.0), min(-gap, 0.0)
        return
    best, total = scores[0], 0.0
    for a in range(1, actions):
        best = max(best, scores[a])
    for a in range(actions):
        scores[a] -= best
        x[a * order] = where(scores[a] > -_FAR, math.exp(scores[a]), 0.0)
        total += x[a * order]
    inverse = 1.0 / total
    for a in range(actions):
        x[a * order] *= inverse


@inline
def _next_of_two(series: Taylor, first: int, k: int) -> None:
    x, rate = at(series.x, first * series.order), at(series.w, first * series.order)
    s = at(x, series.order)
    if k > 0:
        square = 2.0 * _convolve(at(x, 1), at(x, k - 1), (k - 1) // 2)
        if k % 2 == 0:
            square += x[k // 2] * x[k // 2]
        s[k] = (1.0 - 2.0 * x[0]) * x[k] - square
    x[k + 1] = _convolve(s, at(rate, k), k + 1) * series.inverses[k]


@inline
def _next_of_many(series: Taylor, first: int, actions: int, k: int) -> None:
    """The mean payoff's term k is whatever keeps the sum of the probabilities at 1."""
    order = series.order
    x, w = at(series.x, first * order), at(series.w, first * order)
    if k == 0:  # Measured from the leader's payoff, the mean keeps its precision near a vertex.
        lead = w[0]
        for a in range(1, actions):
            lead = where(series.lanes.state[first + a] < 0.0, lead, w[a * order])
        for a in range(actions):
            w[a * order] -= lead
    mean = 0.0
    for row in range(0, actions * order, order):
        x[row + k + 1] = term = _convolve(at(x, row), at(w, row + k), k + 1)
        mean += term
    for row in range(0, actions * order, order):
        w[row + k] -= mean
        x[row + k + 1] = (x[row + k + 1] - x[row] * mean) * series.inverses[k]


@inline
def _expand(series: Taylor) -> None:
    layout, panels, order, x = series.layout, series.panels, series.order, series.x
    for player in range(layout.last):
        _probabilities(series, *stretch(layout, player))
    for k in range(order):
        for product in range(panels.product_count):
            left, right = panels.products[2 * product] * order, panels.products[2 * product + 1] * order
            x[(panels.size + product) * order + k] = _convolve(at(x, left), at(x, right + k), k + 1)
        for player in range(layout.last):
            first, actions = stretch(layout, player)
            pay_rows(panels, player, first, actions - 1, at(x, k), at(series.w, k), order, 1.0 * (k == 0))
            if layout.actions != 2:
                series.w[(first + actions - 1) * order + k] = 0.0
            if k == order - 1:
                continue
            if layout.actions == 2:
                _next_of_two(series, first, k)
            else:
                _next_of_many(series, first, actions, k)


@inline
def _longest_step(series: Taylor) -> Number:
    """The last two terms stay within the tolerance, and no gap closes faster than the series can tell."""
    order, state = series.order, series.lanes.state
    every = 2 if series.layout.actions == 2 else 1
    last = previous = 0.0 * abs(state[0])
    for row in range(0, series.panels.size, every):
        w = at(series.w, row * order)
        last, previous = max(last, abs(w[order - 1])), max(previous, abs(w[order - 2]))
    by_last = (series.log_tolerance - math.log(last * series.inverses[order - 1])) * series.inverses[
        order - 1
    ]
    by_previous = (series.log_tolerance - math.log(previous * series.inverses[order - 2])) * series.inverses[
        order - 2
    ]
    step = where(last + previous > 0.0, math.exp(min(by_last, by_previous)), 1e100)
    for row in range(0, series.panels.size, every):
        w, gap = at(series.w, row * order), -state[row]
        closing = w[0]
        if every == 2:
            gap, closing = gap - state[row + 1], where(gap > 0.0, closing, -closing)
        closing += step * (0.5 * abs(w[1]) + step * abs(w[2]) * (1 / 3))
        step = min(step, max(gap + series.log_tolerance - 2.0, 0.5 * order) / max(closing, 1e-300))
    return step


@inline
def _scores_at(series: Taylor, offset: Number, scores: Pointer) -> None:
    order, state, power = series.order, series.lanes.state, offset * series.speed
    scaled = power
    for k in range(order):
        series.powers[order - 1 - k] = min(power, 1e300) * series.inverses[k]
        power *= scaled
    for row in range(series.panels.size):
        if series.layout.actions == 2 and row % 2:
            scores[row] = state[row]
        else:
            scores[row] = state[row] + _convolve(series.powers, at(series.w, (row + 1) * order - 1), order)


def _attempt(series: Taylor) -> None:
    _expand(series)
    _scores_at(series, fit_step(series.lanes.clock, _longest_step(series) / series.speed), series.lanes.ahead)


def _sample(series: Taylor) -> None:
    _scores_at(series, min(series.lanes.clock[OFFSET], series.lanes.clock[STEP]), series.point)


def suits(system: System) -> bool:
    """The series carry no tangent, and take too much memory in a huge game."""
    return system.buffers.state.ndim == 2 and system.flow.features <= SMALL and system.team.size == 1


def taylor(system: System, rates: Floats) -> Stepper:
    flow, width = system.flow, system.width
    order = min(max(round(-0.5 * math.log(flow.tolerance)) + 1, 7), 21) | 1
    speed = 2.0 ** math.ceil(math.log2(flow.speed))
    series = Taylor(
        system.lanes,
        system.buffers.point,
        system.layout,
        Panels.of(flow.table, flow.table.factors * rates / speed),
        order,
        aligned(flow.features * order, width),
        aligned(flow.game.size * order, width),
        aligned(order, width),
        1 / np.arange(1.0, order + 1),
        speed,
        math.log(flow.tolerance),
    )
    return Stepper(Task(_attempt, series), Task(_sample, series))
