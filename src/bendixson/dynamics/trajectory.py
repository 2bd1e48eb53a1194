"""The result of `simulate`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.recording import Integrals, record_integrals, record_regimes
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch
from bendixson.dynamics.timetable import Timetable
from bendixson.engine.threads import thread_count
from bendixson.model.arrays import Floats, Ints, by_player, frozen
from bendixson.model.axes import axes_of
from bendixson.model.describing import describe
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.results import Result, plain
from bendixson.model.schedule import Schedule

if TYPE_CHECKING:
    import pandas


class Event(NamedTuple):
    """An action is held at probability 0 from this time on, or is released."""

    time: float
    player: Any
    action: str
    held: bool


@dataclass(frozen=True, repr=False, eq=False)
class Trajectory(Result):
    """One orbit or many. With many, every array but `t` has a first axis of starts."""

    game: Game = field(repr=False)
    rule: Rule
    t: Floats
    x: Floats
    """Shape (times, size), or (times, columns) if `record` was given."""
    final: Floats
    """The whole profile at the last time."""
    start: Floats
    tolerance: float | None = field(repr=False)
    seed: int
    columns: tuple[tuple[Any, str], ...] | None
    """If `record` was given, the player or group and the action of each column of `x`."""

    @cached_property
    def payoffs(self) -> Floats:
        """Each player's expected payoff, with shape (times, players)."""
        return frozen(self._earned(self._whole, self.t))

    @property
    def welfare(self) -> Floats:
        """The sum of the players' payoffs at each time."""
        return self.payoffs.sum(axis=-1)

    @property
    def average_x(self) -> Floats:
        """The profile averaged from time 0 to each time."""
        return self._averages.x

    @property
    def average_payoffs(self) -> Floats:
        """Each player's payoff averaged from time 0 to each time."""
        return self._averages.payoffs

    @property
    def average_welfare(self) -> Floats:
        return self.average_payoffs.sum(axis=-1)

    @property
    def regret(self) -> Floats:
        """How much more each player's best fixed action would have paid, on average, up to each time."""
        return by_player(np.maximum, self._averages.action_payoffs, self.game.offsets) - self.average_payoffs

    @property
    def mean(self) -> Floats:
        """`x` averaged over the starts or replicates."""
        return self.x.mean(axis=0) if self.x.ndim == 3 else self.x

    def quantiles(self, levels: Any = (0.05, 0.5, 0.95)) -> Floats:
        """Quantiles of `x` over the starts or replicates, with a first axis of levels."""
        return np.quantile(self.x.reshape(-1, *self.x.shape[-2:]), levels, axis=0)

    @cached_property
    def events(self) -> Any:
        """The wall hits and releases in order, or a tuple of these per start. None if not located."""
        if not isinstance(self.rule, Deterministic) or not self.rule.equation(self.game).guard:
            return None
        flow, labels = self.rule.flow(self.game, self.tolerance), self._labels()
        orbits = []
        for state in self.rule.states(self.game, np.atleast_2d(self.start)):
            times, held = record_regimes(flow, state, self.t[-1])
            changes = np.argwhere(np.diff(held, axis=0)).tolist()
            orbits.append(
                tuple(Event(float(times[i + 1]), *labels[a], bool(held[i + 1, a])) for i, a in changes)
            )
        return tuple(orbits) if self.x.ndim == 3 else orbits[0]

    @cached_property
    def switches(self) -> Any:
        """On a schedule, its switches before the last time in order, or a tuple of these per start."""
        if self._timetable is None:
            return None
        orbits = self._timetable.switches()
        return tuple(orbits) if self.x.ndim == 3 else orbits[0]

    @cached_property
    def phases(self) -> Ints | None:
        """On a schedule, the index of the phase in force at each time."""
        return self._timetable and frozen(self._timetable.phases(self.t).reshape(self.x.shape[:-1]))

    @cached_property
    def _timetable(self) -> Timetable | None:
        if not isinstance(self.game, Schedule):
            return None
        starts = np.atleast_2d(self.start)
        return Timetable.of(self.game, self.rule, starts, self.t[-1], self.tolerance, self.seed)

    def _action_payoffs(self, x: Floats, t: Floats) -> Floats:
        """Against a profile for each start and each of these times."""
        if self._timetable is None:
            return self.game.action_payoffs(x)
        return self._timetable.action_payoffs(x.reshape(-1, len(t), self.game.size), t).reshape(x.shape)

    def _earned(self, x: Floats, t: Floats) -> Floats:
        return by_player(np.add, x * self._action_payoffs(x, t), self.game.offsets)

    @property
    def _whole(self) -> Floats:
        if self.columns is not None:
            raise InputError("Payoffs and averages need whole profiles. Simulate without record=.")
        return self.x

    @cached_property
    def _averages(self) -> Integrals:
        """A deterministic orbit is run again by the same steps, so that `simulate` pays nothing for this."""
        game, rule, t = self.game, self.rule, self.t
        x = self._whole.reshape(-1, len(t), game.size)
        starts = np.atleast_2d(self.start)[:, None]
        first = starts, self._action_payoffs(starts, np.zeros(1)), self._earned(starts, np.zeros(1))
        if isinstance(rule, Deterministic):
            flow = rule.flow(game, self.tolerance)
            batch = Batch.of(flow, rule.states(game, starts[:, 0]))
            sums: Any = record_integrals(flow, batch, t, threads=thread_count(None))
        else:  # Only the recorded rounds are known. Each stands for those up to the next.
            held = np.concatenate([starts, x[:, :-1]], axis=1)
            table = self._timetable
            payoffs = game.action_payoffs(held) if table is None else table.mean_action_payoffs(held, t)
            values = held, payoffs, by_player(np.add, held * payoffs, game.offsets)
            sums = (np.cumsum(value * np.diff(t, prepend=0)[:, None], axis=1) for value in values)
        means = (
            np.where(t[:, None] > 0, total / np.where(t > 0, t, 1)[:, None], at_0)
            for total, at_0 in zip(sums, first)
        )
        return Integrals(*(frozen(mean if self.x.ndim == 3 else mean[0]) for mean in means))

    def _labels(self) -> tuple[tuple[Any, str], ...]:
        return axes_of(self.game, range(self.game.count))

    def to_dict(self) -> dict[str, Any]:
        derived = ["payoffs", "welfare", "average_x", "average_payoffs", "average_welfare"]
        names = [*(derived if self.columns is None else []), "events"]
        names += ["switches", "phases"] if isinstance(self.game, Schedule) else []
        return super().to_dict() | {name: plain(getattr(self, name)) for name in names}

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each start and time; a column for each action, then for payoffs and welfare."""
        import pandas

        names = [f"{player}: {action}" for player, action in self.columns or self._labels()]
        parts = [np.broadcast_to(self.t[:, None], (*self.x.shape[:-1], 1)), self.x]
        if self.columns is None:
            names += [*(f"payoff of {player}" for player in self.game.names), "welfare"]
            parts += [self.payoffs, self.welfare[..., None]]
        table = pandas.DataFrame(
            np.concatenate(parts, axis=-1).reshape(-1, len(names) + 1), columns=["t", *names]
        )
        if self.phases is not None:
            table.insert(1, "phase", self.phases.ravel())
        if self.x.ndim == 3:
            table.insert(0, "start", np.repeat(np.arange(len(self.x)), len(self.t)))
        return table

    def summary(self) -> str:
        many = self.x.ndim == 3
        final = self.final.mean(axis=0) if many else self.final
        lines = [
            f"{f'{len(self.x):,} orbits' if many else 'An orbit'} of {self.rule} to t = {self.t[-1]:g}, "
            f"recorded at {len(self.t):,} times. At the end{', on average' if many else ''}:",
            describe(self.game, final),
            f"Welfare: {self._earned(self.final, self.t[-1:]).sum(axis=-1).mean():.6g}",
        ]
        if self._timetable is not None:
            lines.append(self._timetable.summary())
        return "\n".join(lines)
