"""Who hears whom: components, cycles and orders, all in linear time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from bendixson.model.arrays import Bools, Ints, offsets_of


def adjacency(tails: Ints, heads: Ints, count: int) -> sparse.csr_array:
    places = tails.astype(np.int32, copy=False), heads.astype(np.int32, copy=False)
    return sparse.csr_array((np.ones(len(tails), dtype=bool), places), shape=(count, count))


def search_forest(tails: Ints, heads: Ints, roots: Ints, count: int) -> tuple[Ints, Ints]:
    """The vertices that the roots reach, breadth first, and every vertex's parent: itself if it has none."""
    graph = adjacency(np.append(tails, np.full(len(roots), count)), np.append(heads, roots), count + 1)
    order, parents = csgraph.breadth_first_order(graph, count)
    parents = parents[:count]
    return order[1:], np.where((parents < 0) | (parents == count), np.arange(count), parents)


def first_of_each(labels: Ints, members: Ints) -> Ints:
    """The first of `members` that has each label."""
    return members[np.unique(labels[members], return_index=True)[1]]


@dataclass(frozen=True, eq=False)
class Influence:
    """Player `listeners[e]` hears `heard[e]`, whose action changes its gains. `listeners` is sorted."""

    listeners: Ints
    heard: Ints
    count: int

    @staticmethod
    def of(paid: Ints, against: Ints, count: int) -> "Influence":
        """From sorted pairs, which may repeat."""
        fresh = np.ones(len(paid), dtype=bool)
        fresh[1:] = (paid[1:] != paid[:-1]) | (against[1:] != against[:-1])
        return (
            Influence(paid, against, count) if fresh.all() else Influence(paid[fresh], against[fresh], count)
        )

    @cached_property
    def indegrees(self) -> Ints:
        return np.bincount(self.listeners, minlength=self.count)

    @cached_property
    def _graph(self) -> sparse.csr_array:
        parts = (
            np.ones(len(self.heard)),
            self.heard.astype(np.int32),
            offsets_of(self.indegrees).astype(np.int32),
        )
        return sparse.csr_array(parts, shape=(self.count, self.count))

    @cached_property
    def components(self) -> Ints:
        """Each player's connected component, numbered from 0."""
        return csgraph.connected_components(self._graph, connection="weak")[1]

    @cached_property
    def ranks(self) -> Ints:
        """Strong components, numbered so that no player hears one of a higher rank."""
        return csgraph.connected_components(self._graph, connection="strong")[1]

    @cached_property
    def hears_itself(self) -> Bools:
        return np.bincount(self.listeners[self.listeners == self.heard], minlength=self.count) > 0

    @cached_property
    def cycle_sizes(self) -> Ints:
        """The size of each player's strong component, or 0 for a player on no cycle."""
        sizes = np.bincount(self.ranks)[self.ranks]
        return np.where((sizes > 1) | self.hears_itself, sizes, 0)

    @cached_property
    def predecessors(self) -> Ints:
        """One player whom each player hears, or -1."""
        predecessors = np.full(self.count, -1)
        predecessors[self.listeners] = self.heard
        return predecessors

    def with_any(self, players: Ints | Bools) -> Bools:
        """All players who share a component with one of these."""
        found = np.zeros(self.count, dtype=bool)
        found[self.components[players]] = True
        return found[self.components]

    def root_cycle(self, player: int) -> Ints:
        """The cycle of the player's component of indegree one, in order, or nothing if it has none."""
        labels = self.components
        return self.cycle_order(np.flatnonzero((labels == labels[player]) & (self.cycle_sizes > 0)))

    def cycle_order(self, players: Ints) -> Ints:
        """The players of whole root cycles, by component, and within it each after the one that it hears."""
        roots = first_of_each(self.components, players)
        order = search_forest(self.predecessors[players], players, roots, self.count)[0]
        return order[np.argsort(self.components[order], kind="stable")]
