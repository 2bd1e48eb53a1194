"""Labels for stochastic rules."""

import re

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.limits.replicates import observe, observe_each

HAWK_DOVE = bx.Game.population([[-1, 3], [0, 1]])


def seen(game, rule, start, **options):
    return observe(game, rule, game.profile(start), **options)


@pytest.mark.parametrize(
    ("alpha", "delta", "period"), [(0.1, 0.01, 3.73), (0.01, 0.001, 3.68), (0.1, 0.001, 2.45)]
)
def test_phc_oscillates_in_the_first_experiment(alpha, delta, period):
    limit = seen(bx.games.experiment_1(), bx.PHC(alpha, delta), [0.55] * 4)
    assert (limit.kind, limit.proved, limit.point) == ("periodic", False, None)
    assert limit.period * delta == pytest.approx(period, rel=0.02)
    assert limit.amplitude == pytest.approx(0.5, abs=0.01)
    assert_allclose(limit.mean, 0.5, atol=0.02)


def test_sampled_gradient_keeps_the_period_of_its_model():
    limit = seen(bx.games.experiment_1(), bx.SampledGradient(0.01), [0.55] * 4)
    assert limit.period * 0.01 == pytest.approx(np.pi, rel=0.02)


def test_replicates_that_reach_different_consensuses_are_undecided_and_counted():
    limit = seen(bx.games.experiment_2(), bx.PHC(), [0.5] * 4)
    assert (limit.kind, limit.welfare) == ("undecided", None)
    counts = re.findall(r"(\d+) settled", limit.evidence)
    assert len(counts) == 2
    assert sum(map(int, counts)) == 16


@pytest.mark.parametrize("rule", [bx.SampledGradient(0.002), bx.Imitation(400, 1, 0.001)], ids=str)
def test_noise_round_a_stable_mixture_is_settled(rule):
    limit = seen(HAWK_DOVE, rule, [0.1])
    assert (limit.kind, limit.proved) == ("equilibrium", False)
    assert_allclose(limit.point, [2 / 3, 1 / 3], atol=0.01)
    assert_allclose(limit.welfare, 1 / 3, atol=0.03)


def test_a_population_on_a_graph_is_judged_by_its_shares():
    game, rule = bx.Game.social(nx.cycle_graph(9), [[1, 1], [0, 0]]), bx.DeathBirth(selection=2, mutation=0.1)
    larger = bx.Game.social(nx.cycle_graph(120), [[1, 1], [0, 0]])
    limit = seen(larger, rule, [0.5] * 120, budget=0.01)
    assert limit.kind == "equilibrium"
    assert limit.point[::2].mean() == pytest.approx(bx.stationary(game, rule).mean[0], abs=0.01)


def test_a_slow_drift_is_not_settled():
    game = bx.Game.network({}, {"quick": [1, 0], "slow": [1e-6, 0]})
    assert seen(game, bx.SampledGradient(0.02), [0.5, 0.5]).kind == "undecided"


def test_two_unrelated_periods_are_not_one():
    assert seen(bx.games.torus(), bx.SampledGradient(0.002), [0.1] * 4, budget=0.03).kind == "undecided"


def test_too_small_a_budget_is_said():
    assert "budget" in seen(HAWK_DOVE, bx.SampledGradient(1e-12), [0.1]).evidence


def test_each_start_is_labelled_alike_however_the_batch_is_cut():
    game, rule = bx.Game.population(np.eye(2)), bx.SampledGradient(0.005)
    starts = np.array([[p, 1 - p] for p in (0.05, 0.95, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5)])
    whole = observe_each(game, rule, starts, threads=2)
    assert_allclose([limit.point for limit in whole[:2]], [[0, 1], [1, 0]], atol=1e-9)
    assert [x.to_dict() for x in observe_each(game, rule, starts[3:], first=3)] == [
        x.to_dict() for x in whole[3:]
    ]
