"""How the individuals of a finite population are arranged: well mixed, or one in each cell of a graph.

Both offer the same few random choices, from which a rule composes its update. In a well-mixed population
an individual is named by the place of its action in a flat profile; on a graph, by its cell.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.fitness import Fitness, payoff_range, within_populations
from bendixson.engine.inlining import inline_methods
from bendixson.engine.random import Keys, Neighbours, below, bits, fraction, halves, neighbours
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, Ints, by_action, offsets_of
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.stores import Meetings, Tensor

MOST_FACTORS = 50_000_000
"""Payoff entries times opponents, in the largest normal-form game that populations can play."""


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
def _weighted(room: Floats, count: int, draw: Any) -> int:
    """One of the first entries, with probability proportional to its weight."""
    total, chosen = 0.0, 0
    for place in range(count):
        total = room[place] = total + room[place]
    point = fraction(draw) * total
    for place in range(count - 1):
        chosen += room[place] <= point
    return chosen


@inline_methods
class WellMixed(NamedTuple):
    """A population for each player. A payoff is `constants` plus a sum of products of counts."""

    fitness: Fitness
    size: int
    offsets: Ints
    owners: Ints
    constants: Floats
    indptr: Ints
    coefficients: Floats
    factors: Ints

    def action(self, census: Census, individual: int) -> int:
        return individual

    def random_action(self, individual: int, half: Any) -> int:
        first, last = self.offsets[self.owners[individual]], self.offsets[self.owners[individual] + 1]
        return first + np.int64(below(half, last - first)[0])

    def log_fitness(self, census: Census, individual: int) -> float:
        payoff = self.constants[individual]
        for term in range(self.indptr[individual], self.indptr[individual + 1]):
            product = self.coefficients[term]
            for factor in range(self.factors.shape[1]):
                product *= census.counts[self.factors[term, factor]]
            payoff += product
        return self.fitness.log(payoff)

    def anyone(self, census: Census, draw: Any) -> int:
        population = below(halves(draw)[0], len(self.offsets) - 1)[0]
        return self.member(census, np.int64(population), -1, draw)

    def neighbour(self, census: Census, individual: int, draw: Any) -> int:
        return self.member(census, self.owners[individual], individual, draw)

    def displaced(self, census: Census, parent: int, draw: Any) -> int:
        return self.member(census, self.owners[parent], -1, draw)

    def fit_individual(self, census: Census, draw: Any) -> int:
        population = below(halves(bits(draw, 0))[0], len(self.offsets) - 1)[0]
        return self.fit_member(census, np.int64(population), -1, draw)

    def fit_neighbour(self, census: Census, individual: int, draw: Any) -> int:
        return self.fit_member(census, self.owners[individual], individual, draw)

    def member(self, census: Census, population: int, without: int, draw: Any) -> int:
        place = np.int64(below(halves(draw)[1], self.size - (without >= 0))[0])
        chosen = self.offsets[population]
        for action in range(self.offsets[population], self.offsets[population + 1] - 1):
            place -= census.counts[action] - (action == without)
            chosen += place >= 0
        return chosen

    def fit_member(self, census: Census, population: int, without: int, draw: Any) -> int:
        first, room, top = self.offsets[population], census.room, -math.inf
        count = self.offsets[population + 1] - first
        for action in range(first, first + count):
            present = census.counts[action] > (action == without)
            room[action - first] = self.log_fitness(census, action) if present else -math.inf
            top = max(top, room[action - first])
        for action in range(first, first + count):
            room[action - first] = (census.counts[action] - (action == without)) * math.exp(
                room[action - first] - top
            )
        return first + _weighted(room, count, draw)

    def settle(self, census: Census, individual: int, action: int) -> None:
        """The counts say everything."""

    def prepare(self, census: Census) -> None:
        """The counts say everything."""

    def populations(self) -> int:
        return len(self.offsets) - 1

    def record(self, census: Census, profile: Floats) -> None:
        for action in range(len(profile)):
            profile[action] = census.counts[action] / self.size

    def census_of(self, starts: Floats, keys: Keys) -> Census:
        """Whole numbers of individuals nearest to the starts, by rounding their running sums."""
        sums = np.cumsum(starts, axis=1) - self.owners
        counts = np.diff(np.round(sums * self.size).astype(np.int64) + self.owners * self.size, prepend=0)
        nothing = np.empty((len(keys), 0))
        return Census(counts, nothing.astype(np.int32), nothing, np.empty(np.diff(self.offsets).max()))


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
        return np.int64(census.actions[cell])

    def random_action(self, cell: int, half: Any) -> int:
        return np.int64(below(half, self.rewards.shape[1])[0])

    def log_fitness(self, census: Census, cell: int) -> float:
        row, payoff = self.rewards[self.reward_of[cell], census.actions[cell]], 0.0
        for edge in range(self.graph.indptr[cell], self.graph.indptr[cell + 1]):
            payoff += self.shares[edge] * row[census.actions[self.graph.indices[edge]]]
        return self.fitness.log(payoff)

    def anyone(self, census: Census, draw: Any) -> int:
        return np.int64(fraction(draw) * len(census.actions))

    def neighbour(self, census: Census, cell: int, draw: Any) -> int:
        return np.int64(self.graph.drawn(cell, draw)[0])

    def displaced(self, census: Census, parent: int, draw: Any) -> int:
        return self.neighbour(census, parent, draw)

    def fit_individual(self, census: Census, draw: Any) -> int:
        node, point = 1, fraction(draw) * census.tree[1]
        while node < len(census.actions):
            right = point >= census.tree[2 * node]
            point, node = point - right * census.tree[2 * node], 2 * node + right
        return node - len(census.actions)

    def fit_neighbour(self, census: Census, cell: int, draw: Any) -> int:
        first, last = np.int64(self.graph.indptr[cell]), np.int64(self.graph.indptr[cell + 1])
        rivals, room, top = self.graph.indices[first:last], census.room, -math.inf
        if first == last:
            return cell
        contested = False
        for place in range(len(rivals)):
            contested |= census.actions[rivals[place]] != census.actions[rivals[0]]
        if not contested:
            return np.int64(rivals[0])
        for place in range(len(rivals)):
            room[place] = self.log_fitness(census, np.int64(rivals[place]))
            top = max(top, room[place])
        for place in range(len(rivals)):
            room[place] = self.shares[first + place] * math.exp(room[place] - top)
        return np.int64(rivals[_weighted(room, len(rivals), draw)])

    def settle(self, census: Census, cell: int, action: int) -> None:
        census.actions[cell] = action
        if len(census.tree):
            self.refresh(census, cell)
            for edge in range(self.met_indptr[cell], self.met_indptr[cell + 1]):
                self.refresh(census, np.int64(self.met_by[edge]))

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


Structure = WellMixed | OnGraph


def on_graph(game: Game, store: Meetings, fitness: Fitness, births_first: bool) -> OnGraph:
    met_indptr = met_by = np.empty(0, dtype=np.int64)
    if births_first:
        reverse = store.graph.tocsc()
        met_indptr, met_by = reverse.indptr.astype(np.int64), reverse.indices.astype(np.int64)
    graph = neighbours(store.indptr, store.against, store.weights)
    middle = float(fitness.log(np.array(payoff_range(game))).mean())
    reward_of = store.reward_of.astype(np.int32)
    return OnGraph(fitness, graph, store.shares, store.rewards.copy(), reward_of, met_indptr, met_by, middle)


def well_mixed(game: Game, fitness: Fitness, size: int) -> WellMixed:
    owners = by_action(np.arange(game.count), game.offsets)
    if isinstance(game.store, Tensor):
        constants, (indptr, coefficients, factors) = np.zeros(game.size), _terms(game, game.store, size)
    else:
        change, constants = within_populations(game, size)
        matrix = (game.store.matrix + change) / size
        constants, indptr, coefficients = constants + game.store.own, matrix.indptr, matrix.data
        factors = matrix.indices[:, None]
    indptr, factors = indptr.astype(np.int64), factors.astype(np.uint32, order="C")
    return WellMixed(fitness, size, game.offsets.copy(), owners, constants, indptr, coefficients, factors)


def _terms(game: Game, store: Tensor, size: int) -> tuple[Ints, Floats, Ints]:
    if store.tensors.size * (game.count - 1) > MOST_FACTORS:
        raise InputError(
            f"This game has {store.tensors.size:,} payoffs, too many for finite populations. "
            "Write it as a network game, or use agents such as PHC."
        )
    places = np.indices(game.shape, dtype=np.uint32).T + game.offsets[:-1].astype(np.uint32)
    coefficients, factors = [], []
    for player, tensor in enumerate(store.tensors):
        coefficients.append(np.moveaxis(tensor.T, -1 - player, 0).ravel() / float(size) ** (game.count - 1))
        profiles = np.moveaxis(places, -2 - player, 0).reshape(-1, game.count)
        factors.append(np.delete(profiles, player, axis=1))
    lengths = by_action(store.tensors[0].size // np.diff(game.offsets), game.offsets)
    return offsets_of(lengths), np.concatenate(coefficients), np.concatenate(factors)
