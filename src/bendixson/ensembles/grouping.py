"""Telling which limit sets are the same, and keeping one of each with the range of its members."""

import functools
import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.limits.fluctuations import NEAR
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.replicates import SAME_PERIOD
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.pooling import is_poolable

PLAYED = 1e-9
"""A smaller probability counts as 0 in a limit's support."""
_LINGERING = 1e-5
"""The same, under a rule that may creep towards a face without any sign that it will get there."""
SAME_POINT = 1e-4
"""How closely the points of equal equilibria agree, or the means and log periods of equal periodic orbits."""
SAME_MEAN = 0.1
"""How closely the time averages of equal tori, chaotic sets or noisy oscillations agree."""
SHOWN_PLAYERS = 8
FIGURES = ("period", "amplitude", "lyapunov")


def centre(limit: LimitSet) -> Floats | None:
    """A limit's point or, if it has none, the mean of its profiles."""
    if limit.cycle is not None:
        return limit.cycle.mean(axis=0)
    return limit.mean if limit.point is None else limit.point


def signature(limit: LimitSet) -> Hashable:
    """What equal limits share exactly: their kind, and their itinerary or the actions that they play."""
    if limit.cycle is not None:
        return limit.kind, np.packbits(limit.cycle > 0).tobytes()
    x, least = centre(limit), least_played(limit.rule)
    return limit.kind, b"" if x is None or least is None else (x > least).tobytes()


def least_played(rule: Rule) -> float | None:
    """The probability above which an action counts as played. None if the rule never quite drops one."""
    if not isinstance(rule, Deterministic) or rule.explores:
        return None
    return PLAYED if rule.scored or rule.monotone else _LINGERING


def is_pooled(game: Game) -> bool:
    """Whether the game has too many cells, all with the same actions, for their pattern to be named."""
    return is_poolable(game) and game.count > SHOWN_PLAYERS


def is_unique(limit: LimitSet) -> bool:
    """Whether the signature says all there is to say."""
    if limit.point is None:
        return limit.mean is None
    return least_played(limit.rule) is not None and np.count_nonzero(limit.point) == limit.game.count


def coordinates(limit: LimitSet) -> Floats:
    """Limits of one signature are the same if none of these differs by more than 1."""
    x, noisy = centre(limit), limit.rule.stochastic
    assert x is not None
    if limit.kind == Kind.EQUILIBRIUM:
        return x / (NEAR if noisy else SAME_POINT)
    if limit.period is None:
        return x / SAME_MEAN
    if noisy:
        return np.append(x / SAME_MEAN, math.log(limit.period, SAME_PERIOD))
    return np.append(x, math.log(limit.period)) / SAME_POINT


@dataclass(frozen=True, eq=False)
class Family:
    """The range of the limit sets that one entry stands for. A field that does not apply is None."""

    low: Floats
    high: Floats
    """The least and the greatest of each probability, among the members' points or time averages."""
    welfare: tuple[float, float] | None
    period: tuple[float, float] | None
    amplitude: tuple[float, float] | None
    lyapunov: tuple[float, float] | None

    @staticmethod
    def of(limit: LimitSet) -> "Family":
        x, figures = centre(limit), (getattr(limit, name) for name in FIGURES)
        assert x is not None
        return Family(x, x, limit.welfare, *(None if value is None else (value, value) for value in figures))

    def joined(self, other: "Family") -> "Family":
        pairs = ((getattr(self, name), getattr(other, name)) for name in ("welfare", *FIGURES))
        ranges = (a and b and (min(a[0], b[0]), max(a[1], b[1])) for a, b in pairs)
        return Family(np.minimum(self.low, other.low), np.maximum(self.high, other.high), *ranges)

    def to_dict(self) -> dict[str, object]:
        ranges = {name: getattr(self, name) and list(getattr(self, name)) for name in ("welfare", *FIGURES)}
        return {"low": self.low.tolist(), "high": self.high.tolist(), **ranges}


@dataclass(frozen=True, eq=False, slots=True)
class Group:
    """Starts with the same limit, or with limits in one continuum."""

    limit: LimitSet
    """That of one of the starts."""
    members: int
    welfare: tuple[float, float]
    """Summed over the starts."""
    extent: Family | None
    """None if the limit is unique."""
    continuum: bool = False

    @staticmethod
    def of(limit: LimitSet, members: int) -> "Group":
        low, high = limit.welfare or (0.0, 0.0)
        extent = None if is_unique(limit) else Family.of(limit)
        return Group(limit, members, (low * members, high * members), extent)

    def joined(self, other: "Group") -> "Group":
        limit = replace(self.limit, proved=False) if self.limit.proved > other.limit.proved else self.limit
        welfare = self.welfare[0] + other.welfare[0], self.welfare[1] + other.welfare[1]
        ours, theirs = self.extent, other.extent
        extent = ours.joined(theirs) if ours and theirs else ours or theirs
        return Group(limit, self.members + other.members, welfare, extent, self.continuum or other.continuum)


@functools.lru_cache(maxsize=8)
def _weights(length: int) -> Floats:
    weights = np.random.default_rng(0).uniform(-1, 1, length)
    return weights / abs(weights).sum()


class Groups:
    """Groups that grow as more are added. Each is known by a number that never changes."""

    def __init__(self) -> None:
        self._groups: list[Group] = []
        self._heirs: list[int] = []
        """For each number, the one whose continuum has absorbed it, or itself."""
        self._numbers: dict[Hashable, list[int]] = {}
        self._buckets: dict[tuple[Hashable, int], list[tuple[int, Floats]]] = {}

    def add(self, group: Group) -> int:
        key = signature(group.limit)
        alike = self._numbers.setdefault(key, [])
        if group.continuum:
            self.unite(key)
        if alike and (group.extent is None or group.continuum or self._groups[alike[0]].continuum):
            number = alike[0]
        else:
            number = len(self._groups) if group.extent is None else self._near(key, group.limit)
        if number < len(self._groups):
            self._groups[number] = self._groups[number].joined(group)
        else:
            self._groups.append(group)
            self._heirs.append(number)
            alike.append(number)
        return number

    def _near(self, key: Hashable, limit: LimitSet) -> int:
        """The number of the same limit, or the next free one. Near points have near weighted means."""
        place = coordinates(limit)
        bucket = math.floor(place @ _weights(len(place)))
        for neighbour in (bucket, bucket - 1, bucket + 1):
            for number, other in self._buckets.get((key, neighbour), ()):
                if abs(place - other).max() <= 1:
                    return number
        self._buckets.setdefault((key, bucket), []).append((len(self._groups), place))
        return len(self._groups)

    def unite(self, key: Hashable) -> None:
        """Make one continuum of all limits with this signature, now and from now on."""
        if alike := self._numbers[key]:
            whole = functools.reduce(Group.joined, (self._groups[number] for number in alike))
            self._groups[alike[0]] = replace(whole, continuum=True)
            for number in alike:
                self._heirs[number] = alike[0]
            del alike[1:]

    def by_signature(self) -> dict[Hashable, list[Group]]:
        return {key: [self._groups[number] for number in alike] for key, alike in self._numbers.items()}

    def ranked(self) -> tuple[list[Group], np.ndarray]:
        """The groups, largest first and the undecided last, and the place among them of each number."""
        groups, numbers = self._groups, sorted(set(self._heirs))
        numbers.sort(
            key=lambda number: (groups[number].limit.kind == Kind.UNDECIDED, -groups[number].members)
        )
        places = np.empty(len(groups), dtype=np.int32)
        places[numbers] = np.arange(len(numbers))
        return [groups[number] for number in numbers], places[self._heirs]
