"""How long to run an orbit for a picture, and at which times to record it."""

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.simulate import simulate
from bendixson.dynamics.stochastic.runs import StochasticRule
from bendixson.dynamics.trajectory import Trajectory
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, is_highest
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.schedule import Schedule
from bendixson.model.stores import Meetings

SAMPLES = 3000
NUMBERS = 4_000_000
"""An orbit of a large game is recorded less often, so that it holds about this many probabilities."""
LARGE = 1000
"""Actions in all, beyond which one short run must do."""
SHORT, WINDING, AVERAGED, SEARCHED = 30, 600, 2000, 1e4
"""In units of `crossing`: a first look, a torus or chaos, a time average, and the wait for an arrival."""
HETEROCLINIC = 1e7
"""In the same units, the longest wait for laps that keep slowing down."""
MOST_ROUNDS = 1e6
"""Rounds cannot grow longer as steps can, so a picture of a discrete rule stops here."""
LAPS = 5
FEW_CELLS = 30
ARRIVED = 0.005
"""The distance from a limit point that a picture no longer shows."""


def is_tissue(game: Game) -> bool:
    """Whether the game is of cells, and of too many to tell apart."""
    return isinstance(game.stages[0].store, Meetings) and game.count > FEW_CELLS


def crossing(game: Game, rule: Rule) -> float:
    """Roughly the time in which a probability moves from 0 to 1 at full speed."""
    if isinstance(rule, StochasticRule):
        return rule.crossing(game)
    if isinstance(rule, Deterministic) and not rule.discrete:
        return 1 / (rule.flow(game).speed or 1.0)
    step = simulate(game, rule, starts=1 + LARGE // game.size, times=[0, 1]).x
    return 1 / (abs(step[:, 1] - step[:, 0]).max() or 1.0)


def within_reach(rule: Rule, end: float) -> float:
    return min(end, MOST_ROUNDS) if rule.discrete else end


def times_for(rule: Rule, times: Floats) -> Floats:
    return np.unique(np.ceil(times)) if rule.discrete else times


def orbit_to(limit: LimitSet, seed: int = 0) -> Trajectory:
    """The orbit from the limit set's start, for long enough to show where it ends up."""
    game, rule, unit = limit.game, limit.rule, crossing(limit.game, limit.rule)
    if limit.start is None:
        raise InputError("This limit set has no start from which to draw an orbit.")
    samples = int(np.clip(NUMBERS // game.size, 3, SAMPLES))

    def run(end: float, logarithmic: bool = False) -> Trajectory:
        end = within_reach(rule, end)
        times = (
            np.geomspace(min(unit, end) / 2, end, samples)
            if logarithmic
            else np.linspace(0, end, samples)[1:]
        )
        return simulate(game, rule, start=limit.start, times=times_for(rule, np.append(0, times)), seed=seed)

    shortest = unit
    if isinstance(game, Schedule):
        shortest = max(unit, (LAPS if game.repeats else 1.3) * game.durations[game.durations < np.inf].sum())
    if game.size > LARGE or rule.stochastic:
        return run(max(SHORT * unit, shortest))
    if limit.period is not None:
        return run(max(LAPS * limit.period, 2 * SHORT * unit, shortest))
    if limit.point is not None:
        probe = run(max(limit.time or 0, SEARCHED * unit), logarithmic=True)
        away = probe.t[abs(probe.x - limit.point).max(axis=1) > ARRIVED]
        end = 1.3 * away[-1] if len(away) else SHORT * unit
        return run(max(end, shortest), logarithmic=end > WINDING * shortest)
    if limit.kind == Kind.HETEROCLINIC and limit.cycle is not None:
        probe = run(HETEROCLINIC * unit, logarithmic=True)
        leads = is_highest(probe.x, game.offsets)
        switches = probe.t[1:][np.diff(leads, axis=0).any(axis=1)]
        shown = LAPS * len(limit.cycle)
        return run(switches[shown], logarithmic=True) if len(switches) > shown else probe
    return run(max(WINDING * unit, shortest))


def prolonged(run: Trajectory) -> Trajectory:
    """The same orbit on a logarithmic clock, for long enough that its time averages settle."""
    if run.game.size > LARGE or run.rule.stochastic or isinstance(run.game, Schedule):
        return run
    unit = crossing(run.game, run.rule)
    end = within_reach(run.rule, max(run.t[-1], AVERAGED * unit))
    times = times_for(run.rule, np.geomspace(min(unit, end) / 2, end, SAMPLES // 3))
    return simulate(run.game, run.rule, start=run.start, times=times)
