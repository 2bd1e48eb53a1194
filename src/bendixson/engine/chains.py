"""Expected visits to the states of a sparse Markov chain, to full relative accuracy however rare.

States are eliminated as in the method of Grassmann, Taksar and Heyman, which never subtracts. They are
ordered so that fill stays within a narrow band, and numbers carry an exponent that cannot underflow.
"""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from bendixson.engine.compiling import kernel
from bendixson.engine.inlining import inline_methods
from bendixson.engine.structs import inline
from bendixson.engine.threads import check_in
from bendixson.model.arrays import Floats, Ints, offsets_of

MOST_PRODUCTS = 6e9
"""The largest elimination: some seconds."""
MOST_ENTRIES = 25_000_000
"""The largest band: 400 MB."""
_PRODUCTS_PER_CALL = 5e7
_ZERO = -(2**60)

Number = tuple[float, int]


class TooLarge(Exception):
    """The chain is past the limits of an exact solution."""


class Moves(NamedTuple):
    """Transitions between distinct states, each pair at most once."""

    states: int
    sources: Ints
    targets: Ints
    logs: Floats
    """The logarithms of their probabilities."""

    def pattern(self) -> sparse.csr_array:
        return sparse.csr_array((np.ones(len(self.logs)), (self.sources, self.targets)), (self.states,) * 2)

    def where(self, chosen: Any) -> "Moves":
        return Moves(self.states, self.sources[chosen], self.targets[chosen], self.logs[chosen])


@inline_methods
class _Wide(NamedTuple):
    """Numbers `mantissa * 2**exponent`."""

    mantissas: Floats
    exponents: Ints

    def read(self, place: Any) -> Number:
        """An entry, which is normalised on the way."""
        mantissa, shift = math.frexp(self.mantissas[place])
        self.mantissas[place] = mantissa
        self.exponents[place] = self.exponents[place] + shift if mantissa else _ZERO
        return mantissa, self.exponents[place]

    def add(self, place: Any, first: Number, second: Number) -> None:
        """Add a product to an entry."""
        held, added = self.exponents[place], first[1] + second[1]
        top = max(held, added)
        kept = self.mantissas[place] * _power(held - top)
        self.mantissas[place], self.exponents[place] = kept + first[0] * second[0] * _power(added - top), top


@inline
def _power(exponent: int) -> Any:
    """2 to a power that is at most 0, written straight into the bits of a float."""
    return np.int64((max(exponent, -1023) + 1023) << 52).view(np.float64)


@inline
def _ratio(first: Number, second: Number) -> Number:
    return first[0] / second[0], first[1] - second[1]


def _widened(length: int, places: Any, logs: Floats) -> _Wide:
    wide, finite = _Wide(np.zeros(length), np.full(length, _ZERO)), np.isfinite(logs)
    exponents = np.round(logs[finite] / math.log(2))
    wide.mantissas[places[finite]] = np.exp(logs[finite] - exponents * math.log(2))
    wide.exponents[places[finite]] = exponents
    return wide


def log_visits(moves: Moves, inside: Ints, log_entries: Floats) -> Floats:
    """The logarithm of the expected rounds spent in each state of `inside` before leaving them all.

    The chain enters at each with the given probability, and must be able to leave from each.
    """
    count = len(inside)
    order = csgraph.reverse_cuthill_mckee(moves.pattern()[inside][:, inside])
    rank = np.full(moves.states, -1)
    rank[inside[order]] = np.arange(count)
    rows, columns = rank[moves.sources], rank[moves.targets]
    leaves, stays = (rows >= 0) & (columns < 0), (rows >= 0) & (columns >= 0)
    log_exits = np.full(count, -np.inf)
    np.logaddexp.at(log_exits, rows[leaves], moves.logs[leaves])
    reach, bases, length = _band(rows[stays], columns[stays], count)
    table = _widened(length, bases[rows[stays]] + columns[stays], moves.logs[stays])
    exits, flows = (_widened(count, np.arange(count), logs) for logs in (log_exits, log_entries[order]))
    visits = _widened(count, np.arange(0), np.empty(0))
    calls = np.cumsum((reach - np.arange(count) + 8.0) ** 2) // _PRODUCTS_PER_CALL
    for first, last in itertools.pairwise([0, *np.flatnonzero(np.diff(calls)) + 1, count]):
        check_in()
        _eliminate(table, exits, flows, reach, bases, first, last)
    _substitute(table, exits, flows, reach, bases, visits)
    with np.errstate(divide="ignore"):
        return (np.log(visits.mantissas) + visits.exponents * math.log(2))[rank[inside]]


def _band(rows: Ints, columns: Ints, count: int) -> tuple[Ints, Ints, int]:
    """The last state that each can touch, where column 0 of its row would be stored, and the storage."""
    states = np.arange(count)
    reach = states.copy()
    np.maximum.at(reach, np.minimum(rows, columns), np.maximum(rows, columns))
    reach = np.maximum.accumulate(reach)
    earliest = np.searchsorted(reach, states)
    begins = offsets_of(reach - earliest + 1)
    if np.square(reach - states, dtype=float).sum() > MOST_PRODUCTS or begins[-1] > MOST_ENTRIES:
        raise TooLarge
    return reach, begins[:-1] - earliest, int(begins[-1])


@kernel
def _eliminate(
    table: _Wide, exits: _Wide, flows: _Wide, reach: Ints, bases: Ints, first: int, last: int
) -> None:
    """Route everything that passes through a state straight on. Its exit becomes its whole outflow."""
    for state in range(first, last):
        later, leaving = range(state + 1, reach[state] + 1), exits.read(state)
        for other in later:
            exits.add(state, table.read(bases[state] + other), (1.0, 0))
        outflow = exits.read(state)
        for other in later:
            flows.add(other, _ratio(flows.read(state), outflow), table.read(bases[state] + other))
            share = _ratio(table.read(bases[other] + state), outflow)
            if share[0] > 0:
                exits.add(other, share, leaving)
                _add_row(table, bases[other] + state + 1, share, bases[state] + state + 1, len(later))


@inline
def _add_row(table: _Wide, target: int, factor: Number, source: int, length: int) -> None:
    row = _Wide(table.mantissas[target:], table.exponents[target:])
    mantissas, exponents = table.mantissas[source:], table.exponents[source:]
    for column in range(length):
        row.add(np.uint64(column), factor, (mantissas[column], exponents[column]))


@kernel
def _substitute(table: _Wide, outflows: _Wide, flows: _Wide, reach: Ints, bases: Ints, visits: _Wide) -> None:
    for state in range(len(reach) - 1, -1, -1):
        for other in range(state + 1, reach[state] + 1):
            flows.add(state, visits.read(other), table.read(bases[other] + state))
        visits.add(state, _ratio(flows.read(state), outflows.read(state)), (1.0, 0))


def log_stationary(moves: Moves) -> Floats:
    """The logarithm of an irreducible chain's stationary distribution: its visits between returns to 0."""
    logs = np.full(moves.states, -np.inf)
    first = moves.where(moves.sources == 0)
    logs[first.targets], logs[0] = first.logs, 0
    if moves.states > 1:
        logs[1:] = log_visits(moves, np.arange(1, moves.states), logs[1:])
    logs -= logs.max()
    return logs - np.log(np.exp(logs).sum())


def log_absorption(moves: Moves, log_start: Floats, target: int) -> float:
    """The logarithm of the probability of ever reaching a state."""
    inside = csgraph.breadth_first_order(moves.pattern().T, target, return_predecessors=False)[1:]
    logs = np.full(moves.states, -np.inf)
    if len(inside):
        logs[inside] = log_visits(moves, inside, log_start[inside])
    last = moves.where(moves.targets == target)
    return min(0.0, float(np.logaddexp.reduce(logs[last.sources] + last.logs, initial=log_start[target])))
