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
from bendixson.model.arrays import Floats, normalised
from bendixson.model.errors import positive
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.theory.predict import possible_kinds

NUDGE = 1e-10
"""The relative change of a start that must not lead to a distant limit."""
_DISTANT = 1e-3
SHARP = frozenset({Kind.EQUILIBRIUM, Kind.PERIODIC, Kind.HETEROCLINIC})
"""The kinds of limit that a nudged start must share."""
_TINY, _SHARE_TOGETHER = 100, 0.003
"""With so few actions, short runs cost less than setting them up. So a start begins with its nudges."""
_ROUGH, _SHARE_IF_ROUGH = 1e-7, 2.0
"""A huge game that must come to rest is first followed at this tolerance, and its nudge at a looser one.
If they agree, errors far larger than the nudge do not matter. If the first fails, it had both budgets."""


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
    limit, *neighbours = _with_neighbours(game, rule, x, budget, possible)
    decided = [each for each in (limit, *neighbours) if each.kind != Kind.UNDECIDED]
    theory = (
        f"Theory allows no other kind than {next(iter(possible))} from this start ({', '.join(theorems)})."
    )
    if far := [other for other in decided[1:] if distant(decided[0], other)]:
        reason = (
            f"the start lies on the boundary of a basin, so rounding decides: changes of {NUDGE:g} lead to "
            f"different limits ({decided[0].kind} and {far[0].kind})."
        )
        reason += f" {theory}" * (len(possible) == 1)
        limit = LimitSet(game, rule, Kind.UNDECIDED, reason, time=limit.time)
    elif possible == {limit.kind}:
        limit = replace(limit, proved=True, evidence=f"{limit.evidence} {theory}")
    elif possible == {Kind.EQUILIBRIUM}:
        evidence = f"{theory} The point is not known: {limit.evidence}"
        limit = replace(limit, kind=Kind.EQUILIBRIUM, evidence=evidence, proved=True)
    return replace(limit, start=x)


def _with_neighbours(
    game: Game, rule: Deterministic, x: Floats, budget: float, possible: frozenset[Kind]
) -> list[LimitSet]:
    """The limit of the start and then, unless it rests or wanders, those of starts that are nudged."""

    def limits_of(starts: Floats, share: float, kinds: frozenset[Kind], **options: Any) -> list[LimitSet]:
        return label(game, rule, starts, budget=share * budget, possible=kinds, **options).each()

    near, found = nudged(game, x[None])[:, 0], []
    if game.size > SMALL and possible == {Kind.EQUILIBRIUM}:
        (limit,) = limits_of(x[None], _SHARE_IF_ROUGH, possible, tolerance=_ROUGH)
        if limit.point is None or not distant(
            limit, *limits_of(near, _SHARE_IF_ROUGH, possible, tolerance=10 * _ROUGH)
        ):
            return [limit]
    if game.size <= _TINY and not rule.ageing:
        found = limits_of(np.vstack([x, near]), _SHARE_TOGETHER, possible & SHARP)
    limit = found[0] if found and found[0].kind in SHARP else limits_of(x[None], 1.0, possible)[0]
    stays = limit.point is not None and np.array_equal(limit.point, x)
    if stays or not (limit.kind in SHARP or possible == {Kind.EQUILIBRIUM}):
        return [limit]
    known = found and all(other.kind in SHARP for other in found[1:])
    return [limit, *(found[1:] if known else limits_of(near, 1.0, possible))]


def nudged(game: Game, starts: Floats) -> Floats:
    """Each start, changed by a little more than rounding does: shape (nudges, starts, size)."""
    noise = NUDGE * np.random.default_rng(0).normal(size=(1, game.size))
    x = starts * np.exp([noise, -noise] if game.size <= SMALL else [noise])
    return normalised(x, game.offsets)


def distant(limit: LimitSet, other: LimitSet) -> bool:
    if other.kind == Kind.UNDECIDED or (limit.kind, other.kind) == (Kind.PERIODIC, Kind.TORUS):
        return False  # A resonance is exact, though any nudge detunes it.
    if limit.kind != other.kind:
        return True
    if limit.kind == Kind.HETEROCLINIC:
        return not np.array_equal(np.asarray(limit.cycle), np.asarray(other.cycle))
    ours, theirs = (each.mean if each.point is None else each.point for each in (limit, other))
    assert ours is not None and theirs is not None
    return bool(abs(ours - theirs).max() > _DISTANT)
