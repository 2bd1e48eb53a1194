"""Drift along ties under the log-barrier, which no run in floats can follow to its end.

Say that the actions in play tie all over their face. Any other has the share 1 / (w t), where w is its
mean deficit, and so it pushes the tied scores by 1 / t. In the time s = log t, the limit for large t is

    w' = deficit(x) - w,        y' = the derivative of the payoffs at x along the shares 1 / w.

Nothing in this is small, so it can be followed for 1e10 units of s. It holds unless a deficit runs out.
"""

import math
from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.regularizers import LogBarrier
from bendixson.dynamics.rules.forel import FoReL
from bendixson.limits.detectors.rest import AGES, END_OF_PRECISION, NEAR, equilibria
from bendixson.limits.watch import Finding, Watch
from bendixson.model.arrays import Bools, Floats, normalised, owners_of

_LEAST_TIME, _LAST_TIME, _LEAST_DEFICIT = 1e3, 1e10, 1e-6
"""The run in s must last between these times. It stops once a mean deficit is so small beside the scale."""
_RARE = 1e-3
"""A share that is below this, and falls like a power of s, is on its way to 0."""
_MOST_ACTIONS, _MOST_STEPS = 100, 2_000


def drifting(watch: Watch) -> Iterator[Finding]:
    rule = watch.rule
    if not (isinstance(rule, FoReL) and set(rule.regularizers) == {LogBarrier()}):
        return
    due = any(span < watch.span <= 2 * span for span in (AGES, END_OF_PRECISION))
    if not due or watch.game.size > _MOST_ACTIONS:
        return
    evidence = (
        f"by {watch.when} the actions in play are tied, and only those that fade like 1 / t still push them. "
        "Followed in the logarithm of the time, this drift ends at a Nash equilibrium."
    )
    for orbit in np.arange(len(watch.x))[:, None]:
        one = watch.take(orbit)
        if (face := _tied_face(one)) is not None and (point := _end_of_drift(one, face)) is not None:
            yield from equilibria(one, orbit, point[None], evidence)


def _tied_face(watch: Watch) -> Bools | None:
    """The actions in play, if all others pay less and these tie everywhere, as at a random profile."""
    game, x, reachable = watch.game, watch.x[0], watch.reachable[0]
    face = reachable & ~(watch.fading[0] & (x < NEAR))
    points = normalised(face * np.array([x, 1 + np.random.default_rng(0).random(game.size)]), game.offsets)
    payoffs = game.action_payoffs(points)
    advantages = watch.advantages(payoffs, points)
    tied = abs(advantages[:, face]).max() <= watch.tie(payoffs)
    return face if tied and (advantages[0, reachable & ~face] < -_LEAST_DEFICIT).all() else None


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
    gone = (x < _RARE) & (x <= 0.85 * before)
    point = normalised(np.where(gone, 0.0, x), offsets)
    # Those that stay may only take up what the others lose.
    still = abs(x - before) <= x * (NEAR + 10 * before[gone].sum())
    advantages = watch.advantages(game.action_payoffs(point), point)
    return point if (gone | still).all() and (advantages[fading] <= tie).all() else None
