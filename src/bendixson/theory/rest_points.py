"""`rest_points`: where a rule stands still, Nash equilibrium or not, and what small disturbances do there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bendixson.dynamics.defaults import rule_for
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.best_response import BestResponse
from bendixson.dynamics.rules.fictitious_play import FictitiousPlay
from bendixson.dynamics.rules.forel import FoReL
from bendixson.dynamics.rules.forel_steps import FoReLSteps
from bendixson.dynamics.rules.gradient import Gradient, GradientSteps
from bendixson.dynamics.rules.regret_matching import RegretMatching
from bendixson.dynamics.rules.revision import BNN, Smith
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive, whole
from bendixson.model.game import Game
from bendixson.model.results import Result
from bendixson.theory import newton
from bendixson.theory.equilibria.balanced import balanced_profiles
from bendixson.theory.equilibria.nash import nash
from bendixson.theory.equilibria.search import CONTINUUM, DEFAULT_SECONDS, Budget, Found, gains, negligible
from bendixson.theory.linearising import linearised, steep_players
from bendixson.theory.listing import Listed, describe, listing, profile_table
from bendixson.theory.stability import Complexes

if TYPE_CHECKING:
    import pandas as pd

RESTS_AT_NASH = Gradient, GradientSteps, BestResponse, Smith, BNN, RegretMatching
"""The rules whose rest points are exactly the Nash equilibria."""
DEFAULT_LIMIT = 2_000
MOST_FACED = 100
"""Actions in all, beyond which faces are not searched, and only Nash equilibria are listed."""


@dataclass(frozen=True, repr=False, eq=False)
class RestPoint(Result):
    """A profile at which the rule stands still."""

    x: Floats
    payoffs: Floats
    nash: bool
    eigenvalues: Complexes | None
    """The least stable first; multipliers for a discrete rule. None if there are too many to compute."""
    stability: str
    """Such as "stable node", "unstable focus", "saddle", "saddle-focus", "centre" or "non-hyperbolic"."""
    game: Game = field(repr=False)

    def summary(self) -> str:
        return f"{self.stability}{', Nash' * self.nash}: {describe(self.game, self.x)}"


@dataclass(frozen=True, repr=False, eq=False)
class RestPoints(Listed[RestPoint]):
    """A rule's rest points, as a sequence with the Nash equilibria first."""

    points: tuple[RestPoint, ...]
    complete: bool
    """Whether the list is known to hold every rest point."""
    reason: str
    """Why it may not."""
    rule: Rule
    game: Game = field(repr=False)

    @property
    def _entries(self) -> Sequence[RestPoint]:
        return self.points

    def summary(self) -> str:
        tally = ", ".join(
            f"{count:,} {word}" for word, count in Counter(p.stability for p in self).most_common()
        )
        ending = "The list is complete." if self.complete else f"There may be more: {self.reason}."
        return listing(f"Rest points of {self.rule}: {tally or 'none found'}. {ending}", self.points)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each rest point."""
        columns = {name: [getattr(point, name) for point in self] for name in ("nash", "stability")}
        return profile_table(self.game, [point.x for point in self], **columns)


def rest_points(
    game: Game,
    rule: Rule | None = None,
    *,
    limit: int = DEFAULT_LIMIT,
    budget: float = DEFAULT_SECONDS,
    seed: int = 0,
) -> RestPoints:
    """The profiles at which a deterministic rule stands still, each with its linear stability.

    The search stops at `limit` points or after `budget` seconds.
    """
    rule = rule_for(game, rule)
    if not isinstance(rule, Deterministic):
        raise InputError(f"{rule} is random, so it has no rest points. Ask for those of Gradient() instead.")
    allowed, seed = Budget(positive(budget, "budget"), whole(limit, "limit")), whole(seed, "seed", 0)
    tie = negligible(game)
    flowing = rule.continuous if isinstance(rule, FoReLSteps | FictitiousPlay) else rule
    if isinstance(flowing, FoReL):
        found = _of_forel(game, flowing, allowed, seed)
    elif isinstance(flowing, RESTS_AT_NASH):
        found = _equilibria(game, allowed, seed)
    else:
        found = _of_any_rule(game, flowing, allowed, seed)
    points = [_examined(game, rule, x, tie) for x in found.profiles]
    points.sort(key=lambda point: not point.nash)
    return RestPoints(tuple(points), not found.shortfall, found.shortfall, rule, game)


def _equilibria(game: Game, budget: Budget, seed: int, share: float = 1.0) -> Found:
    listed = nash(
        game,
        limit=budget.count if game.size <= MOST_FACED else None,
        budget=share * budget.seconds,
        seed=seed,
    )
    found = Found([equilibrium.x for equilibrium in listed[: budget.count]], listed.method, listed.reason)
    if len(listed) > budget.count or (listed.complete and not listed.isolated):
        found.shortfall = budget.shortfall(len(listed)) or CONTINUUM
    return found


def _of_forel(game: Game, rule: FoReL, budget: Budget, seed: int) -> Found:
    """A steep regularizer never takes up an unused action, so its player need not respond best."""
    steep = steep_players(game, rule)
    if not steep.any():
        found = _equilibria(game, budget, seed)
    elif game.size > MOST_FACED:
        found = _equilibria(game, budget, seed)
        found.shortfall = "the game has too many faces, so only Nash equilibria are listed"
    else:
        found = balanced_profiles(game, budget)
        if found.shortfall:  # The equilibria matter most, and may lie on the faces that were not reached.
            others, found.profiles = found.profiles, _equilibria(game, budget, seed, share=0.2).profiles
            found.extend(others, budget.count)
        tie = negligible(game)
        found.profiles = [x for x in found.profiles if (_gains(game, x)[~steep] <= tie).all()]
    if not rule.builtin:
        found.shortfall = "a regularizer of your own may be steep, and then other faces hold rest points too"
    return found


def _gains(game: Game, x: Floats) -> Floats:
    return gains(x, game.action_payoffs(x), game.offsets)


def _of_any_rule(game: Game, rule: Deterministic, budget: Budget, seed: int) -> Found:
    if game.size > MOST_FACED:
        return Found([], "", f"this rule's are searched for only up to {MOST_FACED} actions in all")
    return newton.search(game, rule, _equilibria(game, budget, seed, share=0.2).profiles, budget, seed)


def _examined(game: Game, rule: Deterministic, x: Floats, tie: float) -> RestPoint:
    if isinstance(rule, FictitiousPlay):  # Its own multipliers all tend to 1.
        rule = rule.continuous
    known = isinstance(rule, FoReL | Gradient | GradientSteps) or (
        isinstance(rule, FoReLSteps) and not rule.alternating
    )
    eigenvalues, word = linearised(game, rule, x, tie) if known else newton.linearised(game, rule, x)
    return RestPoint(x, game.player_payoffs(x), bool(_gains(game, x).max() <= tie), eigenvalues, word, game)
