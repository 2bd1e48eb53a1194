"""A finite population as a Markov chain with every state listed."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from bendixson.dynamics.stochastic.fitness import payoff_range, within_populations
from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.engine.chains import Moves, TooLarge
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.stores import Blocks, Meetings

MOST_FLOWS = 5_000_000
"""States times pairs of cells, or pairs of actions, in the largest chain that is listed."""

Batch = tuple[Ints, Ints, Floats]


class Chain(NamedTuple):
    profiles: Floats
    counts: Ints
    """In each state, the individuals who take each action: of each population, or of the whole graph."""
    moves: Moves


def chain_of(game: Game, rule: PopulationRule) -> Chain:
    """Raises `TooLarge` before it spends time or memory."""
    with np.errstate(divide="ignore"):
        if isinstance(game.store, Meetings):
            return _on_graph(game, game.store, rule)
        return _well_mixed(game, rule)


def moves_of(states: int, batches: list[Batch]) -> Moves:
    nothing = np.arange(0), np.arange(0), np.empty(0)
    sources, targets, logs = map(np.concatenate, zip(nothing, *batches))
    return Moves(states, sources, targets, logs)


def _check_size(log_states: float, pairs: float) -> None:
    if log_states + math.log(pairs) > math.log(MOST_FLOWS):
        raise TooLarge


def _switches(
    rule: PopulationRule, fitness: Floats, shares: Floats, meets: Floats, actions: Any, count: int
) -> Iterator[tuple[Ints, Ints, int, Floats]]:
    """The states and groups in which an individual can switch to an action, that action, and the odds."""
    shares = np.log(shares)
    flows = rule.log_flows(fitness, shares, np.log(meets))
    updated = np.logaddexp.reduce(flows, axis=2) if rule.births_first else shares
    for action in range(count):
        copied = np.logaddexp.reduce(flows, axis=2, where=(actions == action)[:, None, :], initial=-np.inf)
        logs = np.logaddexp(
            np.log1p(-rule.mutation) + copied, np.log(rule.mutation) - np.log(count) + updated
        )
        states, groups = np.nonzero(np.isfinite(logs) & (actions != action))
        yield states, groups, action, logs[states, groups]


def _on_graph(game: Game, store: Meetings, rule: PopulationRule) -> Chain:
    cells, count = game.count, store.rewards.shape[1]
    _check_size(cells * math.log(count), cells**2)
    strides = count ** np.arange(cells)
    actions = np.arange(count**cells)[:, None] // strides % count
    pure = np.eye(count)[actions]
    profiles = pure.reshape(len(actions), -1)
    fitness = rule.checked_fitness(game).log(game.player_payoffs(profiles))
    meets = store.graph.toarray() / store.totals[:, None] + np.diag(np.diff(store.indptr) == 0)
    switches = _switches(rule, fitness, np.full(actions.shape, 1 / cells), meets[None], actions, count)
    batches = [
        (states, states + (action - actions[states, cell]) * strides[cell], logs)
        for states, cell, action, logs in switches
    ]
    return Chain(profiles, pure.sum(axis=1).astype(np.int64), moves_of(len(actions), batches))


def _well_mixed(game: Game, rule: PopulationRule) -> Chain:
    size, shape = rule.size, np.diff(game.offsets)
    _check_size(-(special.betaln(size + 1, shape) + np.log(size + shape)).sum(), (shape**2).sum())
    tables = [_compositions(size, count) for count in game.shape]
    lengths = [len(table) for table in tables]
    strides = np.cumprod([1, *lengths])
    ranks = np.arange(strides[-1])[:, None] // strides[:-1] % lengths
    counts = np.hstack([table[rank] for table, rank in zip(tables, ranks.T)])
    profiles, (change, constants) = counts / size, within_populations(game, size)
    payoffs = game.action_payoffs(profiles) + (change @ profiles.T).T + constants
    # An action that nobody takes has a meaningless payoff, which must not upset a logarithm.
    fitness = rule.checked_fitness(game).log(payoffs.clip(*payoff_range(game)))
    batches = []
    for player, (own, own_fitness) in enumerate(zip(game.split(counts), game.split(fitness))):
        count = own.shape[1]
        one, meets = np.eye(count, dtype=np.int64), _meets(own, size, rule.births_first)
        switches = _switches(rule, own_fitness, own / size, meets, np.arange(count)[None], count)
        for states, old, new, logs in switches:
            shift = _rank(own[states] - one[old] + one[new]) - ranks[states, player]
            batches.append((states, states + shift * strides[player], logs - math.log(game.count)))
    return Chain(profiles, counts, moves_of(len(counts), batches))


def _meets(counts: Any, size: int, itself: bool) -> Floats:
    """The probability that an individual with one action picks one with another, which may be `itself`."""
    excluded = int(not itself)
    return np.maximum(counts[:, None, :] - excluded * np.eye(counts.shape[1]), 0) / (size - excluded)


def log_retreats(game: Game, rule: PopulationRule) -> Floats:
    """In a two-action population game, the log odds that the first action's next step is down rather than up.

    There is one for each count from 1 to `size - 1`.
    """
    size = rule.size
    _check_size(math.log(size), 4)
    counts = np.stack([np.arange(1, size), np.arange(size - 1, 0, -1)], axis=1)
    assert isinstance(game.store, Blocks)
    payoffs = (_meets(counts, size, False) * game.store.block(0, 0)).sum(axis=2) + game.store.own
    with np.errstate(divide="ignore"):
        meets = np.log(_meets(counts, size, rule.births_first))
    flows = rule.log_flows(rule.checked_fitness(game).log(payoffs), np.log(counts / size), meets)
    return flows[:, 0, 1] - flows[:, 1, 0]


def _compositions(size: int, count: int) -> Ints:
    """Every way to share `size` individuals among `count` actions, in the order of `_rank`."""
    places = itertools.chain.from_iterable(itertools.combinations(range(size + count - 1), count - 1))
    bars = np.fromiter(places, dtype=np.int64).reshape(math.comb(size + count - 1, size), count - 1)
    shared = np.diff(bars, prepend=-1, append=size + count - 1) - 1
    return shared[np.argsort(_rank(shared))]


def _rank(counts: Ints) -> Ints:
    """The combinatorial number system, on the places of the bars between the actions' individuals."""
    bars = np.arange(1, counts.shape[1])
    return special.binom(counts[:, :-1].cumsum(axis=1) + bars - 1, bars).sum(axis=1).round().astype(np.int64)
