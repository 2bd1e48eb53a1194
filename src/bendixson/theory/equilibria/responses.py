"""An equilibrium of a network that is too large for one table: best responses, then local repairs."""

import numpy as np

from bendixson.model.arrays import (
    Bools,
    Floats,
    Ints,
    by_action,
    by_player,
    is_highest,
    offsets_of,
    owners_of,
    stretches,
)
from bendixson.model.game import Game
from bendixson.model.profiles import pure
from bendixson.model.stores import Blocks
from bendixson.theory.equilibria.lemke import MOST_DENSE, some_equilibria
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.search import Budget, gains, negligible

ROUNDS = 200


def respond(game: Game, budget: Budget, seed: int) -> Floats:
    """A pure profile after some rounds of best responses.

    Each round a random half of the discontented players move, so that neighbours do not flip in step.
    """
    offsets, random, tie = game.offsets, np.random.default_rng(seed), negligible(game)
    x = pure(random.integers(np.diff(offsets)), offsets)
    for _ in range(ROUNDS):
        payoffs = game.action_payoffs(x)
        moving = gains(x, payoffs, offsets) > tie
        if not moving.any() or budget.spent(0.4):
            break
        moving &= random.random(game.count) < 0.5
        best = is_highest(payoffs, offsets)
        x[by_action(moving, offsets)] = 0
        x[by_player(np.maximum, best * np.arange(game.size), offsets)[moving]] = 1
    return x


def discontented(game: Game, x: Floats) -> Bools:
    return gains(x, game.action_payoffs(x), game.offsets) > negligible(game)


def repair(game: Game, store: Blocks, x: Floats, budget: Budget, seed: int) -> bool:
    """Make `x` an equilibrium, unless time runs out or the unrest spreads too far; return whether it is.

    Whoever has been discontented is set loose. Each connected group of loose players that holds a
    discontented one is solved while all others stay put. The groups only grow, so this cannot cycle.
    """
    from scipy.sparse.csgraph import connected_components

    loose = np.zeros(game.count, dtype=bool)
    while (unhappy := discontented(game, x)).any():
        loose |= unhappy
        players = np.flatnonzero(loose)
        labels = connected_components(store.influence[players][:, players], directed=False)[1]
        groups = np.split(players[np.argsort(labels, kind="stable")], np.cumsum(np.bincount(labels))[:-1])
        for label in np.unique(labels[unhappy[players]]):
            if budget.spent() or not _solve_group(store, x, groups[label], budget, seed):
                return False
    return True


def _solve_group(store: Blocks, x: Floats, players: Ints, budget: Budget, seed: int) -> bool:
    counts = store.offsets[players + 1] - store.offsets[players]
    if counts.sum() > MOST_DENSE:
        return False
    actions, offsets = stretches(store.offsets[players], counts), offsets_of(counts)
    rows, x[actions] = store.matrix[actions], 0
    inner, owner = rows[:, actions], owners_of(offsets)
    pairs, dense = set(zip(*owner[np.array(inner.nonzero())].tolist())), inner.toarray()
    edges = {(i, j): dense[offsets[i] : offsets[i + 1], offsets[j] : offsets[j + 1]] for i, j in pairs}
    group = Polymatrix(Blocks.of(offsets, edges, rows @ x + store.own[actions]))
    found = some_equilibria(group, budget, 1, seed).profiles
    if found:
        x[actions] = found[0]
    return bool(found)
