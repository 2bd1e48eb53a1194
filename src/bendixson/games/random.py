"""Random network games, with payoffs drawn from the standard normal distribution."""

import numpy as np

from bendixson.games.entries import check_size, count, listed, polymatrix, ring
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import whole
from bendixson.model.game import Game


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(whole(seed, "seed", 0))


def _matrices(random: np.random.Generator, edges: int, actions: int) -> Floats:
    actions = count(actions, "actions")
    check_size(edges * actions**2)
    return random.standard_normal((edges, actions, actions))


def _parents(random: np.random.Generator, players: int) -> Ints:
    """For each player but the first, an earlier one."""
    return random.integers(np.arange(1, players))


def _mutual(players: int, actions: int, degree: int, seed: int, sign: int) -> Game:
    """A connected graph on whose edges one player is paid `sign` times what the other is."""
    players, random = count(players, "players", 2), generator(seed)
    extra = max(0, players * min(count(degree, "degree"), players) // 2 - (players - 1))
    check_size(extra)
    tree = np.stack([_parents(random, players), np.arange(1, players)], axis=1)
    pairs = np.concatenate([tree, np.sort(random.integers(players, size=(extra, 2)))])
    first, second = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0).T
    matrices = _matrices(random, len(first), actions)
    both = np.concatenate([matrices, sign * matrices.transpose(0, 2, 1)])
    return polymatrix(players, np.concatenate([first, second]), np.concatenate([second, first]), both)


@listed
def random_ring(players: int = 5, actions: int = 2, seed: int = 0) -> Game:
    """A directed ring: each player is paid by a random matrix against its predecessor."""
    return ring(_matrices(generator(seed), count(players, "players", 2), actions))


@listed
def random_tree(players: int = 7, actions: int = 2, seed: int = 0) -> Game:
    """A rooted tree: each player is paid against its parent, and the root by its own action."""
    players, random = count(players, "players", 2), generator(seed)
    matrices = _matrices(random, players - 1, actions)
    size = matrices.shape[-1]
    own = np.concatenate([random.standard_normal(size), np.zeros((players - 1) * size)])
    return polymatrix(players, np.arange(1, players), _parents(random, players), matrices, own=own)


@listed
def random_zero_sum(players: int = 6, actions: int = 3, degree: int = 4, seed: int = 0) -> Game:
    """A connected network, of mean degree up to `degree`, with a zero-sum game on each edge."""
    return _mutual(players, actions, degree, seed, -1)


@listed
def random_potential(players: int = 6, actions: int = 3, degree: int = 4, seed: int = 0) -> Game:
    """A connected network, of mean degree up to `degree`, whose edges pay both ends alike."""
    return _mutual(players, actions, degree, seed, 1)
