"""The result of `sweep`, and the data of its bifurcation diagram."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.changes import Change
from bendixson.ensembles.grouping import Family, centre
from bendixson.ensembles.wording import SHOWN
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, Ints
from bendixson.model.axes import place_of
from bendixson.model.kinds import Kind
from bendixson.model.results import Result, plain
from bendixson.model.wording import abridged, remainder

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Sweep(Result):
    """The basins at each of `values`, and the changes between them."""

    parameters: tuple[str, ...]
    axes: tuple[tuple[Any, ...], ...]
    """The values of each parameter."""
    basins: tuple[Basins, ...]
    """One for each of `values`."""
    branches: tuple[Ints, ...]
    """For each of `basins`, a number for each limit. Limits that continue each other have the same."""
    changes: tuple[Change, ...]

    @property
    def values(self) -> tuple[Any, ...]:
        """The values or, for two parameters, all their pairs, with the second varying fastest."""
        return self.axes[0] if len(self.axes) == 1 else tuple(itertools.product(*self.axes))

    @property
    def rule(self) -> Rule:
        """At the first value. Each of `basins` has its own."""
        return self.basins[0].rule

    @property
    def shares(self) -> Floats:
        """The share of each branch, with shape (values, branches) or (first, second, branches)."""
        shares = np.zeros((len(self.basins), max(numbers.max() for numbers in self.branches) + 1))
        for row, basins, numbers in zip(shares, self.basins, self.branches):
            row[numbers] = basins.shares
        return shares.reshape(*map(len, self.axes), -1)

    @property
    def kinds(self) -> list[Kind]:
        """The kind of each branch."""
        pairs = zip(self.basins, self.branches)
        kinds = {
            number: limit.kind for basins, numbers in pairs for number, limit in zip(numbers, basins.limits)
        }
        return [kinds[number] for number in range(len(kinds))]

    def summary(self) -> str:
        ranges = (
            f"{name} from {_text(axis[0])} to {_text(axis[-1])}"
            for name, axis in zip(self.parameters, self.axes)
        )
        first, count = self.basins[0], len(self.changes)
        rule_varies = any(str(basins.rule) != str(self.rule) for basins in self.basins)
        rule = f"{self.rule} at first" if rule_varies else str(self.rule)
        names = abridged(first.names, SHOWN, "...")
        lines = [
            f"A sweep of {' and '.join(ranges)}, over {len(self.basins):,} values with {len(first.labels):,} "
            f"starts each, under {rule}.",
            f"At the first value: {'; '.join(names)}.",
            *(change.summary() for change in self.changes[: 2 * SHOWN]),
            *remainder(count, 2 * SHOWN, "There are {} more changes."),
        ]
        if not count:
            lines.append("No change was found.")
        if undecided := sum(basins.limits[-1].kind == Kind.UNDECIDED for basins in self.basins):
            lines.append(f"Values at which some starts are undecided: {undecided:,}.")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        return {"rule": self.rule.to_dict(), "values": plain(self.values), **super().to_dict()}

    def to_pandas(self, axis: Any = None) -> "pd.DataFrame":
        """The data of a bifurcation diagram: a row for each limit set at each value.

        `low`, `mean` and `high` are of one probability on the limit set. `axis` names it by a player, for
        its first action, or by (player, action). By default it is the first player's first.
        """
        import pandas as pd

        tables = []
        for point, basins, numbers in zip(itertools.product(*self.axes), self.basins, self.branches):
            place = 0 if axis is None else place_of(basins.game, axis)
            heights = np.array([_heights(*entry, place) for entry in zip(basins.limits, basins.families)])
            table = basins.to_pandas().assign(low=heights[:, 0], mean=heights[:, 1], high=heights[:, 2])
            keys = [(*point, number) for number in numbers]
            tables.append(table.set_axis(pd.MultiIndex.from_tuples(keys, names=[*self.parameters, "branch"])))
        return pd.concat(tables)


def _text(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _heights(limit: LimitSet, family: Family | None, place: int) -> tuple[float, float, float]:
    """The least, the mean and the greatest of one probability. A heteroclinic cycle has no mean."""
    if (x := centre(limit)) is None:
        return np.nan, np.nan, np.nan
    visited = limit.sample if limit.cycle is None else limit.cycle
    seen = [x[place], *([] if visited is None else visited[:, place])]
    seen += [family.low[place], family.high[place]] if family else []
    return min(seen), x[place] if limit.cycle is None else np.nan, max(seen)
