"""Games whose payoffs change: phases that follow one another, each until a time or a threshold."""

import math
from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.model.axes import index_of, place_of
from bendixson.model.errors import InputError, located, positive, quoted, real
from bendixson.model.game import Game
from bendixson.model.stores import Meetings
from bendixson.model.wording import counted, remainder

MOST_PHASES = 1_000
MOST_SWITCHES = 10_000_000
"""In one run of a schedule that goes by the clock."""
_SHOWN = 6
CHATTER = (
    "The schedule switches without end, because each phase begins at or past its threshold. "
    "Leave a gap between the levels, as in below=0.3 for one phase and above=0.5 for the next."
)


@dataclass(frozen=True)
class Phase:
    """A game, and when it ends: after a `duration`, at a threshold, or at whichever comes first.

    The threshold is reached once the share of `action` is at or `below` a level, or at or `above` one.
    That is the share of `player` or, if none is named, the mean over all players.
    """

    game: Game
    duration: float | None = None
    _: KW_ONLY
    action: Any = None
    player: Hashable = None
    below: float | None = None
    above: float | None = None
    name: str = ""
    """By default, the game's name."""

    def __post_init__(self) -> None:
        if not isinstance(self.game, Game) or isinstance(self.game, Schedule):
            raise InputError(f"A phase holds one fixed Game, not a {type(self.game).__name__}.")
        if not isinstance(self.name, str):
            raise InputError(f"A phase's name must be text, not {type(self.name).__name__}.")
        object.__setattr__(self, "name", self.name or self.game.name)
        if self.duration is not None:
            object.__setattr__(self, "duration", positive(self.duration, "duration"))
        for side in ("below", "above"):
            if (level := getattr(self, side)) is not None:
                if not 0 < real(level, side) < 1:
                    raise InputError(f"{side} must be a share strictly between 0 and 1, not {level}.")
                object.__setattr__(self, side, float(level))
        if self.watches != (self.action is not None) or (self.player is not None and not self.watches):
            raise InputError('A threshold needs an action and a level, as in action="sensitive", below=0.3.')
        if (self.below or 0.0) >= (self.above or 1.0):
            raise InputError(f"Every share is below {self.below} or above {self.above}. Swap the levels.")
        _ = self.places

    @property
    def watches(self) -> bool:
        """Whether the phase has a threshold."""
        return self.below is not None or self.above is not None

    @property
    def ends(self) -> bool:
        return self.watches or self.duration is not None

    @cached_property
    def places(self) -> Ints:
        """The entries of a flat profile whose mean is the watched share."""
        game = self.game
        if not self.watches:
            return np.empty(0, dtype=np.int64)
        if self.player is not None:
            return np.array([place_of(game, (self.player, self.action))])
        alike = len(game.labels or ()) <= 1 and len(set(game.shape)) == 1
        indices = [index_of(game, player, self.action) for player in range(1 if alike else game.count)]
        return game.offsets[:-1] + np.array(indices)

    def reached(self, x: Floats) -> Any:
        """Whether flat profiles, of any leading shape, are at or past the threshold."""
        share = x[..., self.places].sum(axis=-1) / len(self.places)
        return (share <= (self.below or -math.inf)) | (share >= (self.above or math.inf))

    def ending(self) -> str:
        """When the phase ends, in words."""
        levels = (("falls", self.below), ("rises", self.above))
        moves = " or ".join(f"{verb} to {level:g}" for verb, level in levels if level)
        whose = "" if self.player is None else f" of {quoted(self.player)}"
        ends = [f"for {self.duration:g}"] if self.duration else []
        ends += [f"until the share of {quoted(self.action)}{whose} {moves}"] if moves else []
        return " or ".join(ends) or "for ever"


class Schedule(Game):
    """Phases in turn. If the last one ends too, the first begins again; otherwise it lasts for ever.

    All phases have the same players and actions. Learners keep their scores and memory across a switch.
    """

    phases: tuple[Phase, ...]

    def __init__(self, *phases: Phase | Game, name: str = "") -> None:
        listed = phases[0] if len(phases) == 1 and isinstance(phases[0], list | tuple) else phases
        if not 2 <= len(listed) <= MOST_PHASES:
            raise InputError(f"A schedule needs from 2 to {MOST_PHASES:,} phases, not {len(listed):,}.")
        made: list[Phase] = []
        for i, given in enumerate(listed):
            with located(f"phases[{i}]"):
                made.append(phase := given if isinstance(given, Phase) else Phase(given))
                _require_alike(phase.game, made[0].game)
                if not phase.ends and i < len(listed) - 1:
                    raise InputError("Only the last phase can last for ever. Give a duration or a threshold.")
        first = made[0].game
        shared = {key: getattr(first, key) for key in ("names", "labels", "start", "positions")}
        vars(self).update(shared, phases=tuple(made), name=name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Schedule, self.phases, {"name": self.name}

    @property
    def store(self) -> NoReturn:
        """Whatever is not written for schedules stops here, and so never mistakes a phase for the whole."""
        raise InputError(
            "This needs payoffs that stay fixed, and a schedule changes them. Use simulate or compare or, "
            "under a deterministic rule, classify, basins, sweep, outcomes or lyapunov; or take one phase."
        )

    @property
    def offsets(self) -> Ints:
        return self.stages[0].offsets

    @cached_property
    def stages(self) -> tuple[Game, ...]:
        return tuple(phase.game for phase in self.phases)

    @property
    def repeats(self) -> bool:
        return self.phases[-1].ends

    @cached_property
    def timed(self) -> bool:
        """Whether the clock alone decides the switches."""
        return not any(phase.watches for phase in self.phases)

    @cached_property
    def durations(self) -> Floats:
        return np.array([phase.duration or math.inf for phase in self.phases])

    @cached_property
    def period(self) -> float | None:
        """The time after which the payoffs repeat, if the clock alone decides it."""
        return float(self.durations.cumsum()[-1]) if self.timed and self.repeats else None

    def laps_before(self, end: float) -> int:
        """How often a timed schedule begins, up to `end`."""
        laps = end // (self.period or math.inf) + 1
        if laps * len(self.phases) > MOST_SWITCHES:
            raise InputError(
                f"The schedule would switch over {MOST_SWITCHES:,} times by t = {end:g}. Stop earlier."
            )
        return int(laps)

    def switch_times(self, end: float) -> Floats:
        """When the phases of a timed schedule end, before `end`."""
        times = np.arange(self.laps_before(end))[:, None] * (self.period or 0.0) + self.durations.cumsum()
        return times[times < end]

    def require_rounds(self, rule: object) -> None:
        for i, phase in enumerate(self.phases):
            if (phase.duration or 0) % 1:
                raise InputError(
                    f"phases[{i}] lasts {phase.duration:g}, but {rule} counts rounds. Give a whole number."
                )

    def title(self, index: int) -> str:
        """A phase's name, with its number if another game has that name too; or else its number."""
        own = self.phases[index]
        shared = any(other.name == own.name and other.game is not own.game for other in self.phases)
        return own.name + f" (phase {index})" * shared if own.name else f"phase {index}"

    def summary(self) -> str:
        shown = [f"{self.title(i)} {phase.ending()}" for i, phase in enumerate(self.phases[:_SHOWN])]
        shown += remainder(len(self.phases), _SHOWN, "{} more phases")
        players = counted(self.count, "player")
        text = f"schedule for {players}: {', then '.join(shown)}{', and so again' * self.repeats}."
        return f"{self.name}: a {text}" if self.name else f"A {text}"


def _require_alike(game: Game, first: Game) -> None:
    if isinstance(game.store, Meetings) != isinstance(first.store, Meetings):
        raise InputError("Either all phases are social games, or none is.")
    if game.names != first.names and game.players != first.players:
        raise InputError("Its players are not those of the first phase. Give the same, in the same order.")
    if game.shape != first.shape or (game.labels != first.labels and game.actions != first.actions):
        raise InputError("Its actions are not those of the first phase. Give the same, in the same order.")
