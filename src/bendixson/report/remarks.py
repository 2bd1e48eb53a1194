"""What a report adds to the verdict: on tissues, populations, schedules, uncertain payoffs and welfare."""

from collections.abc import Iterator, Mapping

from bendixson.dynamics.stochastic.stationary import Stationary
from bendixson.ensembles import wording
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.odds import Outcomes
from bendixson.limits.limit_set import LimitSet
from bendixson.model.errors import quoted
from bendixson.model.wording import abridged, in_prose, lowered
from bendixson.report.timing import is_tissue, orbit_to
from bendixson.report.verdict import NAMED_LIMITS, of_many_starts
from bendixson.theory.listing import describe
from bendixson.theory.welfare import TITLES, Welfare

PURE = 0.99
"""A cell keeps to an action if it has more than this probability."""


def of_cells(limit: LimitSet, seed: int) -> Iterator[str]:
    """For a tissue, whose profile is too long to read, the shares of the actions along the one orbit."""
    game = limit.game
    if not is_tissue(game):
        return
    if limit.point is not None:
        x, when = limit.point, "At the end of one orbit"
    else:
        run = orbit_to(limit, seed)
        x, when = run.final, f"At {run.rule.clock} {run.t[-1]:.4g} of one orbit"
    strategies = x.reshape(game.count, -1)
    shares = [
        f"{share:.1%} for {quoted(name)}" for name, share in zip(game.actions_of(0), strategies.mean(axis=0))
    ]
    yield (
        f"{when}, the actions' shares are {in_prose(shares[: wording.SHOWN], 'and')}; "
        f"{(strategies.max(axis=1) > PURE).mean():.1%} of the cells keep to one action."
    )


def of_stationary(long_run: Stationary | None) -> Iterator[str]:
    if long_run is not None:
        yield (
            "Mutation keeps the population moving. From every start, the time average of the profile "
            f"tends to that of the exact stationary distribution: {describe(long_run.game, long_run.mean)}."
        )


def of_phases(phases: Mapping[str, Basins]) -> Iterator[str]:
    for name, basins in phases.items():
        yield f"If {quoted(name)} lasted for ever: {lowered(next(of_many_starts(basins)))}"


def of_errors(odds: Outcomes | None, given: bool) -> Iterator[str]:
    if odds is None:
        return
    named = [f"{name} with probability {chance:.1%}" for name, chance in zip(odds.names, odds.probabilities)]
    listed = abridged(named, NAMED_LIMITS)
    yield (
        f"Allowing for the standard errors, in {len(odds.labels):,} sampled games the outcome from "
        f"{'the given' if given else 'a random'} start is: {'; '.join(listed)}."
    )


def benchmarks(welfare: Welfare) -> Iterator[tuple[str, str]]:
    """The title and the value of each welfare figure that is known."""
    yield "sum of the minimax values", f"{welfare.minimax.sum():.6g}"
    for name, title in TITLES.items():
        if (value := getattr(welfare, name)) is not None:
            found = " among those found" * (name.endswith("nash") and not welfare.nash_complete)
            yield title, f"{value:.6g}{found}"
