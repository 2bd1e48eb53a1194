"""How a theorem is declared: the rules that it covers, the kinds that it leaves, and what it finds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.forel import FoReL, Replicator
from bendixson.dynamics.rules.gradient import Gradient, GradientSteps
from bendixson.model.arrays import Bools
from bendixson.model.kinds import Kind
from bendixson.theory.certificates.scope import Scope

ANY_KIND = frozenset(Kind) - {Kind.UNDECIDED}
CONVERGES = frozenset({Kind.EQUILIBRIUM})
PLANAR = frozenset({Kind.EQUILIBRIUM, Kind.PERIODIC, Kind.HETEROCLINIC})
"""The kinds that a flow in the plane can have."""

ELLIPSES = "the witness and the smaller ellipses in its plane"
"""The starts that a centre covers."""

LIMIT_SETS_PAPER = "Czechowski and Piliouras, Poincaré-Bendixson Limit Sets in Multi-Agent Learning"
CELLS_PAPER = (
    "Dynamically analyzing cell interactions in biological environments "
    "using multiagent social learning framework"
)


class Family(Enum):
    """The rules that theorems can cover. The values are their names in a certificate."""

    ENTROPIC = "Replicator and FoReL with Entropy"
    STEEP = "FoReL with LogBarrier or Tsallis"
    EUCLIDEAN = "FoReL with Euclidean"
    GRADIENT = "Gradient"
    STEPS = "GradientSteps"

    @staticmethod
    def of(rule: Rule) -> "Family | None":
        # Exact types, since a subclass may change the equation.
        if isinstance(rule, FoReL) and type(rule) in (FoReL, Replicator) and rule.builtin:
            return Family.ENTROPIC if rule.entropic else Family.STEEP if rule.steep else Family.EUCLIDEAN
        return {Gradient: Family.GRADIENT, GradientSteps: Family.STEPS}.get(type(rule))


STEEP_RULES = (Family.ENTROPIC, Family.STEEP)
GRADIENT_RULES = (Family.GRADIENT, Family.STEPS)


@dataclass(frozen=True)
class Finding:
    """What a theorem says of the components whose players met its hypotheses."""

    claim: str
    witness: Mapping[str, Any] = field(default_factory=dict)
    starts: str | None = None
    """The starts covered, if not all."""
    restless: Bools | None = None
    """Players whose component cannot converge from the given start."""
    allows: frozenset[Kind] | None = None
    """The kinds left, if fewer than the theorem always leaves."""
    bound: float | None = None


@dataclass(frozen=True)
class Theorem:
    name: str
    check: Callable[[Scope], Finding]
    covers: tuple[Family, ...]
    source: str
    allows: frozenset[Kind]
    """The kinds left to each component that meets the hypotheses."""
    after_dominance: bool
    """Whether it also holds for the game that dominance leaves, while the other actions die out."""
    gap: str | None


def theorem(
    name: str,
    *covers: Family,
    source: str,
    allows: frozenset[Kind] = ANY_KIND,
    after_dominance: bool = True,
    gap: str | None = None,
) -> Callable[[Callable[[Scope], Finding]], Theorem]:
    """Declare a function that states its hypotheses to a scope and returns its finding."""
    return lambda check: Theorem(name, check, covers, source, allows, after_dominance, gap)
