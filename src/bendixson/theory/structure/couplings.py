"""Couplings: how a switch by one player changes what another gains by a switch."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.theory.structure.signs import cross_differences


@dataclass(frozen=True, eq=False)
class Couplings:
    """The cross differences that are not zero, in order of `paid`. With two actions, an edge's one is its u.

    Each compares an action of `paid` and one of `against` with their last ones. `rows` and `columns` number
    these two switches, so that the coupling in the other direction has them exchanged.
    """

    paid: Ints
    against: Ints
    rows: Ints
    columns: Ints
    corners: Floats
    """The four payoffs of each, as the rows P00, P01, P10, P11."""
    weights: Floats
    crosses: Floats

    @staticmethod
    def among(
        paid: Ints, against: Ints, rows: Ints, columns: Ints, corners: Floats, weights: Floats
    ) -> "Couplings":
        """Those of the candidates that are not zero."""
        crosses = cross_differences(corners)
        parts = paid, against, rows, columns, corners, weights, crosses
        kept = (crosses != 0) & (weights != 0)
        return Couplings(*(parts if kept.all() else (part[..., kept] for part in parts)))

    @staticmethod
    def of_tensors(tensors: Floats) -> "Couplings":
        """Those of a normal-form game of several players, at every profile of the other players."""
        size = tensors[0].size
        profiles = np.arange(size).reshape(tensors.shape[1:])
        candidates = []
        for i, j in permutations(range(len(tensors)), 2):
            places = np.moveaxis(profiles, (i, j), (0, 1))
            corners = np.broadcast_arrays(
                places[:-1, :-1], places[:-1, -1:], places[-1:, :-1], places[-1, -1]
            )
            corner_places = np.reshape(corners, (4, -1))
            pair = np.full((2, corner_places.shape[1]), [[i], [j]])
            candidates.append(np.concatenate([pair, corner_places]))
        table = np.concatenate(candidates, axis=1)
        paid, against, profile = table[:3]
        payoffs = tensors.reshape(-1)[paid * size + table[2:]]
        rows, columns = paid * size + profile, against * size + profile
        return Couplings.among(paid, against, rows, columns, payoffs, np.ones(len(paid)))

    @cached_property
    def mates(self) -> Ints:
        """The index of the coupling in the other direction, or -1 if that one is zero."""
        if not len(self.rows):
            return self.rows
        span = max(self.rows.max(), self.columns.max()) + 1
        keys, wanted = self.rows * span + self.columns, self.columns * span + self.rows
        order = np.argsort(keys, kind="stable")
        found = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
        return np.where(keys[found] == wanted, found, -1)
