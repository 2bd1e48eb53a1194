"""The result of `compare`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.fictitious_play import FictitiousPlay
from bendixson.ensembles import wording
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.results import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Contender(Result):
    """How one rule fares."""

    name: str
    rule: Rule
    limit: LimitSet
    until: float
    welfare: float
    """Averaged over time, up to `until`. The limit's `welfare` is that of the long run."""
    regret: float
    """The most that any player's best fixed action would have paid more, on average up to `until`."""
    t: Floats = field(repr=False)
    welfares: Floats = field(repr=False)
    regrets: Floats = field(repr=False)
    """The same two figures, up to each time."""

    @property
    def outcome(self) -> str:
        slows = isinstance(self.rule, FictitiousPlay) and self.limit.period is not None
        return wording.phrase(self.limit) + " (in the logarithm of the round)" * slows

    def summary(self) -> str:
        return _table([self])


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """A row for each rule. `comparison[name]` or `comparison[index]` picks one."""

    game: Game = field(repr=False)
    rows: tuple[Contender, ...]
    start: Floats
    seed: int

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, key: int | str) -> Contender:
        return {row.name: row for row in self.rows}[key] if isinstance(key, str) else self.rows[key]

    def summary(self) -> str:
        return (
            f"{_table(self.rows)}\nAll rules begin at the same start. Welfare and regret are averages up to "
            "the time or round shown; regret is that of the player who has most."
        )

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each rule."""
        import pandas as pd

        records = [
            {
                "rule": row.name,
                "kind": row.limit.kind.value,
                "outcome": row.outcome,
                "proved": row.limit.proved,
                "limit_welfare_low": (row.limit.welfare or (np.nan,))[0],
                "limit_welfare_high": (row.limit.welfare or (np.nan,))[-1],
                "until": row.until,
                "welfare": row.welfare,
                "regret": row.regret,
            }
            for row in self.rows
        ]
        return pd.DataFrame(records).set_index("rule")


def _table(rows: Iterable[Contender]) -> str:
    cells = [("rule", "up to", "welfare", "regret", "long-run welfare", "outcome")]
    for row in rows:
        until = f"round {row.until:,.0f}" if row.rule.discrete else f"time {row.until:g}"
        lasting = wording.span(row.limit.welfare) if row.limit.welfare else "-"
        outcome = row.outcome + ", proved" * row.limit.proved
        cells.append((row.name, until, f"{row.welfare:.4g}", f"{row.regret:.2g}", lasting, outcome))
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
