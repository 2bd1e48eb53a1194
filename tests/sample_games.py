"""One game of each kind, with its payoffs written out apart from the package's own stores."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import bendixson as bx


class Sample(NamedTuple):
    game: bx.Game
    payoffs: Callable
    """From a list of strategies to a list of payoff vectors."""

    def each(self, function, x):
        """`function(strategy, payoffs)` of every player, as a flat array."""
        strategies = self.game.split(x)
        return np.concatenate([function(*pair) for pair in zip(strategies, self.payoffs(strategies))])


def network(factor=1.0, shift=0.0):
    random, counts = np.random.default_rng(1), (2, 3, 4)
    pairs = (0, 1), (0, 2), (1, 0), (1, 1), (2, 1)
    edges = {(i, j): factor * random.random((counts[i], counts[j])) + shift for i, j in pairs}
    return Sample(
        bx.Game.network(edges),
        lambda x: [sum(edges[i, j] @ x[j] for i, j in pairs if i == player) for player in range(3)],
    )


def tensor():
    tensors = np.random.default_rng(2).random((3, 2, 3, 2))
    sums = "abc,b,c->a", "abc,a,c->b", "abc,a,b->c"
    return Sample(
        bx.Game.normal_form(*tensors),
        lambda x: [np.einsum(sums[i], tensors[i], *x[:i], *x[i + 1 :]) for i in range(3)],
    )


def population():
    payoff = np.array([[1, 0.2, 2.1], [1.9, 1, 0], [0.1, 2.3, 1]])
    return Sample(bx.Game.population(payoff), lambda x: [payoff @ x[0]])


SAMPLES = network, tensor, population
