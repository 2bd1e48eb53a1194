"""`basins`: where many starts end up, and what share of them goes to each limit set."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress
from bendixson.ensembles import wording
from bendixson.ensembles.chunks import Tally
from bendixson.ensembles.grouping import Family, Group
from bendixson.ensembles.intervals import wilson
from bendixson.ensembles.running import Ensemble, Settings, tallies
from bendixson.ensembles.slices import Slice
from bendixson.ensembles.starts import Starts
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.kinds import WANDERING, Kind
from bendixson.model.results import Result
from bendixson.model.wording import counted

if TYPE_CHECKING:
    import pandas as pd

_UNLIKE = 1.1
"""Tori or chaotic orbits whose amplitudes differ by more than this ratio make a family."""


@dataclass(frozen=True, repr=False, eq=False)
class Basins(Result):
    """The distinct limit sets of many starts, largest share first. Undecided starts, if any, come last."""

    game: Game = field(repr=False)
    rule: Rule
    limits: tuple[LimitSet, ...]
    """Each is the limit of its own `start`."""
    families: tuple[Family | None, ...]
    """For each entry that stands for a continuum of limit sets, their range."""
    counts: Ints
    shares: Floats
    intervals: Floats
    """Wilson's 95% confidence interval of each share: shape (limits, 2)."""
    welfare: tuple[float, float] | None
    """The mean, over the decided starts, of the limit inferior and superior of the welfare's time average."""
    labels: Ints
    """For each start, an index into `limits`."""
    seed: int
    slice: Slice | None
    """The axes, if the starts lie on a grid."""
    sampling: Starts = field(repr=False)

    @staticmethod
    def of(ensemble: Ensemble, tally: Tally) -> "Basins":
        (game, rule, starts, seed), groups = ensemble, tally.groups
        counts = np.array([group.members for group in groups])
        decided = sum(group.members for group in groups if group.limit.welfare is not None)
        low, high = (sum(group.welfare[end] for group in groups) / max(decided, 1) for end in (0, 1))
        return Basins(
            game,
            rule,
            limits=tuple(group.limit for group in groups),
            families=tuple(_family(group) for group in groups),
            counts=counts,
            shares=counts / starts.count,
            intervals=wilson(counts / starts.count, starts.count),
            welfare=(low, high) if decided else None,
            labels=tally.labels,
            seed=seed,
            slice=starts if isinstance(starts, Slice) else None,
            sampling=starts,
        )

    @property
    def starts(self) -> Floats:
        """The starts, with shape (starts, size). They are made anew on each use."""
        return next(self.sampling.chunks(self.game, self.seed, self.sampling.count))

    @property
    def image(self) -> Ints | None:
        """On a grid, the labels indexed [vertical, horizontal], with -1 where there is no start."""
        return None if self.slice is None else self.slice.image(self.labels)

    @property
    def names(self) -> list[str]:
        """Each limit set in a few words."""
        return [wording.phrase(*entry) for entry in zip(self.limits, self.families)]

    def share(self, kind: Kind | str) -> float:
        """The share of all limit sets of one kind."""
        return float(self.shares[[limit.kind == kind for limit in self.limits]].sum())

    def summary(self) -> str:
        starts = counted(len(self.labels), f"{self.sampling.word} start")
        lines = [f"Of {starts} under {self.rule}, with 95% intervals:"]
        decided = len(self.limits) - (self.limits[-1].kind == Kind.UNDECIDED)
        lines += [self._line(place) for place in range(min(decided, wording.SHOWN))]
        if decided > wording.SHOWN:
            rest = self.shares[wording.SHOWN : decided].sum()
            lines.append(f"{rest:6.1%} go to {decided - wording.SHOWN:,} more limit sets")
        if decided < len(self.limits):
            lines.append(f"{self._line(decided)}. For one of them, {self.limits[-1].evidence}")
        if self.welfare is not None:
            among = " of the decided starts" * (decided < len(self.limits))
            lines.append(f"The basin-weighted welfare{among} is {wording.span(self.welfare)}.")
        return "\n".join(lines)

    def _line(self, place: int) -> str:
        limit, family = self.limits[place], self.families[place]
        welfare = (family or limit).welfare
        text = f"{wording.share(self.shares[place], self.intervals[place])}  {wording.phrase(limit, family)}"
        return text + (f", welfare {wording.span(welfare)}" if welfare else "") + ", proved" * limit.proved

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each limit set."""
        import pandas as pd

        ranges = [(family or limit).welfare for limit, family in zip(self.limits, self.families)]
        welfare = np.array([each or (np.nan, np.nan) for each in ranges])
        columns = {
            "kind": [limit.kind.value for limit in self.limits],
            "description": self.names,
            "starts": self.counts,
            "share": self.shares,
            "share_low": self.intervals[:, 0],
            "share_high": self.intervals[:, 1],
            "welfare_low": welfare[:, 0],
            "welfare_high": welfare[:, 1],
            "family": [family is not None for family in self.families],
            "proved": [limit.proved for limit in self.limits],
        }
        return pd.DataFrame(columns).rename_axis("limit")


def _family(group: Group) -> Family | None:
    if group.limit.kind in WANDERING and group.extent and group.extent.amplitude:
        least, most = group.extent.amplitude
        return group.extent if most > _UNLIKE * least else None
    return group.extent if group.continuum else None


def basins(
    game: Game,
    rule: Rule | None = None,
    *,
    starts: Any = 1000,
    seed: int = 0,
    budget: float = 1.0,
    threads: int | None = None,
    executor: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress = None,
) -> Basins:
    """Label many starts, and say what share of them ends up at each limit set.

    Args:
        starts: How many to draw at random, `Sobol(count)`, a `Grid`, or the profiles themselves.
        budget: Multiplies the work that a start may take before it counts as undecided.
        executor: A `concurrent.futures` executor or a Dask client, to use in place of threads.
        checkpoint: A folder that keeps finished work, from which the same call resumes.
    """
    ensemble = Ensemble.of(game, rule, starts, seed)
    settings = Settings.of(budget, threads, executor, progress).keeping(checkpoint, ensemble)
    (tally,) = tallies([ensemble], settings, "Labelling starts")
    return Basins.of(ensemble, tally)
