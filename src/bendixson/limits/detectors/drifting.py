"""Drift along ties under the log-barrier, which no run in floats can follow to its end.

Say that the actions in play tie all over their face. Any other has the share 1 / (w t), where w is its
mean deficit, and so it pushes the tied scores by 1 / t. In the time s = log t, the limit for large t is

    w' = deficit(x) - w,        y' = the derivative of the payoffs at x along the shares 1 / w.

Nothing in this is small, so it can be followed for 1e10 units of s. It holds unless a deficit runs out.
"""

import math
from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.recording import profiles_at
from bendixson.dynamics.regularizers import LogBarrier
from bendixson.dynamics.rules.forel import FoReL
from bendixson.limits.detectors.rest import AGES, END_OF_PRECISION, NEAR, RARE, equilibria
from bendixson.limits.watch import Finding, Watch
from bendixson.model.arrays import Bools, Floats, by_action, is_highest, normalised, owners_of, playerwise

_LEAST_TIME, _LAST_TIME, _LEAST_DEFICIT = 30.0, 1e10, 1e-6
"""The run in s must last between these times. It stops once a mean deficit is so small beside the scale.
One that gets there sooner falls faster than 1 / sqrt(t), so that products of fading shares would count."""
_STILL = 1e-4
"""How much a gap between tied scores may change in the later half of that run."""
_MOST_ACTIONS, _MOST_STEPS, _SAMPLES = 100, 2_000, 16


def drifting(watch: Watch) -> Iterator[Finding]:
    rule, game = watch.rule, watch.game
    if not any(span < watch.span <= 2 * span for span in (AGES, END_OF_PRECISION)):
        return
    if not (isinstance(rule, FoReL) and set(rule.regularizers) == {LogBarrier()}):
        return
    evidence = (
        f"by {watch.when} the actions in play are tied, and only those that fade like 1 / t still push them. "
        "In the logarithm of the time, this drift ends at a Nash equilibrium."
    )
    faces = watch.reachable & ~(watch.fading & (watch.x < NEAR))
    # Payoffs are polynomials, so what ties at a random profile ties everywhere.
    anywhere = normalised(faces * (1 + np.random.default_rng(0).random(game.size)), game.offsets)
    payoffs = game.action_payoffs(anywhere)
    tied = (abs(watch.advantages(payoffs, anywhere)) * faces).max(axis=1) <= watch.tie(payoffs)
    direct = tied & _one_way(watch, faces)
    if direct.any():
        ends = profiles_at(watch.flow, np.where(faces & ~watch.falling, watch.ends, NEVER)[direct])
        yield from equilibria(watch, np.flatnonzero(direct), ends, evidence)
    for orbit in np.flatnonzero(tied & ~direct & (game.size <= _MOST_ACTIONS))[:, None]:
        if (point := _end_of_drift(watch.take(orbit), faces[orbit[0]])) is not None:
            yield from equilibria(watch, orbit, point[None], evidence)


def _one_way(watch: Watch, faces: Bools) -> Bools:
    """Whether the tied actions that fall are pushed down, and no others moved, wherever their fall may lead.

    It is tried at the two ends and at random corners between, and saves most orbits the run in s.
    """
    game, offsets = watch.game, watch.game.offsets
    falling, fading = watch.falling & faces, watch.reachable & ~faces
    leaders, holds = is_highest(watch.x, offsets), np.ones(len(faces), dtype=bool)
    rates = by_action(watch.rule.rates(game), offsets)
    corners = np.random.default_rng(0).random((_SAMPLES, game.size)) < np.linspace(0, 1, _SAMPLES)[:, None]
    for lost in corners:
        x = normalised(np.where(fading | (falling & lost & ~leaders), 0.0, watch.x), offsets)
        payoffs = game.action_payoffs(x)
        deficits = -watch.advantages(payoffs, x)
        pushes = fading / (rates * np.maximum(deficits, _LEAST_DEFICIT))
        pushed = game.action_payoffs(x + 1e-30j * (pushes - x * playerwise(np.add, pushes, offsets)))
        drift = watch.advantages(1e30 * pushed.imag, watch.x)
        noise = watch.tie(payoffs) * pushes.max(axis=1, keepdims=True)
        fits = np.where(falling, drift < -noise, abs(drift) <= noise)
        holds &= np.where(fading, deficits > _LEAST_DEFICIT, fits | ~faces).all(axis=1)
    return holds


def _end_of_drift(watch: Watch, face: Bools) -> Floats | None:
    """The state holds log x on the face, and log(t x) off it. The clock is log(1 + s)."""
    from scipy.integrate import LSODA

    game, offsets, (present,) = watch.game, watch.game.offsets, watch.x
    owners, fading = owners_of(offsets), watch.reachable[0] & ~face
    totals, rates = 1.0 * (owners[:, None] == owners), watch.rule.rates(game)[owners]
    rates /= rates.max() * watch.flow.table.scale
    leaders = (totals * present).argmax(axis=1)
    tie = watch.tie(game.action_payoffs(present))

    def slope(clock: float, state: Floats) -> Floats:
        shares = np.exp(np.minimum(state, 50.0))
        x, pushes = face * shares / (totals @ (face * shares)), fading * shares
        # Payoffs are polynomials, so an imaginary step gives their derivative with no cancellation.
        payoffs = game.action_payoffs(x + 1e-30j * (pushes - x * (totals @ pushes)))
        gains = rates * (payoffs - payoffs[leaders])
        drift, noise = 1e30 * gains.imag, tie * pushes.max()
        drift -= np.minimum(np.maximum(drift, -noise), noise)
        drift -= totals @ (x * x * drift) / (totals @ (x * x))
        return np.asarray(math.exp(clock) * (x * drift + fading * (1 + gains.real * pushes)))

    elapsed = watch.batch.times[0] * watch.flow.speed
    first = np.log(np.where(face, present, np.where(fading, elapsed * present, 1.0)))
    solver, past = LSODA(slope, 0.0, first, math.log(_LAST_TIME), rtol=1e-8, atol=1e-7), [(0.0, first)]
    while solver.status == "running" and solver.y.max() < -math.log(_LEAST_DEFICIT):
        if len(past) > _MOST_STEPS:
            return None
        solver.step()
        past.append((solver.t, solver.y.copy()))
    if solver.status == "failed" or solver.t < math.log(_LEAST_TIME):
        return None
    halfway = next((state for clock, state in reversed(past) if clock <= solver.t - math.log(2)), first)
    before, x = normalised(face * np.exp([halfway, solver.y]), offsets)
    gone = (x < RARE) & (x <= 0.85 * before)
    point = normalised(np.where(gone, 0.0, x), offsets)
    scores = -1 / np.where(face, [before, x], 1.0)
    gaps = scores[:, (totals * x).argmax(axis=1)] - scores
    still = ~face | (abs(gaps[1] - gaps[0]) <= _STILL + NEAR * gaps[1])
    advantages = watch.advantages(game.action_payoffs(point), point)
    return point if (gone | still).all() and (advantages[fading] <= tie).all() else None
