"""Well-mixed populations. An individual is named by the place of its action in a flat profile."""

import math
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.census import Census, weighted
from bendixson.dynamics.stochastic.fitness import Fitness, within_populations
from bendixson.engine.inlining import inline_methods, signed
from bendixson.engine.random import Keys, below, bits, halves
from bendixson.model.arrays import Floats, Ints, by_action, offsets_of, owners_of
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.stores import Tensor

MOST_FACTORS = 50_000_000
"""Payoff entries times opponents, in the largest normal-form game that populations can play."""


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
        return first + signed(below(half, last - first)[0])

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
        return self.member(census, signed(population), -1, draw)

    def neighbour(self, census: Census, individual: int, draw: Any) -> int:
        return self.member(census, self.owners[individual], individual, draw)

    def displaced(self, census: Census, parent: int, draw: Any) -> int:
        return self.member(census, self.owners[parent], -1, draw)

    def fit_individual(self, census: Census, draw: Any) -> int:
        population = below(halves(bits(draw, 0))[0], len(self.offsets) - 1)[0]
        return self.fit_member(census, signed(population), -1, draw)

    def fit_neighbour(self, census: Census, individual: int, draw: Any) -> int:
        return self.fit_member(census, self.owners[individual], individual, draw)

    def member(self, census: Census, population: int, without: int, draw: Any) -> int:
        place = signed(below(halves(draw)[1], self.size - (without >= 0))[0])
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
        return first + weighted(room, count, draw)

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


def well_mixed(game: Game, fitness: Fitness, size: int) -> WellMixed:
    owners = owners_of(game.offsets)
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
