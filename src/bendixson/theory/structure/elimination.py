"""Iterated removal of strictly dominated actions."""

import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints, offsets_of, owner_at, stretches
from bendixson.theory.structure.network import Network
from bendixson.theory.structure.signs import ROUNDING

SPARE_COMPARISONS = 50_000_000
COMPARISONS_PER_EDGE = 200
"""Elimination stops after this many comparisons, plus the spare ones. What it has removed stays sound."""
ROUND_COST = 5_000
"""The fixed cost of one round, in comparisons."""
_PLAYERS_AT_ONCE = 2**14
BATCH = 2**20
"""Comparisons held in memory at a time."""


def tensor_rounds(tensors: Floats) -> Ints:
    """The round, from 1, in which each action of a normal-form game is removed, or 0 if it stays."""
    offsets = offsets_of(tensors.shape[1:])
    rounds, budget = np.zeros(offsets[-1], dtype=np.int64), SPARE_COMPARISONS
    for number in range(1, len(rounds)):
        left = [np.flatnonzero(part == 0) for part in np.split(rounds, offsets[1:-1])]
        for i, tensor in enumerate(tensors):
            rows = np.moveaxis(tensor[np.ix_(*left)], i, 0).reshape(len(left[i]), -1)
            budget -= len(rows) * rows.size
            if budget < 0:
                return rounds
            dominated = [(rows > row).all(axis=1).any() for row in rows]
            rounds[offsets[i] + left[i][dominated]] = number
        if rounds.max() < number:
            break
    return rounds


def network_rounds(network: Network) -> Ints:
    """The same for a network. A round looks only at those who meet a player who has just lost an action."""
    counts, against = network.counts, network.blocks.against
    costs = np.bincount(network.paid, counts[against], len(counts)) * counts**2 + counts**2
    budget = SPARE_COMPARISONS + COMPARISONS_PER_EDGE * (len(against) + len(counts))
    rounds = np.zeros(network.offsets[-1], dtype=np.int64)
    left, players, met_by = counts.copy(), np.flatnonzero(counts > 1), None
    for number in range(1, len(rounds)):
        budget -= ROUND_COST + int(costs[players].sum())
        if budget < 0 or not len(players):
            break
        parts = np.array_split(players, 1 + len(players) // _PLAYERS_AT_ONCE)
        alike = (part[counts[part] == k] for part in parts for k in np.unique(counts[part]))
        removed = np.concatenate([_dominated(network, some, rounds) for some in alike])
        if not len(removed):
            break
        rounds[removed] = number
        losers, losses = np.unique(owner_at(removed, network.offsets), return_counts=True)
        left[losers] -= losses
        met_by = met_by or (offsets_of(np.bincount(against, minlength=len(counts))), np.argsort(against))
        begins, degrees = met_by[0][losers], met_by[0][losers + 1] - met_by[0][losers]
        players = np.unique(network.paid[met_by[1][stretches(begins, degrees)]])
        players = players[left[players] > 1]
    return rounds


def _dominated(network: Network, players: Ints, rounds: Ints) -> Ints:
    """The actions of players with equally many that another beats by more than rounding could explain."""
    rows = np.arange(network.counts[players[0]])[:, None]
    own = network.own(players, rows) * network.own_weights[players]
    leads, sizes = own[:, None] - own, abs(own).max(axis=0)
    edges, owners = network.edges_of(players)
    widths = network.counts[network.blocks.against[edges]]
    for width in np.unique(widths):
        alike = np.flatnonzero(widths == width)
        step = max(1, BATCH // (len(rows) ** 2 * width))
        for first in range(0, len(alike), step):
            batch = alike[first : first + step]
            least, size = _least_leads(network, edges[batch], rows, width, rounds)
            begins = np.flatnonzero(np.diff(owners[batch], prepend=-1))
            leads[..., owners[batch[begins]]] += np.add.reduceat(least, begins, axis=-1)
            sizes[owners[batch[begins]]] += np.add.reduceat(size, begins)
    margins = 2 * (np.bincount(owners, minlength=len(players)) + 3) * ROUNDING * sizes
    actions = network.offsets[players] + rows
    return actions[(leads > margins).any(axis=0) & (rounds[actions] == 0)]


def _least_leads(
    network: Network, edges: Ints, rows: Ints, width: int, rounds: Ints
) -> tuple[Floats, Floats]:
    """For each edge, the least lead of each row over each other in the columns left, and its top size."""
    columns = np.arange(width)[:, None]
    payoffs = network.entries(edges, rows[:, None], columns) * network.blocks.weights[edges]
    left: Bools = rounds[network.offsets[network.blocks.against[edges]] + columns] == 0
    leads = np.where(left, payoffs[:, None] - payoffs, np.inf)
    return leads.min(axis=2), abs(payoffs).max(axis=(0, 1))
