"""Labelling orbits on a schedule. One that goes on switching is judged by its laps; one that stays in a
phase for good, by that phase's game. No theorem about a fixed game decides anything before that.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.laps import record_switches
from bendixson.dynamics.panels import table_of
from bendixson.dynamics.recording import profiles_at
from bendixson.dynamics.running import Batch
from bendixson.dynamics.switching import CHATTERING
from bendixson.engine.driver import PACE, PHASE, SINCE
from bendixson.limits.detectors.averaged import cycling
from bendixson.limits.detectors.lapping import Found, Laps, closing, parting, winding
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.schedule import CHATTER, Phase, Schedule

Labeller = Callable[[Flow, Floats, Floats], list[LimitSet]]
"""The limits in a fixed game, from states and their profiles."""

_FIRST_SPAN, _WINDOWS = 32.0, 200
"""The first window's length, in units of the inverse speed, and the most windows."""
_FEWEST_LAPS, _MOST_LAPS, _MOST_LOGGED = 8, 2**14, 2**22
_SHARE_FOR_CHAOS = 0.1
"""The part of its budget that an orbit uses up before chaos is tested, so as to outlast transients."""
_ARRIVED = 1e-3
"""How near an orbit must be to a point, relative to that point's distance from the threshold."""


def scheduled_limits(
    rule: Deterministic, flow: Flow, batch: Batch, label: Labeller
) -> tuple[list[LimitSet], Ints]:
    """The limits of a new batch, and the place of each orbit's among them."""
    given = flow.game
    assert isinstance(given, Schedule)
    if len(phases := _shortest_cycle(given)) == 1:
        limits = _in_phase(rule, flow, phases[0].game, batch.states, label)[1]
    else:
        limits = _Search(rule, flow._replace(game=Schedule(*phases)), batch, label).run()
    _, firsts, index = np.unique([id(limit) for limit in limits], return_index=True, return_inverse=True)
    return [replace(limits[i], game=given) for i in np.sort(firsts)], firsts.argsort().argsort()[index]


def _shortest_cycle(schedule: Schedule) -> tuple[Phase, ...]:
    """The phases, less repetitions, which would hide the minimal period."""
    phases, count = schedule.phases, len(schedule.phases)
    games = [hash(b"".join(part.tobytes() for part in table_of(g, False)[:6])) for g in schedule.stages]
    if len(set(games)) == 1:
        return phases[:1]
    keys = [(game, p.duration, p.below, p.above, p.places.tobytes()) for game, p in zip(games, phases)]
    return phases[: next(n for n in range(2, count + 1) if keys == keys[:n] * (count // n))]


def _in_phase(
    rule: Deterministic, flow: Flow, game: Game, states: Floats, label: Labeller
) -> tuple[Floats, list[LimitSet]]:
    """The profiles of some states, and their limits if this game went on for ever."""
    flow, own = flow.playing(game), rule.flow(game, flow.tolerance)
    x = profiles_at(flow, states)
    if not np.array_equal(own.equation.parameters, flow.equation.parameters):  # Its states differ too.
        return x, label(own, rule.states(game, x), x)
    return x, label(flow if rule.ageing else own, states.copy(), x)


def _keeps_clear(phase: Phase, limit: LimitSet, x: Floats, stayed: float) -> bool:
    """Whether an orbit is so near its limit, and that so far from the threshold, that it never switches."""
    if not phase.ends:
        return True
    if limit.point is not None:
        profiles, nearness = limit.point[None], _ARRIVED
    elif limit.period is not None and limit.sample is not None and stayed > 3 * limit.period:
        profiles, nearness = limit.sample, 0.2
    else:
        return False
    shares = profiles[:, phase.places].mean(axis=1)
    margin = min(shares.min() - (phase.below or -1.0), (phase.above or 2.0) - shares.max())
    return bool(abs(profiles - x).max(axis=1).min() < nearness * margin)


class _Search:
    def __init__(self, rule: Deterministic, flow: Flow, batch: Batch, label: Labeller) -> None:
        assert isinstance(flow.game, Schedule)
        self.rule, self.flow, self.batch, self.label, self.schedule = rule, flow, batch, label, flow.game
        self.budget = batch.fuel.max()
        self.expected: dict[tuple[int, float], LimitSet] = {}
        """By orbit and the time of its last switch, its limit if it never switches again."""

    def run(self) -> list[LimitSet]:
        flow, batch, durations = self.flow, self.batch, self.schedule.durations
        span = float(np.ceil(_FIRST_SPAN / flow.speed)) if flow.discrete else _FIRST_SPAN / flow.speed
        span += durations[np.isfinite(durations)].sum() * (_FEWEST_LAPS if self.schedule.repeats else 1)
        limits: dict[int, LimitSet] = {}
        left = np.arange(len(batch.states))
        for window in range(0 if self.rule.ageing and self.schedule.period else _WINDOWS):
            laps = max(_FEWEST_LAPS, min(2 * _FEWEST_LAPS << window, _MOST_LAPS, _MOST_LOGGED // flow.rows))
            for orbits in np.array_split(
                left, min(len(left), 1 + len(left) * laps * flow.rows // _MOST_LOGGED)
            ):
                limits.update(self._window(orbits, span * 2.0**window, laps))
            going = (batch.fuel > 0) & (batch.clocks[:, PACE] > 0)
            if not len(left := np.array([i for i in left[going[left]].tolist() if i not in limits])):
                break
        return [limits.get(i) or self._undecided(i) for i in range(len(batch.states))]

    def _window(self, orbits: Ints, span: float, capacity: int) -> Found:
        flow, some = self.flow, self.batch.take(orbits)
        end, fuel = some.times + span, some.fuel.copy()
        times, states = record_switches(
            flow, some, end, capacity, rows=flow.rows, every=len(self.schedule.phases)
        )
        self.batch.clocks[orbits], self.batch.states[orbits] = some
        if (some.clocks[:, PACE] == CHATTERING).any():
            raise InputError(CHATTER)
        counts, steps = (times < end[:, None]).sum(axis=1), fuel - some.fuel
        idle = (counts == 0) | (not self.schedule.repeats)
        yield from self._staying(
            orbits[idle & np.isinf(self.schedule.durations[some.clocks[:, PHASE].astype(int)])]
        )
        detectors = [closing, self._cycling, winding]
        if self.schedule.timed and some.fuel.max() < (1 - _SHARE_FOR_CHAOS) * self.budget:
            detectors.append(parting)
        for count in np.unique(counts[counts >= _FEWEST_LAPS // 2]) if not self.rule.ageing else ():
            left = np.flatnonzero(counts == count)
            for detector in detectors:
                laps = Laps(self.rule, flow, times[left, :count], states[left, :count], steps[left])
                found = dict(detector(laps)) if len(left) else {}
                yield from ((int(orbits[left[i]]), limit) for i, limit in found.items())
                left = np.delete(left, list(found))

    def _cycling(self, laps: Laps) -> Found:
        return cycling(
            laps, lambda game, states: _in_phase(self.rule, self.flow, game, states, self.label)[1]
        )

    def _staying(self, orbits: Ints) -> Iterator[tuple[int, LimitSet]]:
        clocks, states = self.batch
        told: dict[tuple[LimitSet, float], LimitSet] = {}
        for index in np.unique(clocks[orbits, PHASE]).astype(int):
            phase, some = self.schedule.phases[index], orbits[clocks[orbits, PHASE] == index]
            keys = list(zip(some.tolist(), clocks[some, SINCE].tolist()))
            if new := [key for key in keys if key not in self.expected]:
                found = _in_phase(self.rule, self.flow, phase.game, states[[i for i, _ in new]], self.label)
                self.expected.update(zip(new, found[1]))
            for (i, since), x in zip(keys, profiles_at(self.flow.playing(phase.game), states[some])):
                limit = self.expected[i, since]
                if _keeps_clear(phase, limit, x, self.batch.times[i] - since):
                    if (key := (limit, since)) not in told:
                        opening = f"from t = {since:.6g} the schedule stays in {self.schedule.title(index)}"
                        opening += ", clear of its threshold" * phase.ends
                        evidence = f"{opening}. There, with time counted anew, {limit.evidence}"
                        proved, time = (
                            limit.proved and not phase.ends,
                            self.batch.times[i] + (limit.time or 0),
                        )
                        told[key] = replace(limit, evidence=evidence, proved=proved, time=float(time))
                    yield i, told[key]

    def _undecided(self, orbit: int) -> LimitSet:
        now, since = self.batch.times[orbit], self.batch.clocks[orbit, SINCE]
        if self.rule.ageing and self.schedule.period:
            reason = "each round counts for less than the last, so no lap of the schedule repeats another."
        elif (limit := self.expected.get((orbit, since))) is not None:
            reason = (
                f"it has not switched from t = {since:.3g} to {now:.3g}, but may yet reach the threshold. "
                f"In this phase alone, its limit would be {limit.kind}."
            )
        else:
            reason = (
                f"up to t = {now:.3g} the laps of the schedule neither repeat, nor show a torus or chaos. "
                "The orbit may be nearing the boundary ever more slowly, or need a larger budget."
            )
        return LimitSet(self.schedule, self.rule, Kind.UNDECIDED, reason, time=float(now))
