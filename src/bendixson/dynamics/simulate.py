"""`simulate`: orbits of a learning rule."""

from typing import Any

import numpy as np

from bendixson.dynamics.defaults import count_of, rule_for, start_of, starts_of
from bendixson.dynamics.projections import projection_of
from bendixson.dynamics.rule import Request, Rule
from bendixson.dynamics.trajectory import Trajectory
from bendixson.engine.progress import Progress, reporting
from bendixson.engine.threads import thread_count
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, finite_array, positive, whole
from bendixson.model.game import Game
from bendixson.model.memory import require_room
from bendixson.model.schedule import Schedule

DEFAULT_NUMBERS = 12_500_000
"""The default times thin out until the output is no larger than this: 100 MB."""
_TOLERANCES = 1e-16, 1e-2


def simulate(
    game: Game,
    rule: Rule | None = None,
    *,
    start: Any = None,
    starts: Any = None,
    until: float | None = None,
    times: Any = None,
    tolerance: float | None = None,
    record: Any = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = None,
) -> Trajectory:
    """Follow a learning rule from one start, or from many.

    Args:
        start: One profile. With neither this nor `starts`, one is drawn at random.
        starts: Profiles, or how many to draw. A count beside `start` makes that many replicates of it.
        until: When to stop: by default at time 100, or after 1,000 rounds of a discrete rule.
        times: The output times, in place of `until`.
        tolerance: The error per step, 1e-9 by default (1e-6 for `Gradient()` on over 5,000 actions).
        record: What to keep in place of whole profiles: "mean", "types", or a list of players.
    """
    rule = rule_for(game, rule)
    if starts is None:
        profiles = start_of(game, start, seed)[None]
    elif start is None:
        profiles = starts_of(game, starts, seed)
    else:
        count = count_of(game, starts, "starts, beside start, counts replicates and")
        profiles = np.broadcast_to(start_of(game, start, seed), (count, game.size))
    if times is not None and until is not None:
        raise InputError("Give until or times, not both: the last of the times ends the run.")
    projection = projection_of(game, record)
    outputs = len(profiles) * (len(projection.columns) if projection else game.size)
    times = _default_times(rule, until, profiles.shape, outputs) if times is None else _checked(rule, times)
    cure = 'Ask for fewer times or starts, or keep less with record="mean".'
    require_room(len(times) * outputs, "The output", cure)
    if isinstance(game, Schedule):
        game.laps_before(times[-1])
    if tolerance is not None and not _TOLERANCES[0] <= positive(tolerance, "tolerance") <= _TOLERANCES[1]:
        raise InputError(
            f"tolerance must lie between {_TOLERANCES[0]} and {_TOLERANCES[1]}, not {tolerance}."
        )
    with reporting(progress, len(profiles), "Simulating") as advance:
        matrix = projection.matrix if projection else None
        settings = tolerance, whole(seed, "seed", 0), thread_count(threads)
        x, final = rule.orbits(Request(game, profiles, times, matrix, *settings, advance))
    if starts is None:
        profiles, x, final = profiles[0], x[0], final[0]
    return Trajectory(
        game, rule, times, x, final, profiles, tolerance, seed, projection and projection.columns
    )


def _default_times(rule: Rule, until: Any, starts: tuple[int, ...], outputs: int) -> Floats:
    if until is None:
        until = 1000 if rule.discrete else 100.0
    end = whole(until, "until, in rounds,", 0) if rule.discrete else until and positive(until, "until")
    count = min(1001 if starts[0] <= 100 and starts[1] <= 100_000 else 101, DEFAULT_NUMBERS // outputs)
    times = np.linspace(0, end, count) if count > 1 and end else np.array([float(end)])
    return np.unique(times.round()) if rule.discrete else times


def _checked(rule: Rule, values: Any) -> Floats:
    times = np.atleast_1d(finite_array(values, "times"))
    if times.ndim > 1 or not len(times) or times[0] < 0 or (np.diff(times) < 0).any():
        raise InputError("times must be a list of at least one time, ascending from 0 or later.")
    if rule.discrete and (times != times.round()).any():
        raise InputError(f"times must be whole numbers, because {rule} counts rounds.")
    return times
