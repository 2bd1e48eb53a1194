"""Tori and chaos, in orbits that keep their range but do not close."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.rules.gradient import Gradient, GradientSteps
from bendixson.dynamics.running import Batch, advance
from bendixson.limits.detectors import statistics
from bendixson.limits.detectors.periodic import distances
from bendixson.limits.detectors.statistics import AGREEMENT, THIN, bump
from bendixson.limits.watch import Finding, Watch
from bendixson.model.arrays import Bools, Floats
from bendixson.model.kinds import Kind

_STEPS_FOR_TORUS, _STEPS_FOR_CHAOS = 2_000, 30_000
"""The steps in a window from which each test is tried. Chaos waits longer, to outlast transients."""
_FEWEST_RETURNS = 50
_AGREEMENT_WITH_WALLS = 1e-6
"""Kinks slow the convergence of the averages."""
_LEAST_MISS = 1e-7
_LONGEST_MEAN_STEP = 100.0
"""In units of time. Tangent vectors need short steps, so they cannot keep up with longer ones."""
_MOST_NUMBERS = 2**22


class _Averages(NamedTuple):
    x: Floats
    """Profiles at equal intervals over the next window: shape (orbits, times, size)."""
    disagreement: Floats
    """Between its halves."""
    mean: Floats
    action_payoffs: Floats
    welfare: Floats


def _averaged(watch: Watch) -> _Averages:
    """Look ahead, without the fading actions."""
    flow, game = watch.flow, watch.game
    half = int(np.clip(watch.steps.max(), 16, max(16, _MOST_NUMBERS // (2 * game.size))))
    interval = max(1, round(watch.length / half)) if flow.discrete else watch.length / half
    batch = Batch.of(flow, watch.on_the_face(watch.batch.states), 10 * watch.steps.max())
    x = record_profiles(flow, batch, interval * np.arange(2.0 * half))
    weights = bump((np.arange(half) + 0.5) / half)
    weights /= weights.sum()

    def halves(values: Floats) -> Floats:
        return weights @ values.reshape(len(values), 2, half, -1)

    def moments(orbit: Floats, mean: Floats) -> list[Floats]:
        """Of one orbit at a time, since each term is as large as the orbit."""
        paid = game.action_payoffs(orbit)
        return [halves(values[None])[0] for values in ((orbit - mean) ** 2, paid, orbit * paid)]

    mean = (means := halves(x)).mean(axis=1)
    variances, payoffs, earned = np.stack(list(map(moments, x, mean)), axis=1)
    apart = statistics.disagreement(means, variances)
    return _Averages(x, apart, mean, payoffs.mean(axis=1), earned.mean(axis=1).sum(axis=1))


def _fields(watch: Watch, averages: _Averages, i: Any) -> dict[str, Any]:
    welfare, x = watch.welfare(averages.welfare[i]), averages.x[i]
    shape = {"amplitude": float(np.ptp(x, axis=0).max() / 2), "sample": x[:512].copy()}
    return {"welfare": (welfare, welfare), "mean": averages.mean[i].copy(), **shape}


def _candidates(watch: Watch, steps: float) -> Iterator[tuple[Any, Watch]]:
    """Orbits that have taken enough steps within a steady range, a few at a time."""
    if watch.section is None or len(watch.ranges) < 3:
        return
    ranges = watch.ranges[-3:]
    steady = (ranges.max(axis=0) < 1.5 * ranges.min(axis=0)) & (ranges[-1] > 1e4 * watch.flow.tolerance)
    orbits = np.flatnonzero(steady & (watch.steps >= steps) & watch.resolved)
    at_once = int(np.clip(2 * _MOST_NUMBERS // (watch.steps.max() * watch.game.size + 1), 1, 64))
    for first in range(0, len(orbits), at_once):
        yield orbits[first : first + at_once], watch.take(orbits[first : first + at_once])


def _balanced(watch: Watch, averages: _Averages, slack: float) -> Bools:
    """Under a scored rule, fading actions must pay less on average, and all others the same."""
    if not watch.rule.scored:
        return np.ones(len(watch.x), dtype=bool)
    advantages = watch.advantages(averages.action_payoffs, averages.mean)
    fits = np.where(watch.fading[:, watch.score_rows], advantages < -1e-7, abs(advantages) <= slack)
    return np.asarray((fits | ~watch.reachable).all(axis=1))


def _winds(returns: Floats) -> bool:
    """False if the nearest returns drift off the first ever more slowly, as those of a spiral do."""
    if len(returns) < _FEWEST_RETURNS:
        return False
    series = returns[:: np.argmax(returns[1:] < THIN) + 1]
    comes_back = (series < 0.5 * np.maximum.accumulate(series)).any()
    half = (len(series) - 1) // 2
    return bool(comes_back or series.max() > THIN or series[2 * half] > 1.9 * series[half])


def torus(watch: Watch) -> Iterator[Finding]:
    for orbits, some in _candidates(watch, _STEPS_FOR_TORUS):
        assert some.section is not None
        if some.section.counts.max() < _FEWEST_RETURNS:
            continue
        apart = distances(some) / some.ranges[-1][:, None]
        winding = np.array([_winds(row[:count]) for row, count in zip(apart, some.section.counts)])
        if not winding.any():
            continue
        averages = _averaged(some)
        needed = _AGREEMENT_WITH_WALLS if isinstance(watch.rule, Gradient | GradientSteps) else AGREEMENT
        # What moved may have been only the echo of fading actions, such as an optimist's memory.
        winding &= np.ptp(averages.x, axis=1).max(axis=1) > _LEAST_MISS
        balanced = _balanced(some, averages, needed)
        for i in np.flatnonzero(balanced & winding):
            returns, disagreement = apart[i, : some.section.counts[i]], averages.disagreement[i]
            near = np.argmax(returns[1:] < THIN) + 1
            thin = returns[::near].max() < THIN
            # A spiral onto a cycle misses at the window's start, but closes by its end.
            crossings = some.section.crossings[i, : len(returns)][:, ~some.fading[i]]
            last = abs(crossings[:-1] - crossings[-1]).max(axis=1).min() / some.ranges[-1, i]
            miss = min(returns[1:].min(), last)
            # An orbit that closes, or that drifts by no more than its averages do, is not shown to wind.
            if disagreement <= needed * (1e-2 if thin else 1) and miss > max(_LEAST_MISS, 100 * disagreement):
                evidence = (
                    f"{len(returns)} returns to a section up to {watch.when} never close (the nearest misses "
                    f"by {miss:.1g}), yet weighted averages over two windows agree to {disagreement:.1g}."
                )
                limit = some.limit(Kind.TORUS, evidence, lyapunov=0.0, **_fields(some, averages, i))
                yield Finding(orbits[[i]], limit)


def _sensitive(watch: Watch) -> Bools:
    """Whether an orbit parts from its twin within half a window. It is a cheap first test of chaos."""
    states, end = watch.on_the_face(watch.batch.states), watch.length / 2
    twins = np.vstack([states, states * (1 + 1e-8 * np.random.default_rng(0).normal(size=watch.flow.rows))])
    flow = watch.flow._replace(tolerance=max(watch.flow.tolerance, 1e-8))
    batch = Batch.of(flow, twins, 2 * watch.steps.max())
    advance(flow, batch, np.ceil(end) if flow.discrete else end)
    ours, theirs = np.split(replace(watch, batch=batch).settled_states(), 2)
    apart = abs(ours - theirs).max(axis=1, where=states > NEVER, initial=0.0)
    return apart > np.maximum(THIN * watch.ranges[-1], 1e3 * flow.tolerance)


def chaos(watch: Watch) -> Iterator[Finding]:
    flow = watch.flow
    budget = (watch.batch.fuel + 2 * watch.steps).min()
    for orbits, some in _candidates(watch, np.clip(budget / 8, _STEPS_FOR_TORUS / 4, _STEPS_FOR_CHAOS)):
        if watch.span > _LONGEST_MEAN_STEP * some.steps.max() or not _sensitive(some).any():
            continue
        states = some.on_the_face(some.batch.states)
        exponents, errors, chaotic, length = statistics.exponents(flow, states, 2 * watch.length, [8, 16, 28])
        if not chaotic.any():
            continue
        averages = _averaged(some)
        for i in np.flatnonzero(
            chaotic & (averages.disagreement > _AGREEMENT_WITH_WALLS) & _balanced(some, averages, 1e-2)
        ):
            evidence = (
                f"the largest Lyapunov exponent is {exponents[i]:.3g} ± {errors[i]:.1g} over "
                f"{length:.3g} units of time after {watch.when}, and holds in each of four parts of "
                "that. The welfare is an estimate."
            )
            limit = some.limit(
                Kind.CHAOTIC, evidence, lyapunov=float(exponents[i]), **_fields(some, averages, i)
            )
            yield Finding(orbits[[i]], limit)
