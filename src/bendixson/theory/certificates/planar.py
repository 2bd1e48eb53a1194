from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import PLANAR, STEEP_RULES, Family, Finding, theorem


@theorem(
    "planar",
    *STEEP_RULES,
    Family.GRADIENT,
    source="the Poincaré-Bendixson theorem in the plane",
    allows=PLANAR,
)
def planar(scope: Scope) -> Finding:
    """Orbits in a square or a triangle cannot cross."""
    scope.require_interaction()
    dimensions = scope.setting.dimensions
    scope.require(
        dimensions <= 2, lambda i: f"the component of {scope.name(i)} moves in {dimensions[i]:,} dimensions"
    )
    return Finding(
        "A connected component moves in at most two dimensions, which leave no room for chaos or a torus.",
        {"dimensions": int(dimensions[scope.players].max())},
    )
