from typing import Any

import numpy as np

from bendixson.dynamics.rules.gradient import GradientSteps
from bendixson.model.arrays import Floats, Ints
from bendixson.theory.certificates.scope import Scope, UnmetError
from bendixson.theory.certificates.theorem import (
    CELLS_PAPER,
    CONVERGES,
    GRADIENT_RULES,
    STEEP_RULES,
    Finding,
    theorem,
)

STEP_LIMIT = 2 * (1 - 1e-9)
"""The most that the step times the size of the lowest eigenvalue may be, with room for rounding."""
MOST_SHOWN = 64
"""The most players, and dimensions, of a network whose potential is written out."""


@theorem(
    "potential",
    *STEEP_RULES,
    *GRADIENT_RULES,
    source=f"weighted potential games; for cells, Theorem 4 of {CELLS_PAPER}",
    allows=CONVERGES,
)
def potential(scope: Scope) -> Finding:
    """If weights d make the couplings symmetric, the weighted payoffs are the gradient of one function."""
    weights = scope.require_mirrored(1)
    if isinstance(scope.setting.rule, GradientSteps):
        _require_small_step(scope, scope.setting.rule.step)
    kind = "an exact" if np.allclose(weights[scope.players], 1, rtol=1e-12, atol=0) else "a weighted"
    return Finding(
        f"The game has {kind} potential, which rises along every orbit, so play converges to rest points.",
        {"weights": weights[scope.players], **(_potential(scope, weights) if scope.thorough else {})},
    )


def _require_small_step(scope: Scope, step: float) -> None:
    scope.require_two_actions()
    network, setting = scope.require_network(), scope.setting

    def check_spectrum(players: Ints) -> None:
        lowest = np.linalg.eigvals(network.system(players)[0].astype(float)).real.min()
        if -step * lowest >= STEP_LIMIT:
            raise UnmetError(f"the step is not below {2 / -lowest:.6g}, so it can overshoot")

    row_sums = np.bincount(setting.couplings.paid, abs(network.slopes), setting.game.count)
    scope.require_each(check_spectrum, spared=~scope.graph.with_any(step * row_sums >= STEP_LIMIT))


def _potential(scope: Scope, weights: Floats) -> dict[str, Any]:
    """Its value at each pure profile, or for a small network the H and g of z H z / 2 + g z."""
    setting, members = scope.setting, scope.members
    if setting.tensors is not None and scope.players.all():
        return {"potential": _table(setting.tensors, weights)}
    coordinates = setting.counts[members] - 1
    if setting.network is None or max(len(members), int(coordinates.sum())) > MOST_SHOWN:
        return {}
    matrix, constant = (part.astype(float) for part in setting.network.system(members))
    factors = np.repeat(weights[members], coordinates)
    return {"hessian": factors[:, None] * matrix, "gradient": factors * constant}


def _table(tensors: Floats, weights: Floats) -> Floats:
    """Sum the weighted gains as the players leave their first actions in turn."""
    table = np.zeros(tensors.shape[1:])
    for i, (tensor, weight) in enumerate(zip(tensors, weights)):
        payoffs = tensor[(..., *[slice(1)] * (tensor.ndim - i - 1))]
        table += weight * (payoffs - payoffs.take([0], axis=i))
    return table
