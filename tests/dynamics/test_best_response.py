import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sample_games import SAMPLES

import bendixson as bx
from bendixson.limits.tangents import growth

RULE = bx.BestResponse()


@pytest.mark.parametrize("sample", SAMPLES)
def test_it_agrees_with_small_steps_in_which_sliding_is_chatter(sample):
    game, steps = sample().game, 2000
    run = bx.simulate(game, RULE, starts=40, until=1)
    x = run.start.copy()
    for _ in range(steps):
        target = np.hstack([np.eye(v.shape[1])[v.argmax(axis=1)] for v in game.split(game.action_payoffs(x))])
        x -= math.expm1(-1 / steps) * (target - x)
    errors = abs(run.final - x).max(axis=1)
    assert np.median(errors) < 3 / steps
    assert errors.max() < steps**-0.5  # Small steps circle a spiral's centre at about this distance.


def test_lanes_do_not_affect_each_other():
    game = bx.games.random_zero_sum()
    many = bx.simulate(game, RULE, starts=6, until=3)
    for start, final in zip(many.start, many.final):
        assert_allclose(bx.simulate(game, RULE, start=start, until=3).final, final, atol=1e-9)


def test_it_stops_at_the_mix_of_hawks_and_doves_at_the_exact_time():
    run = bx.simulate(bx.games.hawk_dove(), RULE, start=[0.1, 0.9], until=3)
    assert_allclose(run.x[:, 0], np.minimum(1 - 0.9 * np.exp(-run.t), 2 / 3), atol=1e-9)


def test_it_slides_along_a_tie_that_another_player_moves():
    # The population is indifferent when its first share equals that of the leader, who goes to 1/e^t.
    game = bx.Game.network({(0, 0): -np.eye(2), (0, 1): np.eye(2)}, own={1: [0, 1]})
    run = bx.simulate(game, RULE, start=[0, 1], until=5)
    assert_allclose(run.x[:, 0], np.minimum(1 - np.exp(-run.t), np.exp(-run.t)), atol=1e-9)


def test_it_slides_along_a_curved_tie():
    # Two players play pennies about 1/2 and x2 x3, which falls like exp(-2 t) while they keep up.
    tensors = np.zeros((4, 2, 2, 2, 2))
    tensors[0, 0, 0] += 1
    tensors[0, 0, :, 0, 0] -= 1
    tensors[1, :, 0] = np.array([-1, 1])[:, None, None]
    tensors[2, :, :, 0] = tensors[3, :, :, :, 1] = 1
    run = bx.simulate(bx.Game.normal_form(*tensors), RULE, start=[0.5, 0.2 * 0.8, 0.2, 0.8], until=0.5)
    assert_allclose(run.x[:, 0], 0.5, atol=1e-5)
    assert_allclose(run.x[:, 2], run.x[:, 4] * run.x[:, 6], atol=1e-5)


@pytest.mark.parametrize("game", [bx.games.matching_pennies(), bx.games.rock_paper_scissors()], ids=str)
def test_the_gain_from_deviating_in_a_zero_sum_game_falls_like_exp_minus_t(game):
    run = bx.simulate(game, RULE, starts=4, times=[0, 1, 5, 9, 40, 1e9])
    gains = sum(v.max(axis=-1) for v in game.split(game.action_payoffs(run.x)))
    assert_allclose(gains, gains[:, :1] * np.exp(-run.t), atol=1e-7)
    assert_allclose(run.final, 1 / game.shape[0], atol=1e-11)


def test_switches_that_accumulate_in_finite_time_end_at_the_centre():
    run = bx.simulate(bx.games.rock_paper_scissors(win=2), RULE, starts=4, until=4)
    assert_allclose(run.final, 1 / 3, atol=1e-9)


def test_an_orbit_near_an_unstable_centre_is_not_taken_for_one_that_spirals_in():
    game, start = bx.games.rock_paper_scissors(loss=1.1), 1 / 3 + np.array([1e-8, -1e-8, 0])
    final = bx.simulate(game, RULE, start=start, until=30).final
    assert game.action_payoffs(final).max() == pytest.approx(0, abs=1e-9)  # Shapley's triangle.


def test_tied_actions_keep_their_proportions():
    final = bx.simulate(bx.Game.normal_form([1.0, 1.0, 0.0]), RULE, start=[0.1, 0.3, 0.6]).final
    assert_allclose(final, [0.25, 0.75, 0], atol=1e-12)


def test_tangents_know_of_the_switches():
    game = bx.games.rock_paper_scissors(loss=2)
    states = bx.simulate(game, RULE).final[None].copy()
    vectors = np.array([[1.0], [-1.0], [0.0]]) / math.sqrt(2)
    logs = growth(RULE.flow(game), states, vectors, 500, 2).logs
    assert abs(logs[0, 1, 0]) < 2  # Along a cycle the exponent is 0. Without the switches it would be -1.


def test_a_large_game_takes_fixed_steps():
    cells = 600
    game = bx.Game.network({(cell, cell): [[0, 1], [3, 0]] for cell in range(cells)})
    run = bx.simulate(game, RULE, until=1)
    start, decay = run.start[::2], math.exp(-1)
    assert_allclose(run.final[::2], np.clip(0.25, start * decay, 1 - (1 - start) * decay), atol=1e-3)
