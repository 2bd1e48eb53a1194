"""How many starts a report can afford. It goes by counts of work, never by the clock, so that it repeats."""

from typing import Any

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.gradient import Gradient
from bendixson.ensembles.basins import Basins, basins
from bendixson.ensembles.odds import Outcomes
from bendixson.ensembles.outcomes import outcomes
from bendixson.ensembles.variants import share_lanes
from bendixson.limits.limit_set import LimitSet
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

SEARCH_SECONDS = 2.0
"""At a budget of 1, for each search: for Nash equilibria, for rest points, or for a welfare figure."""
MOST_STARTS, FEWEST_STARTS, MOST_REPLICATES = 1000, 16, 40
STARTS_IN_EACH_GAME, SLOW_GAMES = 4, 100
STARTS_TIMES_SIZE = 20_000
"""At a budget of 1, the starts times the actions in all, if orbits settle quickly."""
WORK = 3000
"""At a budget of 1, the starts that use up their whole budget, times the multiplications in their field."""
USED = {Kind.EQUILIBRIUM: 0.01, Kind.HETEROCLINIC: 0.01, Kind.PERIODIC: 0.1}
"""Roughly the share of its budget that a start uses, if not all of it."""
LEAST_SHARE = 0.15
"""Of the budget, that a slow orbit of a sampled game gets."""
TINY_WORK, TINY_SHARE = 600, 2.5
"""With fewer multiplications, the first starts get more work, up to this factor. Tori take long to show."""
HUGE, LEAST_FOR_HUGE = 100_000, 0.25
"""Beyond this many actions in all, the one orbit gets less of `classify`'s usual work, down to this share."""
FEW_ACTIONS, SHARE_OF_COSTLY = 100, 0.2
"""With more actions in all, an orbit of agents, or one that stops at each wall, gets this share."""


def affordable_share(game: Game, rule: Rule) -> float:
    """Of the work of `classify`, for the one orbit."""
    if _is_costly(game, rule):
        return SHARE_OF_COSTLY
    return min(1, max(HUGE / game.size, LEAST_FOR_HUGE))


def _is_costly(game: Game, rule: Rule) -> bool:
    if not FEW_ACTIONS < game.size <= STARTS_TIMES_SIZE / FEWEST_STARTS:
        return False
    return not isinstance(rule, Deterministic) or isinstance(rule, Gradient)


def _used(limit: LimitSet) -> float:
    """A heteroclinic network is known only at the end of the longest forecast."""
    return 1.0 if limit.kind == Kind.HETEROCLINIC and limit.cycle is None else USED.get(limit.kind, 1.0)


def affordable_basins(game: Game, limit: LimitSet, budget: float, **options: Any) -> Basins | None:
    """From as many starts as the game's size and a first few allow. None, if that is too few to tell.

    `limit` is that of the one orbit, under the same rule.
    """
    rule = limit.rule
    most = budget * min(MOST_STARTS, STARTS_TIMES_SIZE / game.size)

    def of(count: float, share: float) -> Basins:
        count = FEWEST_STARTS if count < 20 else int(float(f"{count:.1g}"))
        return basins(game, rule, starts=count, budget=share * budget, **options)

    if not isinstance(rule, Deterministic):
        most *= MOST_REPLICATES / MOST_STARTS
        return of(most, 1.0) if most >= FEWEST_STARTS else None
    if most < FEWEST_STARTS or (_is_costly(game, rule) and limit.kind not in USED):
        return None
    work = rule.flow(game).work
    patience = min(max(TINY_WORK / work, 1.0), TINY_SHARE)
    first = of(FEWEST_STARTS, 2 * SHARE_OF_COSTLY if _is_costly(game, rule) else patience)
    used = sum(share * _used(limit) for limit, share in zip(first.limits, first.shares))
    whole = WORK / (work * used)
    count = min(most, budget * whole)
    return of(count, 1.0) if count >= 3 * FEWEST_STARTS else first


def affordable_outcomes(shares: Basins, budget: float, start: Any, **options: Any) -> Outcomes:
    """From as many sampled games as the basins had starts, or from fewer if orbits are slow."""
    games, each = len(shares.labels), STARTS_IN_EACH_GAME
    game, rule = shares.game, shares.rule
    ageing = isinstance(rule, Deterministic) and rule.ageing
    if not (is_quick(shares) and isinstance(rule, Deterministic) and share_lanes(game, rule)):
        most = MOST_REPLICATES if ageing else SLOW_GAMES
        games, each = min(games, max(FEWEST_STARTS, round(budget * most))), 1
    if not (is_quick(shares) or ageing):
        budget *= LEAST_SHARE
    options |= {"starts": each} if start is None else {"start": start}
    return outcomes(game, rule, samples=games, seed=shares.seed, budget=budget, **options)


def is_quick(shares: Basins) -> bool:
    """Whether many more starts would cost little."""
    return not shares.rule.stochastic and all(limit.kind == Kind.EQUILIBRIUM for limit in shares.limits)
