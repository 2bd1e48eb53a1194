"""What `nash` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.results import Result

if TYPE_CHECKING:
    import pandas as pd

Entry = TypeVar("Entry")
SHOWN = 12
"""A summary lists at most this many profiles, and this many players of each."""


def describe(game: Game, x: Sequence[Any] | Floats) -> str:
    """A profile in a line: the actions that each player uses, with their probabilities."""
    strategies = []
    for player in range(min(game.count, SHOWN)):
        used = [(a, p) for a, p in zip(game.actions_of(player), x[game.offsets[player] :]) if p > 0]
        mixture = ", ".join(f"{a}: {p}" if isinstance(p, Fraction) else f"{a}: {p:.6g}" for a, p in used)
        strategies.append(f"{game.names[player]} plays {used[0][0] if len(used) == 1 else f'({mixture})'}")
    return "; ".join(strategies + ["..."] * (game.count > SHOWN))


def listing(heading: str, entries: Sequence[Result]) -> str:
    """A heading over the first few entries, numbered."""
    lines = [f"{index:>3}  {entry.summary()}" for index, entry in enumerate(entries[:SHOWN])]
    more = [f"     and {len(entries) - SHOWN:,} more"] if len(entries) > SHOWN else []
    return "\n".join([heading, *lines, *more])


def profile_table(game: Game, profiles: Sequence[Floats], **columns: Any) -> "pd.DataFrame":
    """A row for each profile, with a column for each action and then the given ones."""
    import pandas as pd

    names = [f"{name}:{action}" for name, actions in zip(game.names, game.actions) for action in actions]
    return pd.DataFrame(np.reshape(profiles, (-1, game.size)), columns=names).assign(**columns)


class Listed(Result, Sequence[Entry]):
    """A result that is also a sequence."""

    @property
    def _entries(self) -> Sequence[Entry]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | Sequence[Entry]:
        return self._entries[index]


@dataclass(frozen=True, repr=False, eq=False)
class Equilibrium(Result):
    """A Nash equilibrium."""

    x: Floats
    payoffs: Floats
    regret: float
    """The most that any player would gain by deviating from `x`, which only rounding keeps from 0."""
    exact: tuple[Fraction, ...] | None
    """`x` as Fractions, if they were asked for."""
    game: Game = field(repr=False)

    @property
    def welfare(self) -> float:
        """The sum of the payoffs."""
        return float(self.payoffs.sum())

    def summary(self) -> str:
        return f"{describe(self.game, self.exact or self.x)}; welfare {self.welfare:.6g}"


@dataclass(frozen=True, repr=False, eq=False)
class Equilibria(Listed[Equilibrium]):
    """Nash equilibria, as a sequence."""

    equilibria: tuple[Equilibrium, ...]
    complete: bool
    """Whether the list is known to hold every extreme equilibrium."""
    components: tuple[tuple[int, ...], ...] | None
    """For a complete list, the indices of the extreme points of each connected set of equilibria."""
    method: str
    reason: str
    """Why the list may be incomplete."""
    game: Game = field(repr=False)

    @property
    def _entries(self) -> Sequence[Equilibrium]:
        return self.equilibria

    @property
    def isolated(self) -> bool:
        """Whether the list is known to hold every equilibrium, with no continuum between any of them."""
        return self.components is not None and len(self.components) == len(self)

    def summary(self) -> str:
        noun = "equilibrium" if len(self) == 1 else "equilibria"
        if self.components is None:
            heading = f"{len(self):,} Nash {noun} found by {self.method}. There may be more: {self.reason}."
        elif self.isolated:
            heading = f"{len(self):,} Nash {noun}. The list is complete."
        else:
            sets = (
                "1 connected set" if len(self.components) == 1 else f"{len(self.components):,} connected sets"
            )
            heading = f"{len(self):,} extreme Nash {noun}, which span {sets}. The list is complete."
        return listing(heading, self.equilibria)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each equilibrium."""
        component = {index: c for c, members in enumerate(self.components or ()) for index in members}
        return profile_table(
            self.game,
            [equilibrium.x for equilibrium in self],
            welfare=[equilibrium.welfare for equilibrium in self],
            regret=[equilibrium.regret for equilibrium in self],
            component=[component.get(index) for index in range(len(self))],
        )
