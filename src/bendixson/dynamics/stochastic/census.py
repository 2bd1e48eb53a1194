"""The state of a finite population, whichever its structure.

The structures, `WellMixed` and `OnGraph`, offer the same few random choices, from which a rule composes
its update: `anyone`, `neighbour`, `displaced` (by an offspring), `fit_individual` and `fit_neighbour`.
"""

from typing import Any, NamedTuple

from bendixson.engine.random import fraction
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, Ints


class Census(NamedTuple):
    """The state of one replicate, or of several along a first axis."""

    counts: Ints
    """Individuals who take each action: of each population, or of the whole graph."""
    actions: Ints
    """On a graph, each cell's action."""
    tree: Floats
    """On a graph, if births come first: a binary tree of sums whose leaves are the cells' fitness."""
    room: Floats


@inline
def weighted(room: Floats, count: int, draw: Any) -> int:
    """One of the first entries, with probability proportional to its weight."""
    total, chosen = 0.0, 0
    for place in range(count):
        total = room[place] = total + room[place]
    point = fraction(draw) * total
    for place in range(count - 1):
        chosen += room[place] <= point
    return chosen
