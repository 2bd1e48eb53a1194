"""`classify`: where one orbit ends up."""

from dataclasses import replace
from typing import Any

import numpy as np

from bendixson.dynamics.defaults import rule_for, start_of
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import SMALL
from bendixson.dynamics.rule import Rule
from bendixson.engine.threads import thread_count
from bendixson.limits.labelling import label
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, by_action, by_player
from bendixson.model.errors import positive
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.theory.predict import possible_kinds

NUDGE = 1e-10
"""The relative change of a start that must not lead to a distant limit."""
_DISTANT = 1e-3


def classify(
    game: Game, rule: Rule | None = None, *, start: Any = None, seed: int = 0, budget: float = 1.0
) -> LimitSet:
    """Say where learning ends up from one start: a given one, or a random one.

    `budget` multiplies the work that may be spent before the answer is `undecided`.
    """
    rule = rule_for(game, rule)
    x, budget = start_of(game, start, seed), positive(budget, "budget")
    if not isinstance(rule, Deterministic):
        from bendixson.limits.replicates import observe

        return observe(game, rule, x, seed, budget, thread_count(None))  # type: ignore[arg-type]
    possible, theorems = possible_kinds(game, rule, x)
    limits, (index,) = label(game, rule, x[None], budget=budget, possible=possible)
    limit = limits[index]
    stays = limit.point is not None and np.array_equal(limit.point, x)
    if limit.kind in (Kind.EQUILIBRIUM, Kind.PERIODIC, Kind.HETEROCLINIC) and not stays:
        limit = _confirmed(limit, rule, x, budget, possible)
    if possible == {limit.kind}:
        limit = replace(limit, proved=True, evidence=f"{limit.evidence} {_by(theorems)}")
    elif possible == {Kind.EQUILIBRIUM} and limit.kind == Kind.UNDECIDED:
        evidence = f"{_by(theorems)} The point is not known: {limit.evidence}"
        limit = LimitSet(game, rule, Kind.EQUILIBRIUM, evidence, proved=True)
    return replace(limit, start=x)


def _by(theorems: tuple[str, ...]) -> str:
    return f"Theory allows no other kind from this start ({', '.join(theorems)})."


def _confirmed(
    limit: LimitSet, rule: Deterministic, x: Floats, budget: float, possible: frozenset[Kind]
) -> LimitSet:
    """The limit, unless the start lies so near a basin's boundary that rounding chose it."""
    game = limit.game
    limits, index = label(game, rule, nudged(game, x[None])[:, 0], budget=budget, possible=possible)
    for other in (limits[i] for i in index):
        if distant(limit, other):
            reason = (
                f"the start lies on the boundary of a basin, so rounding decides. The orbit computed from it "
                f"looks {limit.kind}, but a change of {NUDGE:g} leads to another limit ({other.kind})."
            )
            return LimitSet(game, rule, Kind.UNDECIDED, reason)
    return limit


def nudged(game: Game, starts: Floats) -> Floats:
    """Each start, changed by a little more than rounding does: shape (nudges, starts, size)."""
    noise = NUDGE * np.random.default_rng(0).normal(size=(1, game.size))
    x = starts * np.exp([noise, -noise] if game.size <= SMALL else [noise])
    return x / by_action(by_player(np.add, x, game.offsets), game.offsets)


def distant(limit: LimitSet, other: LimitSet) -> bool:
    if other.kind == Kind.UNDECIDED or (limit.kind, other.kind) == (Kind.PERIODIC, Kind.TORUS):
        return False  # A resonance is exact, though any nudge detunes it.
    if limit.kind != other.kind:
        return True
    if limit.cycle is not None and other.cycle is not None:
        return not np.array_equal(limit.cycle, other.cycle)
    ours, theirs = (each.mean if each.point is None else each.point for each in (limit, other))
    assert ours is not None and theirs is not None
    return bool(abs(ours - theirs).max() > _DISTANT)
