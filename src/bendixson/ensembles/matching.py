"""Matching the limit sets of one game with those of a game near it."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from bendixson.ensembles.grouping import centre, signature
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Ints
from bendixson.model.kinds import WANDERING

JUMP = 0.2
"""A step this long, in a probability or in half the logarithm of a period, may be more than drift."""


def distance(limit: LimitSet, other: LimitSet) -> float:
    """How far apart two limits of one signature lie."""
    ours, theirs = centre(limit), centre(other)
    if ours is None or theirs is None or ours.shape != theirs.shape or limit.kind in WANDERING:
        return 0.0
    stretch = abs(math.log(limit.period / other.period)) / 2 if limit.period and other.period else 0.0
    return max(float(abs(ours - theirs).max()), stretch)


def _by_signature(limits: Sequence[LimitSet]) -> dict[Hashable, list[int]]:
    places: dict[Hashable, list[int]] = {}
    for place, limit in enumerate(limits):
        places.setdefault(signature(limit), []).append(place)
    return places


def _pairs(ours: Sequence[LimitSet], theirs: Sequence[LimitSet]) -> list[tuple[int, int]]:
    """The pairing of limits of one signature with the least total distance."""
    if len(ours) == len(theirs) == 1:
        return [(0, 0)]
    from scipy.optimize import linear_sum_assignment

    costs = np.array([[distance(limit, other) for other in theirs] for limit in ours])
    return list(zip(*linear_sum_assignment(costs.reshape(len(ours), len(theirs)))))


def unmatched(before: Sequence[LimitSet], after: Sequence[LimitSet]) -> tuple[list[int], list[int]]:
    """The places of the limits that are lost, and of those that are gained."""
    lost, gained, later = set(range(len(before))), set(range(len(after))), _by_signature(after)
    for key, ours in _by_signature(before).items():
        theirs = later.get(key, [])
        if theirs and before[ours[0]].kind in WANDERING:  # How many there are is too uncertain to compare.
            lost, gained = lost - set(ours), gained - set(theirs)
        elif theirs:
            for i, j in _pairs([before[place] for place in ours], [after[place] for place in theirs]):
                if distance(before[ours[i]], after[theirs[j]]) < JUMP:
                    lost.remove(ours[i])
                    gained.remove(theirs[j])
    return sorted(lost), sorted(gained)


class Branches:
    """Numbers for limits, such that a limit keeps its number from one game to the next."""

    def __init__(self) -> None:
        self.latest: list[LimitSet] = []
        """Of each branch."""
        self._numbers: dict[Hashable, list[int]] = {}

    def follow(self, limits: Sequence[LimitSet]) -> Ints:
        """The branch of each of the next game's limits."""
        branches = np.full(len(limits), -1)
        for key, places in _by_signature(limits).items():
            if numbers := self._numbers.get(key):
                for i, j in _pairs([limits[place] for place in places], [self.latest[n] for n in numbers]):
                    branches[places[i]], self.latest[numbers[j]] = numbers[j], limits[places[i]]
        for place in np.flatnonzero(branches < 0).tolist():
            branches[place] = len(self.latest)
            self._numbers.setdefault(signature(limits[place]), []).append(len(self.latest))
            self.latest.append(limits[place])
        return branches
