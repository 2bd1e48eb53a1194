"""A population with one individual in each cell of a social game. An individual is named by its cell."""

import math
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.census import Census, weighted
from bendixson.dynamics.stochastic.fitness import Fitness, payoff_range
from bendixson.engine.inlining import inline_methods, signed
from bendixson.engine.random import Keys, Neighbours, below, bits, fraction, neighbours
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.stores import Meetings


@inline_methods
class OnGraph(NamedTuple):
    """An individual in each cell, paid the weighted mean of its rewards against its neighbours."""

    fitness: Fitness
    graph: Neighbours
    shares: Floats
    rewards: Floats
    reward_of: Ints
    met_indptr: Ints
    met_by: Ints
    """If births come first, the cells that meet each cell."""
    middle: float
    """A logarithm of fitness midway between the extremes, which keeps the leaves within range."""

    def action(self, census: Census, cell: int) -> int:
        return signed(census.actions[cell])

    def random_action(self, cell: int, half: Any) -> int:
        return signed(below(half, self.rewards.shape[1])[0])

    def log_fitness(self, census: Census, cell: int) -> float:
        row, payoff = self.rewards[self.reward_of[cell], census.actions[cell]], 0.0
        for edge in range(self.graph.indptr[cell], self.graph.indptr[cell + 1]):
            payoff += self.shares[edge] * row[census.actions[self.graph.indices[edge]]]
        return self.fitness.log(payoff)

    def anyone(self, census: Census, draw: Any) -> int:
        return signed(fraction(draw) * len(census.actions))

    def neighbour(self, census: Census, cell: int, draw: Any) -> int:
        return signed(self.graph.drawn(cell, draw)[0])

    def displaced(self, census: Census, parent: int, draw: Any) -> int:
        return self.neighbour(census, parent, draw)

    def fit_individual(self, census: Census, draw: Any) -> int:
        node, point = 1, fraction(draw) * census.tree[1]
        while node < len(census.actions):
            right = point >= census.tree[2 * node]
            point, node = point - right * census.tree[2 * node], 2 * node + right
        return node - len(census.actions)

    def fit_neighbour(self, census: Census, cell: int, draw: Any) -> int:
        first, last = signed(self.graph.indptr[cell]), signed(self.graph.indptr[cell + 1])
        rivals, room, top = self.graph.indices[first:last], census.room, -math.inf
        if first == last:
            return cell
        contested = False
        for place in range(len(rivals)):
            contested |= census.actions[rivals[place]] != census.actions[rivals[0]]
        if not contested:
            return signed(rivals[0])
        for place in range(len(rivals)):
            room[place] = self.log_fitness(census, signed(rivals[place]))
            top = max(top, room[place])
        for place in range(len(rivals)):
            room[place] = self.shares[first + place] * math.exp(room[place] - top)
        return signed(rivals[weighted(room, len(rivals), draw)])

    def settle(self, census: Census, cell: int, action: int) -> None:
        census.actions[cell] = action
        if len(census.tree):
            self.refresh(census, cell)
            for edge in range(self.met_indptr[cell], self.met_indptr[cell + 1]):
                self.refresh(census, signed(self.met_by[edge]))

    def refresh(self, census: Census, cell: int) -> None:
        node = len(census.actions) + cell
        census.tree[node] = math.exp(self.log_fitness(census, cell) - self.middle)
        while node > 1:
            node >>= 1
            census.tree[node] = census.tree[2 * node] + census.tree[2 * node + 1]

    def prepare(self, census: Census) -> None:
        for cell in range(len(census.tree) // 2):
            self.refresh(census, cell)

    def populations(self) -> int:
        return 1

    def record(self, census: Census, profile: Floats) -> None:
        for cell in range(len(census.actions)):
            profile[cell * self.rewards.shape[1] + census.actions[cell]] = 1

    def census_of(self, starts: Floats, keys: Keys) -> Census:
        """Each cell draws its action from its strategy in the start."""
        cells, count = len(self.reward_of), self.rewards.shape[1]
        draws = fraction(bits(bits(keys, np.zeros(1))[:, None], np.arange(cells)))
        sums = starts.reshape(len(keys), cells, count)[..., :-1].cumsum(axis=2)
        actions = (sums <= draws[..., None]).sum(axis=2, dtype=np.int32)
        counts = np.stack([(actions == action).sum(axis=1) for action in range(count)], axis=1)
        tree = np.zeros((len(keys), 2 * cells if len(self.met_indptr) else 0))
        return Census(counts, actions, tree, np.empty(np.diff(self.graph.indptr).max()))


def on_graph(game: Game, store: Meetings, fitness: Fitness, births_first: bool) -> OnGraph:
    met_indptr = met_by = np.empty(0, dtype=np.int64)
    if births_first:
        reverse = store.graph.tocsc()
        met_indptr, met_by = reverse.indptr.astype(np.int64), reverse.indices.astype(np.int64)
    graph = neighbours(store.indptr, store.against, store.weights)
    middle = float(fitness.log(np.array(payoff_range(game))).mean())
    reward_of = store.reward_of.astype(np.int32)
    return OnGraph(fitness, graph, store.shares, store.rewards.copy(), reward_of, met_indptr, met_by, middle)
