"""Welfare figures against hand computations and the order that their definitions impose."""

import itertools
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.theory.optimum import network_optimum

CHICKEN = np.array([[6, 2], [7, 0]])


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1e6, 0), (1, 1e6)])
def test_a_mediator_beats_every_nash_equilibrium_of_chicken(scale, shift):
    # Both yield with probability m, each alone with a, neither with d. Obedience is m <= 2a and a >= 2d.
    result = bx.welfare(bx.Game.normal_form(CHICKEN * scale + shift, CHICKEN.T * scale + shift))
    figures = [result.optimum, result.best_correlated, result.best_nash, result.worst_nash]
    assert_allclose((np.array(figures) - 2 * shift) / scale, [12, 10.5, 28 / 3, 9])
    assert_allclose((result.worst_correlated - 2 * shift) / scale, 7.2)
    assert_allclose(result.attained["best_correlated"].probabilities, [0.5, 0.25, 0.25])


def test_the_price_of_anarchy_needs_a_positive_worst_welfare():
    dilemma = np.array([[3, 0], [5, 1]])
    assert bx.welfare(bx.Game.normal_form(dilemma, dilemma.T)).price_of_anarchy == 3
    result = bx.welfare(bx.Game.normal_form(dilemma - 1, dilemma.T - 1))
    assert result.price_of_anarchy is None
    assert "not positive" in result.skipped["price_of_anarchy"]


def test_a_coarse_equilibrium_can_avoid_the_ties_of_rock_paper_scissors():
    # Winning in turn earns 1/2 each, and no fixed action earns more than 1/3.
    wins = np.roll(np.eye(3), 1, axis=0)
    result = bx.welfare(bx.Game.normal_form(wins, wins.T))
    assert_allclose([result.best_coarse, result.best_nash], [1, 2 / 3])


@pytest.mark.parametrize("shape", [(4, 4), (3, 3, 3)])
def test_wider_kinds_of_equilibrium_have_wider_ranges(shape):
    r = bx.welfare(bx.Game.normal_form(*np.random.default_rng(3).random((len(shape), *shape))))
    figures = [r.optimum, r.best_coarse, r.best_correlated, r.best_nash, r.worst_nash, r.worst_correlated]
    assert (np.diff([*figures, r.worst_coarse, r.minimax.sum()]) <= 1e-9).all()
    assert (r.price_of_anarchy is None) == (len(shape) == 3)


def test_the_optimum_of_a_population_may_be_mixed():
    # Hawks at p earn the population 1 - 2 p^2 + p, which peaks at p = 1/4.
    result = bx.welfare(bx.Game.population([[0, 3], [0, 1]]))
    assert_allclose([result.optimum, *result.attained["optimum"]], [9 / 8, 1 / 4, 3 / 4])
    assert "population" in result.skipped["best_correlated"]


def test_the_optimum_of_a_network_is_the_best_of_its_pure_profiles():
    random, shape = np.random.default_rng(0), (2, 3, 4, 2, 3)
    edges = {(i, j): random.normal(size=(shape[i], shape[j])) for i, j in itertools.permutations(range(5), 2)}
    game = bx.Game.network(edges, {2: random.normal(size=4)})
    best = max(game.payoffs(list(pure)).sum() for pure in itertools.product(*map(np.eye, shape)))
    assert_allclose(bx.welfare(game).optimum, best)
    assert_allclose(game.payoffs(network_optimum(game, game.store, 60)).sum(), best)


def test_a_long_ring_skips_only_what_is_too_large():
    result = bx.welfare(bx.games.asymmetric_pennies(players=100, p=3))
    assert_allclose([result.optimum, result.best_nash, result.worst_nash], [200, 200, 75])
    assert set(result.skipped) == {"best_coarse", "worst_coarse", "best_correlated", "worst_correlated"}
    data = json.loads(json.dumps(pickle.loads(pickle.dumps(result)).to_dict(), allow_nan=False))
    assert data["best_coarse"] is None
    assert "too many pure profiles" in result.summary()
