from bendixson.model.arrays import Floats, Ints
from bendixson.model.kinds import Kind
from bendixson.theory.certificates.scope import Scope, UnmetError
from bendixson.theory.certificates.theorem import ANY_KIND, STEEP_RULES, Finding, theorem
from bendixson.theory.structure.interior import interior_rest_point


@theorem(
    "recurrence",
    *STEEP_RULES,
    source="the weighted divergence from an interior equilibrium is conserved, as is volume in the scores",
    allows=ANY_KIND - {Kind.HETEROCLINIC},
)
def recurrence(scope: Scope) -> Finding:
    """Every interior equilibrium keeps its distance from an orbit, so no limit set but its own holds it."""
    weights, network, setting = scope.require_zero_sum(), scope.require_network(), scope.setting

    def equilibrium(players: Ints) -> tuple[Ints, Floats]:
        point = interior_rest_point(*network.system(players), setting.counts[players], scope.thorough)
        if point is None:
            raise UnmetError("no interior equilibrium was found")
        return players, point

    found = scope.require_each(equilibrium, spared=~scope.graph.with_any(~network.indifferent_to_uniform()))
    return Finding(
        "The game is zero-sum with an interior equilibrium, so play stays away from the boundary, "
        "converges only if it starts at rest, and from almost every start returns near that start for ever.",
        {"weights": weights[scope.players], "equilibrium": setting.profile(found)},
        restless=setting.moving,
    )
