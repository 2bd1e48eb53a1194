import numpy as np

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import STEEP_RULES, Family, Finding, theorem
from bendixson.theory.minimax import minimax

MOST_ACTIONS = 500
"""Beyond this, the linear programs take many seconds, so they are left to a call of `minimax`."""


@theorem(
    "minimax guarantee",
    *STEEP_RULES,
    Family.GRADIENT,
    source="each player's regret vanishes, and one fixed strategy secures its minimax value",
    after_dominance=False,
)
def minimax_guarantee(scope: Scope) -> Finding:
    """Over time the others' play is correlated, so the value is that against opponents who may correlate."""
    setting, blocks = scope.setting, scope.setting.game.store.blocks
    scope.require_every_action()
    scope.require_everywhere(
        setting.counts <= MOST_ACTIONS,
        lambda i: f"nothing was checked: {scope.name(i)} has more than {MOST_ACTIONS} actions",
    )
    if blocks is not None:
        selves = np.bincount(blocks.populations, minlength=setting.game.count)
        scope.require_everywhere(selves == 0, lambda i: f"{scope.name(i)} plays against itself")
    values = minimax(setting.game)
    bound = float(values.sum())
    return Finding(
        "In the long run, each player's mean payoff is at least its minimax value, "
        f"and so the mean welfare is at least {bound:.6g}.",
        {"minimax": values},
        bound=bound,
    )
