from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import CONVERGES, STEEP_RULES, Family, Finding, theorem


@theorem(
    "agreeing pair",
    *STEEP_RULES,
    Family.GRADIENT,
    source="orbits on a line, and of cooperative systems in the plane, are monotone in the end",
    allows=CONVERGES,
)
def agreeing_pair(scope: Scope) -> Finding:
    """A root that is one population, or two players with u u' > 0, ends up monotone, as then do its trees."""
    scope.require_root_cycle()
    scope.require_short_cycle(1)
    return Finding(
        "The root cycle is one player, or two with common interests, so play converges.",
        {"root_cycle": scope.setting.names(scope.graph.root_cycle(scope.members[0]))},
    )
