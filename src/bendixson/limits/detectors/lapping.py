"""Limits on a repeating schedule, from the states in which an orbit begins its laps.

These states follow a map. Its cycles are periodic orbits, or equilibria if nothing moves within a lap.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.laps import record_switches
from bendixson.dynamics.linear import in_scores
from bendixson.dynamics.pursuit import fixed_step
from bendixson.dynamics.recording import profiles_at, record_integrals, record_profiles
from bendixson.dynamics.running import Batch
from bendixson.engine.runge_kutta import ROUNDING
from bendixson.limits.detectors import statistics
from bendixson.limits.detectors.statistics import AGREEMENT, THIN, bump
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.tangents import essential
from bendixson.model.arrays import (
    Bools,
    Floats,
    Ints,
    normalised,
    playerwise,
)
from bendixson.model.kinds import Kind

_CLOSED, _CLEAR, _STILL = 1e-9, 1e-4, 1e-9
"""Returns that agree, beside the integrator's error; returns that differ; an amplitude that counts as 0."""
_FEWEST_PERIODS, _FEWEST_FOR_TORUS = 3, 256
_SHIFT = 0.25
"""The most, relative to its range, that a row's extremes move between two halves if it does not drift."""
_SAMPLES, _MOST_NUMBERS = 256, 2**22

Found = Iterator[tuple[int, LimitSet]]


@dataclass(frozen=True)
class Laps:
    """A window in which some orbits made the same number of laps."""

    rule: Deterministic
    flow: Flow
    times: Floats
    states: Floats
    """Shape (orbits, laps, rows)."""
    steps: Floats

    @property
    def rare(self) -> float:
        """A share below which an action acts as if it were gone. Heavy tails get there slowly."""
        return 1e-17 if not self.rule.scored else 1e-6 if self.rule.blur == 1 else 1e-3

    @cached_property
    def fading(self) -> Bools:
        """The rows of rare actions whose scores fall."""
        fading = np.zeros(self.states[:, 0].shape, dtype=bool)
        if in_scores(self.rule, self.flow):
            scores = self.states[..., self.flow.leading_rows]
            earlier, later = (half.max(axis=1) for half in np.array_split(scores, 2, 1))
            falls = earlier - later > 10 * self.errors[:, None]
            fading[:, self.flow.leading_rows] = falls & (self.profiles(self.states[:, -1]) < self.rare)
        return fading

    @cached_property
    def errors(self) -> Floats:
        """How far returns may differ although the orbit is closed."""
        units = np.ptp(self.times, axis=1) * self.flow.speed
        return _CLOSED * np.minimum(units, 1) + self.steps * self.flow.tolerance + ROUNDING * units

    @cached_property
    def apart(self) -> Floats:
        """How far the return k laps before the last lies from it: shape (orbits, laps)."""
        differences = abs(self.states[:, ::-1] - self.states[:, -1:])
        return differences.max(axis=2, where=~self.fading[:, None], initial=0.0)

    def profiles(self, states: Floats) -> Floats:
        return profiles_at(self.flow.playing(self.flow.game.stages[0]), states)

    def on_the_face(self, orbits: Ints) -> Floats:
        return np.where(self.fading[orbits], NEVER, self.states[orbits, -1])

    def figures(self, orbits: Ints, lengths: Floats, whole: bool) -> Iterator[tuple[int, dict[str, Any]]]:
        """Of those orbits whose fading actions stay rare and, once they are gone, pay less on average.

        Averages are plain over a `whole` period, and otherwise under a bump, which converges faster.
        """
        flow, offsets, states = self.flow, self.flow.game.offsets, self.on_the_face(orbits)
        count = int(np.clip(_MOST_NUMBERS // states.size, 16, _SAMPLES))
        times = np.linspace(0, lengths.max(), count + 1)
        times = np.unique(times.round()) if flow.discrete else times
        x = record_profiles(flow, Batch.of(flow, states.copy()), times, lengths)
        place = (times[1:] + times[:-1]) / (2 * times[-1])
        weights = np.ones(len(place)) if whole else bump(place)
        spans = np.diff(np.minimum(times, lengths[:, None])) @ weights
        sums = record_integrals(flow, Batch.of(flow, states.copy()), times, lengths)
        means, payoffs, earned = (weights @ np.diff(part, axis=1) / spans[:, None] for part in sums)
        fading, holds = self.fading[orbits][:, self.flow.leading_rows], np.isfinite(earned).all(axis=1)
        if fading.any():
            actual = record_profiles(flow, Batch.of(flow, self.states[orbits, -1]), times, lengths)
            holds &= actual.max(axis=(1, 2), where=fading[:, None], initial=0.0) < self.rare
        if self.rule.scored:
            best = playerwise(np.maximum, np.where(means > 0, payoffs, -np.inf), offsets)
            tie = (1e-10 if whole else 1e-3) * flow.table.scale + 1e-14 * abs(best)
            holds &= ((payoffs < best - tie) | ~fading).all(axis=1)
        # Extremes tend to lie at switches.
        corners = record_switches(flow, Batch.of(flow, states), lengths, count // 4, rows=flow.rows)[1]
        corners = self.profiles(corners.reshape(-1, flow.rows)).reshape(len(orbits), -1, offsets[-1])
        amplitudes = np.ptp(np.hstack([x, corners]), axis=1).max(axis=1) / 2
        for i in np.flatnonzero(holds):
            welfare = float(earned[i].sum()) * (abs(earned[i].sum()) > 1e-9 * flow.table.scale)
            fields = {"amplitude": float(amplitudes[i]), "mean": means[i], "sample": x[i, times < lengths[i]]}
            yield orbits[i], {"welfare": (float(welfare) + 0.0,) * 2, **fields}

    def limit(self, orbit: int, kind: Kind, evidence: str, **fields: Any) -> tuple[int, LimitSet]:
        opening = f"over {self.times.shape[1] - 1} laps of the schedule up to t = {self.times[orbit, -1]:.3g}"
        fading = int(self.fading[orbit].sum())
        closing = f", while {fading} action{'s fade' if fading > 1 else ' fades'} for good" * (fading > 0)
        fields["time"] = float(self.times[orbit, -1])
        return orbit, LimitSet(self.flow.game, self.rule, kind, f"{opening}, {evidence}{closing}.", **fields)


def closing(laps: Laps) -> Found:
    """The nearest return must be closed, and so must the last one that is whole periods away."""
    flow, apart, every = laps.flow, laps.apart, np.arange(len(laps.times))
    nearest = (apart[:, 1:] <= _CLEAR).argmax(axis=1) + 1
    periods = (apart.shape[1] - 1) // nearest
    mismatches = np.maximum(apart[every, nearest], apart[every, periods * nearest])
    agree = (mismatches <= np.minimum(laps.errors, 0.01 * _CLEAR)) & (periods >= _FEWEST_PERIODS)
    lengths = (laps.times[:, -1] - laps.times[every, -1 - periods * nearest]) / periods
    noise = max(1e3 * flow.tolerance, 5 * fixed_step(flow) if flow.equation.stepper else 0.0)
    alike = np.log(np.where(agree, lengths, 1.0)).round(2)
    for key in np.unique(alike[agree]):
        orbits = np.flatnonzero(agree & (alike == key))
        for i, fields in laps.figures(orbits, lengths[orbits], whole=True):
            if fields["amplitude"] < _STILL:
                x, offsets = fields["mean"], flow.game.offsets
                x = x if in_scores(laps.rule, flow) else np.where(x > _STILL, x, 0.0)
                point = normalised(x, offsets)
                evidence = f"the orbit moves by less than {_STILL:g} in every phase"
                yield laps.limit(i, Kind.EQUILIBRIUM, evidence, point=point, welfare=fields["welfare"])
            elif fields["amplitude"] > max(noise, 1e4 * mismatches[i]):
                when = "each lap" if nearest[i] == 1 else f"every {nearest[i]} laps"
                evidence = f"the state returns within {mismatches[i]:.1g} after {when}"
                yield laps.limit(i, Kind.PERIODIC, evidence, period=float(lengths[i]), **fields)


def _disagreement(laps: Laps, orbit: int) -> float:
    """Between the weighted means and variances of the returns in the two halves, relative to their spread."""
    half = laps.states.shape[1] // 2
    states = laps.states[orbit, : 2 * half] - laps.states[orbit, 0]
    # Gaps to the leader have kinks, which would slow the averages. Gaps to the mean have none.
    states = essential(laps.flow, laps.on_the_face(np.array([orbit])), states[None]).reshape(2, half, -1)
    place = (np.arange(half) + 0.5) / half
    weights = bump(place)
    means = np.average(states, axis=1, weights=weights)
    variances = np.average((states - means.mean(axis=0)) ** 2, axis=1, weights=weights)
    return float(statistics.disagreement(means, variances))


def winding(laps: Laps) -> Found:
    if laps.times.shape[1] < _FEWEST_FOR_TORUS or laps.flow.equation.stepper:
        return
    for orbit in np.flatnonzero(laps.apart.max(axis=1) > 1e3 * laps.errors).tolist():
        apart, disagreement = laps.apart[orbit] / laps.apart[orbit].max(), _disagreement(laps, orbit)
        thin = apart[:: np.argmax(apart[1:] < THIN) + 1].max() < THIN
        if disagreement <= AGREEMENT and not thin and apart[1:].min() > 1e-6:
            evidence = f"returns never close, yet weighted averages of two halves agree to {disagreement:.1g}"
            for _, fields in laps.figures(np.array([orbit]), np.ptp(laps.times[[orbit]], axis=1), False):
                yield laps.limit(orbit, Kind.TORUS, evidence, lyapunov=0.0, **fields)


def parting(laps: Laps) -> Found:
    """Only on a timed schedule, since tangents know nothing of thresholds."""
    flow, lengths = laps.flow, np.ptp(laps.times, axis=1)
    earlier, later = np.array_split(np.where(laps.fading[:, None], 0.0, laps.states), 2, axis=1)
    ranges = np.maximum(np.ptp(earlier, axis=1), np.ptp(later, axis=1))
    shifts = np.maximum(*(abs(end(earlier, axis=1) - end(later, axis=1)) for end in (np.min, np.max)))
    steady = (shifts <= _SHIFT * ranges + laps.errors[:, None]).all(axis=1) & (ranges.max(axis=1) > _CLEAR)
    orbits = np.array(
        [i for i in np.flatnonzero(steady).tolist() if _disagreement(laps, i) > 100 * AGREEMENT]
    )
    if not len(orbits):
        return
    found = statistics.exponents(flow, laps.on_the_face(orbits), 2 * float(lengths.max()), [8, 16, 24])
    for orbit, exponent, error, chaotic in zip(orbits, found.largest.tolist(), found.errors, found.chaotic):
        if chaotic:
            evidence = f"returns never close, and the Lyapunov exponent is {exponent:.3g} ± {error:.1g}"
            for _, fields in laps.figures(np.array([orbit]), lengths[[orbit]], False):
                yield laps.limit(orbit, Kind.CHAOTIC, evidence, lyapunov=exponent, **fields)
