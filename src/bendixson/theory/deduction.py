"""Applying the theorems to a game's components, and joining what they leave into kinds of the whole."""

from collections.abc import Set
from dataclasses import dataclass, field

import numpy as np

from bendixson.model.arrays import Bools, Ints
from bendixson.model.kinds import Kind
from bendixson.theory.certificates import REDUCTIONS, THEOREMS
from bendixson.theory.certificates.dominance import dominance
from bendixson.theory.certificates.scope import Scope, UnmetError
from bendixson.theory.certificates.theorem import ANY_KIND, STEEP_RULES, Family, Finding, Theorem
from bendixson.theory.prediction import Certificate, Unmet
from bendixson.theory.structure.setting import Setting

BITS = {kind: 1 << place for place, kind in enumerate(Kind)}
AT_REST = BITS[Kind.EQUILIBRIUM]

FAST_ELIMINATION = (Family.ENTROPIC, Family.GRADIENT, Family.STEPS)
"""Under these, dominated actions die out in finite time or exponentially, too fast to change any kind."""


def _bits(kinds: Set[Kind]) -> int:
    return sum(BITS[kind] for kind in kinds)


@dataclass
class Deduction:
    """Runs the theorems on the game, then on what dominance leaves of it, and collects what they say.

    Each player carries the kinds left to its component, as bits. Unless `thorough`, only theorems that
    are fully proved and could exclude a kind are tried.
    """

    family: Family
    thorough: bool
    certificates: list[Certificate] = field(default_factory=list)
    unmet: list[Unmet] = field(default_factory=list)
    _covered: dict[str, Bools] = field(default_factory=dict)

    def possible(self, setting: Setting) -> frozenset[Kind]:
        allowed = np.full(setting.game.count, _bits(ANY_KIND))
        everyone = np.ones(setting.game.count, dtype=bool)
        for theorem in THEOREMS:
            self._apply(theorem, setting, everyone, allowed, reduced=False)
        possible = _joined(allowed, setting.graph.components)
        if dominance.name in self._covered and possible != {Kind.EQUILIBRIUM}:
            possible &= self._after_dominance(setting.undominated(self._covered[dominance.name]), allowed)
        return possible

    def _after_dominance(self, setting: Setting, before: Ints) -> frozenset[Kind]:
        # A part of a component that cannot converge may itself converge.
        allowed = np.where(setting.counts == 1, AT_REST, before | AT_REST)
        undecided = self._covered[dominance.name] & (allowed != AT_REST)
        for theorem in THEOREMS if self.family in FAST_ELIMINATION else ():
            if theorem.after_dominance:
                fresh = undecided & (allowed != AT_REST) & ~self._covered.get(theorem.name, np.False_)
                self._apply(theorem, setting, fresh, allowed, reduced=True)
        return _joined(allowed, setting.graph.components)

    def _apply(
        self, theorem: Theorem, setting: Setting, players: Bools, allowed: Ints, reduced: bool
    ) -> None:
        """Check one theorem on these players, and narrow `allowed` in place."""
        if self.family not in theorem.covers or (theorem.gap and not self.thorough):
            return
        if not self.thorough:
            left = AT_REST if theorem in REDUCTIONS else _bits(theorem.allows)
            players = players & (allowed & ~left != 0)
        if not players.any():
            return
        scope = Scope(setting, players, self.thorough)
        try:
            finding = theorem.check(scope)
        except UnmetError as error:
            if not reduced:
                self.unmet.append(Unmet(theorem.name, str(error)))
            return
        if reduced:
            self.unmet = [unmet for unmet in self.unmet if unmet.name != theorem.name]
        elif scope.reason:
            self.unmet.append(Unmet(theorem.name, scope.reason))
        allowed[scope.players] &= _bits(finding.allows or theorem.allows)
        if finding.restless is not None:
            allowed[scope.graph.with_any(finding.restless & scope.players)] &= ~AT_REST
        self._covered[theorem.name] = scope.players
        self.certificates.append(self._certificate(theorem, finding, scope, reduced))

    def _certificate(self, theorem: Theorem, finding: Finding, scope: Scope, reduced: bool) -> Certificate:
        starts = "all interior starts" if self.family in (*STEEP_RULES, Family.EUCLIDEAN) else "all starts"
        if not reduced and not scope.setting.kept.all():
            starts = "all starts that play the same actions as this one"
        return Certificate(
            name=theorem.name,
            claim=finding.claim,
            starts=finding.starts or starts,
            rules=tuple(family.value for family in theorem.covers),
            source=theorem.source,
            allows=finding.allows or theorem.allows,
            players=None if scope.players.all() else scope.members,
            witness=finding.witness,
            after_dominance=reduced,
            bound=finding.bound,
            gap=theorem.gap,
        )


def _joined(allowed: Ints, components: Ints) -> frozenset[Kind]:
    """The whole converges if all components do. Two that keep moving can make a torus."""
    each = np.zeros(components.max() + 1, dtype=allowed.dtype)
    each[components] = allowed
    moving = each & ~AT_REST
    bits = np.bitwise_or.reduce(moving) | (np.bitwise_and.reduce(each) & AT_REST)
    if np.count_nonzero(moving) > 1:
        bits |= BITS[Kind.TORUS]
    return frozenset(kind for kind, bit in BITS.items() if bits & bit)
