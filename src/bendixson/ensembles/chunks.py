"""The job that a thread or a worker does: label one chunk of starts, and group the limits."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.stochastic.runs import StochasticRule
from bendixson.ensembles.grouping import Group, Groups, coordinates, signature
from bendixson.ensembles.sieve import sieved
from bendixson.limits.classify import NUDGE, SHARP, distant, nudged
from bendixson.limits.labelling import Labels, label
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.replicates import observe_each
from bendixson.model.arrays import Floats, Ints, normalised
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

BUDGET_PER_START = 0.1
"""The share of the work of `classify` that one start of an ensemble may take."""
_PUSHES = np.array([[0.04], [0.08]])
"""How far two probes lie from a limit, as a share of the way to their target."""
_APART, _SAME_AMPLITUDE = 0.1, 1.02
"""Probes have limits of their own if their coordinates, or the ratio of their amplitudes, exceed these."""


class Chunk(NamedTuple):
    game: Game
    rule: Rule
    starts: Floats
    first: int
    """The place of the first start in the whole ensemble."""
    sampled: bool
    seed: int
    budget: float


class Tally(NamedTuple):
    groups: list[Group]
    labels: Ints
    """The place of each start's group."""

    def rehomed(self, chunk: Chunk) -> "Tally":
        """A worker's limits refer to its own copies of the game and the rule, which need not be kept."""
        limits = (replace(group.limit, game=chunk.game, rule=chunk.rule) for group in self.groups)
        return Tally([replace(group, limit=limit) for group, limit in zip(self.groups, limits)], self.labels)


def tally(chunk: Chunk) -> Tally:
    limits, index = limits_of(chunk)
    used, examples, index, counts = np.unique(index, True, True, True)
    groups = Groups()
    numbers = [
        groups.add(Group.of(replace(limits[place], start=chunk.starts[example].copy()), count))
        for place, example, count in zip(used.tolist(), examples.tolist(), counts.tolist())
    ]
    if not chunk.rule.stochastic:
        _unite_continua(chunk, groups)
    ranked, places = groups.ranked()
    return Tally(ranked, places[numbers][index])


def _label(chunk: Chunk, starts: Floats, quick: bool = False) -> Labels:
    assert isinstance(chunk.rule, Deterministic)
    budget = chunk.budget * BUDGET_PER_START
    return label(chunk.game, chunk.rule, starts, budget=budget, quick=quick)


def limits_of(chunk: Chunk) -> Labels:
    game, rule, starts = chunk[:3]
    if isinstance(rule, StochasticRule):
        seen = observe_each(game, rule, starts, chunk.seed, chunk.budget, 1, chunk.first)
        return Labels(seen, np.arange(len(starts)))
    return _sampled(chunk) if chunk.sampled else _confirmed(chunk, _label(chunk, starts))


def _sampled(chunk: Chunk) -> Labels:
    assert isinstance(chunk.rule, Deterministic)
    findings = sieved(chunk.game, chunk.rule, chunk.starts, chunk.budget)
    index = np.full(len(chunk.starts), -1)
    for place, finding in enumerate(findings):
        index[finding.orbits] = place
    limits = [finding.limit for finding in findings]
    if len(rest := np.flatnonzero(index < 0)):
        others, theirs = _label(chunk, chunk.starts[rest], quick=True)
        index[rest], limits = len(limits) + theirs, limits + others
    return Labels(limits, index)


def _confirmed(chunk: Chunk, labels: Labels) -> Labels:
    """The labels, less those of starts so near a basin's boundary that rounding chose them."""
    (limits, index), game = labels, chunk.game
    nowhere = np.full(game.size, np.nan)
    points = np.array([nowhere if limit.point is None else limit.point for limit in limits])
    sharp = np.array([limit.kind in SHARP for limit in limits])
    doubted = np.flatnonzero(sharp[index] & (points[index] != chunk.starts).any(axis=1))
    if not len(doubted):
        return labels
    starts = nudged(game, chunk.starts[doubted])
    others, theirs = _label(chunk, starts.reshape(-1, game.size))
    pairs, which = np.unique(np.tile(index[doubted], len(starts)) * len(others) + theirs, return_inverse=True)
    apart = np.array([distant(limits[pair // len(others)], others[pair % len(others)]) for pair in pairs])
    index[doubted[apart[which].reshape(len(starts), -1).any(axis=0)]] = len(limits)
    reason = f"the start lies on the boundary of a basin: a change of {NUDGE:g} leads to another limit."
    return Labels([*limits, LimitSet(game, chunk.rule, Kind.UNDECIDED, reason)], index)


def _unite_continua(chunk: Chunk, groups: Groups) -> None:
    """Probes beside an isolated limit fall back on it. In a continuum, each finds a new limit of its own."""
    suspects = [
        min(alike, key=lambda group: group.members).limit
        for alike in groups.by_signature().values()
        if _may_be_continuum(alike)
    ]
    if not suspects:
        return
    found, index = _label(chunk, np.concatenate([_probes(limit) for limit in suspects]))
    for limit, probes in zip(suspects, index.reshape(len(suspects), -1)):
        members = [limit, *(found[probe] for probe in probes)]
        alike = all(signature(member) == signature(limit) for member in members)
        if alike and all(_differ(*pair) for pair in combinations(members, 2)):
            groups.unite(signature(limit))


def _may_be_continuum(alike: list[Group]) -> bool:
    first = alike[0]
    if first.extent is None or first.limit.kind not in (Kind.EQUILIBRIUM, Kind.PERIODIC):
        return False
    least, most = first.extent.amplitude or (0.0, 0.0)
    return len(alike) > 1 or first.members == 1 or most > _SAME_AMPLITUDE * least


def _probes(limit: LimitSet) -> Floats:
    """Starts on a limit's face: beside an equilibrium, or inside a periodic orbit."""
    offsets, x = limit.game.offsets, limit.point if limit.mean is None else limit.mean
    assert x is not None
    reach = 1.0 if limit.amplitude is None else 0.1 * limit.amplitude
    target = x * np.exp(reach * np.random.default_rng(0).normal(size=len(x)))
    target = normalised(target, offsets)
    origin = x if limit.sample is None else limit.sample[0].clip(0, 1)
    return origin + _PUSHES * (target - origin)


def _differ(limit: LimitSet, other: LimitSet) -> bool:
    """The nested orbits of a linear field differ in nothing but amplitude."""
    least, most = sorted(each.amplitude or 0.0 for each in (limit, other))
    apart = abs(coordinates(limit) - coordinates(other)).max()
    return bool(apart > _APART or most > _SAME_AMPLITUDE * least)
