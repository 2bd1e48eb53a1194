"""PHC agents on a tissue, against vectorised NumPy and Mesa, and on two threads."""

import time
from collections.abc import Iterator

import mesa
import numpy as np
from harness import Row, seconds
from scipy import sparse

import bendixson as bx

ALPHA, DELTA, EXPLORE = 0.1, 0.01, 0.1
REWARDS = {"matcher": [[1, 0], [0, 1]], "mismatcher": [[0, 1], [1, 0]]}


def tissue(cells):
    """Each cell meets 4 to 10 others from anywhere, which is the worst case for a cache."""
    random = np.random.default_rng(0)
    rows = np.repeat(np.arange(cells), random.integers(4, 11, cells))
    graph = sparse.csr_array(
        (np.ones(len(rows)), (rows, random.integers(cells, size=len(rows)))), (cells, cells)
    )
    return bx.Game.social(graph.sign(), REWARDS, types=random.choice(list(REWARDS), cells))


def ours(game, rounds, threads=1):
    start, rule = np.full(game.size, 0.5), bx.PHC(ALPHA, DELTA, EXPLORE)
    return bx.simulate(game, rule, start=start, times=[rounds], threads=threads).final[::2]


def in_numpy(game, rounds):
    store, cells, random = game.store, game.count, np.random.default_rng(0)
    first, degree, evens = store.indptr[:-1], np.diff(store.indptr), 2 * np.arange(cells)
    rewards, corner = store.rewards.ravel(), 4 * store.reward_of
    policy, values, draws = np.full(cells, 0.5), np.zeros(2 * cells), np.empty((3, cells))
    for _ in range(rounds):
        random.random(out=draws)
        odds = (1 - EXPLORE) * policy + EXPLORE / 2
        partner = store.against.take(first + (draws[0] * degree).astype(np.intp))
        mine, theirs = draws[1] >= odds, draws[2] >= odds.take(partner)
        played = evens + mine
        old = values.take(played)
        values[played] = old + ALPHA * (rewards.take(corner + 2 * mine + theirs) - old)
        policy += DELTA * np.sign(values[::2] - values[1::2])
        np.clip(policy, 0, 1, out=policy)
    return policy


class Cell(mesa.Agent):
    def __init__(self, model, rewards):
        super().__init__(model)
        self.rewards, self.policy, self.values, self.neighbours = rewards, 0.5, [0.0, 0.0], []

    def act(self):
        return self.random.random() >= (1 - EXPLORE) * self.policy + EXPLORE / 2

    def meet(self):
        mine, theirs = self.act(), self.random.choice(self.neighbours).act()
        self.values[mine] += ALPHA * (self.rewards[mine][theirs] - self.values[mine])

    def climb(self):
        first, second = self.values
        self.policy = min(1.0, max(0.0, self.policy + DELTA * ((first > second) - (first < second))))


def in_mesa(game):
    """A function that plays rounds. Building the model is not timed."""
    model, store = mesa.Model(seed=0), game.store
    cells = [Cell(model, store.rewards[kind].tolist()) for kind in store.reward_of]
    for cell, neighbours in zip(cells, np.split(store.against, store.indptr[1:-1])):
        cell.neighbours = [cells[other] for other in neighbours]

    def play(rounds):
        for _ in range(rounds):
            model.agents.do("meet")
            model.agents.do("climb")

    return play


def against_numpy(game, rounds):
    mine, theirs = (abs(run(game, rounds) - 0.5).mean() for run in (ours, in_numpy))
    assert abs(mine - theirs) < 0.01
    mine, theirs = (seconds(lambda run=run: run(game, rounds), repeats=2) for run in (ours, in_numpy))
    millions = game.count * rounds / 1e6
    note = f"{millions / mine:.0f} against {millions / theirs:.0f} million updates a second"
    return Row(f"PHC, {game.count:,} cells, {rounds:,} rounds", mine, "NumPy", theirs, note)


def rows() -> Iterator[Row]:
    small, large = tissue(10**4), tissue(10**6)
    first = against_numpy(small, 3000)
    yield first
    play = in_mesa(small)
    yield Row(
        first.job, first.ours, "Mesa", 100 * seconds(lambda: play(30)), "Mesa's time for 30 rounds, times 100"
    )
    yield against_numpy(large, 100)
    one, two = (seconds(lambda n=n: ours(large, 300, n), clock=time.perf_counter) for n in (1, 2))
    yield Row("PHC, 1,000,000 cells, 300 rounds, two threads", two, "one thread", one)
