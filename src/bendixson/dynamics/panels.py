"""Payoffs in the form that compiled code reads.

A player's payoffs are a constant plus a dense panel times some features. A feature is the
probability of an action other than its player's last or, in a tensor game, a product of these.
Rules need only differences of payoffs, so their panels hold each action's gap to the last one.
"""

import weakref
from typing import NamedTuple

import numpy as np

from bendixson.engine.structs import Pointer, Struct, Task, at, inline
from bendixson.model.arrays import Floats, Ints, offsets_of, widest_gaps
from bendixson.model.game import Game
from bendixson.model.stores import Blocks, Tensor


class Table(NamedTuple):
    """Player i's panel lies by rows from `values[begins[i]]`, over `columns[spans[i]:spans[i + 1]]`."""

    spans: Ints
    columns: Ints
    begins: Ints
    values: Floats
    constants: Floats
    factors: Floats
    """Each player's payoffs are multiplied by this last, so that sums of whole weights stay exact."""
    products: Ints
    """Feature `size + k` is the product of features `products[2 k]` and `products[2 k + 1]`."""
    scale: float
    """A bound on the gap between the payoffs of two actions of one player, or 1 if there is none."""


_TABLES: weakref.WeakKeyDictionary[Tensor | Blocks, dict[bool, Table]] = weakref.WeakKeyDictionary()


def table_of(game: Game, gaps: bool = True) -> Table:
    """The game's panels: of gaps, which have no row for a last action, or of whole payoffs."""
    known = _TABLES.setdefault(game.store, {})
    if gaps not in known:
        store = game.store.blocks or game.store
        known[gaps] = _of_blocks(store, gaps) if isinstance(store, Blocks) else _of_tensor(store, gaps)
    return known[gaps]


class Edges(Struct):
    """`Blocks`, for compiled code."""

    offsets: Pointer
    indptr: Pointer
    against: Pointer
    weights: Pointer
    begins: Pointer
    entries: Pointer

    @staticmethod
    def of(blocks: Blocks) -> "Edges":
        offsets, indptr = (np.asarray(array, dtype=np.int64) for array in (blocks.offsets, blocks.indptr))
        against, begins = (np.asarray(array, dtype=np.int32) for array in (blocks.against, blocks.begins))
        return Edges(offsets, indptr, against, np.ascontiguousarray(blocks.weights), begins, blocks.entries)


class Filling(Struct):
    edges: Edges
    players: int
    gaps: int
    spans: Pointer
    columns: Pointer
    begins: Pointer
    values: Pointer
    constants: Pointer
    bounds: Pointer


def _of_blocks(blocks: Blocks, gaps: bool) -> Table:
    edges, offsets, counts = Edges.of(blocks), blocks.offsets, np.diff(blocks.offsets)
    if counts.min() == counts.max():
        spans = edges.indptr * (counts[0] - 1)
    else:
        spans = offsets_of(counts[blocks.against] - 1)[blocks.indptr]
    begins = offsets_of(np.diff(spans) * (counts - gaps))
    columns, values = np.empty(spans[-1], dtype=np.int32), np.empty(begins[-1])
    constants, bounds = np.zeros(offsets[-1]), np.zeros(len(counts))
    Task(_fill, Filling(edges, len(counts), int(gaps), spans, columns, begins, values, constants, bounds))()
    bounds /= blocks.totals
    if blocks.own.any():
        own = blocks.own - gaps * np.repeat(blocks.own[offsets[1:] - 1], counts)
        bounds += widest_gaps(own, offsets)
        constants += own * np.repeat(blocks.totals, counts)
    parts = spans, columns, begins, values, constants, 1 / blocks.totals
    return Table(*parts, np.empty(0, dtype=np.int32), float(bounds.max()) or 1.0)


@inline
def _add_edge(table: Filling, player: int, edge: int, place: int) -> int:
    """Write an edge's columns into a player's panel from `place` on, and return the next place."""
    edges, weight = table.edges, table.edges.weights[edge]
    first, rows = edges.offsets[player], edges.offsets[player + 1] - edges.offsets[player]
    begin = edges.offsets[edges.against[edge]]
    last = edges.offsets[edges.against[edge] + 1] - begin - 1
    matrix = at(edges.entries, edges.begins[edge])
    bottom, width = at(matrix, (rows - 1) * (last + 1)), table.spans[player + 1] - table.spans[player]
    widest = 0.0
    for column in range(last + 1):
        least = most = bottom[column]
        for row in range(rows - table.gaps):
            entry = matrix[row * (last + 1) + column]
            least, most = min(least, entry), max(most, entry)
            base = matrix[row * (last + 1) + last] - table.gaps * bottom[last]
            if column == last:
                table.constants[first + row] += weight * base
            else:
                value = entry - table.gaps * bottom[column] - base
                table.values[table.begins[player] + row * width + place + column] = weight * value
        if column < last:
            table.columns[table.spans[player] + place + column] = begin + column
        widest = max(widest, most - least)
    table.bounds[player] += weight * widest
    return place + last


def _fill(table: Filling) -> None:
    for player in range(table.players):
        place = 0
        for edge in range(table.edges.indptr[player], table.edges.indptr[player + 1]):
            place = _add_edge(table, player, edge, place)


def _of_tensor(store: Tensor, gaps: bool) -> Table:
    """A pure profile stands for the product of the probabilities of its actions that are not last ones."""
    shape, size = store.tensors.shape[1:], store.offsets[-1]
    feature, products = np.full((), -1), [np.empty(0, dtype=int)]
    made = size
    for player, count in enumerate(shape):
        actions = store.offsets[player] + np.arange(count - 1)
        left, right = np.broadcast_arrays(feature[..., None], actions)
        extended = np.where(left < 0, right, -2)
        fresh = left >= 0
        if player == len(shape) - 1:  # No one's payoff has a product over all players.
            fresh[tuple(slice(count - 1) for count in shape[:-1])] = False
        extended[fresh] = made + np.arange(fresh.sum())
        made += fresh.sum()
        products.append(np.stack([left[fresh], right[fresh]], axis=1).ravel())
        feature = np.concatenate([extended, feature[..., None]], axis=-1)
    columns, panels, constants = [], [], np.zeros(size)
    for player, tensor in enumerate(store.tensors):
        terms = np.moveaxis(tensor, player, 0)
        terms = terms[:-1] - terms[-1] if gaps else terms.copy()
        for axis in range(1, terms.ndim):
            view = np.moveaxis(terms, axis, 0)
            view[:-1] -= view[-1]
        features = feature.take(-1, axis=player).ravel()
        terms = terms.reshape(len(terms), len(features))
        constants[store.offsets[player] :][: len(terms)] = terms[:, -1]
        columns.append(features[:-1])
        panels.append(terms[:, :-1].ravel())
    scale = max(np.ptp(tensor, axis=player).max() for player, tensor in enumerate(store.tensors))
    return Table(
        offsets_of([len(features) for features in columns]),
        np.concatenate(columns).astype(np.int32),
        offsets_of([len(panel) for panel in panels]),
        np.concatenate(panels),
        constants,
        np.ones(len(shape)),
        np.concatenate(products).astype(np.int32),
        float(scale) or 1.0,
    )
