"""Minimax values against closed forms, and against the equilibria of zero-sum games."""

import numpy as np
from numpy.testing import assert_allclose

import bendixson as bx


def test_the_values_of_a_zero_sum_game_are_its_equilibrium_payoffs():
    for shape in (2, 2), (3, 5), (6, 4):
        for seed in range(4):
            payoff = np.random.default_rng(seed).normal(size=shape)
            game = bx.Game.normal_form(payoff, -payoff)
            assert_allclose(bx.minimax(game), bx.nash(game)[0].payoffs, atol=1e-12)


def test_values_follow_a_change_of_units():
    for scale, shift in (1e-9, 0), (1e9, 0), (1, 1e6):
        game = bx.Game.population(np.diag([1, 2, 3]) * scale + shift)
        assert_allclose((bx.minimax(game) - shift) / scale, [6 / 11])


def test_opponents_may_correlate():
    # Player 0 loses 1 if both others match its action. Independently they could do so 1/4 of the time.
    losses = np.zeros((2, 2, 2))
    losses[0, 0, 0] = losses[1, 1, 1] = -1
    assert_allclose(bx.minimax(bx.Game.normal_form(losses, losses, losses)), -0.5)


def test_a_network_has_the_values_of_its_normal_form():
    random = np.random.default_rng(0)
    ab, ac, ba, own = random.random((3, 2)), random.random((3, 4)), random.random((2, 3)), random.random(3)
    network = bx.Game.network({(0, 1): ab, (0, 2): ac, (1, 0): ba}, {0: own, 2: 2 * np.arange(4)})
    zero = np.zeros((3, 2, 4))
    tensors = (
        ab[:, :, None] + ac[:, None] + own[:, None, None],
        zero + ba.T[:, :, None],
        zero + 2 * np.arange(4),
    )
    assert_allclose(bx.minimax(network), bx.minimax(bx.Game.normal_form(*tensors)))


def test_a_long_ring_is_solved_in_several_batches():
    stakes = np.arange(1.0, 4001)
    game = bx.Game.network({(i, (i + 1) % 4000): [[0, 1], [p, 0]] for i, p in enumerate(stakes)})
    assert_allclose(bx.minimax(game), stakes / (stakes + 1))


def test_a_cell_has_the_value_of_its_rewards_unless_it_meets_nobody():
    graph = np.array([[0, 1, 3], [2, 0, 0], [0, 0, 0]])
    assert_allclose(bx.minimax(bx.Game.social(graph, [[0, 1], [3, 0]])), [0.75, 0.75, 0])
    rewards = np.array([np.eye(3), 2 * np.eye(3), np.eye(3)])
    assert_allclose(bx.minimax(bx.Game.social(graph, rewards)), [1 / 3, 2 / 3, 0])
