"""A game whose payoffs are linear in the profile, as one matrix of floats and one of Fractions."""

import itertools
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from bendixson.model.arrays import Floats, Ints, owners_of
from bendixson.model.stores import Blocks, Tensor
from bendixson.theory.equilibria.payoffs import exact_payoffs
from bendixson.theory.equilibria.search import REGRET_SLACK, Numbers, gains

FEW_DIGITS_LEFT = 1e-5
"""Below this ratio of a player's range to its largest payoff, floats are not trusted to subtract."""


@dataclass(frozen=True, eq=False)
class Polymatrix:
    """Dense matrices M such that `M @ x` is the payoff of every action."""

    store: Blocks | Tensor
    """Blocks, or the tensor of one or two players."""

    @property
    def blocks(self) -> Blocks:
        assert self.store.blocks is not None
        return self.store.blocks

    @property
    def offsets(self) -> Ints:
        return self.store.offsets

    @cached_property
    def size(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def owner(self) -> Ints:
        """The player of each action."""
        return owners_of(self.offsets)

    @cached_property
    def matrix(self) -> Floats:
        """M in floats, in the game's own units."""
        if isinstance(self.store, Tensor) and len(self.store.tensors) == 2:
            matrix, rows = np.zeros((self.size, self.size)), self.offsets[1]
            matrix[:rows, rows:], matrix[rows:, :rows] = self.store.tensors[0], self.store.tensors[1].T
            return matrix
        return self.blocks.matrix.toarray() + (self.owner[:, None] == self.owner) * self.blocks.own[:, None]

    @cached_property
    def exact(self) -> Numbers:
        """M in Fractions, in the game's own units."""
        matrix = np.full((self.size, self.size), Fraction(0))
        spans = [slice(*pair) for pair in itertools.pairwise(self.offsets)]
        for player, span in enumerate(spans):
            matrices, own = exact_payoffs(self.blocks, player)
            for other, block in matrices.items():
                matrix[span, spans[other]] = block
            matrix[span, span] += own[:, None]
        return matrix

    @cached_property
    def exact_scaled(self) -> Numbers:
        """`scaled` in Fractions."""
        return self._scaled(self.exact)[0]

    @cached_property
    def scaled(self) -> Floats:
        """M, shifted and scaled so that no player's actions ever differ in payoff by more than 1."""
        matrix, starts = self.matrix, self.offsets[:-1]
        magnitude = np.maximum.reduceat(abs(matrix).max(axis=1), starts)
        scaled, ranges = self._scaled(matrix / np.where(magnitude > 0, magnitude, 1)[self.owner, None])
        if ((ranges > 0) & (ranges < FEW_DIGITS_LEFT)).any():
            return self.exact_scaled.astype(float)
        return scaled

    def _scaled(self, matrix: Numbers) -> tuple[Numbers, Numbers]:
        starts = self.offsets[:-1]
        matrix = matrix - np.minimum.reduceat(matrix, starts)[self.owner]
        widest = np.maximum.reduceat(np.maximum.reduceat(matrix, starts), starts, axis=1)
        ranges = widest.sum(axis=1)
        return matrix / np.where(ranges > 0, ranges, 1)[self.owner, None], ranges

    def table(self, matrix: Numbers, pure: Ints) -> tuple[Numbers, Ints, Ints]:
        """The table of `pivoting`, with its basic and free variables, at a pure profile of flat indices."""
        actions, leader = np.arange(self.size), pure[self.owner]
        slacks = (matrix[leader] - matrix).T
        table = np.vstack([slacks[pure].sum(axis=0), slacks - slacks[leader]])
        # A leader's row is its probability, and its column is its slack, which lifts its player's others.
        one, led = matrix[0, 0] * 0 + 1, leader != actions
        table[0, pure] = one
        table[1 + actions[led], leader[led]] = -one
        table[1 + leader[led], actions[led]] = one
        return table, actions + self.size * led, np.concatenate([[-1], actions + self.size * ~led])

    def normalised(self, x: Floats) -> Floats:
        """Profiles whose probabilities rounding has moved, made to sum to 1."""
        return x / np.add.reduceat(x, self.offsets[:-1], axis=-1)[..., self.owner]

    def is_equilibrium(self, x: Floats) -> bool:
        return bool(gains(x, self.scaled @ x, self.offsets).max() <= REGRET_SLACK)
