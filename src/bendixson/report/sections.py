"""A report's page below the verdict: its tables, and the pictures that suit the game."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bendixson.dynamics.trajectory import Trajectory
from bendixson.ensembles import wording
from bendixson.ensembles.basins import Basins, basins
from bendixson.ensembles.odds import Outcomes
from bendixson.ensembles.slices import Grid
from bendixson.limits.poincare import poincare
from bendixson.model.kinds import Kind
from bendixson.model.schedule import Schedule
from bendixson.model.stores import Tensor
from bendixson.report import timing
from bendixson.report.effort import is_quick
from bendixson.report.page import Picture, Section, Table
from bendixson.report.plots import graph, orbits, series, tissue
from bendixson.report.plots.portrait import portrait
from bendixson.report.plots.spaces import dimension
from bendixson.report.plots.style import NAMED, PALETTE
from bendixson.report.remarks import benchmarks
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.listing import describe
from bendixson.theory.prediction import Prediction
from bendixson.theory.welfare import Welfare

if TYPE_CHECKING:
    from bendixson.report.report import Report

MOST_ROWS = 12
MAP_POINTS = 100
"""Along each side of a basin map."""


def sections(report: "Report") -> list[Section]:
    run = timing.orbit_to(report.limit, report.seed)
    listed = [
        Section("The long run", [_one_orbit(report)], pictures=list(_of_dynamics(report, run))),
        *(_certificates(report.prediction) if report.prediction else []),
        *([] if report.equilibria is None else [_equilibria(report.equilibria)]),
        *([_basins(report.basins)] if report.basins else []),
        *([_outcomes(report.outcomes)] if report.outcomes else []),
        _welfare(report.welfare, list(_of_welfare(report, run))),
    ]
    skipped = [f"{name.capitalize()}: {reason}." for name, reason in report.skipped.items()]
    return [*listed, Section("Skipped", skipped)] if skipped else listed


def main_picture(report: "Report") -> Picture:
    return next(_of_dynamics(report, timing.orbit_to(report.limit, report.seed)))


def _one_orbit(report: "Report") -> str:
    limit = report.limit
    basis = "Reason" if limit.kind == Kind.UNDECIDED else "Proved" if limit.proved else "Observed"
    return f"One start was followed in detail. {limit.verdict()} {basis}: {limit.evidence}"


def _of_dynamics(report: "Report", run: Trajectory) -> Iterator[Picture]:
    game, limit, fixed = report.game, report.limit, not isinstance(report.game, Schedule)
    if timing.is_tissue(game):
        x, when = (run.final, f"at time {run.t[-1]:.4g}") if limit.point is None else (limit.point, "at rest")
        yield Picture(f"The cells {when}, coloured by strategy.", partial(tissue.draw_tissue, game, x))
    elif 1 <= dimension(game) <= 3:
        caption = "The phase portrait: where learning leads from different starts."
        yield Picture(caption, lambda ax: portrait(game, report.rule, ax=ax, seed=report.seed))
    elif dimension(game) > 3:
        yield Picture(
            "The orbit, projected on three probabilities.", partial(orbits.of_limit, limit, run=run)
        )
    crowded = 4 <= dimension(game) <= len(PALETTE) and limit.kind != Kind.EQUILIBRIUM
    yield Picture("The strategies along the orbit.", partial(run.plot, view="lanes" if crowded else "series"))
    if report.stationary is not None:
        yield Picture(
            "The stationary distribution: where the population spends its time.", report.stationary.plot
        )
    if report.lyapunov is not None:
        yield Picture("The Lyapunov exponents, as the run lengthens.", report.lyapunov.plot)
        if dimension(game) >= 3 and fixed and not report.rule.discrete:
            section = poincare(game, report.rule, start=limit.start, after=run.t[-1])
            yield Picture("A Poincaré section of the orbit.", section.plot)
    if 3 <= game.count <= graph.MOST_NAMED and fixed and not isinstance(game.store, Tensor):
        caption = (
            "The interaction graph. An arrow leads to each player whose gains a player's action changes."
        )
        yield Picture(caption, lambda ax: graph.interaction_graph(game, ax=ax))


def _of_welfare(report: "Report", run: Trajectory) -> Iterator[Picture]:
    if report.game.size > timing.LARGE:
        return
    run = timing.prolonged(run)
    caption = "The orbit's welfare, averaged from the start to each time."
    yield Picture(caption, partial(series.of_welfare, run, equilibria=report.equilibria))
    if 1 < report.game.count <= series.MOST_LINES // 2:
        yield Picture("Each player's payoff, averaged likewise.", partial(series.of_payoffs, run))


def _certificates(prediction: Prediction) -> Iterator[Section]:
    rows = []
    for c in prediction.certificates:
        scope = "" if c.players is None else f", for {len(c.players):,} of the players"
        scope += ", in the game that dominance leaves" * c.after_dominance
        rows.append((c.name, f"{c.claim} {c.gap or ''}", c.starts + scope, c.source))
    yield Section(
        "Certificates", [prediction.verdict()], Table(("Theorem", "Claim", "Covers", "Source"), rows)
    )
    if failures := [(unmet.name, unmet.reason) for unmet in prediction.unmet]:
        table = Table(("Theorem", "Hypothesis that fails"), failures)
        yield Section("Theorems that do not apply", table=table, folded=True)


def _equilibria(equilibria: Equilibria) -> Section:
    rows = [(describe(equilibria.game, e.x), f"{e.welfare:.6g}") for e in equilibria[:MOST_ROWS]]
    paragraphs = [equilibria.summary().partition("\n")[0], *_cut_short(len(equilibria))]
    return Section("Nash equilibria", paragraphs, Table(("Profile", "Welfare"), rows))


def _basins(shares: Basins) -> Section:
    rows = []
    for place, name in enumerate(shares.names[:MOST_ROWS]):
        welfare = (shares.families[place] or shares.limits[place]).welfare
        figures = f"{shares.shares[place]:.1%}", wording.bounds(shares.intervals[place])
        rows.append((name, *figures, wording.span(welfare) if welfare else ""))
    paragraphs = [f"Where {len(shares.labels):,} random starts end up.", *_cut_short(len(shares.limits))]
    table = Table(("Limit set", "Share", "95% interval", "Mean welfare"), rows)
    return Section("Basins", paragraphs, table, list(_of_basins(shares)))


def _of_basins(shares: Basins) -> Iterator[Picture]:
    game, rule = shares.game, shares.rule
    if len(shares.limits) == 1:
        return
    if dimension(game) == 2 and is_quick(shares):
        choosers = [name for name, actions in zip(game.names, game.shape) if actions > 1]
        across, up = choosers if len(choosers) == 2 else [(choosers[0], 0), (choosers[0], 1)]
        grid = Grid(across, up, points=MAP_POINTS)
        yield Picture(
            "Each start, coloured by its limit.", lambda ax: basins(game, rule, starts=grid).plot(ax)
        )
    else:
        view = "shares" if len(shares.limits) <= NAMED else "kinds"
        yield Picture("The shares, with their 95% intervals.", partial(shares.plot, view=view))


def _outcomes(odds: Outcomes) -> Section:
    listed = list(zip(odds.names, odds.probabilities, odds.intervals))[:MOST_ROWS]
    rows = [(name, f"{chance:.1%}", wording.bounds(interval)) for name, chance, interval in listed]
    opening = (
        f"In {len(odds.labels):,} games, each payoff was drawn from the normal distribution with its "
        "standard error. A range holds the middle 95% of the games with that outcome."
    )
    return Section(
        "Uncertain payoffs",
        [opening, *_cut_short(len(odds.limits))],
        Table(("Outcome", "Probability", "95% interval"), rows),
        [Picture("The probabilities, with their 95% intervals.", odds.plot)] * (len(rows) > 1),
    )


def _welfare(welfare: Welfare | None, pictures: list[Picture]) -> Section:
    table = None if welfare is None else Table(("Benchmark", "Value"), list(benchmarks(welfare)))
    return Section("Welfare", ["Welfare is the sum of the players' payoffs."], table, pictures)


def _cut_short(count: int) -> list[str]:
    return [f"The table shows the first {MOST_ROWS}; the JSON report has all."] if count > MOST_ROWS else []
