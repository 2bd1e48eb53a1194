import numpy as np
from scipy.sparse import csgraph

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import Family, Finding, theorem
from bendixson.theory.structure.graph import adjacency


@theorem(
    "sign balance",
    Family.GRADIENT,
    source="the comparison principle for cooperative systems",
    after_dominance=False,
)
def sign_balance(scope: Scope) -> Finding:
    """If swapping some players' actions makes every coupling positive, the flow keeps the order of starts."""
    scope.require_interaction()
    scope.require_two_actions()
    couplings, count = scope.setting.couplings, scope.setting.game.count
    # Vertex i stands for player i as it is, and i + count for it with its actions swapped.
    paid, against = couplings.paid.astype(np.int32), couplings.against.astype(np.int32)
    swaps = np.int32(count) * ((couplings.crosses < 0) & (paid != against))
    doubled = adjacency(
        np.append(paid, paid + count), np.append(against + swaps, against + count - swaps), 2 * count
    )
    sides = csgraph.connected_components(doubled, directed=False)[1]
    scope.require(
        sides[:count] != sides[count:],
        lambda i: f"the component of {scope.name(i)} has a loop with an odd number of negative couplings",
    )
    corner = (sides[:count] < sides[count:])[scope.players].astype(float)
    return Finding(
        "The orbits from two opposite corners converge, and bracket every other orbit at all times. "
        "Those between them need not converge.",
        {"corners": np.stack([corner, 1 - corner])},
    )
