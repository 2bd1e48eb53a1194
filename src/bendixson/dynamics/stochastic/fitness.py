"""From payoffs to fitness in finite populations."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from bendixson.engine.inlining import inline_methods
from bendixson.model.arrays import Floats, owners_of
from bendixson.model.game import Game
from bendixson.model.stores import Meetings, Tensor


@inline_methods
class Fitness(NamedTuple):
    """exp(selection * payoff), or 1 - selection + selection * payoff if linear."""

    selection: float
    linear: bool

    def log(self, payoff: Any) -> Any:
        if self.linear:
            return np.log(1 - self.selection + self.selection * payoff)
        return self.selection * payoff


def payoff_range(game: Game) -> tuple[float, float]:
    """The least and the most that an individual can be paid."""
    store = game.store
    if isinstance(store, Meetings):
        payoffs = np.append(store.rewards, [] if np.diff(store.indptr).all() else [0.0])
    elif isinstance(store, Tensor):
        payoffs = store.tensors
    elif game.count == len(store.against) == 1:
        payoffs = store.shares[0] * store.block(0, 0) + store.own[:, None]
    else:
        edge, row, column, value = store.cells()
        begins, action = np.flatnonzero(column == 0), store.offsets[store.paid][edge] + row
        extremes = (pick.reduceat(value * store.shares[edge], begins) for pick in (np.minimum, np.maximum))
        payoffs = np.array([store.own + np.bincount(action[begins], each, game.size) for each in extremes])
    return float(payoffs.min()), float(payoffs.max())


def within_populations(game: Game, size: int) -> tuple[sparse.csr_array, Floats]:
    """C and c, such that payoffs change by `C @ x + c` because nobody in a population meets itself."""
    if isinstance(game.store, Tensor):
        return sparse.csr_array((game.size, game.size)), np.zeros(game.size)
    owner, entries = owners_of(game.offsets), game.store.matrix.tocoo()
    own = entries.data * (owner[entries.row] == owner[entries.col]) / (size - 1)
    change = sparse.csr_array((own, entries.coords), entries.shape)
    return change, -change.diagonal()
