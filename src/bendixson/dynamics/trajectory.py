"""The result of `simulate`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.recording import Integrals, record_integrals, record_regimes
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch
from bendixson.engine.threads import thread_count
from bendixson.model.arrays import Floats, by_player, frozen
from bendixson.model.describing import describe
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.results import Result, plain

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
        return frozen(self.game.player_payoffs(self._whole))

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
        """The wall hits and releases in order, or a tuple of these per start. None if they are not located."""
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
        first = starts, game.action_payoffs(starts), game.player_payoffs(starts)
        if isinstance(rule, Deterministic):
            flow = rule.flow(game, self.tolerance)
            batch = Batch.of(flow, rule.states(game, starts[:, 0]))
            sums: Any = record_integrals(flow, batch, t, threads=thread_count(None))
        else:  # Only the recorded rounds are known. Each stands for those up to the next.
            held = np.concatenate([starts, x[:, :-1]], axis=1)
            values = held, game.action_payoffs(held), game.player_payoffs(held)
            sums = (np.cumsum(value * np.diff(t, prepend=0)[:, None], axis=1) for value in values)
        means = (
            np.where(t[:, None] > 0, total / np.where(t > 0, t, 1)[:, None], at_0)
            for total, at_0 in zip(sums, first)
        )
        return Integrals(*(frozen(mean if self.x.ndim == 3 else mean[0]) for mean in means))

    def _labels(self) -> list[tuple[Any, str]]:
        return [
            (name, action) for i, name in enumerate(self.game.names) for action in self.game.actions_of(i)
        ]

    def to_dict(self) -> dict[str, Any]:
        derived = ["payoffs", "welfare", "average_x", "average_payoffs", "average_welfare"]
        names = [*(derived if self.columns is None else []), "events"]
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
            f"Welfare: {self.game.player_payoffs(self.final).sum(axis=-1).mean():.6g}",
        ]
        return "\n".join(lines)
