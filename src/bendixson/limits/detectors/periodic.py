"""Periodic orbits: returns to a section agree, apart from actions that fade to a face."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.recording import record_integrals, record_profiles
from bendixson.dynamics.running import Batch, advance
from bendixson.dynamics.sections import survey
from bendixson.engine.runge_kutta import ROUNDING
from bendixson.limits.detectors.rest import NEAR
from bendixson.limits.watch import Finding, Watch
from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.model.kinds import Kind

_CLOSED = 1e-9
"""The mismatch between returns that is allowed beside the integrator's error, relative to the range."""
_CLEAR = 1e-4
"""A return that is not closed must be this far off, relative to the range. Nearer, it may be closing."""
_DRIFT, _MISFIT, _SLOWEST_POWER = 1e-3, 2e-3, 0.2
"""Returns may drift by this share of the range in a window, if they fit a falling power of t this well."""
_LAP_CLOSED = 3e-6
"""The mismatch of one lap on the face, relative to its amplitude. It makes the period good to about 1e-6."""
_RETIMING, _LONG_WINDOW = 1e-4, 200_000
"""The share by which a period may be corrected after a window of so many steps."""
_LAPS, _LAPS_FOR_LAW = 3, 16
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
    clear = (allowed[last] < _CLEAR * size * laps) & (returns > flow.discrete) & watch.resolved
    periods, states = elapsed[last] / np.maximum(laps, 1), watch.section.crossings[:, 0].copy()
    drifts = (
        ~agree & (apart[first] <= _CLEAR * size) & (apart[last] <= _DRIFT * size) & (laps >= _LAPS_FOR_LAW)
    )
    if (some := np.flatnonzero(clear & drifts)).size:
        agree[some], states[some], periods[some] = _extrapolated(watch.take(some), returns[some], laps[some])
    late = (watch.steps > _LONG_WINDOW) & watch.fading.any(axis=1) & (not flow.discrete)
    if (some := np.flatnonzero(agree & clear & late)).size:
        periods[some] = _retimed(watch.take(some), states[some], periods[some])
    if (orbits := np.flatnonzero(agree & clear)).size:
        figures = (values[orbits] for values in (states, periods, laps, apart[last]))
        found = described(watch.take(orbits), *figures)
        yield from (Finding(orbits[finding.orbits], finding.limit) for finding in found)


def _extrapolated(watch: Watch, returns: Ints, laps: Ints) -> tuple[Bools, Floats, Floats]:
    """Whether returns converge like a power of t, as beside a heavy tail; their limit; and the period's."""
    assert watch.section is not None
    few = laps // 8
    which = np.arange(len(laps)), np.array([0 * laps, few, laps // 2, laps - few, laps]) * returns
    t, states = watch.section.times[which], np.where(watch.fading, 0.0, watch.section.crossings[which])
    ratio = np.sqrt(t[3] * t[4] / (t[0] * t[1]))
    early, late = (abs(states[i + 1] - states[i]).max(axis=1) + 1e-300 for i in (0, 3))
    power = np.clip(np.log(early / late) / np.log(ratio) - 1, _SLOWEST_POWER, 20.0)
    left = ((t / t[0]) ** -power)[..., None]
    way = (states[4] - states[0]) / (1 - left[4])
    misfit = abs(states - states[0] - (1 - left) * way).max(axis=(0, 2))
    holds = (power > _SLOWEST_POWER) & (misfit <= _MISFIT * abs(states[4] - states[0]).max(axis=1))
    first, last = (t[1] - t[0]) / few, (t[4] - t[3]) / few
    return holds, states[0] + way, last + (last - first) / (ratio**power - 1)


def _retimed(watch: Watch, states: Floats, periods: Floats) -> Floats:
    """The periods on the face, by Gauss and Newton. Heavy tails change a period more than a return."""
    states, times = watch.on_the_face(states), periods.copy()

    def mismatch(ends: Floats) -> Floats:
        advance(watch.flow, batch := Batch.of(watch.flow, states.copy()), ends)
        return np.where(states > NEVER, replace(watch, batch=batch).settled_states() - states, 0.0)

    for _ in range(2):
        here = mismatch(times)
        slope = (mismatch(times + 1e-7 * periods) - here) / 1e-7
        times -= periods * ((here * slope).sum(axis=1) / (slope * slope + 1e-300).sum(axis=1)).clip(-0.1, 0.1)
    return np.where(abs(times - periods) < _RETIMING * periods, times, periods)


def described(
    watch: Watch, states: Floats, periods: Floats, laps: Floats, mismatches: Floats
) -> Iterator[Finding]:
    """Run one lap without the fading actions. It must close too, and they must still pay less."""
    flow, states = watch.flow, watch.on_the_face(states)
    sums = record_integrals(flow, Batch.of(flow, states.copy()), np.array([np.inf]), periods)
    means, payoffs, earned = (part[:, 0] / periods[:, None] for part in sums)
    times = np.linspace(
        0, periods.max(), (_SAMPLES if len(states) * flow.rows < 10_000 else _SAMPLES // 4) + 1
    )
    times = np.unique(times.round()) if flow.discrete else times
    ahead = Batch.of(flow, states.copy())
    samples = record_profiles(flow, ahead, times, periods)
    amplitudes = np.ptp(samples, axis=1).max(axis=1) / 2
    if not flow.discrete and periods.max() * flow.speed > len(times):  # Samples may miss a brief peak.
        lap = survey(flow, Batch.of(flow, states.copy()), periods, None, 1, of_profiles=True)
        amplitudes = np.maximum(amplitudes, (lap.high - lap.low).max(axis=1) / 2)
    holds = (
        abs(samples[:, -1] - samples[:, 0]).max(axis=1)
        <= max(_LAP_CLOSED, 100 * flow.tolerance) * amplitudes + 1e-14
    )
    if watch.rule.scored:
        # Near a vertex the profile stands still, and only the scores show a period that is off.
        mismatch = abs(replace(watch, batch=ahead).settled_states() - states)
        mismatch = mismatch.max(axis=1, where=states > NEVER, initial=0.0)
        holds &= mismatch <= max(_LAP_CLOSED, 100 * flow.tolerance) * watch.ranges[-1] + 1e-14
        # Means over a lap are only as exact as its period, so an action that is still seen needs more room.
        room = watch.tie(payoffs) + (0.0 if flow.discrete else _LAP_CLOSED) * (watch.x > NEAR)
        behind = watch.advantages(payoffs, means) < -room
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
