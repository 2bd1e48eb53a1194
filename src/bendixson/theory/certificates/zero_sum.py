from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import STEEP_RULES, Family, Finding, theorem


@theorem(
    "zero-sum",
    *STEEP_RULES,
    Family.GRADIENT,
    source="the players' regrets vanish, and their weighted sum is the regret of the mean profile",
    after_dominance=False,
)
def zero_sum(scope: Scope) -> Finding:
    """Skew couplings cover zero-sum and constant-sum networks, and any game with the same weighted gains."""
    weights = scope.require_zero_sum()
    return Finding(
        "Up to a weight for each player and terms that change no gain, the network is zero-sum, "
        "so the time average of play converges to the set of Nash equilibria.",
        {"weights": weights[scope.players]},
    )
