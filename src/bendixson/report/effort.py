"""How many starts a report can afford. It goes by counts of work, never by the clock, so that it repeats."""

from typing import Any, NamedTuple

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.ensembles.basins import basins
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

MOST_STARTS, FEWEST_STARTS, MOST_REPLICATES = 1000, 20, 40
STARTS_TIMES_SIZE = 20_000
"""At a budget of 1, the starts times the actions in all, if orbits settle quickly."""
PILOT_STARTS, PILOT_BUDGET = 16, 0.05
"""A first look. A start is slow if this budget does not label it."""
SLOW_WORK = 4000
"""At a budget of 1, the slow starts times the multiplications in their field."""
LEAST_SHARE = 0.15
"""Of the budget, that each start gets."""
_QUICK = Kind.EQUILIBRIUM, Kind.PERIODIC, Kind.HETEROCLINIC


class Effort(NamedTuple):
    starts: int
    budget: float


def affordable(game: Game, rule: Rule, budget: float, **options: Any) -> Effort:
    """For the basins, judged by the game's size and by a few quick starts. It may be no starts at all."""
    count, share = budget * min(MOST_STARTS, STARTS_TIMES_SIZE / game.size), 1.0
    if not isinstance(rule, Deterministic):
        count *= MOST_REPLICATES / MOST_STARTS
    elif count >= FEWEST_STARTS:
        pilot = basins(game, rule, starts=PILOT_STARTS, budget=PILOT_BUDGET, **options)
        slow = max(1 - sum(map(pilot.share, _QUICK)), 0.25 / PILOT_STARTS)
        allowed = SLOW_WORK / rule.flow(game).work / slow
        share = min(1.0, max(allowed / FEWEST_STARTS, LEAST_SHARE))
        count = min(count, max(budget * allowed, FEWEST_STARTS))
    return Effort(int(float(f"{count:.1g}")) if count >= FEWEST_STARTS else 0, share * budget)
