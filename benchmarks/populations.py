"""Finite populations, against EGTtools and Nashpy, on one thread."""

import os
from collections.abc import Iterator

os.environ.setdefault("OMP_NUM_THREADS", "1")

import egttools
import nashpy
import networkx as nx
import numpy as np
from harness import Row, seconds
from scipy import sparse
from scipy.sparse import linalg

import bendixson as bx

HANDS = np.array([[1.0, 0, 3], [3, 1, 0], [0, 3, 1]])
STAG_HUNT = np.array([[4.0, 1], [3, 2]])


def timed(job, repeats=3):
    """The answer, and the seconds of a warm run."""
    return job(), seconds(job, repeats)


def imitation_rounds(rounds=1_000_000, size=999):
    game, rule = bx.Game.population(HANDS), bx.Imitation(size, 1.0, 0.015)
    _, ours = timed(lambda: bx.simulate(game, rule, start=[1 / 3] * 3, times=[rounds], threads=1))
    holder = egttools.games.Matrix2PlayerGameHolder(3, HANDS)
    peer = egttools.numerical.PairwiseComparisonNumerical(size, holder, 10**6)
    _, theirs = timed(lambda: peer.evolve(rounds, 1.0, 0.01, np.full(3, size // 3)), 2)
    return Row(f"imitation, {size} individuals, {rounds:,} rounds", ours, "EGTtools evolve", theirs)


def sampled_fixation(replicates=10_000, size=100):
    game, rule = bx.Game.population(STAG_HUNT), bx.Imitation(size, 0.05)
    found, ours = timed(lambda: bx.fixation(game, rule, method="sampled", replicates=replicates, threads=1))
    holder = egttools.games.Matrix2PlayerGameHolder(2, STAG_HUNT)
    peer = egttools.numerical.PairwiseComparisonNumerical(size, holder, 10**6)
    estimate, theirs = timed(lambda: peer.estimate_fixation_probability(0, 1, replicates, 10**7, 0.05), 1)
    note = f"{found.probability:.4f} against {estimate:.4f}"
    return Row(f"sampled fixation, {replicates:,} runs", ours, "EGTtools", theirs, note)


def their_fixation(payoff, size, selection):
    """The call to be timed. It keeps the holder, to which the peer only points."""
    holder = egttools.games.Matrix2PlayerGameHolder(len(payoff), payoff)
    kept = egttools.analytical.PairwiseComparison(size, holder), holder
    return lambda: kept[0].calculate_fixation_probability(0, 1, selection)


def their_stationary(payoff, size, selection, mutation):
    holder = egttools.games.Matrix2PlayerGameHolder(len(payoff), payoff)
    peer = egttools.analytical.PairwiseComparison(size, holder)
    chain = peer.calculate_transition_matrix(selection, mutation)
    system = (sparse.eye_array(chain.shape[0]) - chain.T).tocsc()
    weights = np.append(1, linalg.spsolve(system[1:, 1:], -system[1:, [0]].toarray()))
    return weights / weights.sum()


def exact_fixation(size):
    game, rule = bx.Game.population(STAG_HUNT), bx.Imitation(size, 0.005)
    found, ours = timed(lambda: bx.fixation(game, rule))
    exact, theirs = timed(their_fixation(STAG_HUNT, size, 0.005))
    assert np.isclose(found.probability, exact, rtol=1e-6, atol=0)
    return Row(f"exact fixation, {size:,} individuals", ours, "EGTtools", theirs)


def exact_stationary(size=100, theirs_mutation=0.01):
    # EGTtools mutates to the other actions only. This rate gives the same chain, but for its clock.
    odds = 1.5 * theirs_mutation / (1 - theirs_mutation)
    game, rule = bx.Game.population(HANDS), bx.Imitation(size, 1.0, odds / (1 + odds))
    found, ours = timed(lambda: bx.stationary(game, rule))
    exact, theirs = timed(lambda: their_stationary(HANDS, size, 1.0, theirs_mutation))
    assert np.allclose(np.sort(found.probabilities), np.sort(exact), rtol=0, atol=1e-8)
    note = "with a sparse solve in place of its dense eigenvectors"
    return Row(f"stationary distribution, {len(exact):,} states", ours, "EGTtools and SciPy", theirs, note)


def moran_rounds(name, graph=None, size=100, rounds=1_000_000, theirs_rounds=200):
    game = bx.Game.population(STAG_HUNT) if graph is None else bx.Game.social(graph, STAG_HUNT)
    rule = bx.Moran(size, mutation=0.02, fitness="linear")
    _, ours = timed(lambda: bx.simulate(game, rule, start=np.full(game.size, 0.5), times=[rounds], threads=1))
    links = None if graph is None else nx.to_numpy_array(graph)

    def play():
        shares = None if graph is None else links / links.sum(axis=1, keepdims=True)
        process = nashpy.Game(STAG_HUNT).moran_process(np.arange(size) % 2, 0.01, shares, links)
        for _ in zip(range(theirs_rounds), process):
            pass

    theirs = seconds(play) * rounds / theirs_rounds
    return Row(
        f"Moran, {name}, {rounds:,} rounds", ours, "Nashpy", theirs, f"scaled from {theirs_rounds} rounds"
    )


def rows() -> Iterator[Row]:
    yield imitation_rounds()
    yield sampled_fixation()
    yield exact_fixation(100)
    yield exact_fixation(1000)
    yield exact_stationary()
    yield moran_rounds("100 well mixed")
    yield moran_rounds("10x10 lattice", nx.grid_2d_graph(10, 10, periodic=True))
