"""Tori and chaos, in orbits that keep their range but do not close."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.rules.gradient import Gradient, GradientSteps
from bendixson.dynamics.running import Batch, advance
from bendixson.engine.numbers import WIDTH
from bendixson.limits.detectors import statistics
from bendixson.limits.detectors.locking import LEAST_MISS, further, locked
from bendixson.limits.detectors.periodic import distances
from bendixson.limits.detectors.statistics import AGREEMENT, THIN, bump
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import Finding, Watch, alike
from bendixson.model.arrays import Bools, Floats
from bendixson.model.kinds import Kind

_STEPS_FOR_TORUS, _STEPS_FOR_CHAOS = 2_000, 30_000
"""The steps in a window from which each test is tried. Chaos waits longer, to outlast transients."""
_FEWEST_RETURNS = 50
_AGREEMENT_WITH_WALLS = 1e-6
"""Kinks slow the convergence of the averages."""
_SETTLED = 1.1
"""The ratio of the last two ranges on a torus, at most."""
_GLIMPSE = 1 / 8
"""The share of a window in which twins must part for the test of a torus to be spared."""
_ROUGH = 1e-8
"""The tolerance for chaos, of which only statistics are wanted."""
_STRETCHES, _FEW = 16, 8
"""With few orbits, stretches of each fill the lanes for its exponent."""
_LONGEST_MEAN_STEP = 100.0
"""In units of time. Tangent vectors need short steps, so they cannot keep up with longer ones."""
_MOST_NUMBERS = 2**22


class _Averages(NamedTuple):
    x: Floats
    """Profiles at equal intervals over the next window: shape (orbits, times, size)."""
    begins: Floats
    """The states at which its stretches begin: shape (orbits, stretches, rows)."""
    disagreement: Floats
    """Between its halves."""
    mean: Floats
    action_payoffs: Floats
    welfare: Floats


def _averaged(watch: Watch) -> _Averages:
    """Look ahead, without the fading actions."""
    flow, game = watch.flow, watch.game
    half = int(np.clip(watch.steps.max(), 16, max(16, _MOST_NUMBERS // (2 * game.size))))
    half -= half % (_STRETCHES // 2)
    interval = max(1, round(watch.length / half)) if flow.discrete else watch.length / half
    batch = Batch.of(flow, watch.on_the_face(watch.batch.states), 10 * watch.steps.max())
    x, begins = np.empty((len(watch.x), 2 * half, game.size)), []
    for some in np.split(np.arange(2 * half), _STRETCHES):
        begins.append(batch.states.copy())
        x[:, some[0] : some[-1] + 1] = record_profiles(flow, batch, interval * (some + 1.0))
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
    return _Averages(
        x, np.stack(begins, axis=1), apart, mean, payoffs.mean(axis=1), earned.mean(axis=1).sum(axis=1)
    )


def _fields(watch: Watch, averages: _Averages, i: Any) -> dict[str, Any]:
    welfare, x = watch.welfare(averages.welfare[i]), averages.x[i]
    shape = {"amplitude": float(np.ptp(x, axis=0).max() / 2), "sample": x[:512].copy()}
    return {"welfare": (welfare, welfare), "mean": averages.mean[i].copy(), **shape}


def _candidates(watch: Watch, ready: Bools, *tests: Callable[[Watch], Bools]) -> Iterator[tuple[Any, Watch]]:
    """The orbits that are ready, stand out from the error and pass each test, a few at a time."""
    orbits = np.flatnonzero(ready & (watch.ranges[-1] > 1e4 * watch.flow.tolerance) & watch.resolved)
    for test in tests:
        orbits = orbits[test(watch.take(orbits))] if len(orbits) else orbits
    at_once = int(np.clip(2 * _MOST_NUMBERS // (watch.steps.max() * watch.game.size + 1), 1, 64))
    at_once -= at_once % WIDTH * (at_once > WIDTH)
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


def _sensitive(watch: Watch, share: float) -> Bools:
    """Whether an orbit parts from its twin within this share of a window. It is a cheap sign of chaos."""
    states, end = watch.on_the_face(watch.batch.states), share * watch.length
    twins = np.vstack([states, states * (1 + 1e-8 * np.random.default_rng(0).normal(size=watch.flow.rows))])
    flow = watch.flow._replace(tolerance=max(watch.flow.tolerance, _ROUGH))
    batch = Batch.of(flow, twins, 2 * watch.steps.max())
    advance(flow, batch, np.ceil(end) if flow.discrete else end)
    ours, theirs = np.split(replace(watch, batch=batch).settled_states(), 2)
    apart = abs(ours - theirs).max(axis=1, where=states > NEVER, initial=0.0)
    return apart > np.maximum(THIN * watch.ranges[-1], 1e3 * flow.tolerance)


def _winding(watch: Watch) -> Bools:
    assert watch.section is not None
    if watch.section.counts.max() < _FEWEST_RETURNS:
        return np.zeros(len(watch.x), dtype=bool)
    apart = distances(watch) / watch.ranges[-1][:, None]
    return np.array([_winds(row[:count]) for row, count in zip(apart, watch.section.counts)])


def torus(watch: Watch) -> Iterator[Finding]:
    if watch.section is None or len(watch.ranges) < 3:
        return
    ready = (watch.steps >= _STEPS_FOR_TORUS) & alike(watch.ranges[-3:]) & alike(watch.ranges[-2:], _SETTLED)
    walled = isinstance(watch.rule, Gradient | GradientSteps)
    for orbits, some in _candidates(watch, ready, _winding, lambda some: ~_sensitive(some, _GLIMPSE)):
        found = dict(_tori(some, _AGREEMENT_WITH_WALLS if walled else AGREEMENT))
        if found and (walled or watch.flow.discrete):
            places, later = list(found), further(some.take(list(found)))
            for i, limit in found.items():
                found[i] = replace(limit, evidence=f"{limit.evidence} Nor has it closed by {later.when}.")
            found |= {places[each.orbits[0]]: each.limit for each in locked(later, walled)}
        yield from (Finding(orbits[[i]], limit, final=True) for i, limit in found.items())


def _tori(watch: Watch, needed: float) -> Iterator[tuple[int, LimitSet]]:
    assert watch.section is not None
    apart, averages = distances(watch) / watch.ranges[-1][:, None], _averaged(watch)
    for i in np.flatnonzero((averages.disagreement <= needed) & _balanced(watch, averages, needed)).tolist():
        returns, disagreement = apart[i, : watch.section.counts[i]], averages.disagreement[i]
        near = np.argmax(returns[1:] < THIN) + 1
        thin = returns[::near].max() < THIN
        # A spiral onto a cycle misses at the window's start, but closes by its end.
        crossings = watch.section.crossings[i, : len(returns)][:, ~watch.fading[i]]
        last = abs(crossings[:-1] - crossings[-1]).max(axis=1).min() / watch.ranges[-1, i]
        miss = min(returns[1:].min(), last)
        # An orbit that closes, or that drifts by no more than its averages do, is not shown to wind.
        if disagreement > needed * (1e-2 if thin else 1) or miss <= max(LEAST_MISS, 100 * disagreement):
            continue
        # What moved may have been only the echo of fading actions, such as an optimist's memory.
        if 2 * (fields := _fields(watch, averages, i))["amplitude"] > LEAST_MISS:
            evidence = (
                f"{len(returns)} returns to a section up to {watch.when} never close (the nearest misses "
                f"by {miss:.1g}), yet weighted averages over two windows agree to {disagreement:.1g}."
            )
            yield i, watch.limit(Kind.TORUS, evidence, lyapunov=0.0, **fields)


def _parting(watch: Watch) -> Bools:
    if watch.span > _LONGEST_MEAN_STEP * watch.steps.max():
        return np.zeros(len(watch.x), dtype=bool)
    early = _sensitive(watch, _GLIMPSE**2)
    return early if early.all() else _sensitive(watch, 0.5)


def chaos(watch: Watch) -> Iterator[Finding]:
    if watch.section is None or len(ranges := watch.ranges) < 3:
        return
    budget, steady = (watch.batch.fuel + 2 * watch.steps).min(), alike(ranges[-3:])
    if len(ranges) > 3:  # Rare excursions make the range of one window a noisy figure.
        steady |= alike(np.maximum(ranges[-4::2], ranges[-3::2])) & (ranges[-1] > 0.5 * ranges[-2])
    ready = steady & (watch.steps >= np.clip(budget / 8, _STEPS_FOR_TORUS / 4, _STEPS_FOR_CHAOS))
    for orbits, some in _candidates(watch, ready, _parting):
        flow = some.flow._replace(tolerance=max(some.flow.tolerance, _ROUGH))
        averages = _averaged(replace(some, flow=flow))
        fits = (averages.disagreement > _AGREEMENT_WITH_WALLS) & _balanced(some, averages, 1e-2)
        if not (places := np.flatnonzero(fits)).size:
            continue
        if (
            some.in_scores and not flow.discrete
        ):  # The scores keep moving, so their own steps are short enough for the tangents.
            flow = flow._replace(speed=min(flow.speed, some.steps.max() / some.length))
        begins = averages.begins[places, :: 1 if len(places) < _FEW else _STRETCHES]
        found = statistics.exponents(flow, begins, 2 * watch.length, [8, 16, 28])
        for i, exponent, error in zip(*(each[found.chaotic] for each in (places, *found[:2]))):
            evidence = (
                f"the largest Lyapunov exponent is {exponent:.3g} ± {error:.1g} over "
                f"{found.length:.3g} units of time after {watch.when}, and holds in each of four parts of "
                "that. The welfare is an estimate."
            )
            limit = some.limit(Kind.CHAOTIC, evidence, lyapunov=float(exponent), **_fields(some, averages, i))
            yield Finding(orbits[[i]], limit)
