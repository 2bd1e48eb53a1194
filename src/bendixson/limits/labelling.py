"""Labelling a batch of starts: run them through doubling windows, and drop each once a detector knows it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.recording import profiles_at, record_profiles
from bendixson.dynamics.running import Batch
from bendixson.dynamics.sections import Plane, survey
from bendixson.limits.detectors.ageing import following, unmoved
from bendixson.limits.detectors.creeping import attracted, creeping, draining
from bendixson.limits.detectors.drifting import drifting
from bendixson.limits.detectors.heteroclinic import cycling, escaping, lengthening
from bendixson.limits.detectors.periodic import closed
from bendixson.limits.detectors.rest import at_rest, settled, stalled
from bendixson.limits.detectors.touring import touring
from bendixson.limits.detectors.trap import trapped
from bendixson.limits.detectors.wandering import chaos, torus
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.scheduled import scheduled_limits
from bendixson.limits.watch import Finding, Watch, alike
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.schedule import Schedule

Detector = Callable[[Watch], Iterable[Finding]]

# Periodic comes before chaos, because finite-time exponents of periodic orbits are positive.
DETECTORS: tuple[tuple[Kind, Detector], ...] = (
    (Kind.EQUILIBRIUM, trapped),
    (Kind.HETEROCLINIC, cycling),
    (Kind.EQUILIBRIUM, attracted),
    (Kind.EQUILIBRIUM, creeping),
    (Kind.EQUILIBRIUM, draining),
    (Kind.EQUILIBRIUM, settled),
    (Kind.EQUILIBRIUM, drifting),
    (Kind.EQUILIBRIUM, stalled),
    (Kind.PERIODIC, closed),
    (Kind.HETEROCLINIC, lambda watch: touring(watch, _rest_point)),
    (Kind.HETEROCLINIC, lengthening),
    (Kind.HETEROCLINIC, escaping),
    (Kind.TORUS, torus),
    (Kind.CHAOTIC, chaos),
)

MOST_STEPS, FEWEST_STEPS, WORK = 1_000_000, 2_000, 1e9
"""At a budget of 1, an orbit may take as many steps as `WORK` multiplications allow, within these bounds."""
TOLERANCE, QUICK_TOLERANCE, KINKED_TOLERANCE = 1e-12, 1e-7, 1e-6
_FIRST_WINDOW, _LAST_WINDOW = 32.0, 1e90
"""In units of the inverse speed."""
_QUICK_STEPS, _QUICK_SHARE, _LAST_QUICK_WINDOW = 300, 0.01, 1e6
"""Glances end once any orbit has used this share of its budget, which must last several more doublings."""
_SHARE_FOR_FLOW = 0.3
"""The part of the budget for each run of the flow that an ageing rule comes to follow. It cuts no budget
below this, since best responses need many steps to end a spiral."""
_SHARE_FOR_FACE = 0.02
"""The budget for the way from one rest point to the next."""
_MOST_RETURNS, _MOST_LOGGED = 4096, 2**22


class Labels(NamedTuple):
    limits: list[LimitSet]
    """Equal limits may occur more than once."""
    places: Ints
    """The place of each start's limit."""

    def each(self) -> list[LimitSet]:
        return [self.limits[i] for i in self.places]


def label(
    game: Game,
    rule: Deterministic,
    starts: Floats,
    *,
    budget: float = 1.0,
    quick: bool = False,
    possible: frozenset[Kind] = frozenset(Kind),
    resumed: tuple[Flow, Floats] | None = None,
    tolerance: float = TOLERANCE,
) -> Labels:
    """The limit of each start, of one of the `possible` kinds. It runs on the calling thread.

    `quick` suits random starts, which lie on no boundary: their first steps have a looser tolerance.
    `resumed` holds the flow and the states of orbits that a schedule has brought to `starts`.
    """
    (flow, states), count = resumed or (rule.flow(game, tolerance), rule.states(game, starts)), len(starts)
    if flow.equation.kinked:
        flow = flow._replace(tolerance=KINKED_TOLERANCE)
    fuel = max(1.0, budget * np.clip(WORK / flow.work, FEWEST_STEPS, MOST_STEPS))
    batch, none = Batch.of(flow, states, fuel), np.empty((0, count, flow.rows))
    if isinstance(game, Schedule):

        def in_phase(own: Flow, states: Floats, x: Floats) -> list[LimitSet]:
            return label(own.game, rule, x, budget=budget, quick=quick, resumed=(own, states)).each()

        return Labels(*scheduled_limits(rule, flow, batch, in_phase))
    widest = np.full(count, np.inf if quick else 0.0)
    history = none, none, batch.states.copy(), widest, np.zeros(count)
    search = _Search(Watch(rule, flow, batch, np.ascontiguousarray(starts), *history))
    detectors = _detectors(rule, flow, possible, budget)
    if not quick:
        search.consult([trapped, unmoved if rule.ageing else at_rest])
    first = _FIRST_WINDOW / flow.speed
    end = float(np.ceil(first)) if flow.discrete else first
    while len(search.open) and end * flow.speed <= _LAST_WINDOW:
        watch = search.watch
        quick = (
            quick
            and float(np.median(fuel - watch.batch.fuel)) < _QUICK_STEPS
            and fuel - watch.batch.fuel.min() < _QUICK_SHARE * fuel
            and end * flow.speed < _LAST_QUICK_WINDOW
        )
        _ration(watch)
        search.watch = _glance(watch, end) if quick else _look(watch, end, flow.tolerance)
        search.give_up(search.watch.batch.times < end)
        search.consult(detectors)
        end *= 2
    search.give_up(np.ones(len(search.open), dtype=bool))
    return Labels(search.limits, search.index)


def _detectors(rule: Deterministic, flow: Flow, possible: frozenset[Kind], budget: float) -> list[Detector]:
    def limits_of(other: Deterministic, starts: Floats) -> list[LimitSet]:
        return label(flow.game, other, starts, budget=min(budget, _SHARE_FOR_FLOW * max(budget, 1))).each()

    if rule.ageing:
        return [trapped, unmoved, lambda watch: following(watch, limits_of)]
    if flow.equation.stepper:  # Its steps of the first order can wind round a cycle as if it were a torus.
        possible -= {Kind.TORUS}
    return [detector for kind, detector in DETECTORS if kind in possible]


def _rest_point(watch: Watch, states: Floats) -> Floats | None:
    """Where one other state of the same flow comes to rest, if it soon does."""
    flow, rests = watch.flow._replace(tolerance=TOLERANCE), frozenset({Kind.EQUILIBRIUM})
    x = profiles_at(flow, states)
    labels = label(flow.game, watch.rule, x, budget=_SHARE_FOR_FACE, possible=rests, resumed=(flow, states))
    return labels.each()[0].point


def _ration(watch: Watch) -> None:
    """A window that is cut short tells nothing. One of a steady orbit takes twice the steps of the last, so
    it gets them all if the budget covers half, and else none."""
    if len(watch.highs) >= 3 and watch.steps.max() >= FEWEST_STEPS:
        steady = alike(watch.ranges[-3:]) & (watch.steps >= FEWEST_STEPS)
        fuel, steps = watch.batch.fuel[steady], watch.steps[steady]
        watch.batch.fuel[steady] = np.where(fuel >= steps, np.maximum(fuel, 2.2 * steps), 0.0)


def _glance(watch: Watch, end: float) -> Watch:
    """Go through a window, and keep nothing but its end."""
    flow = watch.flow._replace(tolerance=max(watch.flow.tolerance, QUICK_TOLERANCE))
    return replace(watch, x=record_profiles(flow, watch.batch, np.array([end]))[:, 0])


def _look(watch: Watch, end: float, tolerance: float) -> Watch:
    """Survey a window."""
    if not len(watch.highs):
        watch = replace(watch, ends=watch.settled_states())
    batch, (count, rows) = watch.batch, watch.batch.states.shape
    plane, capacity = Plane(np.zeros((count, rows)), np.nan), 1
    if len(watch.highs):
        most = min(_MOST_RETURNS, _MOST_LOGGED // (count * rows), 2 * watch.steps.max())
        plane, capacity = watch.plane(), int(max(most, 8))
        tolerance = max(tolerance * min(1.0, 100 * watch.ranges[-1].max()), 1e-16)
    flow, fuel, began = watch.flow._replace(tolerance=tolerance), batch.fuel.copy(), batch.times.min()
    window = survey(flow, batch, end, None if flow.discrete else plane, capacity)
    return replace(watch, flow=flow).after(
        window, profiles_at(flow, batch.states), fuel - batch.fuel, end - began
    )


class _Search:
    """The labels so far, and a watch on the starts that have none."""

    def __init__(self, watch: Watch) -> None:
        self.watch, self.open = watch, np.arange(len(watch.x))
        self.limits: list[LimitSet] = []
        self.index = np.full(len(watch.x), -1)

    def consult(self, detectors: Iterable[Detector]) -> None:
        for detector in detectors:
            if len(self.open):
                self._note(list(detector(self.watch)))

    def _note(self, findings: list[Finding]) -> None:
        """An undecided finding that is not final stands as the reason if nothing better is found."""
        done = np.zeros(len(self.open), dtype=bool)
        for orbits, limit, final in findings:
            self.index[self.open[orbits]] = len(self.limits)
            self.limits.append(limit)
            done[orbits] = final or limit.kind != Kind.UNDECIDED
        self._close(done)

    def _close(self, done: np.ndarray) -> None:
        if done.any():
            self.watch, self.open = self.watch.take(~done), self.open[~done]

    def give_up(self, done: np.ndarray) -> None:
        for i in np.flatnonzero(done & (self.index[self.open] < 0)):
            self.index[self.open[i]] = len(self.limits)
            self.limits.append(self.watch.limit(Kind.UNDECIDED, _reason(self.watch.take([i]))))
        self._close(done)


def _reason(watch: Watch) -> str:
    """What one orbit was doing when we gave up on it."""
    opening = (
        f"the budget ran out at {watch.when}"
        if watch.batch.fuel[0] <= 0
        else f"it was followed to {watch.when}"
    )
    if len(watch.ranges) < 3:
        return f"{opening}, too early to tell."
    # The last window may be cut short.
    before, now = watch.ranges[-3:-1, 0]
    advice = " A larger budget may settle it." if watch.batch.fuel[0] <= 0 else ""
    if now > 1.5 * before:
        return f"{opening}. The orbit ranges ever wider, but along no repeating itinerary of pure profiles."
    if now < 0.8 * before:
        return f"{opening}. The orbit's range is still shrinking ({now:.1g} in a window).{advice}"
    return (
        f"{opening}. The orbit keeps a range of {now:.2g} without closing, but shows neither the fast "
        f"averages of a torus nor a steady positive exponent.{advice}"
    )
