import numpy as np

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import LIMIT_SETS_PAPER, STEEP_RULES, Finding, theorem


@theorem("invariant face", *STEEP_RULES, source=f"{LIMIT_SETS_PAPER}, Remark 3", after_dominance=False)
def pure_start(scope: Scope) -> Finding:
    """A steep regularizer gives an unplayed action the score minus infinity, which no payoff makes up."""
    setting = scope.setting
    scope.require_that(not setting.kept.all(), "no action starts at probability 0")
    return Finding(
        "Actions that start at probability 0 stay there, so the game splits at players who start pure. "
        "The other certificates speak of the game without those actions.",
        {"pure_players": setting.names(np.flatnonzero(setting.counts == 1)), "played": setting.kept},
        starts="this start",
    )
