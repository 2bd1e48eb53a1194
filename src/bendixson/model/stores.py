"""Payoff storage: a dense tensor, or sparse blocks for network, population and social games."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Bools, Floats, Ints, offsets_of, places_within


def _magnitude(values: Floats) -> float:
    return float(max(values.max(initial=0), -values.min(initial=0)))


@dataclass(frozen=True, eq=False)
class Tensor:
    """`tensors[i]` is player i's payoff, indexed by all players' actions."""

    tensors: Floats

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.tensors.shape[1:])

    @property
    def parts(self) -> tuple[Floats, ...]:
        """The arrays that hold the payoffs."""
        return (self.tensors,)

    @cached_property
    def magnitude(self) -> float:
        """The largest absolute payoff."""
        return _magnitude(self.tensors)

    @cached_property
    def influence(self) -> sparse.csr_array:
        """Entry (i, j) is true if j's action changes the differences between i's payoffs."""
        players = len(self.tensors)
        table = np.zeros((players, players), dtype=bool)
        for i, tensor in enumerate(self.tensors):
            gaps = np.diff(tensor, axis=i)
            table[i] = [j != i and np.diff(gaps, axis=j).any() for j in range(players)]
        return sparse.csr_array(table)

    @cached_property
    def blocks(self) -> "Blocks | None":
        """The same payoffs as blocks, for one or two players."""
        if len(self.tensors) == 1:
            return Blocks.of(self.offsets, {}, self.tensors[0])
        if len(self.tensors) == 2:
            edges = {(0, 1): self.tensors[0], (1, 0): self.tensors[1].T}
            return Blocks.of(self.offsets, edges, np.zeros(self.offsets[-1]))
        return None

    def action_payoffs(self, x: Floats) -> Floats:
        """The payoff of every action against profiles `x`, both of shape (profiles, size)."""
        if self.blocks is not None:
            return self.blocks.action_payoffs(x)
        result = np.empty_like(x)
        batch = max(1, 2**22 // self.tensors[0].size)  # Profiles at a time, to bound the outer products.
        for first in range(0, len(x), batch):
            rows = slice(first, first + batch)
            strategies = np.split(x[rows], self.offsets[1:-1], axis=1)
            for i, tensor in enumerate(self.tensors):
                others = np.ones((len(x[rows]), 1))
                for strategy in strategies[:i] + strategies[i + 1 :]:
                    others = (others[:, :, None] * strategy[:, None, :]).reshape(len(others), -1)
                table = np.moveaxis(tensor, i, -1).reshape(others.shape[1], -1)
                result[rows, self.offsets[i] : self.offsets[i + 1]] = others @ table
        return result


@dataclass(frozen=True, eq=False)
class Blocks:
    """A sum of two-player games along directed edges.

    Player i's edges are `indptr[i]:indptr[i + 1]`, sorted by `against`. Edge e pays i
    `weights[e] / totals[i]` times the row-major matrix that begins at `entries[begins[e]]`.
    Edges may share a matrix. `own` is a constant payoff for each action.
    """

    offsets: Ints
    indptr: Ints
    against: Ints
    weights: Floats
    totals: Floats
    begins: Ints
    entries: Floats
    own: Floats

    @staticmethod
    def of(offsets: Ints, edges: dict[tuple[int, int], Floats], own: Floats) -> "Blocks":
        """Blocks from one matrix per pair of player indices."""
        pairs = sorted(edges)
        players, against = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
        count = len(offsets) - 1
        return Blocks(
            offsets=offsets,
            indptr=offsets_of(np.bincount(players, minlength=count)),
            against=against.copy(),
            weights=np.ones(len(pairs)),
            totals=np.ones(count),
            begins=offsets_of([edges[pair].size for pair in pairs])[:-1],
            entries=np.concatenate([np.empty(0), *(edges[pair].ravel() for pair in pairs)]),
            own=own,
        )

    @property
    def blocks(self) -> "Blocks":
        return self

    @property
    def parts(self) -> tuple[Floats, ...]:
        """The arrays that hold the payoffs, before their weights."""
        return self.entries, self.own

    @cached_property
    def magnitude(self) -> float:
        """The largest absolute entry, before its weight."""
        return max(_magnitude(self.entries), _magnitude(self.own))

    @property
    def paid(self) -> Ints:
        """The player whom each edge pays."""
        return np.repeat(np.arange(len(self.totals), dtype=np.int32), np.diff(self.indptr))

    @property
    def populations(self) -> Ints:
        """The players who play against themselves."""
        return self.against[self.paid == self.against]

    @property
    def shares(self) -> Floats:
        """Each edge's normalised weight."""
        return self.weights / np.repeat(self.totals, np.diff(self.indptr))

    def block(self, player: int, edge: int) -> Floats:
        """The matrix of one of the player's edges, before its weight."""
        other = self.against[edge]
        rows, columns = (self.offsets[i + 1] - self.offsets[i] for i in (player, other))
        return self.entries[self.begins[edge] : self.begins[edge] + rows * columns].reshape(rows, columns)

    def cells(self) -> tuple[Ints, Ints, Ints, Floats]:
        """The edge, row, column and unweighted value of every entry of every edge's matrix."""
        counts, paid = np.diff(self.offsets), self.paid
        sizes = counts[paid] * counts[self.against]
        edge, place = np.repeat(np.arange(len(sizes)), sizes), places_within(sizes)
        row, column = np.divmod(place, counts[self.against][edge])
        return edge, row, column, self.entries[self.begins[edge] + place]

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """M, such that the actions' payoffs are `M @ x + own`. It has an entry for each of `cells`."""
        edge, row, column, value = self.cells()
        where = self.offsets[self.paid][edge] + row, self.offsets[self.against][edge] + column
        return sparse.csr_array((value * self.shares[edge], where), shape=(len(self.own),) * 2)

    def tabulated(self) -> Tensor:
        """The same payoffs at every pure profile, if there are no `populations`."""
        shape = np.diff(self.offsets).tolist()
        actions, tensors = np.indices(shape, sparse=True), np.empty((len(shape), *shape))
        for player, own in enumerate(np.split(self.own, self.offsets[1:-1])):
            tensors[player] = own[actions[player]]
        for edge, (player, other, share) in enumerate(zip(self.paid, self.against, self.shares)):
            tensors[player] += share * self.block(player, edge)[actions[player], actions[other]]
        return Tensor(tensors)

    def _matters(self) -> Bools:
        """For each edge, whether the opponent's action changes the differences between the rows."""
        edge, row, column, value = self.cells()
        here, stride = np.arange(len(edge)), np.diff(self.offsets)[self.against][edge]
        gaps = value - value[here - row * stride]
        return np.bincount(edge, gaps != gaps[here - column], len(self.against)) > 0

    @cached_property
    def influence(self) -> sparse.csr_array:
        """Entry (i, j) is true if j's action changes the differences between i's payoffs."""
        matters = self._matters() & (self.weights > 0)
        graph = sparse.csr_array((matters, self.against, self.indptr), (len(self.totals),) * 2, copy=True)
        graph.eliminate_zeros()
        return graph

    def action_payoffs(self, x: Floats) -> Floats:
        """The payoff of every action against profiles `x`, both of shape (profiles, size)."""
        return (self.matrix @ x.T).T + self.own


@dataclass(frozen=True, eq=False)
class Meetings(Blocks):
    """Blocks of a social game, in which cell i is paid `rewards[reward_of[i]]` whomever it meets.

    If the cells have types, `rewards` has one matrix for each of `types`.
    """

    rewards: Floats
    reward_of: Ints
    types: tuple[str, ...] | None

    @staticmethod
    def on(
        graph: sparse.csr_array, rewards: Floats, reward_of: Ints, types: tuple[str, ...] | None = None
    ) -> "Meetings":
        """Meetings on a graph in canonical form, with positive float weights, whose rows meet its columns."""
        cells, actions = len(reward_of), rewards.shape[1]
        totals = graph @ np.ones(cells)
        return Meetings(
            offsets=np.arange(cells + 1) * actions,
            indptr=graph.indptr,
            against=graph.indices,
            weights=graph.data,
            totals=np.where(totals > 0, totals, 1.0),
            begins=np.repeat(reward_of.astype(np.int32) * actions**2, np.diff(graph.indptr)),
            entries=rewards.reshape(-1),
            own=np.zeros(cells * actions),
            rewards=rewards,
            reward_of=reward_of,
            types=types,
        )

    @property
    def graph(self) -> sparse.csr_array:
        """The weights as they were given."""
        return sparse.csr_array((self.weights, self.against, self.indptr), (len(self.totals),) * 2)

    def _matters(self) -> Bools:
        matters = np.count_nonzero(np.diff(np.diff(self.rewards, axis=1), axis=2), axis=(1, 2)) > 0
        return np.repeat(matters[self.reward_of], np.diff(self.indptr))

    def action_payoffs(self, x: Floats) -> Floats:
        cells, actions = len(self.totals), self.rewards.shape[1]
        met = self.graph @ x.T.reshape(cells, -1) / self.totals[:, None]
        paid = np.einsum("iab,ibn->nia", self.rewards[self.reward_of], met.reshape(cells, actions, -1))
        return paid.reshape(x.shape)


def laid_out_alike(store: Tensor | Blocks, other: Tensor | Blocks) -> bool:
    """Whether each payoff of one has its counterpart in the same place of the other."""
    keys = ("offsets",) if isinstance(store, Tensor) else ("offsets", "indptr", "against", "begins")
    same = (np.array_equal(getattr(store, key), getattr(other, key)) for key in keys)
    return type(store) is type(other) and all(same)
