import numpy as np

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import CONVERGES, Family, Finding, theorem


@theorem("acyclic", *Family, source="induction along the order of influence", allows=CONVERGES)
def acyclic(scope: Scope) -> Finding:
    """Without feedback, players settle one after another.

    The gradient rules stop each in finite time. Under FoReL each strategy is made from earlier ones by
    integrals and the choice map, so it cannot oscillate for ever, even at a tie.
    """
    graph = scope.graph
    scope.require(graph.cycle_sizes == 0, lambda i: f"{scope.name(i)} is on a cycle of influence")
    members = scope.members
    order = members[np.argsort(graph.ranks[members], kind="stable")]
    return Finding(
        "No player's gains depend on its own play, even through others, so play converges.",
        {"order": scope.setting.names(order)},
    )
