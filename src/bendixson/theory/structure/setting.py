"""A game as the theorems see it: the actions that can still be played, under one rule, from some starts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.model.arrays import (
    Bools,
    Floats,
    Ints,
    by_action,
    by_player,
    offsets_of,
    stretches,
    widest_gaps,
)
from bendixson.model.errors import quoted
from bendixson.model.game import Game
from bendixson.model.stores import Tensor
from bendixson.theory.structure import elimination
from bendixson.theory.structure.balance import Balance, balance
from bendixson.theory.structure.couplings import Couplings
from bendixson.theory.structure.graph import Influence
from bendixson.theory.structure.network import Network
from bendixson.theory.structure.separable import as_network

CLEAR_GAP = 1e-10
"""A gap between two actions' payoffs, as a share of the largest payoff, that rounding cannot have made."""


@dataclass(frozen=True, eq=False)
class Setting:
    """The facts are computed when a theorem first asks for them."""

    game: Game
    rule: Rule
    start: Floats | None
    """A flat profile of the whole game, or None for all starts."""
    kept: Bools
    """The actions of the whole game that are in play."""

    @cached_property
    def counts(self) -> Ints:
        return by_player(np.add, self.kept.astype(np.int64), self.game.offsets)

    @cached_property
    def tensors(self) -> Floats | None:
        """The payoffs of a normal-form game."""
        store = self.game.store
        if not isinstance(store, Tensor):
            return None
        if self.kept.all():
            return store.tensors
        return store.tensors[
            np.ix_(np.arange(self.game.count), *map(np.flatnonzero, self.game.split(self.kept)))
        ]

    @cached_property
    def network(self) -> Network | None:
        """The game as a sum of two-player games, if it is one."""
        blocks = self.game.store.blocks
        if blocks is not None:
            return Network.of(blocks).restricted(self.kept)
        assert self.tensors is not None
        return as_network(self.tensors, self._tensor_couplings)

    @cached_property
    def _tensor_couplings(self) -> Couplings:
        assert self.tensors is not None
        return Couplings.of_tensors(self.tensors)

    @property
    def couplings(self) -> Couplings:
        return self._tensor_couplings if self.network is None else self.network.couplings

    @cached_property
    def graph(self) -> Influence:
        return Influence.of(self.couplings.paid, self.couplings.against, self.game.count)

    @cached_property
    def agreements(self) -> Floats:
        """For each coupling: 1 if its mate has its sign, -1 if the other sign, and 0 if it has no mate."""
        signs, mates = np.sign(self.couplings.crosses), self.couplings.mates
        return np.where(mates >= 0, signs * signs[mates], 0)

    @cached_property
    def balance(self) -> Balance:
        count, couplings = self.game.count, self.couplings
        if not len(couplings.paid):
            return Balance(np.ones(count), np.zeros(0, dtype=bool), np.zeros(count, dtype=bool))
        eligible = ~self.graph.with_any(couplings.paid[self.agreements == 0])
        totals = np.ones(count) if self.network is None else self.network.blocks.totals
        return balance(couplings, self.graph, totals, eligible)

    @cached_property
    def rounds(self) -> Ints:
        """The round of strict dominance that removes each action of the whole game, or 0."""
        rounds = np.zeros(self.game.size, dtype=np.int64)
        if self.network is not None:
            rounds[self.kept] = elimination.network_rounds(self.network)
        elif self.tensors is not None:
            rounds[self.kept] = elimination.tensor_rounds(self.tensors)
        return rounds

    def undominated(self, players: Bools) -> "Setting":
        """The game left by iterated dominance among these players, which an orbit may enter anywhere."""
        removed = (self.rounds > 0) & by_action(players, self.game.offsets)
        return replace(self, start=None, kept=self.kept & ~removed)

    @cached_property
    def moving(self) -> Bools:
        """The players whose actions in play clearly pay differently at the start. None do without a start."""
        if self.start is None:
            return np.zeros(self.game.count, dtype=bool)
        offsets = offsets_of(self.counts)
        payoffs = self.game.action_payoffs(self.start)[self.kept]
        gaps = widest_gaps(payoffs, offsets)
        return gaps > CLEAR_GAP * self.game.store.magnitude

    def component_sums(self, values: Bools | Ints) -> Ints:
        """For each player, the sum of the players' values over its component."""
        return np.bincount(self.graph.components, values).astype(np.int64)[self.graph.components]

    @cached_property
    def dimensions(self) -> Ints:
        """For each player, the number of free probabilities in its component."""
        return self.component_sums(self.counts - 1)

    def profile(self, parts: Iterable[tuple[Ints, Floats]]) -> Floats:
        """A profile of the whole game from players and their coordinates. Others play uniformly."""
        offsets = offsets_of(self.counts)
        x = by_action(1 / self.counts, offsets)
        for players, coordinates in parts:
            free = self.counts[players] - 1
            x[stretches(offsets[players], free)] = coordinates
            x[offsets[players] + free] = 1 - np.add.reduceat(coordinates, offsets_of(free)[:-1])
        whole = np.zeros(self.game.size)
        whole[self.kept] = x
        return whole

    def name(self, player: Any) -> str:
        """A player, as a sentence shows it."""
        return f"player {quoted(self.game.names[player])}"

    def names(self, players: Ints) -> Any:
        """The players' names. Numbered cells stay one array."""
        names = self.game.names
        return names.start + names.step * players if isinstance(names, range) else [names[i] for i in players]
