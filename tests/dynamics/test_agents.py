"""Learning agents, against a plain loop and against the equations that they approach."""

import random

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import bendixson as bx

SQUARE = bx.games.experiment_1()
MEETS = [[0, 1, 3, 0], [2, 0, 0, 1], [0, 5, 1, 1], [0, 0, 0, 0]]
TWO = [[[1, 0], [0, 2]], [[0, 3], [1, 0]], [[-1, 1], [2, -2]], [[1, 0], [0, 1]]]
THREE = np.random.default_rng(1).integers(-2, 4, size=(4, 3, 3)).tolist()


def plain_hill_climbing(rewards, start, rounds, alpha, win, lose, explore, chance):
    """WoLF as its definition reads, one cell at a time. With win = lose it is PHC."""
    actions = range(len(start[0]))
    policy, mean = [list(p) for p in start], [[0.0 for _ in actions] for _ in start]
    values = [[0.0 for _ in actions] for _ in start]
    for now in range(1, rounds + 1):
        odds = [[(1 - explore) * p + explore / len(actions) for p in own] for own in policy]
        for cell, (p, q) in enumerate(zip(policy, values)):
            if not any(MEETS[cell]):
                continue
            partner = chance.choices(range(len(start)), MEETS[cell])[0]
            mine, theirs = (chance.choices(actions, odds[who])[0] for who in (cell, partner))
            q[mine] += alpha * (rewards[cell][mine][theirs] - q[mine])
            mean[cell] = [m + (p[a] - m) / now for a, m in enumerate(mean[cell])]
            step = win if sum((p[a] - mean[cell][a]) * q[a] for a in actions) > 0 else lose
            leaders = [a for a in actions if q[a] == max(q)]
            for loser in set(actions) - set(leaders):
                lost = min(p[loser], step / (len(actions) - 1))
                p[loser] -= lost
                for leader in leaders:
                    p[leader] += lost / len(leaders)
    return np.ravel(policy)


@pytest.mark.parametrize("rewards", [TWO, THREE])
@pytest.mark.parametrize(
    ("rule", "steps"), [(bx.PHC(0.3, 0.05, 0.2), (0.05, 0.05)), (bx.WoLF(0.3, 0.02, 0.08, 0.2), (0.02, 0.08))]
)
def test_hill_climbers_agree_with_a_plain_loop(rewards, rule, steps):
    start, chance = np.random.default_rng(0).dirichlet([3] * len(rewards[0]), 4), random.Random(0)
    slow = np.array([plain_hill_climbing(rewards, start, 25, 0.3, *steps, 0.2, chance) for _ in range(800)])
    fast = bx.simulate(bx.Game.social(MEETS, rewards), rule, start=start, starts=20_000, times=[25]).final
    for power in 1, 2:
        error = (slow**power).std(axis=0) / np.sqrt(len(slow))
        assert (abs((fast**power).mean(axis=0) - (slow**power).mean(axis=0)) <= 4 * error + 1e-12).all()


GAMES = {
    "social": bx.Game.social(MEETS, TWO),
    "social, three actions": bx.Game.social(MEETS, THREE),
    "population": bx.Game.population(THREE[0]),
    "network": bx.Game.network(
        {(0, 0): TWO[0], (0, 1): THREE[0][:2], (1, 2): [[1], [0], [3]]}, {1: [0, 2, 1]}
    ),
    "normal form": bx.Game.normal_form(*np.random.default_rng(2).normal(size=(3, 2, 4, 3))),
}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_one_sampled_step_is_the_gradient_on_average(game):
    start = np.concatenate([np.arange(2, count + 2) / np.arange(2, count + 2).sum() for count in game.shape])
    gradient = np.concatenate([2 * (v - v.mean()) for v in game.split(game.action_payoffs(start))])
    moves = bx.simulate(game, bx.SampledGradient(1e-3), start=start, starts=40_000, times=[1]).final - start
    assert_allclose(moves.mean(axis=0) / 1e-3, gradient, atol=4.5 * moves.std(axis=0).max() / 1e-3 / 200)


def test_a_long_step_is_projected_on_the_simplex():
    game = bx.Game.network({}, {"A": [0.25, 0.2, 0, -5]})
    final = bx.simulate(game, bx.SampledGradient(1), start=[0.25] * 4, times=[1]).final
    assert_allclose(final, [0.55 - 0.05 / 3, 0.45 - 0.05 / 3, 0.1 / 3, 0], atol=1e-15)


@pytest.mark.parametrize("rule", [bx.PHC(0.5, 0.3), bx.WoLF(), bx.SampledGradient(0.4)], ids=str)
def test_strategies_stay_probabilities_and_a_lone_cell_keeps_its_own(rule):
    run = bx.simulate(GAMES["social, three actions"], rule, starts=20, until=500)
    assert 0 <= run.x.min() <= run.x.max() <= 1 + 1e-15
    assert_allclose(run.x.reshape(-1, 3).sum(axis=1), 1, atol=1e-14)
    assert_array_equal(run.final[:, 9:], run.start[:, 9:])


def test_a_game_gives_the_same_run_as_a_table_and_as_a_network():
    first, second = np.array(THREE[0][:2]), np.array(THREE[1][:2])
    forms = bx.Game.normal_form(first, second), bx.Game.network({(0, 1): first, (1, 0): second.T})
    assert_array_equal(*(bx.simulate(game, bx.SampledGradient(), starts=3, until=200).x for game in forms))


@pytest.mark.parametrize("step", [1e-2, 1e-3, 1e-4])
def test_sampled_gradient_approaches_its_model_like_the_root_of_its_step(step):
    both = bx.side_by_side(SQUARE, bx.SampledGradient(step), start=[0.55] * 4, starts=300, times=[0, 5])
    assert_array_equal(both.agents.t, [0, round(5 / step)])
    assert both.distance[0] == 0
    assert both.distance[1] == pytest.approx(np.sqrt(5 * step), rel=0.12)


@pytest.mark.parametrize(("delta", "gap"), [(1e-3, 0.062), (1e-4, 0.017)])
def test_phc_approaches_a_sign_equation_and_not_the_gradient(delta, gap):
    both = bx.side_by_side(
        SQUARE, bx.PHC(10 * delta, delta), start=[0.9, 0.4, 0.8, 0.5], starts=200, times=[5]
    )
    misses = both.agents.final[:, ::2] - [0.0756, 0.0035, 0.0756, 0.0035]
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(gap, rel=0.25)
    assert both.distance[0] == pytest.approx(0.52, abs=0.02)


@pytest.mark.parametrize(
    ("alpha", "delta", "share"), [(0.1, 0.01, 0.46), (0.01, 0.001, 0.46), (0.1, 0.001, 0.13)]
)
def test_phc_swings_from_wall_to_wall_in_the_first_experiment(alpha, delta, share):
    times = np.arange(20 / delta, 200 / delta, 7)
    p = bx.simulate(SQUARE, bx.PHC(alpha, delta), start=[0.55] * 4, starts=10, times=times).x[..., ::2]
    assert p.mean() == pytest.approx(0.5, abs=0.01)
    assert np.mean((p < 1e-9) | (p > 1 - 1e-9)) == pytest.approx(share, abs=0.02)


def test_phc_leaves_the_unstable_rest_point_of_the_second_experiment_for_either_consensus():
    run = bx.simulate(
        bx.games.experiment_2(), bx.PHC(0.01, 0.001), start=[0.5] * 4, starts=400, times=[20_000]
    )
    firsts = run.final[:, ::2].sum(axis=1)
    assert_allclose(abs(firsts - 2), 2, atol=1e-9)
    assert np.mean(firsts > 2) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("rule", [bx.Moran, bx.DeathBirth, bx.Imitation])
def test_a_large_population_under_weak_selection_follows_the_replicator(rule):
    game = bx.Game.population([[-1, 2], [0, 1]])
    both = bx.side_by_side(game, rule(5000, 0.02), start=[0.1], starts=8, until=2)
    assert both.model.final[0] > 0.25
    assert both.bias.max() < 0.06


def tissue(cells, actions=2):
    chance = np.random.default_rng(0)
    graph = sparse.random_array((cells, cells), density=5 / cells, rng=chance)
    return bx.Game.social(
        graph, {"a": np.eye(actions), "b": 1 - np.eye(actions)}, types=chance.choice(["a", "b"], cells)
    )


@pytest.mark.parametrize(
    ("game", "rule", "starts"),
    [
        (tissue(150_001), bx.PHC(), 1),
        (tissue(100_001, 3), bx.WoLF(), 1),
        (SQUARE, bx.PHC(), 700),
        (tissue(50), bx.Moran(mutation=0.1), 7),
    ],
)
def test_runs_are_the_same_bit_for_bit_on_any_number_of_threads(game, rule, starts):
    one, *others = (
        bx.simulate(game, rule, starts=starts, times=[0, 3, 3, 8], threads=n).x for n in (1, 2, 3)
    )
    for other in others:
        assert_array_equal(one, other)


@pytest.mark.parametrize("rule", [bx.PHC(), bx.Imitation(mutation=0.1)], ids=str)
def test_a_replicate_depends_on_its_seed_but_not_on_the_times_or_on_later_replicates(rule):
    def final(**options):
        return bx.simulate(SQUARE, rule, start=[0.5] * 4, **options).final

    assert_array_equal(final(starts=30, until=400), final(starts=300, times=[400])[:30])
    assert not np.array_equal(final(starts=30, until=400), final(starts=30, until=400, seed=1))


def test_recording_means_by_type_is_averaging_whole_profiles():
    game = tissue(3000)
    whole, means = (bx.simulate(game, bx.PHC(), until=20, record=record) for record in (None, "types"))
    for kind in range(2):
        assert_allclose(means.x[:, 2 * kind], whole.x[:, ::2][:, game.store.reward_of == kind].mean(axis=1))
    assert_array_equal(means.final, whole.final)


def test_a_population_starts_from_the_nearest_counts_and_changes_one_individual_a_round():
    game = bx.games.matching_pennies()
    run = bx.simulate(game, bx.Moran(10, mutation=0.1), start=[0.52, 0.79], times=range(200))
    assert_allclose(run.x[0], [0.5, 0.5, 0.8, 0.2])
    assert set(np.round(abs(np.diff(run.x, axis=0)).sum(axis=1) * 10)) == {0, 2}


def test_cells_draw_their_first_actions_from_the_start():
    game = bx.Game.social(nx.cycle_graph(100), np.eye(3))
    first = bx.simulate(game, bx.DeathBirth(), start=[0.2, 0, 0.8] * 100, starts=200, times=[0]).final
    assert set(first.ravel()) == {0, 1}
    assert_allclose(first.reshape(-1, 3).mean(axis=0), [0.2, 0, 0.8], atol=0.012)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bx.PHC(alpha=0), "alpha must be a number above 0 and at most 1, not 0"),
        (lambda: bx.PHC(delta=1.5), "delta"),
        (lambda: bx.PHC(explore=float("nan")), "explore"),
        (lambda: bx.WoLF(lose="fast"), "lose"),
        (lambda: bx.SampledGradient(-1), "step"),
        (lambda: bx.simulate(SQUARE, bx.PHC(), times=[1e30]), "at most"),
        (lambda: bx.side_by_side(SQUARE, bx.Gradient()), "stochastic"),
        (lambda: bx.side_by_side(SQUARE, bx.Moran()), "well-mixed"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(bx.InputError, match=message):
        call()
