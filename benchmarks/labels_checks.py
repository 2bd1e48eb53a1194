"""What a long run must show for each label. The checks see profiles alone, and use none of the detectors.

Each returns None if the run bears the label out, or else what it saw instead.
"""

import numpy as np

from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.running import Batch

LONGER = 100
TOLERANCE = 1e-14
"""A hundredth of that of `classify`."""
_STEPS_TO_CHECK = 200_000
NEAR = 1e-4
"""The error allowed in a limit point."""
END_OF_PRECISION = 1e13
"""Units of time after which the rounding of tied payoffs moves an orbit."""
_END_OF_TIME, PASSES_ON_A_NETWORK = 1e100, 200


class CutShortError(Exception):
    """The run cannot go far enough to tell."""


class Run:
    """One orbit of the engine, at a tight tolerance, that can be continued."""

    def __init__(self, game, rule, start, steps):
        self.rule, self.flow, self.steps = rule, rule.flow(game, TOLERANCE), steps
        self.batch = Batch.of(self.flow, rule.states(game, start[None]), steps)
        self.unit = 1 / self.flow.speed

    @property
    def now(self):
        return self.batch.times[0]

    def at(self, times):
        """The profiles at these times from now."""
        times = self.now + np.atleast_1d(times)
        x = record_profiles(self.flow, self.batch, times.round() if self.rule.discrete else times)[0]
        if np.isnan(x).any():
            raise CutShortError
        return x

    def reach(self, time):
        """Go to this time, or as far as the steps last, and allow some more for the check."""
        record_profiles(self.flow, self.batch, np.array([np.ceil(time) if self.rule.discrete else time]))
        self.batch.fuel[:] = max(self.steps, _STEPS_TO_CHECK)

    def twin(self):
        """A copy, a billionth away."""
        twin, noise = object.__new__(Run), np.random.default_rng(1).normal(size=self.flow.rows)
        vars(twin).update(vars(self), batch=self.batch.take([0]))
        twin.batch.states[:] += 1e-9 * noise * (twin.batch.states != 0)
        return twin


def equilibrium(limit, run):
    """Some orbits converge like 1 / log t, so the run goes on while the distance falls."""
    before = np.inf
    while True:
        x = run.at(run.now * np.linspace(0, 0.05, 8))
        distance = abs(x - (x[-1] if limit.point is None else limit.point)).max()
        if distance < NEAR:
            return None
        if distance > before:
            return f"at t = {run.now:.3g} it is {distance:.2g} from the point, and no nearer than before"
        if run.now > END_OF_PRECISION * run.unit:
            raise CutShortError
        before = distance
        run.at(9 * run.now)


def periodic(limit, run):
    if run.rule.ageing:  # Its period is one of the logarithm of the round.
        raise CutShortError
    count = int(limit.period) if run.rule.discrete else 1800

    def two_laps():
        laps = run.at(limit.period * np.arange(2 * count + 1) / count)
        return laps, np.ptp(laps, axis=0).max() / 2, abs(laps[count:] - laps[: count + 1]).max(), run.now

    laps, amplitude, gap, time = two_laps()
    if gap > 1e-2 * amplitude:
        # A heavy tail adds c / t to the gap, which two times tell apart from what a wrong period leaves.
        run.reach(2 * time)
        laps, amplitude, later_gap, later = two_laps()
        gap = min(later_gap, abs(later_gap * later - gap * time) / (later - time))
    if gap > 1e-2 * amplitude or abs(amplitude - limit.amplitude) > 0.05 * amplitude:
        return f"two laps differ by {gap:.2g}, and have the amplitude {amplitude:.3g}"
    for parts in (2, 3, 5):
        if count % parts == 0 and abs(laps[count // parts :][:count] - laps[:count]).max() < 1e-6 * amplitude:
            return f"it closes after 1/{parts} of the period"
    welfare = limit.game.player_payoffs(laps[:count]).sum(axis=1)
    if abs(welfare.mean() - limit.welfare[0]) > 1e-3 * max(1, np.ptp(welfare)):
        return f"the mean welfare is {welfare.mean():.6g}"
    return None


def _mean_stay(run, passes):
    """The time between changes of a leading action, over about so many. Infinite if they stop."""
    seen, span, began = 0, 1e-5 * run.now, run.now
    while seen < passes:
        if span > _END_OF_TIME * run.unit:
            return np.inf
        parts = run.flow.game.split(run.at(np.linspace(0, span, 400)))
        changes = np.diff([part.argmax(axis=1) for part in parts]).any(axis=0).sum()
        seen, span = seen + changes, span * (2 if changes < 20 else 1)
    return (run.now - began) / seen


def _network(limit, run):
    """The lead must keep changing, after stays that are longer than when the label was given."""
    early = Run(limit.game, run.rule, limit.start, run.steps)
    early.reach(limit.time / 2)
    before, after = _mean_stay(early, 20), _mean_stay(run, PASSES_ON_A_NETWORK)
    if after == np.inf:
        return f"it has stopped passing vertices by t = {run.now:.3g}"
    if after < 2 * before and run.now < LONGER * limit.time:
        raise CutShortError
    return None if after >= 2 * before else f"its stays last {after:.3g}, and lasted {before:.3g}"


def heteroclinic(limit, run):
    """The orbit must keep passing the vertices, in their order, and spend most of its time at them."""
    if limit.cycle is None:
        return _network(limit, run)
    game, seen, span, far = limit.game, [], 1e-4 * run.now, 0.0
    wanted = 2 * len(limit.cycle)
    while len(seen) <= wanted and span < _END_OF_TIME * run.unit:
        x = run.at(np.linspace(0, span, 400))
        pure = x[abs(x - x.round()).max(axis=1) < 0.2].round()
        seen += pure[np.diff(pure, axis=0, prepend=-1).any(axis=1)].tolist()
        seen = [vertex for vertex, after in zip(seen, [*seen[1:], None]) if vertex != after]
        span, far = 2 * span, (far + 1 - len(pure) / len(x)) / 2
    if far > 0.5:
        return f"at t = {run.now:.3g} it is mostly far from the vertices"
    if len(seen) <= wanted:
        return f"it passes {len(seen)} vertices only, up to t = {run.now:.3g}"
    cycle = limit.cycle.tolist()
    if strangers := [vertex for vertex in seen if vertex not in cycle]:
        return (
            f"it passes {[int(part.argmax()) for part in game.split(strangers[0])]}, which is off the cycle"
        )
    endless = iter(cycle * (2 + len(seen) // max(len(cycle) // 2, 2)))
    return None if all(vertex in endless for vertex in seen) else "it passes the vertices in another order"


def _wandering(limit, run):
    """How far a twin strays, relative to the amplitude; or a complaint if the orbit has stopped wandering."""
    twin, times = run.twin(), np.linspace(0, min(limit.time, 60 / (limit.lyapunov or 1e-300)), 2000)
    x = run.at(times)
    amplitude = np.ptp(x, axis=0).max() / 2
    if not 0.7 < amplitude / limit.amplitude < 1.4:
        return None, f"at t = {run.now:.3g} the amplitude is {amplitude:.3g}"
    return abs(twin.at(times) - x).max() / amplitude, None


def torus(limit, run):
    apart, complaint = _wandering(limit, run)
    return complaint or (None if 1e-12 < apart < 1e-2 else f"a twin strays by {apart:.2g}")


def chaotic(limit, run):
    """Chaos may have calm spells, so the twin gets several tries."""
    for _ in range(4):
        apart, complaint = _wandering(limit, run)
        if complaint or apart > 1e-2:
            return complaint
    return f"at t = {run.now:.3g} a twin strays by {apart:.2g} only"


VERDICTS = "confirmed", "short", "open"
"""Borne out; borne out by a run less than `LONGER` times as long; neither borne out nor contradicted."""
CHECKS = {check.__name__: check for check in (equilibrium, periodic, heteroclinic, torus, chaotic)}


def verdict(limit, run, further=1.0):
    """One of `VERDICTS`, or else a complaint. The run aims to be `further` times longer still."""
    horizon = LONGER * max(limit.time or 0.0, 32 * run.unit)
    try:
        run.reach(horizon * further)
        whole = run.now >= horizon
        return CHECKS[limit.kind](limit, run) or ("confirmed" if whole else "short")
    except CutShortError:
        return "open"


def difference(limit, other, order, unit):
    """How the limit of a rewritten game, whose time runs `unit` times as fast, differs from the first."""
    if limit.kind != other.kind:
        return f"it becomes {other.kind}"
    if (
        limit.point is not None
        and other.point is not None
        and abs(limit.point[order] - other.point).max() > NEAR
    ):
        return "the point moves"
    if limit.period is not None and abs(other.period * unit / limit.period - 1) > 1e-5:
        return f"the period becomes {other.period * unit:.8g}"
    ours, theirs = (
        None if cycle is None else sorted(cycle[:, places].round(6).tolist())
        for cycle, places in ((limit.cycle, order), (other.cycle, slice(None)))
    )
    return None if ours == theirs else "the vertices change"
