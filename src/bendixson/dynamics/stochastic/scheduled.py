"""Replicates of a stochastic rule on a schedule. Each phase has its runs, which hand the state on."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.schedule import CHATTER, Schedule

if TYPE_CHECKING:
    from bendixson.dynamics.stochastic.runs import Runs

_MOST_WATCHED = 2**18
"""Numbers in the profiles that are searched at once for a threshold."""


class ScheduledRuns:
    """With thresholds there is one replicate, because each has switches of its own."""

    def __init__(self, schedule: Schedule, launch: Mapping[Game, Callable[[], "Runs"]]) -> None:
        self.schedule, self.playing = schedule, {game: make() for game, make in launch.items()}
        self.runs, self.saved = self.playing[schedule.stages[0]], launch[schedule.stages[0]]()
        self.now, self.width = -1, self.runs.width
        self.switches: list[int] = []
        self.runs.advance(0, np.empty(0, dtype=np.int64))

    def advance(self, until: int, stops: Ints) -> Floats:
        parts: list[Floats] = []
        done = 0
        while not parts or self.runs.now < until:
            end = self._end_of_stretch(until)
            reached = int(np.searchsorted(stops, end, "right"))
            parts.append(self._play(end, stops[done:reached]))
            done = reached
        self.now = until
        return np.concatenate(parts, axis=1)

    def _play(self, end: int, stops: Ints) -> Floats:
        """A stop may be the present round, which is not played again."""
        shown = [self.runs.profiles()[:, None]] if len(stops) and stops[0] == self.runs.now else []
        return np.concatenate([*shown, self.runs.advance(end, stops[len(shown) :])], axis=1)

    def _end_of_stretch(self, until: int) -> int:
        """Make the switches that are due, and say up to which round there is no other."""
        phases, now = self.schedule.phases, self.runs.now
        for _ in range(len(phases) + 1):
            phase, since = phases[len(self.switches) % len(phases)], (self.switches or [0])[-1]
            end = until if phase.duration is None else min(until, since + int(phase.duration))
            if end > now or now == until:
                if not phase.watches or now == until:
                    return end
                if not phase.reached(self.runs.profiles()[0]):
                    end = min(end, now + max(64, now - since), now + max(1, _MOST_WATCHED // self.width))
                    # A round's draws depend on its number alone, so rounds that are played again repeat.
                    self.saved.take_over(self.runs)
                    reached = phase.reached(self.runs.advance(end, np.arange(now + 1, end + 1))[0])
                    self.runs.take_over(self.saved)
                    return now + 1 + int(reached.argmax()) if reached.any() else end
            self.switches.append(now)
            previous, self.runs = self.runs, self.playing[phases[len(self.switches) % len(phases)].game]
            self.runs.take_over(previous)
        raise InputError(CHATTER)
