"""Array types, and operations on each player's stretch of a flat profile."""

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


def playerwise(operation: np.ufunc, values: NDArray[Any], offsets: Ints) -> NDArray[Any]:
    """For each action, the reduction over all actions of its player."""
    return by_action(by_player(operation, values, offsets), offsets)


def normalised(weights: NDArray[Any], offsets: Ints) -> NDArray[Any]:
    """Profiles in which each player's probabilities are in proportion to its weights."""
    return weights / playerwise(np.add, weights, offsets)


def is_highest(values: NDArray[Any], offsets: Ints) -> Bools:
    """Whether each action has its player's highest value."""
    return values == playerwise(np.maximum, values, offsets)


def widest_gaps(values: Floats, offsets: Ints) -> Floats:
    """Each player's highest value less its lowest."""
    return by_player(np.maximum, values, offsets) - by_player(np.minimum, values, offsets)


def owners_of(offsets: Ints) -> Ints:
    """The player of each action."""
    return by_action(np.arange(len(offsets) - 1), offsets)


def owner_at(places: Any, offsets: Ints) -> Any:
    """The player of the action at each of some places in a flat profile."""
    return np.searchsorted(offsets, places, side="right") - 1


def places_within(counts: Ints) -> Ints:
    """0 to count - 1, for each count in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def stretches(begins: Ints, counts: Ints) -> Ints:
    """So many successive places from each beginning in turn."""
    return np.repeat(begins, counts) + places_within(counts)
