"""Recognising a normal-form game that is a sum of two-player games."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bendixson.model.arrays import Floats, offsets_of
from bendixson.model.stores import Blocks
from bendixson.theory.exact import integers
from bendixson.theory.structure.couplings import Couplings
from bendixson.theory.structure.network import Network
from bendixson.theory.structure.signs import ROUNDING


def as_network(tensors: Floats, couplings: Couplings) -> Network | None:
    """A network in which every switch gains what it gains in `tensors`, if there is one."""
    heard = [np.unique(couplings.against[couplings.paid == i]).tolist() for i in range(len(tensors))]
    for i, others in enumerate(heard):
        payoffs = _slice(tensors[i], [i, *others])
        if not all(_additive(payoffs, axes) for axes in combinations(range(1, payoffs.ndim), 2)):
            return None
    edges = {(i, j): _slice(tensors[i], [i, j]) for i, others in enumerate(heard) for j in others}
    own = np.concatenate([_slice(tensor, [i]) for i, tensor in enumerate(tensors)])
    # Each edge holds the payoff against the last profile once, and it should count once in all.
    own_weights = 1.0 - np.array([len(others) for others in heard])
    return Network.of(Blocks.of(offsets_of(tensors.shape[1:]), edges, own), own_weights)


def as_single_edges(tensors: Floats) -> Network | None:
    """A network with the very same payoffs, if each player's depend on at most one other."""
    edges: dict[tuple[int, int], Floats] = {}
    own = []
    for i, tensor in enumerate(tensors):
        others = [j for j in range(len(tensors)) if j != i and np.diff(tensor, axis=j).any()]
        if len(others) > 1:
            return None
        edges |= {(i, j): _slice(tensor, [i, j]) for j in others}
        own.append(_slice(tensor, [i]) * (not others))
    return Network.of(Blocks.of(offsets_of(tensors.shape[1:]), edges, np.concatenate(own)))


def _slice(tensor: Floats, players: list[int]) -> Floats:
    """The payoffs over these players' actions, in that order, while the rest play their last."""
    moved = np.moveaxis(tensor, players, range(len(players)))
    return moved[(slice(None),) * len(players) + (-1,) * (tensor.ndim - len(players))]


def _additive(payoffs: Floats, axes: tuple[int, int]) -> bool:
    """Whether the gains along axis 0 hold no product of the two other axes."""

    def third_differences(values: NDArray[Any]) -> NDArray[Any]:
        return np.diff(np.diff(np.diff(values, axis=0), axis=axes[0]), axis=axes[1])

    if abs(third_differences(payoffs)).max() > 64 * ROUNDING * abs(payoffs).max():
        return False
    return not third_differences(integers(payoffs)[0]).any()
