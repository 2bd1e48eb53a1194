"""Each player's minimax value, against opponents who may correlate.

By the minimax theorem it is also the most that the player can guarantee by one mixed strategy. In a
network each opponent can do its worst separately, so the guarantee is a sum of one minimum for each edge.
"""

import itertools

import numpy as np
from scipy import sparse

from bendixson.model.arrays import (
    Floats,
    Ints,
    by_action,
    frozen,
    normalised,
    offsets_of,
    places_within,
    stretches,
)
from bendixson.model.game import Game, require_game
from bendixson.model.stores import Blocks, Meetings, Tensor
from bendixson.theory import programs

ENTRIES_AT_ONCE = 20_000
"""Players' linear programs are solved together until they have about this many payoffs."""


def minimax(game: Game) -> Floats:
    """The lowest payoff to which the others, acting together, can hold each player who responds best.

    A population that plays itself is its own opponent.
    """
    require_game(game)
    store = game.store
    if isinstance(store, Tensor):
        tables = [np.moveaxis(t, i, 0).reshape(t.shape[i], -1) for i, t in enumerate(store.tensors)]
        return frozen(np.array([_matrix_values(table[None])[0] for table in tables]))
    if isinstance(store, Meetings):
        return frozen(np.where(np.diff(store.indptr) > 0, _matrix_values(store.rewards)[store.reward_of], 0))
    return frozen(_network_values(store))


def _matrix_values(matrices: Floats) -> Floats:
    """The values of zero-sum games of one shape, to the player who picks the row."""
    values = matrices.min(axis=2).max(axis=1)
    mixed = values < matrices.max(axis=1).min(axis=1)
    rest, (_, rows, columns) = matrices[mixed], matrices.shape
    if (rows, columns) == (2, 2):
        a, b, c, d = rest.reshape(-1, 4).T
        values[mixed] = a - (a - b) * ((a - c) / ((a - b) + (d - c)))
    elif len(rest):
        rest, kind = np.unique(rest, axis=0, return_inverse=True) if len(rest) > 1 else (rest, [0])
        count, sizes = len(rest), np.ones(len(rest), dtype=int)
        offsets, replies = offsets_of(sizes * rows), sizes * columns
        values[mixed] = _values(offsets, np.arange(count), replies, rest.mT.ravel())[kind]
    return values


def _network_values(store: Blocks) -> Floats:
    """Own payoffs count as one more edge, to an opponent with one action."""
    counts = np.diff(store.offsets)
    edge, row, column, value = store.cells()
    paid = np.concatenate([store.paid, np.arange(len(counts))])
    replies = np.concatenate([counts[store.against], np.ones_like(counts)])
    edge = np.concatenate([edge, by_action(len(store.against) + np.arange(len(counts)), store.offsets)])
    row, column = np.append(row, places_within(counts)), np.append(column, np.zeros(counts.sum(), int))
    value = np.append(value, store.own) * np.append(store.shares, np.ones(len(counts)))[edge]
    order = np.argsort(paid, kind="stable")
    return _values(
        store.offsets, paid[order], replies[order], value[np.lexsort((row, column, edge, paid[edge]))]
    )


def _values(offsets: Ints, paid: Ints, replies: Ints, entries: Floats) -> Floats:
    """Each player's guarantee on edges sorted by the player `paid`, whose matrices are listed by column."""
    edges = offsets_of(np.bincount(paid))
    begins = offsets_of(np.diff(offsets)[paid] * replies)[edges]
    cuts = [*np.unique(begins[:-1] // ENTRIES_AT_ONCE, return_index=True)[1], len(offsets) - 1]
    values = []
    for first, last in itertools.pairwise(cuts):
        some = slice(edges[first], edges[last])
        part = offsets[first : last + 1] - offsets[first], paid[some] - first, replies[some]
        values.append(_solve(*part, entries[begins[first] : begins[last]]))
    return np.concatenate(values)


def _solve(offsets: Ints, paid: Ints, replies: Ints, entries: Floats) -> Floats:
    """Maximise the sum of one floor for each edge, which no reply to the player's strategy goes below."""
    counts, edge = np.diff(offsets), np.repeat(np.arange(len(paid)), replies)
    lengths, edge_entries = counts[paid][edge], offsets_of(counts[paid] * replies)
    firsts = offsets_of(np.bincount(paid))[:-1]
    floors = np.minimum.reduceat(entries, edge_entries[:-1])
    gaps = entries - np.repeat(floors, np.diff(edge_entries))
    ranges = np.maximum.reduceat(gaps, edge_entries[firsts])
    actions = stretches(offsets[paid][edge], lengths)
    table = sparse.csr_array((gaps, actions, offsets_of(lengths)), shape=(len(edge), offsets[-1]))
    scaled = sparse.diags_array(1 / np.where(ranges > 0, ranges, 1)[paid][edge]) @ table
    on_edge = sparse.csr_array((np.ones(len(edge)), edge, np.arange(len(edge) + 1)))
    shape = len(counts), offsets[-1] + len(paid)
    solution = programs.linear(
        np.append(np.zeros(offsets[-1]), -np.ones(len(paid))),
        sparse.hstack([-scaled, on_edge]),
        np.zeros(len(edge)),
        sparse.csr_array((np.ones(offsets[-1]), np.arange(offsets[-1]), offsets), shape=shape),
        np.ones(len(counts)),
    )
    x = normalised(np.maximum(solution.x[: offsets[-1]], 0), offsets)
    guarantees = floors + np.minimum.reduceat(table @ x, offsets_of(replies)[:-1])
    return np.add.reduceat(guarantees, firsts)
