"""The result of `outcomes`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.ensembles import wording
from bendixson.ensembles.grouping import Family, centre, is_pooled, is_unique
from bendixson.ensembles.intervals import wilson
from bendixson.ensembles.trials import Examples, Seen
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.results import Result
from bendixson.model.wording import abridged, counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Outcomes(Result):
    """Where learning ends up in games drawn round a measured one, likeliest first and undecided last.

    Limits in different games are one outcome if they are of one kind and play the same actions.
    """

    game: Game = field(repr=False)
    rule: Rule
    limits: tuple[LimitSet, ...]
    """An example of each outcome, in its own sampled `game`."""
    families: tuple[Family | None, ...]
    """For each outcome that is more than a pure profile or an itinerary, the middle 95% of each figure."""
    probabilities: Floats
    """That a start in a sampled game has each outcome."""
    intervals: Floats
    """Their 95% confidence intervals, with each game counted as one trial: shape (limits, 2)."""
    regimes: tuple[tuple[int, ...], ...]
    """The sets of outcomes that one game has side by side, likeliest first, as indices into `limits`."""
    regime_probabilities: Floats
    regime_intervals: Floats
    welfare: tuple[float, float] | None
    """The mean, over the decided starts, of the limit inferior and superior of the welfare's time average."""
    labels: Ints
    """For each game and start, an index into `limits`."""
    seed: int

    @staticmethod
    def of(game: Game, rule: Rule, parts: Iterable[Seen], seed: int) -> "Outcomes":
        limits, labels, figures, sets = _gathered(parts)
        counts = np.bincount(labels.ravel(), minlength=len(limits))
        order = np.lexsort((-counts, np.array([limit.kind == Kind.UNDECIDED for limit in limits])))
        ranks, games = np.argsort(order).astype(np.int32), len(labels)
        members = np.split(np.argsort(labels.ravel(), kind="stable"), np.cumsum(counts)[:-1])
        regimes = Counter(map(frozenset, sets)).most_common()
        shares, odds = counts[order] / labels.size, np.array([count for _, count in regimes]) / games
        welfare = figures[~np.isnan(figures[:, game.size]), game.size : game.size + 2]
        return Outcomes(
            game,
            rule,
            limits=tuple(limits[place] for place in order),
            families=tuple(_family(limits[place], figures[members[place]]) for place in order),
            probabilities=shares,
            intervals=wilson(shares, games),
            regimes=tuple(tuple(sorted(ranks[list(regime)].tolist())) for regime, _ in regimes),
            regime_probabilities=odds,
            regime_intervals=wilson(odds, games),
            welfare=tuple(welfare.mean(axis=0).tolist()) if len(welfare) else None,
            labels=ranks[labels],
            seed=seed,
        )

    @property
    def names(self) -> list[str]:
        """Each outcome in a few words."""
        return [wording.phrase(*entry, plural=False) for entry in zip(self.limits, self.families)]

    def probability(self, kind: Kind | str) -> float:
        """The probability of all outcomes of one kind."""
        return float(self.probabilities[[limit.kind == kind for limit in self.limits]].sum())

    def summary(self) -> str:
        (games, starts), names = self.labels.shape, [f"[{i}] {name}" for i, name in enumerate(self.names)]
        lines = [
            f"In {games:,} sampled games with {counted(starts, 'start')} each, under {self.rule}, "
            "with 95% intervals:",
            *_listed(self.probabilities, self.intervals, names),
        ]
        if max(map(len, self.regimes)) > 1:
            sets = list(map(_regime_text, self.regimes))
            lines += [
                "Side by side in one game:",
                *_listed(self.regime_probabilities, self.regime_intervals, sets),
            ]
        if self.welfare is not None:
            among = " of the decided starts" * (self.limits[-1].kind == Kind.UNDECIDED)
            lines.append(f"The mean welfare{among} is {wording.span(self.welfare)}.")
        return "\n".join(lines)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each outcome. `exists` is the probability that a game has it, from any start."""
        import pandas as pd

        exists = np.zeros(len(self.limits))
        for regime, probability in zip(self.regimes, self.regime_probabilities):
            exists[list(regime)] += probability
        columns = {
            "kind": [limit.kind.value for limit in self.limits],
            "description": self.names,
            "probability": self.probabilities,
            "probability_low": self.intervals[:, 0],
            "probability_high": self.intervals[:, 1],
            "exists": exists,
        }
        return pd.DataFrame(columns).rename_axis("outcome")


def _gathered(parts: Iterable[Seen]) -> tuple[list[LimitSet], Ints, Floats, list[set[int]]]:
    """The examples, labels and figures of all parts together, and the outcomes that each game has."""
    examples, labels, figures, sets = Examples(), [], [], []
    for part in parts:
        places = np.array([examples.place(limit) for limit in part.examples], dtype=np.int32)
        labels.append(places[part.labels])
        figures.append(part.figures)
        here = list(map(set, labels[-1].tolist()))
        for number, place in zip(part.strict[:, 0].tolist(), places[part.strict[:, 1]].tolist()):
            here[number].add(place)
        sets += here
    return examples.limits, np.concatenate(labels), np.concatenate(figures), sets


def _regime_text(regime: tuple[int, ...]) -> str:
    text = ", ".join(abridged([f"[{i}]" for i in regime], wording.SHOWN, "..."))
    return f"{text} alone" if len(regime) == 1 else text


def _listed(probabilities: Floats, intervals: Floats, names: list[str]) -> list[str]:
    shown = list(zip(probabilities, intervals, names))[: wording.SHOWN]
    lines = [f"{wording.share(probability, interval)}  {name}" for probability, interval, name in shown]
    more = len(names) - len(shown)
    return lines + [f"{probabilities[len(shown) :].sum():6.1%} in {more:,} more"] * (more > 0)


def _family(limit: LimitSet, figures: Floats) -> Family | None:
    if (is_unique(limit) and not is_pooled(limit.game)) or centre(limit) is None or not len(figures):
        return None
    ends, size = np.quantile(figures, [0.025, 0.975], axis=0), limit.game.size
    (least, _, *lows), (_, most, *highs) = ends[:, size:].tolist()
    ranges = (None if np.isnan(pair).any() else pair for pair in [(least, most), *zip(lows, highs)])
    return Family(ends[0, :size], ends[1, :size], *ranges)
