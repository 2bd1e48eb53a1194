from bendixson.model.kinds import Kind
from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import Family, Finding, theorem


@theorem(
    "skew",
    Family.GRADIENT,
    source="a flow that never stretches distances tends to an almost periodic motion",
    allows=frozenset({Kind.EQUILIBRIUM, Kind.PERIODIC, Kind.TORUS}),
)
def skew(scope: Scope) -> Finding:
    """If DA is skew, the flow keeps weighted distances, and the walls can only shorten them."""
    weights = scope.require_zero_sum()
    return Finding(
        "The weighted distance between two orbits, or from an orbit to a rest point, never grows, "
        "so there is no chaos and no heteroclinic cycle.",
        {"weights": weights[scope.players]},
    )
