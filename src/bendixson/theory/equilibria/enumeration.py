"""Every extreme equilibrium of a two-player, population or polymatrix game, by branch and bound.

Each action is either unused or a best response. Branching on that, and dropping the branches whose
linear constraints cannot be met, leaves convex sets of equilibria, whose vertices are the extreme ones.
Floats do the search, and decide only what is clear by a wide margin. Every tie, near tie and small
pivot is left to a second search, of that branch alone, in Fractions.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from bendixson.model.arrays import Bools, Ints
from bendixson.theory.equilibria import faces, pivoting
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.search import Budget, Exhausted, Found, Numbers

MARGIN = 1e-7
"""Floats decide the sign of a probability, or of a scaled slack, only if it is further than this from 0."""
LEAST_PIVOT = 1e-4
"""Dividing by a smaller coefficient could carry rounding errors past the margin."""
SMALL = 12
"""With at most this many actions in all, nothing is compiled, and answers are rounded from exact ones."""
POINTS_AT_ONCE = 64
WORK = 2**24
"""Entries of the table that a compiled loop may update, roughly, before it returns."""


class _Solved:
    """The points, segments and wider faces that are listed already. With ties, many leaves lead to each."""

    def __init__(self) -> None:
        self.supports: list[set[int]] = [set(), set(), set()]
        """By least dimension, the bit set of the variables that are positive somewhere in each face."""

    def note(self, positive: Bools) -> None:
        self.supports[0].update(map(_bits, positive))
        if len(positive) > 1:
            self.supports[min(len(positive) - 1, 2)].add(_bits(np.logical_or.reduce(positive)))

    def holds(self, zero: Bools, dimension: int) -> bool:
        """Whether a leaf of at most this dimension contains a known face as wide, and so is that face."""
        bits = _bits(zero)
        return dimension <= 2 and any(not bits & support for support in self.supports[dimension])


def _bits(mask: Bools) -> int:
    return int.from_bytes(np.packbits(mask).tobytes())


def enumerate_all(game: Polymatrix, budget: Budget, exact: bool) -> Found:
    """The extreme equilibria, as far as the budget goes."""
    found = Found([], "branch and bound")
    index: dict[tuple[Any, ...], int] = {}
    try:
        for face in _faces(game, budget, exact or game.size <= SMALL):
            found.links += itertools.pairwise([index.setdefault(tuple(x.tolist()), len(index)) for x in face])
            if len(index) >= budget.count:
                raise Exhausted
    except Exhausted:
        found.shortfall = budget.shortfall(len(index))
    found.profiles = [np.array(x) for x in itertools.islice(index, budget.count)]
    return found


def _faces(game: Polymatrix, budget: Budget, exact: bool) -> Iterator[list[Numbers]]:
    """The vertices of convex sets that together hold every equilibrium."""
    stack, root, top = _stack(*game.table(game.scaled, game.offsets[:-1])), None, 0
    solved = _Solved()
    descend: Callable[..., tuple[int, int, bool]] = pivoting.descend
    steps = max(1, WORK // game.size**2 // 4)
    clock: Any = budget.paused()
    while top >= 0:
        budget.enforce()
        points = np.zeros((0 if exact else POINTS_AT_ONCE, 2 * game.size))
        with clock:
            if game.size > SMALL:
                from bendixson.theory.equilibria.compiled import descend
            top, filled, leaf = descend(stack, top, steps, points, MARGIN, LEAST_PIVOT)
        clock = contextlib.nullcontext()
        yield from ([x] for x in game.normalised(points[:filled, : game.size]))
        if leaf:
            zero, tied = stack.states[top] == pivoting.ZERO, stack.tables[top, 0].min() <= MARGIN
            if not (tied and solved.holds(zero, stack.widths[top] - 1)):
                root = root or game.table(game.exact_scaled, game.offsets[:-1])
                for face in _exact_faces(root, zero, budget):
                    solved.note(face != 0)
                    yield list(face[:, : game.size])
            top -= 1


def _exact_faces(root: tuple[Numbers, Ints, Ints], zero: Bools, budget: Budget) -> Iterator[Numbers]:
    """All the variables at the vertices of each convex set in the branch where these are zero."""
    table, basic, free = root
    size, kept = len(basic), np.concatenate([[True], ~zero[free[1:]]])
    table, basic, free, width = table[kept], basic.copy(), free[kept], int(kept.sum())
    for variable in basic[zero[basic]]:
        width = pivoting.hold(table, basic, free, width, variable, 0, 0)
        budget.enforce()
        if width == pivoting.EMPTY:
            return
    stack = _stack(table[:width], basic, free[:width])
    stack.states[0, zero] = pivoting.ZERO
    top = 0
    while top >= 0:
        budget.enforce()
        top, _, leaf = pivoting.descend(stack, top, 1, np.empty((0, 0)), 0, 0)
        if leaf:
            width = stack.widths[top]
            order = np.concatenate([stack.basic[top], stack.free[top, 1:width]])
            corners = faces.vertices(stack.tables[top, :width], budget)
            variables = np.full((len(corners), 2 * size), Fraction(0))
            variables[:, order] = np.reshape(corners, (-1, len(order)))
            yield variables
            top -= 1


def _stack(table: Numbers, basic: Ints, free: Ints) -> pivoting.Stack:
    width, size = table.shape
    depth = size + 1
    stack = pivoting.Stack(
        tables=np.empty((depth, width, size), table.dtype),
        basic=np.empty((depth, size), np.int64),
        free=np.empty((depth, width), np.int64),
        states=np.zeros((depth, 2 * size), np.int8),
        widths=np.full(depth, width, np.int64),
        due=np.full(depth, -1, np.int64),
        values=np.empty(2 * size, table.dtype),
    )
    stack.tables[0], stack.basic[0], stack.free[0] = table, basic, free
    return stack
