"""Whom agents meet in a round, and what each of their actions would have earned there.

Agents show each other only their odds: for each action but the last, the probability of playing it
or an earlier one, as a whole number out of `CERTAIN`. A million agents' odds fit a processor's cache.
"""

from typing import Any, NamedTuple

import numpy as np

from bendixson.engine.inlining import inline_methods, prefetch, unsigned, window
from bendixson.engine.random import Keys, Neighbours, halves, neighbours, quick_bits
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, Ints, frozen
from bendixson.model.game import Game
from bendixson.model.stores import Meetings, Tensor

CERTAIN = 2**30


@inline_methods
class Binary(NamedTuple):
    """The layout of agents with two actions, which the compiler then knows. First actions come first."""

    players: int

    def actions(self, agent: Any) -> Any:
        """An agent's actions. The length of a tuple is part of its type, so loops over it unroll."""
        return 0, 1

    def offset(self, agent: Any) -> Any:
        """Where an agent's actions begin in a flat profile."""
        return 2 * np.int64(agent)

    def place(self, array: Floats, agent: int, origin: int) -> tuple[int, int, int]:
        """An agent's `window` in a working array that begins with the agent `origin`."""
        return agent - origin, 2, len(array) >> 1


@inline_methods
class Ragged(NamedTuple):
    """The layout of agents with any numbers of actions: that of a flat profile."""

    players: int
    offsets: Ints

    def actions(self, agent: Any) -> Any:
        return range(self.offsets[agent + 1] - self.offsets[agent])

    def offset(self, agent: Any) -> Any:
        return self.offsets[agent]

    def place(self, array: Floats, agent: int, origin: int) -> tuple[int, int, int]:
        return self.offsets[agent] - self.offsets[origin], len(self.actions(agent)), 1


Layout = Binary | Ragged


class Meeting(NamedTuple):
    """Some players, from `begin` on, in one round of one replicate. An arena fills `draws` and `payoffs`."""

    begin: int
    key: np.uint64
    origin: int
    """The number of the replicate's player 0 among the agents of all replicates."""
    odds: Ints
    """Those of all agents."""
    draws: Keys
    """`quick_bits(key, player)`, whose first half decides the player's own action."""
    payoffs: Floats
    """A working array that begins with the agent numbered `begin`."""
    room: Ints
    """For two numbers a player."""


@inline
def action_of(layout: Layout, odds: Ints, agent: Any, half: Any) -> Any:
    """The action that an agent takes on half a draw."""
    action = 0
    for earlier in range(len(layout.actions(agent)) - 1):
        action += np.int64(half >> np.uint64(2)) >= odds[unsigned(layout.offset(agent) - agent + earlier)]
    return action


@inline
def _place(layout: Layout, meeting: Meeting, player: int) -> tuple[int, int, int]:
    return layout.place(meeting.payoffs, meeting.origin + player, meeting.begin)


@inline_methods
class Tissue(NamedTuple):
    """A social game: a cell meets one neighbour, who draws an action for this meeting alone."""

    graph: Neighbours
    rewards: Floats
    corners: Ints
    """Where each cell's matrix begins. Cells with no neighbour meet themselves, and have one of zeros."""

    def meet(self, layout: Layout, meeting: Meeting) -> None:
        # Two short loops keep more reads from memory in flight than a long one does.
        room = meeting.room
        for row in range(len(meeting.draws)):
            draw = meeting.draws[row] = quick_bits(meeting.key, meeting.begin + row)
            partner, half = self.graph.drawn(meeting.begin + row, draw)
            room[unsigned(2 * row)], room[unsigned(2 * row + 1)] = partner, half
            prefetch(meeting.odds, meeting.origin + np.int64(partner))
        for row in range(len(meeting.draws)):
            cell, partner = meeting.begin + row, meeting.origin + np.int64(room[unsigned(2 * row)])
            column = action_of(layout, meeting.odds, partner, room[unsigned(2 * row + 1)])
            corner, count = self.corners[unsigned(cell)] + column, len(layout.actions(cell))
            payoffs = window(meeting.payoffs, *_place(layout, meeting, cell))
            for action in layout.actions(cell):
                payoffs[action] = self.rewards[unsigned(corner + action * count)]


@inline_methods
class Network(NamedTuple):
    """A network game: a player is paid on all its edges, against the actions played in this round."""

    indptr: Ints
    against: Ints
    shares: Floats
    begins: Ints
    entries: Floats
    own: Floats

    def meet(self, layout: Layout, meeting: Meeting) -> None:
        for player in range(meeting.begin, meeting.begin + len(meeting.draws)):
            meeting.draws[player - meeting.begin] = quick_bits(meeting.key, player)
            payoffs = window(meeting.payoffs, *_place(layout, meeting, player))
            for action in layout.actions(player):
                payoffs[action] = self.own[layout.offset(player) + action]
            for edge in range(self.indptr[player], self.indptr[player + 1]):
                other = self.against[edge]
                played, spare = halves(quick_bits(meeting.key, other))
                # On an edge to itself a player meets another member of its population.
                column = action_of(
                    layout, meeting.odds, meeting.origin + other, spare if other == player else played
                )
                for action in layout.actions(player):
                    entry = self.begins[edge] + action * len(layout.actions(other)) + column
                    payoffs[action] += self.shares[edge] * self.entries[entry]


@inline_methods
class Table(NamedTuple):
    """A normal-form game: all players are paid for the one profile played in this round."""

    tensors: Floats
    strides: Ints

    def meet(self, layout: Layout, meeting: Meeting) -> None:
        profile, played = 0, meeting.room
        for player in range(layout.players):
            draw = meeting.draws[player] = quick_bits(meeting.key, player)
            played[player] = action_of(layout, meeting.odds, meeting.origin + player, halves(draw)[0])
            profile += self.strides[player] * played[player]
        for player in range(layout.players):
            payoffs = window(meeting.payoffs, *_place(layout, meeting, player))
            for action in layout.actions(player):
                shift = (action - played[player]) * self.strides[player]
                payoffs[action] = self.tensors[player, profile + shift]


Arena = Tissue | Network | Table


def arena_of(game: Game) -> Arena:
    store = game.store
    if isinstance(store, Meetings):
        rewards = np.concatenate([store.rewards, np.zeros_like(store.rewards[:1])])
        reward_of = np.where(np.diff(store.indptr), store.reward_of, len(rewards) - 1)
        corners = reward_of.astype(np.uint32) * rewards[0].size
        return Tissue(neighbours(store.indptr, store.against, store.weights), rewards.ravel(), corners)
    if isinstance(store, Tensor):
        strides = np.cumprod((1, *game.shape[:0:-1]))[::-1].copy()
        return Table(frozen(store.tensors.reshape(game.count, -1)), strides)
    indptr, against, begins = (a.astype(np.int64) for a in (store.indptr, store.against, store.begins))
    return Network(indptr, against, store.shares, begins, store.entries, store.own)
