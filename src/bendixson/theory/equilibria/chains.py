"""Every extreme equilibrium of a two-action game in which each player heeds at most one other.

A player's drive, the payoff of its first action less that of its second, is linear in its predecessor's
probability p of the first action, and may change sign at a threshold. At an extreme equilibrium each p
is 0, 1, or the threshold of a follower. So each player has a short ladder of levels; the predecessor's
level makes it take the lowest, the highest, or any; and only the rings constrain the choices.
"""

from fractions import Fraction

import numpy as np

from bendixson.model.arrays import Bools, Ints, offsets_of
from bendixson.model.game import Game
from bendixson.model.stores import Blocks, Tensor
from bendixson.theory.equilibria import ladders as loops
from bendixson.theory.equilibria.payoffs import exact_payoffs, intended
from bendixson.theory.equilibria.search import Budget, Found, Numbers

FAINT = 1e-4
"""A drive below this share of the largest payoff is recomputed exactly."""
CLOSE = 1e-10
"""So are thresholds this close to each other, which is more than the error that other drives can leave."""
FEW_PLAYERS = 30
"""With at most this many players, all drives are exact."""
MANY_PLAYERS = 2_000
"""With more than this many, the loops are compiled."""


def is_chain(game: Game) -> bool:
    """Whether every player has two actions and at most one predecessor."""
    return game.binary and bool(np.diff(game.store.influence.indptr).max() <= 1)


def chain_equilibria(game: Game, budget: Budget, exact: bool) -> Found:
    """The extreme equilibria, as far as the budget goes."""
    ladders, heights = _ladders(game, exact)
    count = game.count
    plan = loops.Plan(
        np.empty(count, np.int64), np.full(count, -1), np.zeros(count, bool), np.zeros((count, 3, 3), bool)
    )
    levels, assumed = np.full(count, -1), np.zeros(count, np.int64)
    arrange, advance = loops.arrange, loops.advance
    with budget.paused():
        if count > MANY_PLAYERS:
            from bendixson.theory.equilibria.compiled import advance, arrange
        arrange(ladders, plan)
        advance(ladders, plan, levels, assumed)
    chosen = [levels.copy()]
    while (more := advance(ladders, plan, levels, assumed)) and not budget.shortfall(len(chosen)):
        chosen.append(levels.copy())
    first = heights[offsets_of(ladders.top + 1)[:-1] + np.array(chosen)]
    found = Found(list(np.stack([first, 1 - first], axis=-1).reshape(len(first), -1)), "following thresholds")
    if more:
        found.shortfall = budget.shortfall(len(chosen))
    else:
        found.links = _links(ladders, np.array(chosen))
    return found


def _ladders(game: Game, exact: bool) -> tuple[loops.Ladders, Numbers]:
    """The ladders, and the probability at each of their levels, player after player."""
    influence, predecessor = game.store.influence, np.arange(game.count)
    heeds = np.diff(influence.indptr) > 0
    predecessor[heeds] = influence.indices
    (low, high), thresholds = _drives(game, predecessor, exact)
    high = np.where(heeds, high, low)
    followers = _siblings(low * high < 0, predecessor, thresholds)
    parent, threshold = predecessor[followers], thresholds[followers]
    new = np.ones(len(followers), dtype=bool)
    new[1:] = (parent[1:] != parent[:-1]) | (threshold[1:] != threshold[:-1])
    top = 1 + np.bincount(parent[new], minlength=game.count)
    turn = np.select([low == 0, high == 0], [0, top[predecessor]], -1)
    turn[followers] = np.cumsum(new) - offsets_of(top - 1)[parent]
    starts, zero = offsets_of(top + 1), Fraction(0) if exact else 0.0
    heights = np.full(starts[-1], zero)
    heights[starts[1:] - 1], heights[starts[parent] + turn[followers]] = zero + 1, threshold
    return loops.Ladders(predecessor, top, turn, low, high), heights


def _siblings(turning: Bools, predecessor: Ints, thresholds: Numbers) -> Ints:
    """The players that have a threshold, sorted by predecessor and then by threshold."""
    players = np.flatnonzero(turning)
    return players[np.lexsort((thresholds[players], predecessor[players]))]


def _drives(game: Game, predecessor: Ints, exact: bool) -> tuple[Ints, Numbers]:
    """The sign of each drive at p = 0 and at p = 1, and its threshold where those are opposite."""
    store = game.store
    payoffs = game.action_payoffs(np.tile([[0.0, 1.0], [1.0, 0.0]], game.count))
    drives = payoffs[:, ::2] - payoffs[:, 1::2]
    signs, thresholds = np.sign(drives).astype(np.int64), _thresholds(drives)
    doubtful = (abs(drives) <= FAINT * abs(payoffs).max()).any(axis=0) | exact | (game.count <= FEW_PLAYERS)
    players = _siblings(signs[0] != signs[1], predecessor, thresholds)
    close = (np.diff(predecessor[players]) == 0) & (np.diff(thresholds[players]) <= CLOSE)
    doubtful[players[1:][close]] = doubtful[players[:-1][close]] = True
    thresholds = thresholds.astype(object if exact else float)
    if doubtful.any():
        examples, kind = _kinds(store, np.flatnonzero(doubtful))
        drives = np.array([_exact_drives(store, player) for player in examples]).T
        signs[:, doubtful] = np.sign(drives).astype(np.int64)[:, kind]
        thresholds[doubtful] = _thresholds(drives).astype(thresholds.dtype)[kind]
    return signs, thresholds


def _thresholds(drives: Numbers) -> Numbers:
    return drives[0] / np.where(drives[0] == drives[1], 1, drives[0] - drives[1])


def _kinds(store: Tensor | Blocks, players: Ints) -> tuple[Ints, Ints]:
    """One of each group of these players whose payoffs are plainly the same, and each one's group."""
    if isinstance(store, Tensor):
        return players, np.arange(len(players))
    single = np.diff(store.indptr)[players] == 1
    keys = np.zeros((len(players), 7))
    keys[:, 0] = np.where(np.diff(store.indptr)[players] > 1, players, -1)
    keys[:, 1:3] = store.own.reshape(-1, 2)[players]
    keys[single, 3:] = store.entries[store.begins[store.indptr[players[single]], None] + np.arange(4)]
    _, first, kind = np.unique(keys.view("V56")[:, 0], return_index=True, return_inverse=True)
    return players[first], kind


def _exact_drives(store: Tensor | Blocks, player: int) -> Numbers:
    """A player's drives when all play their second action, and when all play their first."""
    if isinstance(store, Tensor):
        payoffs = intended(np.moveaxis(store.tensors[player], player, 0).reshape(2, -1)[:, [0, -1]])
    else:
        matrices, own = exact_payoffs(store, player)
        payoffs = sum(matrices.values(), np.column_stack([own, own]))
    return (payoffs[0] - payoffs[1])[::-1]


def _links(ladders: loops.Ladders, levels: Ints) -> list[tuple[int, int]]:
    """Pairs of equilibria that differ in one indifferent player, found by hashing the others' levels."""
    always = (ladders.below == 0) & (ladders.above == 0)
    varies = levels.min(axis=0) < levels.max(axis=0)
    which, player = np.nonzero(((levels[:, ladders.predecessor] == ladders.turn) | always) & varies)
    weights = np.random.default_rng(0).integers(2**64, size=len(always), dtype=np.uint64)
    terms = (levels + 1).astype(np.uint64) * weights
    hashes = terms.sum(axis=1)[which] - terms[which, player]
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    joined = which[first][group] != which
    return list(zip(which[first][group][joined].tolist(), which[joined].tolist()))
