"""The profile with the highest welfare in a network game."""

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Floats, Ints, offsets_of, owners_of
from bendixson.model.game import Game
from bendixson.model.stores import Blocks
from bendixson.theory import programs
from bendixson.theory.equilibria.nash import MOST_BRANCHED, nash

MOST_ENTRIES = 100_000
"""Payoffs in all the edges, beyond which the integer program is not tried."""


def network_optimum(game: Game, store: Blocks, seconds: float) -> Floats | str:
    """A profile that is known to maximise the welfare, or the reason why none was found."""
    counts = np.diff(store.offsets)
    entries = int(counts[store.paid] @ counts[store.against])
    if entries > MOST_ENTRIES:
        return f"the edges hold {entries:,} payoffs, and the limit is {MOST_ENTRIES:,}"
    if not len(store.populations):
        return _best_pure(store, seconds)
    if game.size > MOST_BRANCHED:
        return f"with self-edges the limit is {MOST_BRANCHED} actions in all"
    stationary = nash(_common_interest(game, store), limit=MOST_ENTRIES, budget=seconds)
    if not stationary.complete:
        return f"the welfare's stationary points were not all listed, since {stationary.reason}"
    return max((point.x for point in stationary), key=lambda x: game.player_payoffs(x).sum())


def _common_interest(game: Game, store: Blocks) -> Game:
    """The game whose actions pay the gradient of the welfare, so that every optimum is an equilibrium."""
    rows = np.split((store.matrix + store.matrix.T).toarray(), store.offsets[1:-1])
    blocks = {(i, j): block for i, row in enumerate(rows) for j, block in enumerate(game.split(row))}
    edges = {pair: block for pair, block in blocks.items() if block.any()}
    return Game.network(edges, dict(enumerate(game.split(store.own))))


def _best_pure(store: Blocks, seconds: float) -> Floats | str:
    """An integer program, with a variable for each pair of neighbours' actions whose margins are theirs."""
    size, counts = len(store.own), np.diff(store.offsets)
    edge, row, column, value = store.cells()
    pairs = size + np.arange(len(edge))
    sums = [(owners_of(store.offsets), np.arange(size), np.ones(size))]
    first = len(counts)
    for players, action in (store.paid, row), (store.against, column):
        starts = first + offsets_of(counts[players])
        margins, one = np.unique(starts[edge] + action, return_index=True)
        sums.append((starts[edge] + action, pairs, np.ones(len(edge))))
        sums.append((margins, (store.offsets[players][edge] + action)[one], -np.ones(len(one))))
        first = int(starts[-1])
    equations, variables, coefficients = map(np.concatenate, zip(*sums))
    totals = np.arange(first) < len(counts)
    welfare = np.concatenate(
        [_less_least(store.own, sums[0][0]), _less_least(value * store.shares[edge], edge)]
    )
    solution = programs.integer(
        -welfare / (welfare.max() or 1) * 1e3,  # HiGHS stops at an absolute gap of 1e-6.
        np.arange(len(welfare)) < size,
        sparse.csr_array((coefficients, (equations, variables))),
        totals,
        time_limit=seconds,
        mip_rel_gap=0,
    )
    return abs(solution.x[:size].round()) if solution.success else "the integer program outlasted its budget"


def _less_least(values: Floats, group: Ints) -> Floats:
    """Values less the least of their group, which moves the welfare of every profile alike."""
    return values - np.minimum.reduceat(values, offsets_of(np.bincount(group))[:-1])[group]
