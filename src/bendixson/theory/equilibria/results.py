"""What `nash` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.results import Result
from bendixson.model.wording import counted
from bendixson.theory.listing import Listed, describe, listing, profile_table

if TYPE_CHECKING:
    import pandas as pd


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
            sets = counted(len(self.components), "connected set")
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
