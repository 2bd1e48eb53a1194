"""Array types, and sums over each player's stretch of a flat profile."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


def offsets_of(counts: Any) -> Ints:
    """Where each stretch begins, then where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def by_player(operation: np.ufunc, values: NDArray[Any], offsets: Ints) -> NDArray[Any]:
    """Reduce the last axis, of actions, to one entry per player."""
    counts = np.diff(offsets)
    if counts.max() == counts.min() <= 4:  # Strided passes beat `reduceat` on short stretches.
        result = values[..., :: counts[0]].copy()
        for action in range(1, counts[0]):
            operation(result, values[..., action :: counts[0]], out=result)
        return result
    return operation.reduceat(values, offsets[:-1], axis=-1)


def by_action(values: NDArray[Any], offsets: Ints) -> NDArray[Any]:
    """Repeat the last axis, of players, once for each of their actions."""
    return np.repeat(values, np.diff(offsets), axis=-1)


def places_within(counts: Ints) -> Ints:
    """0 to count - 1, for each count in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
