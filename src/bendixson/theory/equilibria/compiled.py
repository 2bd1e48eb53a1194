"""The loops of `pivoting` and `ladders`, compiled. Small games never import this module."""

from typing import Any

from numba.extending import register_jitable

from bendixson.engine.compiling import kernel
from bendixson.theory.equilibria import ladders, pivoting

for helper in (
    pivoting.pivot,
    pivoting.place,
    pivoting.lowest,
    pivoting.steepest,
    pivoting.largest,
    pivoting.hold,
    pivoting.refuted,
    pivoting.neglect,
    pivoting.open_action,
    pivoting.fork,
    pivoting.descend,
    ladders.drive,
    ladders.next_level,
    ladders.close_ring,
    ladders.climb,
):
    register_jitable(_nrt=False)(helper)  # They allocate nothing, and counting references is slow.

follow = kernel(pivoting.follow)
arrange = kernel(ladders.arrange)
advance = kernel(ladders.advance)


@kernel
def _descend(tables, basic, free, states, widths, due, values, top, steps, points, margin, least):  # type: ignore[no-untyped-def]
    stack = pivoting.Stack(tables, basic, free, states, widths, due, values)
    return pivoting.descend(stack, top, steps, points, margin, least)


def descend(stack: pivoting.Stack, *others: Any) -> tuple[int, int, bool]:
    """The stack goes in as plain arrays, since typing a tuple takes as long as searching a small game."""
    return _descend(*stack, *others)
