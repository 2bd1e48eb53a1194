from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import LIMIT_SETS_PAPER, PLANAR, STEEP_RULES, Finding, theorem


@theorem(
    "Poincaré-Bendixson",
    *STEEP_RULES,
    source=f"{LIMIT_SETS_PAPER}, Theorems 3 and 4",
    allows=PLANAR,
    after_dominance=False,
    gap="The published proof has a gap: it covers only orbits whose score gaps stay bounded.",
)
def poincare_bendixson(scope: Scope) -> Finding:
    """Two actions and one predecessor each. An edge with u = 0 carries no influence, so it does not count."""
    scope.require_one_predecessor()
    graph = scope.graph
    return Finding(
        "Every player has two actions and at most one predecessor, so a connected component has "
        "no chaos and no torus.",
        {
            "root_cycle": scope.setting.names(graph.root_cycle(scope.members[0])),
            "predecessors": graph.predecessors,
        },
    )
