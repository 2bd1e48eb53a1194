import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from references import cases
from rules_of_cases import rule_of
from scipy import sparse
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import softmax

import bendixson as bx

PENNIES = bx.Game.normal_form([[1, -1], [-1, 1]], [[-1, 1], [1, -1]])


def mixed_network(seed, scale=1.0, shift=0.0):
    rng, shape = np.random.default_rng(seed), (2, 3, 4, 1)
    pairs = [(0, 1), (1, 2), (2, 0), (2, 2), (1, 3), (3, 0)]
    edges = {(i, j): scale * rng.normal(size=(shape[i], shape[j])) + shift for i, j in pairs}
    return bx.Game.network(edges, own={1: scale * rng.normal(size=3)})


def tensor_game(seed, shape=(2, 3, 1, 3)):
    return bx.Game.normal_form(*np.random.default_rng(seed).normal(size=(len(shape), *shape)))


def in_probabilities(game, start, until, curvature, rates=1.0):
    """FoReL in the interior as x' = (v - weighted mean) / h''(x), with the integrals of x and the payoffs."""

    def slope(_, state):
        x = state[: game.size]
        v = game.action_payoffs(x)
        weights = game.split(1 / curvature(x))
        parts = [w * (own - w @ own / w.sum()) for w, own in zip(weights, game.split(v))]
        return np.concatenate([np.concatenate(parts) * rates, x, game.player_payoffs(x)])

    state = np.concatenate([start, np.zeros(game.size + game.count)])
    end = solve_ivp(slope, (0, until), state, "DOP853", rtol=1e-12, atol=1e-14).y[:, -1]
    return np.split(end, [game.size, 2 * game.size])


@pytest.mark.parametrize("case", cases("forel") + cases("cells"))
def test_reference_states(case):
    game, truth = bx.Game.from_dict(case["game"]), case["truth"]["state_at"]
    for starts in (None, 5):
        run = bx.simulate(
            game, rule_of(case), start=case["start"], starts=starts, until=truth["t"], tolerance=1e-12
        )
        assert abs(run.final - np.concatenate(truth["x"])).max() < 1e-6


@pytest.mark.parametrize("case", cases("reports", task="simulate"))
def test_inputs_that_broke_other_libraries(case):
    game = bx.Game.from_dict(case["game"])
    if "error" in case["expect"]:
        with pytest.raises(bx.InputError, match=r'start of player "P".* sum to 0 rather than 1'):
            bx.simulate(game, start=case["start"], until=case["t"])
    else:
        final = bx.simulate(game, start=case["start"], until=case["t"], tolerance=1e-12).final
        assert_allclose(final, np.concatenate(case["expect"]["x"]), rtol=1e-6)


@pytest.mark.parametrize("game", [mixed_network(1), tensor_game(2)], ids=["network", "tensor"])
@pytest.mark.parametrize(
    ("regularizer", "curvature"),
    [
        (bx.Entropy(), lambda x: 1 / x),
        (bx.LogBarrier(), lambda x: x**-2),
        (bx.Tsallis(0.3), lambda x: x**-1.7),
        (bx.Separable(lambda x: math.log(x) + 3 * x), lambda x: 1 / x + 3),
    ],
    ids=["entropy", "log-barrier", "tsallis", "own"],
)
def test_orbits_and_averages_agree_with_scipy(game, regularizer, curvature):
    rates = [1.0, 0.5, 2.0, 1.0]
    run = bx.simulate(game, bx.FoReL(regularizer, rates), starts=4, times=[0, 1.3, 3], tolerance=1e-12)
    x, total, earned = in_probabilities(game, run.start[2], 3, curvature, np.repeat(rates, game.shape))
    assert_allclose(run.final[2], x, atol=1e-9)
    assert_allclose(run.average_x[2, -1], total / 3, atol=1e-9)
    assert_allclose(run.average_payoffs[2, -1], earned / 3, atol=1e-9)
    assert_allclose(run.average_payoffs[2, 0], game.payoffs(run.start[2]))


def test_euclidean_scores_run_on_past_the_wall():
    # The second player's gap is t - 1, so p rises as t / 2. The first one's gap has slope 2 p - 1.
    game = bx.Game.network({(0, 1): [[1, -1], [0, 0]]}, own={1: [1, 0]})
    run = bx.simulate(game, bx.FoReL(bx.Euclidean()), start=[0, 0], times=[1, 2, 3], tolerance=1e-12)
    assert_allclose(run.x[:, ::2], [[0, 0.5], [0, 1], [0.5, 1]], atol=1e-9)


def test_euclidean_choice_is_the_nearest_point_of_the_simplex():
    own, start = np.array([0.0, 0.3, 1.0, 0.9]), np.array([0.7, 0.1, 0.2, 0.0])
    scores = start + 1.5 * own
    level = brentq(lambda level: np.maximum(scores - level, 0).sum() - 1, -5, 5, xtol=1e-14)
    run = bx.simulate(bx.Game.normal_form(own), bx.FoReL(bx.Euclidean()), start=start, until=1.5)
    assert_allclose(run.final, np.maximum(scores - level, 0), atol=1e-12)


@pytest.mark.parametrize("regularizer", [bx.Entropy(), bx.LogBarrier(), bx.Tsallis(0.9)])
def test_an_unplayed_action_stays_unplayed(regularizer):
    game = bx.Game.population([[9, 9, 9], [0, 0, 1], [0, 1, 0]])
    run = bx.simulate(game, bx.FoReL(regularizer), start=[0, 0.2, 0.8], until=1e4)
    assert not run.x[:, 0].any()
    assert_allclose(run.final, [0, 0.5, 0.5], atol=1e-7)


@given(st.integers(0, 100), st.floats(-1e3, 1e3), st.sampled_from([1e-30, 1e-6, 1.0, 1e6]))
def test_shifting_or_scaling_payoffs_only_rescales_time(seed, shift, scale):
    for rule in (bx.Replicator(), bx.Gradient()):
        moved = bx.simulate(mixed_network(seed, scale, shift * scale), rule, until=4 / scale).final
        assert_allclose(moved, bx.simulate(mixed_network(seed), rule, until=4).final, atol=1e-6)


def test_a_slow_player_cannot_make_a_step_jump_over_a_fast_ones_switch():
    # The second gap is t / 1e4, so the first is -200 + 2e4 log cosh(t / 2e4), whose slope starts at 0.
    game = bx.Game.network({(0, 1): [[1, -1], [0, 0]], (2, 0): [[1, 0], [0, 0]]}, own={1: [1e-4, 0]})
    crossing = 2e4 * math.acosh(math.exp(200 / 2e4))
    run = bx.simulate(game, start=[math.exp(-200), 0.5, 0.5], times=[crossing - 150, crossing, 1e5])
    assert_allclose(run.x[:2, 0], [0, 0.5], atol=1e-6)
    assert run.x[0, 4] == pytest.approx(0.5, abs=1e-6)


def test_results_do_not_depend_on_threads_or_on_other_starts():
    game = bx.games.sato()
    one, two = (bx.simulate(game, starts=300, until=200, threads=threads) for threads in (1, 2))
    assert_array_equal(one.x, two.x)
    assert_array_equal(
        bx.simulate(game, starts=one.start[::-7], times=one.t).x,
        bx.simulate(game, starts=one.start, times=one.t).x[::-7],
    )


@pytest.mark.parametrize("rule", [bx.Replicator(), bx.Gradient(), bx.GradientSteps(0.1)], ids=str)
def test_a_huge_orbit_is_the_same_on_any_number_of_threads(rule):
    game = bx.games.lattice(side=260)
    one, two = (bx.simulate(game, rule, times=[1, 2], tolerance=1e-3, threads=threads) for threads in (1, 2))
    assert_array_equal(one.x, two.x)


@pytest.mark.parametrize("rule", [bx.Replicator(), bx.Gradient(), bx.FoReL(bx.LogBarrier())])
@pytest.mark.parametrize("starts", [1, 20])
def test_a_run_does_not_depend_on_the_runs_before_it(rule, starts):
    game, options = mixed_network(3), {"starts": starts, "threads": 1}

    def interrupt(_):
        raise KeyboardInterrupt

    fresh = bx.simulate(mixed_network(3), rule, until=5, **options).x
    bx.simulate(game, rule, until=300, seed=1, **options)
    assert_array_equal(bx.simulate(game, rule, until=5, **options).x, fresh)
    with pytest.raises(KeyboardInterrupt):
        bx.simulate(game, rule, until=1e9, progress=interrupt, **options)
    assert_array_equal(bx.simulate(game, rule, until=5, **options).x, fresh)


@pytest.mark.parametrize(
    "game",
    [
        tensor_game(1, (2,) * 6),
        tensor_game(2, (3, 3, 3)),
        tensor_game(3, (4, 4)),
        bx.Game.social(np.tril(np.arange(1.0, 82).reshape(9, 9), 1), [[0, 3], [1, 2]]),
        bx.Game.network(
            {
                (i, j): np.sin(np.arange(9.0) * (i + 1) + j).reshape(3, 3)
                for i in range(6)
                for j in range(i + 1)
            }
        ),
    ],
    ids=["six players", "three actions", "two players", "unequal degrees", "self-play"],
)
def test_one_orbit_of_like_players_agrees_with_scipy(game):
    rates = np.linspace(0.5, 2, game.count)
    run = bx.simulate(game, bx.FoReL(rate=rates), times=[0.3, 1.1, 3])

    def profile(scores):
        return softmax(scores.reshape(game.count, -1), axis=1).ravel()

    def slope(_, scores):
        return np.repeat(rates, game.shape) * game.action_payoffs(profile(scores))

    exact = solve_ivp(slope, (0, 3), np.log(run.start), "DOP853", run.t, rtol=1e-13, atol=1e-13)
    assert_allclose(run.x, [profile(y) for y in exact.y.T], rtol=0, atol=1e-8)


def test_a_huge_game_of_separate_pairs_moves_like_each_pair():
    pairs, rewards = 60_000, np.array([[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]])
    graph = sparse.kron(sparse.eye_array(pairs), [[0, 1], [1, 0]])
    start = np.random.default_rng(0).random(2 * pairs)
    game = bx.Game.social(graph, np.tile(rewards, (pairs, 1, 1)))
    together = bx.simulate(game, bx.Replicator(), start=start, times=[1.0]).final
    apart = bx.simulate(PENNIES, starts=start.reshape(pairs, 2), times=[1.0]).final
    assert_allclose(together, apart.ravel(), atol=1e-8)


def test_regret_of_the_replicator_is_the_change_of_the_best_score():
    run = bx.simulate(bx.games.sato(), times=[7.0], tolerance=1e-12)
    assert_allclose(7 * run.regret[0], np.log(run.final / run.start).reshape(2, 3).max(axis=1), atol=1e-9)


def test_default_times_thin_out_and_results_are_frozen():
    run = bx.simulate(PENNIES, starts=50_000, until=0.1)
    assert run.x.nbytes <= 100e6
    assert (run.t[0], run.t[-1]) == (0, 0.1)
    assert not pickle.loads(pickle.dumps(bx.simulate(PENNIES))).x.flags.writeable


def test_the_table_has_a_row_for_each_start_and_time():
    run = bx.simulate(PENNIES, starts=3, times=[0, 1])
    table = run.to_pandas()
    assert table["start"].tolist() == [0, 0, 1, 1, 2, 2]
    assert_allclose(table["payoff of 0"], (2 * table["0: 0"] - 1) * (2 * table["1: 0"] - 1), atol=1e-15)


def test_chosen_players_are_columns_of_the_whole_run():
    game = mixed_network(3)
    assert_allclose(bx.simulate(game, record=[2, 0]).x, bx.simulate(game).x[:, [5, 6, 7, 8, 0, 1]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": [[1.2, -0.2], [0.5, 0.5]]}, "player 0 has a negative"),
        ({"starts": np.array([[0.5] * 4, [0.5, 0.5, 0.5, 0.6]])}, r"starts\[1\] of player 1"),
        ({"until": -1}, "until"),
        ({"times": [2, 1]}, "ascending"),
        ({"times": [1], "until": 2}, "not both"),
        ({"tolerance": 0}, "tolerance"),
        ({"starts": 10**12}, "memory"),
        ({"starts": 10**4, "times": np.arange(10**6)}, "GB"),
        ({"rule": bx.FoReL(rate=[1, 2, 3])}, "3 rates for 2 players"),
        ({"rule": bx.Replicator}, "brackets"),
        ({"rule": bx.GradientSteps(0.1), "times": [0.5]}, "rounds"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(bx.InputError, match=message):
        bx.simulate(PENNIES, **options)


def test_a_regularizer_must_be_convex():
    with pytest.raises(bx.InputError, match="must increase"):
        bx.Separable(lambda x: -x)


@pytest.mark.parametrize("tolerance", [1e-4, 1e-9, 1e-11])
@pytest.mark.parametrize("shape", [(2, 2, 2, 2), (3, 6, 2, 2)])
def test_an_ensemble_keeps_its_tolerance_against_scipy(shape, tolerance):
    game = bx.Game.normal_form(*np.random.default_rng(3).normal(size=(4, *shape)))
    run = bx.simulate(game, starts=5, times=[0.7, 2.5, 6], tolerance=tolerance)

    def profile(scores):
        return np.hstack([softmax(part) for part in game.split(scores)])

    for start, x in zip(run.start, run.x):
        exact = solve_ivp(
            lambda _, y: game.action_payoffs(profile(y)),
            (0, 6),
            np.log(start),
            "DOP853",
            run.t,
            rtol=1e-13,
            atol=1e-13,
        )
        assert_allclose(x, [profile(y) for y in exact.y.T], rtol=0, atol=10 * tolerance)


@pytest.mark.parametrize("slowness", [1e-3, 1e-9, 1e-14])
def test_an_ensemble_follows_slow_players_beside_a_fast_one(slowness):
    pennies = np.array([[1.0, -1], [-1, 1]])
    alone = bx.Game.network({(0, 1): pennies, (1, 0): -pennies})
    game = bx.Game.network({(0, 1): slowness * pennies, (1, 0): -slowness * pennies}, own={2: [1, 0]})
    run = bx.simulate(game, starts=6, times=[9 / slowness])
    expected = [bx.simulate(alone, start=start[:4], times=[9], tolerance=1e-13).final for start in run.start]
    assert_allclose(run.final[:, :4], expected, atol=1e-7)


def test_an_ensemble_crosses_long_stays_like_single_orbits():
    game = bx.games.asymmetric_pennies(players=3)
    run = bx.simulate(game, starts=6, times=[1e3, 1e5])
    for start, x in zip(run.start, run.x):
        assert_allclose(x, bx.simulate(game, start=start, times=run.t, tolerance=1e-13).x, atol=1e-4)


@pytest.mark.parametrize("starts", [1, 8])
def test_steps_grow_without_bound_once_nothing_moves(starts):
    game = bx.Game.normal_form([[3, 0], [5, 1]], [[3, 5], [0, 1]])
    assert_array_equal(bx.simulate(game, starts=starts, times=[1e200]).final, [[0, 1, 0, 1]] * starts)
