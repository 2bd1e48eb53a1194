"""Positive weights d with d[i] |C[i, j]| = d[j] |C[j, i]| for all couplings C, decided exactly."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.theory.exact import integers, rationals
from bendixson.theory.structure.couplings import Couplings
from bendixson.theory.structure.graph import Influence, first_of_each, search_forest

SCREEN = 1e-4
"""A mismatch in the logarithm beyond which floats alone reject a coupling. It never accepts one."""
MOST_VALUES = 100_000
"""The most distinct numbers that the exact check reads."""
MOST_BITS = 4096
"""The longest exact weight, since weights can grow without bound along a path."""


@dataclass(frozen=True, eq=False)
class Balance:
    weights: Floats
    """d, with the largest of each component scaled to 1."""
    broken: Bools
    """The couplings that d fails."""
    unchecked: Bools
    """The players whose exact check would have passed a limit."""


def balance(couplings: Couplings, graph: Influence, totals: Floats, eligible: Bools) -> Balance:
    """Find d for the `eligible` players: whole components in which every coupling has a mate."""
    labels, paid, against = graph.components, couplings.paid, couplings.against
    roots = first_of_each(labels, np.flatnonzero(eligible))
    order, parents = search_forest(graph.listeners, graph.heard, roots, graph.count)
    links = np.zeros(graph.count, dtype=np.int64)
    upward = np.flatnonzero(parents[paid] == against)
    links[paid[upward]] = upward
    sizes = np.log(abs(couplings.crosses)) + np.log(couplings.weights)
    ratios = sizes[couplings.mates] - sizes
    logs = _sums_to_root(np.where(parents != np.arange(graph.count), ratios[links], 0), parents)
    broken = eligible[paid] & ~(abs(logs[paid] - logs[against] - ratios) < SCREEN)

    pending = eligible & ~graph.with_any(paid[broken]) & ~_on_tree(couplings, labels)
    corners = _without_row_factors(couplings, graph.count)
    pending &= graph.with_any(paid[~_mirrored(couplings, corners)])
    if pending.any():
        children = order[len(roots) :]
        failed = _exactly_broken(couplings, corners, pending, links[children[pending[children]]])
        if failed is not None:
            broken[failed], pending = True, np.zeros_like(pending)

    logs += np.log(totals)
    tops = np.full(graph.count, -np.inf)
    np.maximum.at(tops, labels, logs)
    return Balance(np.exp(logs - tops[labels]), broken, pending)


def _sums_to_root(steps: Floats, parents: Ints) -> Floats:
    """The sum of the steps from each vertex up to its root, by doubling."""
    while (parents[parents] != parents).any():
        steps, parents = steps + steps[parents], parents[parents]
    return steps


def _on_tree(couplings: Couplings, labels: Ints) -> Bools:
    """The players of components with just enough couplings to connect them, where any ratios fit."""
    count = len(labels)
    links = np.bincount(labels[couplings.paid[couplings.rows != couplings.columns]], minlength=count)
    return (links == 2 * (np.bincount(labels, minlength=count) - 1))[labels]


def _without_row_factors(couplings: Couplings, count: int) -> Floats:
    """The corners, with a cross difference that all of a player's couplings share set to 1: d absorbs it."""
    paid, corners = couplings.paid, couplings.corners
    changes = (paid[1:] == paid[:-1]) & (corners[:, 1:] != corners[:, :-1]).any(axis=0)
    varied = np.bincount(paid[1:][changes], minlength=count) > 0
    return np.where(varied[paid], corners, [[1.0], [0.0], [0.0], [0.0]])


def _mirrored(couplings: Couplings, corners: Floats) -> Bools:
    """The couplings whose mate has the same weight and, but for a sign, the same numbers."""
    mirror = corners[[0, 2, 1, 3]][:, couplings.mates]
    same = (corners == mirror).all(axis=0) | (corners == -mirror).all(axis=0)
    return same & (couplings.weights == couplings.weights[couplings.mates])


def _exactly_broken(couplings: Couplings, corners: Floats, pending: Bools, forest: Ints) -> Ints | None:
    """The couplings of pending players that fail in rationals, or None if that passes a limit."""
    chosen = np.flatnonzero(pending[couplings.paid])
    weights, which = np.unique(couplings.weights[chosen], return_inverse=True)
    if len(weights) + len(np.unique(corners[:, chosen])) > MOST_VALUES:
        return None
    above, below = np.array([w.as_integer_ratio() for w in rationals(weights)], dtype=object).T
    sizes = abs(np.dot([1, -1, -1, 1], integers(corners[:, chosen])[0])) * above[which]
    places = np.cumsum(pending[couplings.paid]) - 1
    mates = places[couplings.mates[chosen]]
    sizes *= below[which[mates]]
    paid, against = couplings.paid[chosen], couplings.against[chosen]
    links = places[forest]
    found = _exact_weights(len(pending), paid[links], against[links], sizes[mates[links]], sizes[links])
    if found is None:
        return None
    tops, bottoms = found
    weighted = tops[paid] * bottoms[against] * sizes
    return chosen[weighted != weighted[mates]]


def _exact_weights(count: int, *links: Any) -> Any:
    """Numerators and denominators of d, from each child, its parent and their ratio, parents first."""
    tops, bottoms = [1] * count, [1] * count
    for child, parent, above, below in zip(*(part.tolist() for part in links)):
        top, bottom = tops[parent] * above, bottoms[parent] * below
        common = math.gcd(top, bottom)
        tops[child], bottoms[child] = top // common, bottom // common
        if tops[child].bit_length() + bottoms[child].bit_length() > MOST_BITS:
            return None
    return np.array(tops, dtype=object), np.array(bottoms, dtype=object)
