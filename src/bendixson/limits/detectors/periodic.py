"""Periodic orbits: returns to a section agree, apart from actions that fade to a face."""

from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.recording import record_integrals, record_profiles
from bendixson.dynamics.running import Batch
from bendixson.engine.runge_kutta import ROUNDING
from bendixson.limits.watch import Finding, Watch
from bendixson.model.arrays import Floats
from bendixson.model.kinds import Kind

_CLOSED = 1e-9
"""The mismatch between returns that is allowed beside the integrator's error, relative to the range."""
_CLEAR = 1e-4
"""A return that is not closed must be this far off, relative to the range. Nearer, it may still be closing."""
_LAPS = 3
_SAMPLES = 256


def distances(watch: Watch) -> Floats:
    """How far each return lies from the first: shape (orbits, returns), and infinite past the last."""
    assert watch.section is not None
    counts = watch.section.counts
    returns = watch.section.crossings[:, : counts.max()]
    apart = abs(returns - returns[:, :1]).max(axis=2, where=~watch.fading[:, None], initial=0.0)
    return np.where(np.arange(returns.shape[1]) < counts[:, None], apart, np.inf)


def closed(watch: Watch) -> Iterator[Finding]:
    if watch.section is None or watch.section.counts.max() <= _LAPS:
        return
    flow, counts, size = watch.flow, watch.section.counts, watch.ranges[-1]
    apart = distances(watch)
    elapsed = np.maximum(watch.section.times[:, : apart.shape[1]] - watch.section.times[:, :1], 0.0)
    errors = (watch.steps / watch.length * flow.tolerance + ROUNDING * flow.speed)[:, None] * elapsed
    allowed = _CLOSED * size[:, None] + errors
    returns = (apart[:, 1:] <= _CLEAR * size[:, None]).argmax(axis=1) + 1
    laps, every = (counts - 1) // returns, np.arange(len(counts))
    first, last = (every, returns), (every, np.maximum(laps, 0) * returns)
    agree = (apart[first] <= allowed[first]) & (apart[last] <= allowed[last]) & (laps >= _LAPS)
    # The orbit must stand out from the error, and on a map it must not be a fixed point.
    agree &= (allowed[last] < _CLEAR * size * laps) & (returns > flow.discrete) & watch.resolved
    if (orbits := np.flatnonzero(agree)).size:
        periods = (elapsed[last] / np.maximum(laps, 1))[orbits]
        found = _described(watch.take(orbits), periods, laps[orbits], apart[last][orbits])
        yield from (Finding(orbits[finding.orbits], finding.limit) for finding in found)


def _described(watch: Watch, periods: Floats, laps: Floats, mismatches: Floats) -> Iterator[Finding]:
    """Run one lap without the fading actions. It must close too, and they must still pay less."""
    assert watch.section is not None
    flow, states = watch.flow, watch.on_the_face(watch.section.crossings[:, 0])
    sums = record_integrals(flow, Batch.of(flow, states.copy()), np.array([np.inf]), periods)
    means, payoffs, earned = (part[:, 0] / periods[:, None] for part in sums)
    times = np.linspace(
        0, periods.max(), (_SAMPLES if len(states) * flow.rows < 10_000 else _SAMPLES // 4) + 1
    )
    times = np.unique(times.round()) if flow.discrete else times
    samples = record_profiles(flow, Batch.of(flow, states), times, periods)
    amplitudes = np.ptp(samples, axis=1).max(axis=1) / 2
    holds = (
        abs(samples[:, -1] - samples[:, 0]).max(axis=1)
        <= max(1e-6, 100 * flow.tolerance) * amplitudes + 1e-14
    )
    if watch.rule.scored:
        behind = watch.advantages(payoffs, means) < -watch.tie(payoffs)
        holds &= (behind | ~watch.fading[:, watch.score_rows]).all(axis=1)
    for i in np.flatnonzero(holds):
        fading = np.count_nonzero(watch.fading[i])
        evidence = f"{laps[i]} laps up to {watch.when} return to a section within {mismatches[i]:.1g}"
        evidence += f", while {fading} actions fade to a face." if fading else "."
        welfare = watch.welfare(earned[i].sum())
        fields = {"period": float(periods[i]), "amplitude": float(amplitudes[i]), "mean": means[i].copy()}
        sample = samples[i, times < periods[i]]
        limit = watch.limit(Kind.PERIODIC, evidence, welfare=(welfare, welfare), sample=sample, **fields)
        yield Finding(np.array([i]), limit)
