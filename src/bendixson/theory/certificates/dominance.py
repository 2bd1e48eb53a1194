import numpy as np

from bendixson.model.arrays import by_action, by_player
from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import CONVERGES, GRADIENT_RULES, Family, Finding, theorem


@theorem(
    "iterated dominance",
    *Family,
    source="a dominated action's score falls behind at a rate bounded away from 0",
    after_dominance=False,
)
def dominance(scope: Scope) -> Finding:
    """Strictly dominated actions die out, then those dominated in what is left, and so on."""
    setting = scope.setting
    if Family.of(setting.rule) in GRADIENT_RULES:  # With more actions, a dominated one can survive.
        scope.require_two_actions()
    if Family.of(setting.rule) is Family.EUCLIDEAN:  # Some players' regularizers may still be steep.
        scope.require_that(setting.start is None or bool(setting.start.all()), "the start is not interior")
    removed = by_player(np.add, (setting.rounds > 0).astype(np.int64), setting.game.offsets)
    scope.require_some(removed > 0, "no action is strictly dominated")
    witness = {"rounds": setting.rounds * by_action(scope.players, setting.game.offsets)}
    if (setting.counts - removed == 1)[scope.players].all():
        claim = (
            "Removing strictly dominated actions in turn leaves one to each player, and play converges to it."
        )
        return Finding(claim, witness, allows=CONVERGES)
    claim = (
        f"Actions that are removed in turn as strictly dominated die out: {removed[scope.players].sum():,}."
    )
    return Finding(claim, witness)
