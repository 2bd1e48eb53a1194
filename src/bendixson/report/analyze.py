"""`analyze`: every verb that applies, with an effort that fits the game."""

from typing import Any

from bendixson.dynamics.defaults import rule_for
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.dynamics.stochastic.stationary import Stationary, stationary
from bendixson.engine.progress import Progress
from bendixson.engine.threads import thread_count
from bendixson.ensembles.basins import Basins, basins
from bendixson.limits.classify import classify
from bendixson.limits.lyapunov import WHOLE_UP_TO, lyapunov
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive, whole
from bendixson.model.game import Game
from bendixson.model.kinds import WANDERING
from bendixson.model.schedule import Schedule
from bendixson.model.version import VERSION
from bendixson.report import remarks, verdict
from bendixson.report.effort import SEARCH_SECONDS, affordable_basins, affordable_outcomes, affordable_share
from bendixson.report.report import Report
from bendixson.report.timing import crossing, within_reach
from bendixson.theory.equilibria.nash import nash
from bendixson.theory.predict import predict
from bendixson.theory.welfare import TITLES, welfare

SPECTRUM_CROSSINGS = 20_000
"""At a budget of 1, the length of the run for the Lyapunov exponents."""
SPELLED_OUT = 100
"""The longest start that the record of a call lists."""
MOST_PHASES = 6
"""Of a schedule, that are also analysed on their own."""
_TOO_SLOW = "each orbit of this game takes too long; set starts to ask for them anyway"
_NOT_FIXED = "they need payoffs that stay fixed; analyze the game of one phase to get them"


def analyze(
    game: Game,
    rule: Rule | None = None,
    *,
    start: Any = None,
    starts: int | None = None,
    seed: int = 0,
    budget: float = 1.0,
    threads: int | None = None,
    progress: Progress = None,
) -> Report:
    """Say where learning ends up: certificates, equilibria, one orbit, basins and welfare.

    Args:
        start: Where the one orbit begins. By default it is drawn at random.
        starts: How many random starts the basins get. By default it fits the game; 0 skips them.
        budget: Multiplies the effort.
    """
    rule, seed, budget = rule_for(game, rule), whole(seed, "seed", 0), positive(budget, "budget")
    count, threads = None if starts is None else whole(starts, "starts", 0), thread_count(threads)
    effort = budget * affordable_share(game, rule)
    limit, given = classify(game, rule, start=start, seed=seed, budget=effort), start is not None
    skipped: dict[str, str] = {}

    def basins_of(game: Game) -> Basins | None:
        shared: Any = {"seed": seed, "budget": budget, "threads": threads, "progress": progress}
        if count is None:
            return affordable_basins(game, limit, **shared)
        return basins(game, rule, starts=count, **shared) if count else None

    shares, phases = basins_of(game), {}
    if shares is None:
        skipped["basins"] = "starts is 0" if count == 0 else _TOO_SLOW
    prediction = equilibria = figures = spectrum = odds = None
    if isinstance(game, Schedule):
        skipped["certificates, equilibria and welfare benchmarks"] = _NOT_FIXED
        stages = {game.title(index): stage for index, stage in enumerate(game.stages[:MOST_PHASES])}
        phases = {name: held for name, stage in stages.items() if shares and (held := basins_of(stage))}
    else:
        prediction = predict(game, rule)
        equilibria = nash(game, budget=SEARCH_SECONDS * budget, seed=seed)
        figures = welfare(game, equilibria=equilibria, budget=SEARCH_SECONDS * budget)
        for name, reason in figures.skipped.items():
            title = "correlated equilibria" if name.endswith(("coarse", "correlated")) else TITLES[name]
            skipped[title] = reason
    if game.uncertain and shares is None:
        skipped["outcomes under the standard errors"] = skipped["basins"]
    elif game.uncertain and shares is not None:
        odds = affordable_outcomes(shares, budget, start=start, threads=threads, progress=progress)
    if limit.kind in WANDERING and game.size - game.count > WHOLE_UP_TO:
        skipped["lyapunov"] = "the game is too large for the whole spectrum"
    elif limit.kind in WANDERING:
        until = budget * within_reach(rule, SPECTRUM_CROSSINGS * crossing(game, rule))
        spectrum = lyapunov(game, rule, start=limit.start, until=until, threads=threads)
    long_run = _stationary(game, rule, skipped)
    observed = (
        *verdict.observed(shares, limit, given),
        *remarks.of_cells(limit, seed),
        *remarks.of_phases(phases),
        *remarks.of_errors(odds, given),
    )
    return Report(
        game,
        game.summary(),
        rule,
        (*verdict.proved(prediction, equilibria, limit, given), *remarks.of_stationary(long_run)),
        observed,
        prediction,
        limit,
        spectrum,
        shares,
        odds,
        long_run,
        phases,
        equilibria,
        None if figures is None else figures.minimax,
        figures,
        skipped,
        VERSION,
        seed,
        _call(rule, limit.start if given else None, starts=count, seed=seed, budget=budget),
    )


def _stationary(game: Game, rule: Rule, skipped: dict[str, str]) -> Stationary | None:
    """With mutation, a finite population never settles, and its answer is a distribution."""
    if not isinstance(rule, PopulationRule) or not rule.mutation:
        return None
    try:
        return stationary(game, rule, method="exact")
    except InputError:
        skipped["stationary distribution"] = "it cannot be solved exactly here; try stationary"
        return None


def _call(rule: Rule, start: Floats | None, **options: Any) -> str:
    if start is not None:
        options["start"] = start.tolist() if len(start) <= SPELLED_OUT else "report.limit.start"
    listed = ", ".join(f"{name}={value}" for name, value in options.items() if value is not None)
    return f"analyze(game, {rule}, {listed})"
