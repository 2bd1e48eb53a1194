"""Finding a root in each lane, between bounds that bracket it."""

from collections.abc import Callable
from typing import Any

from bendixson.engine.numbers import Number, some, where
from bendixson.engine.structs import inline

_MOST_ROUNDS = 200


@inline
def locate(
    height: Callable[[Any, Number], Number],
    owner: Any,
    bracket: tuple[Number, Number, Number, Number],
    slack: float,
) -> Number:
    """A place where `height(owner, place)` is within `slack` of 0, or else the first one past the root.

    `bracket` is a low place, its height (above 0), a high place and its height (below 0). A lane whose
    places are equal keeps them. The method is false position, in the Illinois form, with some bisection.
    """
    low, above, high, below = bracket
    last = 0.0 * low
    for turn in range(_MOST_ROUNDS):
        width = high - low
        searching = width > 4e-16 * max(abs(low), abs(high))
        if not some(searching):
            break
        share = above / (above - below)
        share = where((share > 0.0) & (share < 1.0), share, 0.5) if turn < 8 or turn % 2 else 0.5 + 0.0 * low
        place = where(searching, low + share * width, high)
        value = height(owner, place)
        rises, falls = searching & (value >= -slack), searching & (value <= slack)
        repeated = where(value * last > 0.0, 0.5, 1.0)
        above, below = where(rises, value, above * repeated), where(falls, value, below * repeated)
        low, high, last = where(rises, place, low), where(falls, place, high), value
    return high
