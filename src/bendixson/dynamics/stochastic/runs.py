"""What stochastic rules share: seeded replicates, which advance a fraction of a second at a time."""

import functools
import numbers
import reprlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np

from bendixson.dynamics.rule import Orbits, Request, Rule
from bendixson.dynamics.stochastic.scheduled import ScheduledRuns
from bendixson.engine.random import Keys, replicate_keys
from bendixson.engine.threads import check_in, run_all
from bendixson.model.arrays import Floats, Ints, widest_gaps
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.profiles import pure
from bendixson.model.schedule import Schedule

Done = TypeVar("Done")

LAST_ROUND = 10**15
SPELL = 0.08
"""Seconds that compiled code should run before it returns."""
FIRST_SPAN = 256
"""The most rounds to play before their cost is known."""
BUFFER = 2**19
"""Numbers that replicates may record before they hand them over."""


class Runs(Protocol):
    """A few replicates in progress. How their rounds are cut into calls changes nothing."""

    now: int
    """The last round played: -1 at first, since round 0 shows the starts."""
    width: int
    """Numbers in the profiles of all replicates."""

    def advance(self, until: int, stops: Ints) -> Floats:
        """Play on to a round. Returns the profiles (replicates, stops, size) after the rounds in `stops`."""

    def profiles(self) -> Floats:
        """The present ones: shape (replicates, size)."""

    def take_over(self, other: Any) -> None:
        """Copy the state of the same replicates in another phase of a schedule."""


Launcher = Callable[[Floats, Keys, int], Runs]
"""Makes runs from their starts, their keys, and the threads that they may use."""


@dataclass(frozen=True)
class StochasticRule(Rule):
    """Base of rules that draw random numbers. Each start is one replicate."""

    discrete = True
    stochastic = True

    def launcher(self, game: Game) -> Launcher:
        raise NotImplementedError

    def replicates_at_once(self, game: Game) -> int:
        raise NotImplementedError

    def work(self, game: Game) -> float:
        """The cost of one round of one replicate, in updates of a cell."""
        raise NotImplementedError

    def pace(self, game: Game) -> float:
        """The time that passes for the rule's deterministic model in one round."""
        raise NotImplementedError

    def crossing(self, game: Game) -> float:
        """Roughly the rounds in which a strategy can move from wall to wall."""
        return 1 / self.pace(game)

    def orbits(self, request: Request) -> Orbits:
        game, starts, projection = request.game, request.starts, request.projection
        if request.times[-1] > LAST_ROUND:
            raise InputError(f"A run can last at most {LAST_ROUND:.0e} rounds, not {request.times[-1]:g}.")
        rounds, places = np.unique(request.times.astype(np.int64), return_inverse=True)
        x = np.empty((len(starts), len(rounds), game.size if projection is None else projection.shape[0]))
        final = np.empty(starts.shape)

        def record(block: slice, runs: Runs) -> None:
            count, done = len(final[block]), 0.0
            for stretch, profiles in paced(runs, rounds):
                rows = profiles.reshape(-1, game.size)
                kept = rows if projection is None else (projection @ rows.T).T
                x[block, stretch] = kept.reshape(*profiles.shape[:2], x.shape[2])
                share = (runs.now + 1) / (rounds[-1] + 1)
                request.advance(count * (share - done))
                done = share
            final[block] = profiles[:, -1]

        self.in_blocks(record, game, starts, replicate_keys(request.seed, len(starts)), request.threads)
        return Orbits(x if len(rounds) == len(places) else x[:, places], final)

    def in_blocks(
        self, job: Callable[[slice, Runs], Done], game: Game, starts: Floats, keys: Keys, threads: int
    ) -> list[Done]:
        """`job` of each block of replicates and its runs. Spare threads work within the blocks."""
        launch = self._on_schedule(game) if isinstance(game, Schedule) else self.launcher(game)
        alone = isinstance(game, Schedule) and not game.timed
        size = 1 if alone else min(self.replicates_at_once(game), -(-len(keys) // threads))
        blocks = [slice(first, first + size) for first in range(0, len(keys), size)]
        spare = max(1, threads // len(blocks))
        return run_all(lambda block: job(block, launch(starts[block], keys[block], spare)), blocks, threads)

    def switch_rounds(self, schedule: Schedule, starts: Floats, until: int, seed: int) -> list[Floats]:
        """The rounds after which each replicate of `orbits` switches, on a schedule with thresholds."""

        def switches(_: slice, runs: Any) -> Floats:
            list(paced(runs, np.array([until])))
            return np.array(runs.switches, dtype=float)

        return self.in_blocks(switches, schedule, starts, replicate_keys(seed, len(starts)), 1)

    def _on_schedule(self, schedule: Schedule) -> Callable[..., Any]:
        schedule.require_rounds(self)
        launchers = {game: self.launcher(game) for game in dict.fromkeys(schedule.stages)}
        return lambda *given: ScheduledRuns(
            schedule, {game: functools.partial(launch, *given) for game, launch in launchers.items()}
        )


def paced(runs: Runs, rounds: Ints) -> Iterator[tuple[slice, Floats]]:
    """The profiles after these increasing rounds, a stretch of them at a time. A stretch may be empty."""
    done, span = 0, max(1, min(FIRST_SPAN, BUFFER // runs.width))
    while done < len(rounds):
        check_in()
        room = rounds[done : done + max(1, BUFFER // runs.width)]
        span = min(span, int(room[-1]) - runs.now)
        stops = room[: np.searchsorted(room, runs.now + span, "right")].astype(np.int64)
        began = time.perf_counter()
        profiles = runs.advance(runs.now + span, stops)
        span = max(1, int(span * SPELL / max(time.perf_counter() - began, SPELL / 32)))
        yield slice(done, done + len(stops)), profiles
        done += len(stops)


def stakes(game: Game) -> float:
    """The widest gap between two of a player's actions at a few pure profiles, or 1 if there is none."""
    widest, generator = 0.0, np.random.default_rng(0)
    for _ in range(max(1, min(16, BUFFER // game.size))):
        profile = pure(generator.integers(np.diff(game.offsets)), game.offsets)
        payoffs = game.action_payoffs(profile)
        gaps = widest_gaps(payoffs, game.offsets)
        widest = max(widest, float(gaps.max()))
    return widest or 1.0


def check_rates(rule: Rule, *names: str, zero: bool = False) -> None:
    """Make floats of these parameters, which must be at most 1, and above 0 unless `zero` is allowed."""
    for name in names:
        value = getattr(rule, name)
        if not isinstance(value, numbers.Real) or not 0 <= float(value) <= 1 or (value == 0 and not zero):
            bounds = "from 0 to 1" if zero else "above 0 and at most 1"
            raise InputError(f"{name} must be a number {bounds}, not {reprlib.repr(value)}.")
        object.__setattr__(rule, name, float(value))
