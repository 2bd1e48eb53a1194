"""The loop that all learning agents share. Rounds are synchronous: all meet, then all learn."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.arenas import (
    CERTAIN,
    Arena,
    Binary,
    Layout,
    Meeting,
    Ragged,
    action_of,
    arena_of,
)
from bendixson.dynamics.stochastic.runs import Launcher, StochasticRule
from bendixson.engine.inlining import unsigned, window
from bendixson.engine.random import Keys, bits, halves
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, Ints, offsets_of
from bendixson.model.game import Game
from bendixson.model.stores import Meetings, Tensor

TILE = 1024
"""Agents that meet, and then learn, together: few enough for the fastest cache."""
THREAD_SHARE = 50_000
"""The fewest agents that repay a thread of their own, which must be woken every round."""


class Crowd(NamedTuple):
    """The state of a few replicates, side by side as if they were one game."""

    keys: Keys
    explore: float
    policy: Floats
    values: Floats
    mean_policy: Floats
    odds: Ints
    """What the agents show of their policies, in even and in odd rounds."""


class Stint(NamedTuple):
    """The rounds from `first` to `last`, what to record, the players from `begin` to `end`, and room."""

    first: int
    last: int
    stops: Ints
    profiles: Floats
    begin: int
    end: int
    payoffs: Floats
    draws: Keys
    room: Ints


class Agent(NamedTuple):
    """One agent after one meeting, as a rule sees it. Arrays have an entry for each action."""

    actions: Sequence[int]
    policy: Floats
    values: Floats
    mean_policy: Floats
    payoffs: Floats
    played: int
    round: int


@dataclasses.dataclass(frozen=True)
class AgentRule(StochasticRule):
    """Base of agents. A subclass gives `play`, a kernel that hands its way of learning to `play_rounds`."""

    play: ClassVar[Callable[..., None]]

    def launcher(self, game: Game) -> Launcher:
        arena = arena_of(game)
        return lambda starts, keys, threads: _AgentRuns(self, game, arena, starts, keys, threads)

    def replicates_at_once(self, game: Game) -> int:
        return max(1, TILE // max(game.count, game.size // 4))

    def work(self, game: Game) -> float:
        edges = 0 if isinstance(game.store, Meetings | Tensor) else len(game.store.against)
        return (game.count + edges) * game.size / (2 * game.count)


class _AgentRuns:
    def __init__(self, rule: AgentRule, game: Game, arena: Arena, starts: Floats, keys: Keys, threads: int):
        policy = (starts.reshape(-1, 2).T if game.binary else starts).flatten()
        agents = len(keys) * game.count
        values, mean_policy = np.zeros((2, len(policy)))  # Pages that a rule never touches cost nothing.
        odds = np.zeros((2, len(policy) - agents), dtype=np.int32)
        layout: Layout = Binary(game.count)
        if not game.binary:
            layout = Ragged(game.count, offsets_of(np.tile(np.diff(game.offsets), len(keys))))
        crowd = Crowd(keys.copy(), getattr(rule, "explore", 0.0), policy, values, mean_policy, odds)
        self.play, self.fixed = type(rule).play, (dataclasses.astuple(rule), arena, layout, crowd)
        self.replicates, self.width, self.now = len(keys), len(policy), -1
        parts = max(1, min(threads, game.count // THREAD_SHARE))
        actions = min(len(policy), TILE * int(np.diff(game.offsets).max()))
        self.parts = [
            (begin, end, np.empty(actions), np.empty(TILE, np.uint64), np.empty(2 * TILE, np.uint32))
            for begin, end in itertools.pairwise(game.count * part // parts for part in range(parts + 1))
        ]

    def advance(self, until: int, stops: Ints) -> Floats:
        profiles = np.empty((self.replicates, len(stops), self.width // self.replicates))

        def play(part: int, first: int, last: int) -> None:
            self.play(*self.fixed, Stint(first, last, stops, profiles, *self.parts[part]))

        if len(self.parts) == 1:
            play(0, self.now + 1, until)
        else:  # The threads meet after every round, too often to start them anew as `run_all` does.
            with ThreadPoolExecutor(len(self.parts) - 1) as pool:
                for now in range(self.now + 1, until + 1):
                    others = [pool.submit(play, part, now, now) for part in range(1, len(self.parts))]
                    play(0, now, now)
                    for other in others:
                        other.result()
        self.now = until
        return profiles

    def profiles(self) -> Floats:
        _, _, layout, crowd = self.fixed
        policy = crowd.policy.reshape(2, -1).T if isinstance(layout, Binary) else crowd.policy
        return policy.reshape(self.replicates, -1)

    def take_over(self, other: "_AgentRuns") -> None:
        for ours, theirs in zip(self.fixed[-1][2:], other.fixed[-1][2:]):
            ours[:] = theirs
        self.now = other.now


@inline
def play_rounds(learn: Any, settings: Any, arena: Arena, layout: Layout, crowd: Crowd, stint: Stint) -> None:
    """Play the stint's rounds; round 0 only shows the starts. Several replicates share one tile."""
    stop = 0
    while stop < len(stint.stops) and stint.stops[stop] < stint.first:
        stop += 1
    for now in range(stint.first, stint.last + 1):
        for begin in range(stint.begin, stint.end, TILE):
            players = min(TILE, stint.end - begin)
            agents = players * len(crowd.keys)
            if now > 0:
                _meet(arena, layout, crowd, stint, now, begin, players)
                _learn(learn, settings, layout, crowd, stint, now, begin, agents)
            _show(layout, crowd, crowd.odds[now & 1], begin, agents)
        while stop < len(stint.stops) and stint.stops[stop] == now:
            _record(layout, crowd, stint, stop)
            stop += 1


@inline
def _meet(
    arena: Arena, layout: Layout, crowd: Crowd, stint: Stint, now: int, begin: int, players: int
) -> None:
    for replicate in range(len(crowd.keys)):
        key, origin = bits(crowd.keys[replicate], now), replicate * layout.players
        draws = stint.draws[origin : origin + players]
        meeting = Meeting(begin, key, origin, crowd.odds[(now - 1) & 1], draws, stint.payoffs, stint.room)
        arena.meet(layout, meeting)


@inline
def _learn(
    learn: Any, settings: Any, layout: Layout, crowd: Crowd, stint: Stint, now: int, begin: int, agents: int
) -> None:
    shown = crowd.odds[(now - 1) & 1]
    for row in range(agents):
        place = layout.place(crowd.policy, begin + row, 0)
        agent = Agent(
            layout.actions(begin + row),
            window(crowd.policy, *place),
            window(crowd.values, *place),
            window(crowd.mean_policy, *place),
            window(stint.payoffs, *layout.place(stint.payoffs, begin + row, begin)),
            action_of(layout, shown, begin + row, halves(stint.draws[row])[0]),
            now,
        )
        learn(settings, agent)


@inline
def _show(layout: Layout, crowd: Crowd, shown: Ints, begin: int, agents: int) -> None:
    for agent in range(begin, begin + agents):
        policy, total = window(crowd.policy, *layout.place(crowd.policy, agent, 0)), 0.0
        count = len(layout.actions(agent))
        for action in range(count - 1):
            total += (1 - crowd.explore) * policy[action] + crowd.explore / count
            shown[unsigned(layout.offset(agent) - agent + action)] = np.int32(total * CERTAIN + 0.5)


@inline
def _record(layout: Layout, crowd: Crowd, stint: Stint, stop: int) -> None:
    for replicate in range(len(crowd.keys)):
        profile = stint.profiles[replicate, stop]
        for player in range(stint.begin, stint.end):
            policy = window(crowd.policy, *layout.place(crowd.policy, replicate * layout.players + player, 0))
            for action in layout.actions(player):
                profile[unsigned(layout.offset(player) + action)] = policy[action]
