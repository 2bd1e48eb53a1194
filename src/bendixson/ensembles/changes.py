"""Locating, by bisection, the values of a parameter at which the limit sets change."""

import numbers
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from bendixson.ensembles.basins import Basins
from bendixson.ensembles.matching import unmatched
from bendixson.ensembles.wording import SHOWN
from bendixson.limits.limit_set import LimitSet
from bendixson.model.kinds import Kind
from bendixson.model.results import Result
from bendixson.model.wording import abridged

_MOST_STAGES = 16
"""How many changes and long drifts are told apart between two neighbouring values."""
_FEW = 8
"""Replicates. Where this many reach a limit at one value, all miss it by chance once in 3,000 times."""


@dataclass(frozen=True, repr=False, eq=False)
class Change(Result):
    """A stretch of one parameter across which the limit sets differ."""

    parameter: str
    value: Any
    """The middle of `bracket`, or its end if the values are not numbers."""
    bracket: tuple[Any, Any]
    """The last value seen before the change and the first after it, in the order of the sweep."""
    fixed: dict[str, Any]
    """The other parameter, if there is one, and its value."""
    lost: tuple[LimitSet, ...]
    gained: tuple[LimitSet, ...]
    description: str

    def summary(self) -> str:
        first, last = self.bracket
        where = f"From {self.parameter} = {first} to {last}"
        if isinstance(first, float) or isinstance(last, float):
            where = f"At {self.parameter} = {self.value + 0.0:.6g} ± {abs(last - first) / 2:.1g}"
        others = "".join(f", with {name} = {value}" for name, value in self.fixed.items())
        return f"{where}{others}: {self.description}."


class View(NamedTuple):
    """The limit sets that are seen at one value."""

    value: Any
    limits: list[LimitSet]
    names: list[str]
    clear: bool
    """Whether no start was undecided. If one was, a limit that is not seen may still exist."""
    faint: frozenset[LimitSet] = frozenset()
    """Limits that so few replicates reach that they come and go by chance."""

    @staticmethod
    def of(value: Any, basins: Basins) -> "View":
        few = min(_FEW, len(basins.labels) / 2) if basins.rule.stochastic else 0
        faint = frozenset(limit for limit, count in zip(basins.limits, basins.counts) if count < few)
        decided = sum(limit.kind != Kind.UNDECIDED for limit in basins.limits)
        clear = decided == len(basins.limits) or basins.limits[-1] in faint
        return View(value, list(basins.limits[:decided]), basins.names[:decided], clear, faint)

    def after(self, earlier: "View") -> "View":
        """Without the faint limits that are new. One that is known stays until no replicate reaches it."""
        new = earlier.difference(self)[1] if self.faint else []
        kept = [i for i, limit in enumerate(self.limits) if limit not in self.faint or i not in new]
        return self._replace(limits=[self.limits[i] for i in kept], names=[self.names[i] for i in kept])

    def difference(self, later: "View") -> tuple[list[int], list[int]]:
        """The places of the limits that are lost and gained. Across shapes, only kinds can be compared."""
        if len({limit.game.shape for view in (self, later) for limit in view.limits[:1]}) < 2:
            return unmatched(self.limits, later.limits)
        common = {limit.kind for limit in self.limits} & {limit.kind for limit in later.limits}
        lost, gained = (
            [place for place, limit in enumerate(view.limits) if limit.kind not in common]
            for view in (self, later)
        )
        return lost, gained

    def matches(self, later: "View") -> bool:
        return not any(self.difference(later))

    def obscures(self, earlier: "View") -> bool:
        """Whether it has undecided starts, and no limit that the earlier view lacks."""
        return not self.clear and not earlier.difference(self)[1]

    def is_fog(self, near: "View", far: "View") -> bool:
        """Whether its undecided starts leave it with nothing to add to the views on either side."""
        (lost, gained), like_near, like_far = near.difference(far), near.matches(self), self.matches(far)
        if (like_near and lost) or (like_far and gained):
            return False  # It shows a limit that only one side has.
        telling = (like_near or like_far) and not (near.clear and far.clear)
        return (self.obscures(near) or self.obscures(far)) and not telling


Edge = tuple[View, View]


class Line(NamedTuple):
    """One parameter of a sweep, with the other held fixed."""

    parameter: str
    fixed: dict[str, Any]
    probe: Callable[[dict[str, Any]], Basins]
    """Where the probes end up, given a value of each parameter."""
    whole: bool
    """Whether the parameter takes whole numbers only."""
    bisections: int

    def steps(self, views: Sequence[View]) -> list[Edge]:
        """The neighbouring values between which to search. Those in a fog are passed over."""
        followed = accumulate(views, lambda last, view: view.after(last), initial=View(None, [], [], True))
        shown = [view for view in followed if view.limits]
        inner = [
            view
            for near, view, far in zip(shown, shown[1:], shown[2:])
            if not (near.clear and far.clear and (view.obscures(near) or view.obscures(far)))
        ]
        return list(pairwise([*shown[:1], *inner, *shown[1:][-1:]]))

    def edges(self, here: View, end: View) -> Iterator[Edge]:
        """Each narrow bracket across which the view changes. A limit that merely drifted far leaves none."""
        width = abs(end.value - here.value) / 2**self.bisections if self.bisections else 0.0
        for _ in range(_MOST_STAGES):
            if here.matches(end):
                return
            near, far = self._narrowed(here, end, width)
            if not near.matches(far):
                yield near, far
            here, end = far, end.after(far)
        if not here.matches(end):
            yield here, end

    def changes(self, edges: list[Edge]) -> list[Change]:
        joined = _joined(edges, self.bisections > 0 and not self.whole)
        return [self._change(*edge) for edge in joined if _is_change(*edge)]

    def _narrowed(self, near: View, far: View, width: float) -> Edge:
        """Close in on the first change. Orbits near a bifurcation are so slow that a fog of undecided values
        surrounds it. Those cost the most and tell nothing, so the fog's rim is found only roughly."""
        fog: list[Any] = []
        while self.bisections and not near.matches(far):
            gaps = [(near.value, fog[0]), (fog[-1], far.value)] if fog else [(near.value, far.value)]
            gap = max(gaps, key=lambda ends: abs(ends[1] - ends[0]))
            if (middle := self._middle(*gap, max(width, abs(fog[-1] - fog[0]) if fog else 0))) is None:
                break
            seen = View.of(middle, self.probe({self.parameter: middle, **self.fixed}))
            view, beyond = seen.after(near), gap != gaps[0]
            if view.is_fog(near, far) or (seen.matches(far) and not view.matches(far)):
                fog = [*fog, middle] if beyond else [middle, *fog]
            elif near.matches(view):
                near, fog = view._replace(clear=view.clear or near.clear), [] if beyond else fog
            else:
                clear = view.clear or (far.clear and view.matches(far))
                far, fog = view._replace(clear=clear), fog if beyond else []
        return near, far

    def _middle(self, near: Any, far: Any, width: float) -> Any:
        if abs(far - near) <= 1.001 * width:
            return None
        middle = (near + far) // 2 if self.whole else (near + far) / 2
        return None if middle in (near, far) else middle

    def _change(self, before: View, after: View) -> Change:
        (lost, gained), bracket = before.difference(after), (before.value, after.value)
        numeric = all(isinstance(value, numbers.Real) for value in bracket)
        old, new = _listed([before.names[i] for i in lost]), _listed([after.names[i] for i in gained])
        text = f"{new} in place of {old}" if old and new else f"{old} lost" if old else f"{new} gained"
        limits = tuple(before.limits[i] for i in lost), tuple(after.limits[i] for i in gained)
        value = sum(bracket) / 2 if numeric else after.value
        return Change(self.parameter, value, bracket, self.fixed, *limits, text)


def _joined(edges: list[Edge], narrow: bool) -> list[Edge]:
    """A bifurcation's own value, and the slow, undecided ones round it, make one change and not two."""
    joined: list[Edge] = []
    for before, after in edges:
        if joined:
            first, between = joined[-1]
            if between.obscures(first) or (narrow and between is before and not first.matches(after)):
                before = joined.pop()[0]
        joined.append((before, after))
    return joined


def _is_change(before: View, after: View) -> bool:
    lost, gained = before.difference(after)
    return bool((lost and (after.clear or gained)) or (gained and before.clear))


def _listed(names: list[str]) -> str:
    return " and ".join(abridged(names, SHOWN // 4))
