"""When the orbits of a run switch, and so which phase of a schedule pays them."""

import math
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.laps import record_switches
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch
from bendixson.dynamics.stochastic.runs import StochasticRule
from bendixson.model.arrays import Floats, Ints
from bendixson.model.schedule import Schedule
from bendixson.model.wording import remainder

_AT_ONCE = 256
"""Switches of each orbit that are logged before the driver returns."""
_SHOWN = 4


class Switch(NamedTuple):
    """From this time on, this phase is in force."""

    time: float
    phase: int
    name: str


class Timetable(NamedTuple):
    schedule: Schedule
    times: list[Floats]
    """Of each orbit's switches. The phases come in turn."""

    @staticmethod
    def of(
        schedule: Schedule, rule: Rule, starts: Floats, end: float, tolerance: float | None, seed: int
    ) -> "Timetable":
        """Orbits that meet thresholds are run again, by the same steps or the same draws."""
        if schedule.timed:
            return Timetable(schedule, [schedule.switch_times(end)] * len(starts))
        if isinstance(rule, StochasticRule):
            return Timetable(schedule, rule.switch_rounds(schedule, starts, int(end), seed))
        assert isinstance(rule, Deterministic)
        flow = rule.flow(schedule, tolerance)
        batch = Batch.of(flow, rule.states(schedule, starts))
        parts: list[Floats] = []
        while not parts or (parts[-1][:, -1] < end).any():
            parts.append(record_switches(flow, batch, end, _AT_ONCE, rows=0)[0])
        return Timetable(schedule, [times[times < end] for times in np.hstack(parts)])

    def switches(self) -> list[tuple[Switch, ...]]:
        count = len(self.schedule.phases)
        names = [self.schedule.title(i) for i in range(count)]

        def listed(times: Floats) -> tuple[Switch, ...]:
            return tuple(
                Switch(time, i % count, names[i % count]) for i, time in enumerate(times.tolist(), 1)
            )

        if self.schedule.timed:
            return [listed(self.times[0])] * len(self.times)
        return list(map(listed, self.times))

    def phases(self, t: Floats) -> Ints:
        """The phase in force at each time: shape (orbits, times)."""
        switches = np.array([np.searchsorted(times, t, "right") for times in self.times])
        return switches % len(self.schedule.phases)

    def action_payoffs(self, x: Floats, t: Floats) -> Floats:
        """Against profiles of shape (orbits, times, size)."""
        phases, payoffs = self.phases(t), np.empty(x.shape)
        for phase in np.unique(phases):
            payoffs[phases == phase] = self.schedule.stages[phase].action_payoffs(x[phases == phase])
        return payoffs

    def mean_action_payoffs(self, x: Floats, t: Floats) -> Floats:
        """Against profiles that are each held from the time before, or from 0, up to their own."""
        count, edges, payoffs = len(self.schedule.phases), np.append(0.0, t), np.zeros(x.shape)
        knots = [np.hstack([0.0, times, math.nextafter(t[-1], math.inf)]) for times in self.times]
        for phase, game in enumerate(self.schedule.stages):
            totals = (
                np.append(0, np.cumsum(np.diff(k) * (np.arange(len(k) - 1) % count == phase))) for k in knots
            )
            spent = np.diff([np.interp(edges, k, total) for k, total in zip(knots, totals)])
            payoffs += spent[..., None] * game.action_payoffs(x)
        return payoffs / np.maximum(np.diff(edges), 1e-300)[:, None]

    def summary(self) -> str:
        counts = [len(times) for times in self.times]
        if len(counts) > 1 and not self.schedule.timed:
            return f"Switches: {min(counts):,} to {max(counts):,} in an orbit."
        (first,) = Timetable(self.schedule, [self.times[0][:_SHOWN]]).switches()
        shown = [f"to {switch.name} at {switch.time:.6g}" for switch in first]
        shown += remainder(counts[0], _SHOWN, "and {} more")
        return f"Switches: {', '.join(shown) or 'none'}."
