"""A polymatrix game on some of its actions, which still holds the numbers that were put in."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints, by_player, offsets_of, owners_of, places_within
from bendixson.model.stores import Blocks, Meetings
from bendixson.theory.exact import Exact, rationals
from bendixson.theory.structure.couplings import Couplings
from bendixson.theory.structure.signs import weighted_gaps

_AT_ONCE = 2**15


@dataclass(frozen=True, eq=False)
class Network:
    """The actions of `blocks` that are left, with `own` counted `own_weights / totals` times.

    The last action of a player is the reference: a *coordinate* is the probability of any other one,
    and its *drive* is what that action pays more than the last. Drives are `A @ coordinates + c`.
    """

    blocks: Blocks
    own_weights: Floats
    offsets: Ints
    actions: Ints
    """For each action left, its number among the player's actions in `blocks`."""

    @staticmethod
    def of(blocks: Blocks, own_weights: Floats | None = None) -> "Network":
        weights = blocks.totals if own_weights is None else own_weights
        return Network(blocks, weights, blocks.offsets, places_within(np.diff(blocks.offsets)))

    def restricted(self, kept: Bools) -> "Network":
        counts = by_player(np.add, kept.astype(np.int64), self.offsets)
        return replace(self, offsets=offsets_of(counts), actions=self.actions[kept])

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def paid(self) -> Ints:
        return self.blocks.paid

    @cached_property
    def _widths(self) -> Ints:
        return np.diff(self.blocks.offsets)

    @cached_property
    def first_coordinates(self) -> Ints:
        return self.offsets - np.arange(len(self.offsets))

    def edges_of(self, players: Ints) -> tuple[Ints, Ints]:
        """The edges that pay these players, and for each the place of its player in `players`."""
        begins = self.blocks.indptr[players]
        degrees = self.blocks.indptr[players + 1] - begins
        owners = np.repeat(np.arange(len(players)), degrees)
        return begins[owners] + places_within(degrees), owners

    def entries(self, edges: Any, rows: Any, columns: Any) -> Floats:
        """Unweighted payoffs, by indices that broadcast. Row or column -1 is the last action."""
        paid, against = self.paid[edges], self.blocks.against[edges]
        row = self.blocks.begins[edges] + self._action(paid, rows) * self._widths[against]
        return self.blocks.entries[row + self._action(against, columns)]

    def own(self, players: Any, rows: Any) -> Floats:
        return self.blocks.own[self.blocks.offsets[players] + self._action(players, rows)]

    def _action(self, players: Any, places: Any) -> Ints:
        return self.actions[self.offsets[players] + places % self.counts[players]]

    def _switches(self, edges: Ints) -> tuple[Ints, Ints, Ints]:
        """Each edge once for every pair of its players' coordinates, and those two."""
        rows, columns = self.counts[self.paid[edges]] - 1, self.counts[self.blocks.against[edges]] - 1
        sizes = rows * columns
        row, column = np.divmod(places_within(sizes), np.repeat(columns, sizes))
        return np.repeat(edges, sizes), row, column

    @cached_property
    def couplings(self) -> Couplings:
        edges, row, column = self._switches(np.arange(len(self.paid)))
        corners = np.empty((4, len(edges)))
        for first in range(0, len(edges), _AT_ONCE):  # The indices take more memory than the payoffs.
            some = slice(first, first + _AT_ONCE)
            last = np.full_like(row[some], -1)
            places = np.array([[row[some]], [last]]), np.array([[column[some], last]])
            corners[:, some] = self.entries(edges[some], *places).reshape(4, -1)
        paid, against = self.paid[edges], self.blocks.against[edges]
        rows, columns = self.first_coordinates[paid] + row, self.first_coordinates[against] + column
        del row, column
        return Couplings.among(paid, against, rows, columns, corners, self.blocks.weights[edges])

    @cached_property
    def slopes(self) -> Floats:
        """The entry of A for each coupling."""
        couplings = self.couplings
        return couplings.crosses * couplings.weights / self.blocks.totals[couplings.paid]

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        """d0 and d1: each player's first drive when all play their first, or their last, action."""
        edges, players = np.arange(len(self.paid)), np.arange(len(self.counts))
        groups = np.concatenate([self.paid, players])
        weights = np.concatenate([self.blocks.weights, self.own_weights])

        def drive(column: int) -> Floats:
            first, last = (np.append(self.entries(edges, r, column), self.own(players, r)) for r in (0, -1))
            return weighted_gaps(groups, weights, first, last, len(players)) / self.blocks.totals

        return drive(0), drive(-1)

    @property
    def weakly_dominant(self) -> Bools:
        """Among players with two actions and one predecessor, those whose drive never changes sign."""
        return np.sign(self.ends[0]) * np.sign(self.ends[1]) >= 0

    def thresholds(self, players: Ints) -> Floats:
        """The predecessor's strategy that leaves each of these indifferent, if none is `weakly_dominant`."""
        d0, d1 = (end[players] for end in self.ends)
        return d1 / (d1 - d0)

    def indifferent_to_uniform(self) -> Bools:
        """The players whose own payoffs are equal, and on each of whose edges all rows have one sum."""
        widths = self.counts[self.blocks.against]
        sizes = self.counts[self.paid] * widths
        edges, places = np.repeat(np.arange(len(sizes)), sizes), places_within(sizes)
        row, column = np.divmod(places, widths[edges])
        groups = np.arange(len(edges)) - column
        first, last = self.entries(edges, row, column), self.entries(edges, -1, column)
        uneven = weighted_gaps(groups, np.ones(len(edges)), first, last, len(edges)) != 0
        players = owners_of(self.offsets)
        biased = self.own(players, places_within(self.counts)) != self.own(players, -1)
        return (
            np.bincount(np.append(self.paid[edges[uneven]], players[biased]), minlength=len(self.counts)) == 0
        )

    def system(self, players: Ints) -> tuple[Exact, Exact]:
        """A and c as rationals, for sorted players who hear no others."""
        edges, owners = self.edges_of(players)
        weights, totals = rationals(self.blocks.weights[edges]), rationals(self.blocks.totals[players])
        own_shares = rationals(self.own_weights[players]) / totals
        if isinstance(self.blocks, Meetings):  # Their stored totals are rounded sums.
            totals = np.array([weights[owners == k].sum() or 1 for k in range(len(players))], dtype=object)
        firsts = offsets_of(self.counts[players] - 1)
        first_of = dict(zip(players.tolist(), firsts.tolist()))
        matrix, constant = np.zeros((firsts[-1],) * 2, dtype=object), np.zeros(firsts[-1], dtype=object)
        for k, player in enumerate(players):
            here, actions = slice(firsts[k], firsts[k + 1]), np.arange(self.counts[player])
            own = rationals(self.own(player, actions)) * own_shares[k]
            constant[here] = own[:-1] - own[-1]
            for edge, weight in zip(edges[owners == k], weights[owners == k]):
                other = int(self.blocks.against[edge])
                block = rationals(self.entries(edge, actions[:, None], np.arange(self.counts[other])))
                gaps = (block[:-1] - block[-1]) * (weight / totals[k])
                constant[here] += gaps[:, -1]
                if other in first_of:
                    there = slice(first_of[other], first_of[other] + self.counts[other] - 1)
                    matrix[here, there] = gaps[:, :-1] - gaps[:, -1:]
        return matrix, constant
