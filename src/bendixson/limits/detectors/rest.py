"""Equilibria that no trapping box holds: mixed ones, those with ties, and starts that are at rest."""

from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.linear import jacobians
from bendixson.dynamics.recording import profiles_at, slopes_at
from bendixson.engine.runge_kutta import ROUNDING
from bendixson.limits.watch import REMEMBERED, TIE, Finding, Watch, grouped
from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.model.kinds import Kind

_STILL = 1e-10
"""A range over a window that is no more than the integrator's own noise."""
NEAR = 1e-6
"""The widest range, and the largest fading probability, with which a point counts as reached."""
RARE = 1e-3
"""The probability below which a steady fall is trusted. A larger one may be a slow swing in log t."""
UNSTABLE = 1e-5
"""A growth rate, relative to the speed, that makes a rest point a saddle."""
MOST_ROWS_FOR_EIGENVALUES = 400
AGES = 1e9
"""Units of time after which a score that still falls steadily, though only like log t, falls for ever."""
END_OF_PRECISION = 1e12
"""Units of time after which the rounding of tied payoffs adds up to a visible drift."""


def at_rest(watch: Watch) -> Iterator[Finding]:
    """Starts at which nothing moves by more than rounding."""
    states, offsets = watch.batch.states, watch.game.offsets
    change = slopes_at(watch.flow, states) - (states if watch.flow.discrete else 0.0)
    if watch.rule.scored:
        scores = change[:, watch.score_rows] * watch.flow.table.scale
        change[:, watch.score_rows] = np.where(watch.reachable, watch.advantages(scores, watch.x), 0.0)
    resting = abs(change).max(axis=1) <= 0.2 * ROUNDING * watch.flow.speed * np.diff(offsets).max()
    yield from equilibria(watch, np.flatnonzero(resting), watch.x[resting], "the start is a rest point.")


def settled(watch: Watch) -> Iterator[Finding]:
    """Orbits whose rows all stand still or fade, at a point that no reachable action would leave."""
    if len(watch.highs) < 3:
        return
    now, before, span = watch.ranges[-1], watch.ranges[-2], watch.span
    slow = (now <= min(NEAR, _STILL + TIE * span)) & (
        now <= np.maximum(0.8 * before, _STILL + ROUNDING * span)
    )
    gone = ~watch.fading[:, watch.score_rows] | (watch.x <= NEAR) if watch.rule.scored else np.True_
    if watch.rule.scored and span > AGES and len(watch.highs) == REMEMBERED:
        gone = gone | (watch.falling & (watch.x < RARE))
    orbits = np.flatnonzero(slow & np.broadcast_to(gone, watch.x.shape).all(axis=1))
    if not len(orbits):
        return
    near = watch.take(orbits)
    states = near.on_the_face(near.batch.states)
    points, growth = profiles_at(near.flow, states), growth_rates(near, states)
    # A tiny orbit round a centre is slow too, but it has neither shrunk nor any reason to.
    holds = (now[orbits] <= 1e-3 * near.widest) | (growth < -UNSTABLE)
    if watch.rule.scored:
        payoffs = near.game.action_payoffs(points)
        slack = near.tie(payoffs) + 100 * now[orbits, None]
        holds &= (~near.reachable | (near.advantages(payoffs, points) <= slack)).all(axis=1)
    else:
        points = np.where(points < _STILL, 0.0, np.where(points > 1 - _STILL, 1.0, points))
    saddle = holds & (growth > UNSTABLE)
    if saddle.any():
        reason = (
            f"by {watch.when} the orbit is at a rest point that is unstable, so rounding decides its fate."
        )
        yield Finding(orbits[saddle], watch.limit(Kind.UNDECIDED, reason))
    holds &= ~saddle
    evidence = (
        f"in the window up to {watch.when} the orbit moved by {now[orbits].max():.1g} or less, apart from "
        "actions that fade for good, and nothing within reach leads away from the point."
    )
    yield from equilibria(watch, orbits[holds], points[holds], evidence)


def growth_rates(watch: Watch, states: Floats) -> Floats:
    """The fastest growth rate on each state's face, relative to the speed. NaN if the game is too large."""
    flow, rates = watch.flow, np.full(len(states), np.nan)
    if flow.equation.stepper:  # A field that jumps has no linear part at a tie. Only nudges can tell.
        return np.full(len(states), -np.inf)
    if flow.rows > MOST_ROWS_FOR_EIGENVALUES:
        return rates
    at_once = max(1, 2**21 // flow.rows**2)
    for first in range(0, len(states), at_once):
        some = states[first : first + at_once]
        live: Bools = some > NEVER
        matrices = np.where(live[:, :, None] & live[:, None, :], jacobians(flow, some), 0.0)
        values = np.linalg.eigvals(np.nan_to_num(matrices))
        growth = (abs(values) - 1 if flow.discrete else values.real) / flow.speed
        # Each player has a direction that changes nothing, and so has each action that is gone.
        neutral = abs(values) < 1e-9 * flow.speed
        idle = neutral.sum(axis=1) <= flow.game.count + (~live).sum(axis=1)
        rates[first : first + at_once] = np.where(neutral & idle[:, None], -np.inf, growth).max(axis=1)
    return rates


def stalled(watch: Watch) -> Iterator[Finding]:
    """Orbits that have crept along ties for so long that only rounding would move them further."""
    if watch.span > END_OF_PRECISION:
        payoffs = watch.game.action_payoffs(watch.x)
        tempted = watch.reachable & (watch.advantages(payoffs, watch.x) > 1000 * watch.tie(payoffs))
        resting = ~tempted.any(axis=1)
        reason = (
            f"at {watch.when} no action pays more than those in play, but the orbit still creeps along their "
            "ties, so slowly that rounding would decide where to."
        )
        yield Finding(np.flatnonzero(resting), watch.limit(Kind.UNDECIDED, reason), final=True)


def equilibria(watch: Watch, orbits: Ints, points: Floats, evidence: str) -> Iterator[Finding]:
    if len(orbits):
        welfare = watch.game.player_payoffs(points).sum(axis=1)
        for first, group in grouped(orbits, points.round(7) + 0.0):
            mean = watch.welfare(welfare[first])
            limit = watch.limit(Kind.EQUILIBRIUM, evidence, point=points[first].copy(), welfare=(mean, mean))
            yield Finding(group, limit)
