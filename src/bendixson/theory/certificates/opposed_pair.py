from bendixson.model.kinds import Kind
from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import STEEP_RULES, Family, Finding, theorem


@theorem(
    "opposed pair",
    *STEEP_RULES,
    Family.GRADIENT,
    source="the weighted divergence from the pair's mixed equilibrium is conserved away from the walls",
    allows=frozenset({Kind.EQUILIBRIUM, Kind.PERIODIC}),
)
def opposed_pair(scope: Scope) -> Finding:
    """Two players with u u' < 0 circle their equilibrium. A tree shares their period or drifts to a face."""
    network, graph, setting = scope.require_root_cycle(), scope.graph, scope.setting
    scope.require_short_cycle(-1)
    scope.require_switching_cycle()
    pair = graph.root_cycle(scope.members[0])
    return Finding(
        "The root cycle is two players with opposed interests. Unless they start at their mixed "
        "equilibrium, play tends to a periodic orbit round it.",
        {"root_cycle": setting.names(pair), "centre": network.thresholds(pair[::-1])},
        restless=setting.moving & (graph.cycle_sizes > 0),
    )
