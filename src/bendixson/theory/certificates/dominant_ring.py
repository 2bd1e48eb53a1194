import numpy as np

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import (
    CELLS_PAPER,
    CONVERGES,
    GRADIENT_RULES,
    STEEP_RULES,
    Finding,
    theorem,
)


@theorem(
    "ring with a dominant player",
    *STEEP_RULES,
    *GRADIENT_RULES,
    source=f"{CELLS_PAPER}, Theorem 5 and Proposition 1, which hold on directed rings only",
    allows=CONVERGES,
)
def dominant_ring(scope: Scope) -> Finding:
    """A weakly dominant player moves one way. In the end so does its successor, and so on."""
    network, graph = scope.require_root_cycle(), scope.graph
    dominant = network.weakly_dominant & (graph.cycle_sizes > 0)
    scope.require_some(dominant, "no player on the cycle has a weakly dominant action")
    players = np.flatnonzero(dominant & scope.players)
    names = scope.setting.names
    return Finding(
        "A player on the root cycle has a weakly dominant action, so all settle in turn and play converges.",
        {"dominant_players": names(players), "root_cycle": names(graph.root_cycle(players[0]))},
    )
