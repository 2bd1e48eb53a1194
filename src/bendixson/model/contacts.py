"""Who meets whom: a weighted graph from a matrix, a NetworkX graph or columns of pairs."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Floats, Ints
from bendixson.model.building import ordered, unique
from bendixson.model.errors import InputError, finite_array, quoted


@dataclass(frozen=True)
class Contacts:
    """Named cells, and the weight with which the cell of each row meets the cell of each column."""

    names: Sequence[Hashable]
    graph: sparse.csr_array
    attributes: Mapping[str, Mapping[Hashable, Any]] = field(default_factory=dict)
    """Node attributes, by attribute and then by cell."""
    notes: tuple[str, ...] = ()

    @property
    def positions(self) -> Floats | None:
        """The node attribute `pos`, if it places every cell in the plane or in space."""
        places = self.attributes.get("pos", {})
        try:
            array = finite_array([places[name] for name in self.names], "pos")
        except (KeyError, InputError):
            return None
        return array if array.shape[1:] in ((2,), (3,)) else None


def weighted(
    names: Sequence[Hashable], first: Ints, second: Ints, weights: Floats, directed: bool
) -> sparse.csr_array:
    """The graph of pairs of cell indices. Repeated pairs add up."""
    if not directed:
        apart = first != second
        first, second = np.concatenate([first, second[apart]]), np.concatenate([second, first[apart]])
        weights = np.concatenate([weights, weights[apart]])
    return _canonical(sparse.coo_array((weights, (first, second)), (len(names),) * 2), names)


def _canonical(matrix: Any, names: Sequence[Hashable]) -> sparse.csr_array:
    """A checked copy of a COO or CSR matrix, with sorted rows and neither repeats nor zeros."""
    if not len(names):
        raise InputError("The graph has no cells. A social game needs at least one.")
    good = (matrix.data >= 0) & (matrix.data < np.inf)
    if not good.all():
        pairs, bad = matrix.tocoo(), good.argmin()
        raise InputError(
            f"Cell {quoted(names[pairs.row[bad]])} meets cell {quoted(names[pairs.col[bad]])} with weight "
            f"{pairs.data[bad]:g}. A weight must be a finite number and not negative."
        )
    graph = sparse.csr_array(matrix.astype(float))
    graph.sum_duplicates()
    graph.eliminate_zeros()
    if max(graph.nnz, len(names)) < 2**31:
        graph.indices, graph.indptr = sparse.safely_cast_index_arrays(graph)
    totals = graph @ np.ones(len(names))
    if totals.max() == np.inf:
        raise InputError(f"The weights of cell {quoted(names[totals.argmax()])} overflow. Scale them down.")
    return graph


def from_matrix(matrix: Any, players: Any, weight: str | bool | None, directed: bool | None) -> Contacts:
    """From a square matrix, sparse or dense, whose rows meet its columns."""
    cure = "Give a NetworkX graph, a square matrix of weights, or the path of a network file."
    try:
        matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    except ValueError:
        raise InputError(f"The graph is ragged. {cure}") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(f"The graph has shape {matrix.shape} and holds {matrix.dtype}. {cure}")
    names = range(matrix.shape[0]) if players is None else unique(players, "the cells")
    if len(names) != matrix.shape[0]:
        raise InputError(f"players has {len(names)} names for the {matrix.shape[0]} rows of the graph.")
    if isinstance(weight, str):
        raise InputError(f"weight is {quoted(weight)}, but a matrix has no attributes. Leave it out.")
    matrix = matrix != 0 if weight is False else matrix
    if not sparse.issparse(matrix):
        matrix = matrix.astype(float, copy=False)
    if directed is False:
        pairs = sparse.coo_array(matrix)
        return Contacts(names, weighted(names, pairs.row, pairs.col, pairs.data, directed))
    is_csr = getattr(matrix, "format", None) == "csr"
    return Contacts(names, _canonical(matrix if is_csr else sparse.coo_array(matrix), names))


def from_networkx(
    graph: Any, weight: str | bool | None, directed: bool | None, labels: Iterable[Hashable] | None = None
) -> Contacts:
    """From a NetworkX graph of any class. An edge without the weight attribute has weight 1.

    `labels` gives each node a distinct name of its own.
    """
    name_of = dict(zip(graph, graph if labels is None else labels))
    names = ordered(name_of.values())
    places = {name: i for i, name in enumerate(names)}
    index = {node: places[name] for node, name in name_of.items()}
    key = weight if isinstance(weight, str) else "weight"
    pairs, weights, is_weighted = [], [], False
    for first, second, data in graph.edges(data=True):
        pairs.append((index[first], index[second]))
        has_weight = weight is not False and key in data
        weights.append(as_weight(data[key], name_of[first], name_of[second]) if has_weight else 1.0)
        is_weighted |= has_weight
    if isinstance(weight, str) and not is_weighted:
        raise InputError(f"No edge has the attribute {quoted(weight)}. Name the one that holds the weights.")
    directed = graph.is_directed() and directed is not False
    rows, columns = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    attributes: dict[str, dict[Hashable, Any]] = {}
    for node, data in graph.nodes(data=True):
        for attribute, value in data.items():
            attributes.setdefault(attribute, {})[name_of[node]] = value
    note = reading(directed, f"the attribute {quoted(key)}" if is_weighted else None)
    return Contacts(names, weighted(names, rows, columns, np.array(weights), directed), attributes, (note,))


def as_weight(value: Any, first: Hashable, second: Hashable) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"Cell {quoted(first)} meets cell {quoted(second)} with weight {reprlib.repr(value)}. "
            "A weight must be a number."
        ) from None


def reading(directed: bool, weights: str | None) -> str:
    """The sentence that tells how a graph was read."""
    way = "directed (the first of a pair meets the second)" if directed else "undirected"
    return f"The graph is {way}, " + (f"with weights from {weights}." if weights else "and unweighted.")
