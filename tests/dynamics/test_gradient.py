import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import bendixson as bx
from bendixson.dynamics.linear import velocity
from bendixson.dynamics.running import Batch, advance

MATCH, MISMATCH = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
PAIR = bx.Game.social([[0, 1], [1, 0]], [MATCH, MISMATCH])


def nearest_on_simplex(y):
    ordered = np.sort(y)[::-1]
    return np.maximum(y - ((ordered.cumsum() - 1) / np.arange(1, len(y) + 1)).max(), 0)


def plain_steps(game, x, step, rounds):
    for _ in range(rounds):
        x = np.concatenate([nearest_on_simplex(y) for y in game.split(x + 2 * step * game.action_payoffs(x))])
    return x


def tissue(cells, actions):
    rng = np.random.default_rng(actions)
    graph = sparse.random_array((cells, cells), density=4 / cells, rng=rng)
    return graph, rng.normal(size=(cells, actions, actions))


def test_wall_events_have_their_closed_form_times():
    # From the centre, the start has radius sqrt(0.32) and turns at rate 2 until p0 = 1.
    # Then p1 falls at rate 1.
    hit, release, *_ = bx.simulate(PAIR, start=[0.9, 0.9], until=1, tolerance=1e-12).events
    radius = math.sqrt(0.32)
    time = (math.pi / 4 - math.acos(0.5 / radius)) / 2
    assert hit[1:] == (0, "1", True) and release[1:] == (0, "1", False)
    assert (hit.time, release.time) == pytest.approx((time, time + math.sqrt(0.32 - 0.25)), abs=1e-10)


@pytest.mark.parametrize("depth", [1e-3, 1e-5, 1e-7])
def test_a_grazed_wall_is_not_missed(depth):
    start = 0.5 + (0.5 + depth) * np.array([0.6, 0.8])
    final = bx.simulate(PAIR, start=start, times=[1.0], tolerance=1e-11).final
    assert np.hypot(*(final[::2] - 0.5)) == pytest.approx(0.5, abs=1e-9)


def test_steps_agree_with_a_plain_loop():
    game = bx.Game.normal_form(*np.random.default_rng(0).normal(size=(3, 2, 3, 4)))
    run = bx.simulate(game, bx.GradientSteps(0.05), starts=5, until=30)
    assert_allclose(run.final[3], plain_steps(game, run.start[3], 0.05, 30), atol=1e-12)
    assert_allclose(run.average_x[3, -1], run.x[3, :-1].mean(axis=0), atol=1e-12)


def test_the_flow_with_many_actions_is_the_limit_of_small_steps():
    game = bx.Game.social(*tissue(12, 4))
    small_steps = bx.simulate(game, bx.GradientSteps(1e-5), times=[200_000]).final
    assert_allclose(bx.simulate(game, until=2).final, small_steps, atol=2e-4)


@pytest.mark.parametrize("actions", [2, 3])
def test_the_method_for_large_games_agrees_with_located_walls(actions):
    graph, rewards = tissue(60, actions)
    small = bx.simulate(bx.Game.social(graph, rewards), until=3, tolerance=1e-12)
    copies = bx.Game.social(sparse.block_diag([graph] * 10), np.tile(rewards, (10, 1, 1)))
    large = bx.simulate(copies, start=np.tile(small.start, 10), times=small.t)
    assert large.events is None
    assert_allclose(large.x[:, -small.game.size :], small.x, atol=3e-6)


def test_a_release_late_in_a_long_quiet_step_is_not_missed():
    # A falls slowly until t = 90, and B is released when A passes 0.11, at t = 79.
    edges = {(2 * i + 1, 2 * i): [[-0.89, 0.11], [0, 0]] for i in range(300)}
    game = bx.Game.network(edges, own={2 * i: [-0.01, 0] for i in range(300)})
    run = bx.simulate(game, bx.Gradient(), start=np.tile([0.9, 0.0], 300), times=[78, 85, 91], tolerance=1e-7)
    assert_allclose(run.x[:, 2], [0, 0.005 * 6**2, 0.005 * 11**2 + 0.11], atol=1e-5)


def test_a_huge_tissue_and_its_means_do_not_depend_on_the_threads():
    game = bx.games.lattice(side=220)
    one, two = (bx.simulate(game, times=[0.4, 1], record="mean", threads=threads) for threads in (1, 2))
    assert np.array_equal(one.x, two.x)
    assert np.array_equal(one.final, two.final)
    assert_allclose(one.x[-1], one.final.reshape(-1, 2).mean(axis=0))


def test_a_rest_point_with_a_tied_action_at_its_wall_takes_few_steps():
    random = np.random.default_rng(0)
    for payoff in random.integers(-1, 2, (100, 4, 4)):
        flow = bx.Gradient().flow(bx.Game.population(payoff))
        batch = Batch.of(flow, random.dirichlet(np.ones(4), 1), fuel=3000)
        advance(flow, batch, 100.0)
        assert batch.times[0] == 100


def test_the_velocity_at_a_vertex_points_to_the_better_action():
    game = bx.Game.population([[0, 0], [3, 3]])
    assert_allclose(velocity(game, bx.Gradient(), np.eye(2)), [[-3, 3], [0, 0]])
