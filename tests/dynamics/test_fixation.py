"""Fixation probabilities and stationary distributions, against closed forms and plain linear algebra."""

import itertools
import json
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

import bendixson as bx

RULES = [bx.Moran, bx.DeathBirth, bx.Imitation]
HAWK_DOVE = [[-1, 2], [0, 1]]
UNEVEN = np.array([[0, 1, 3, 0], [2, 0, 0, 1], [0, 5, 1, 1], [1, 0, 2, 0]])


def constant(r):
    return [[r, r], [1, 1]]


def log_ratios(payoff, size, selection):
    """Of stepping down to stepping up, with 1 to size - 1 mutants, under birth-death and imitation."""
    (a, b), (c, d) = payoff
    i = np.arange(1, size)
    return -selection * ((a * (i - 1) + b * (size - i)) - (c * i + d * (size - i - 1))) / (size - 1)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("game", [bx.Game.population(HAWK_DOVE), bx.Game.social(UNEVEN, HAWK_DOVE)])
def test_a_neutral_mutant_fixes_with_probability_one_over_n(rule, game):
    result = bx.fixation(game, rule(size=4, selection=0))
    assert result.exact
    assert result.probability == pytest.approx(1 / 4, rel=1e-12)


@pytest.mark.parametrize("graph", [None, nx.cycle_graph(9), nx.circulant_graph(9, [1, 2])])
def test_constant_selection_follows_morans_formula_on_regular_graphs(graph):
    game = bx.Game.social(graph, constant(1.3)) if graph else bx.Game.population(constant(1.3))
    found = bx.fixation(game, bx.Moran(size=9, fitness="linear"), mutants=2)
    assert found.probability == pytest.approx((1 - 1.3**-2) / (1 - 1.3**-9), rel=1e-12)


def test_death_birth_on_a_complete_graph_follows_its_closed_form():
    expected = 6 / 7 * (1 - 1 / 1.5) / (1 - 1.5**-6)
    for game in bx.Game.population(constant(1.5)), bx.Game.social(nx.complete_graph(7), constant(1.5)):
        assert bx.fixation(game, bx.DeathBirth(7, fitness="linear")).probability == pytest.approx(expected)


@pytest.mark.parametrize("rule", [bx.Moran, bx.Imitation])
@pytest.mark.parametrize(
    ("payoff", "selection"), [(HAWK_DOVE, 0.1), ([[3, 0], [5, 1]], 40), ([[2, 0], [0, 1]], 900)]
)
def test_tiny_probabilities_keep_their_digits(rule, payoff, selection):
    expected = -special.logsumexp([0, *np.cumsum(log_ratios(payoff, 500, selection))])
    found = bx.fixation(bx.Game.population(payoff), rule(500, selection))
    assert found.log10 * math.log(10) == pytest.approx(expected, abs=1e-8)


def test_tiny_probabilities_on_a_graph_keep_their_digits():
    game = bx.Game.social(nx.complete_graph(8), [[3, 0], [5, 1]])
    expected = -special.logsumexp([0, *np.cumsum(log_ratios([[3, 0], [5, 1]], 8, 200))])
    assert expected < -2000
    assert bx.fixation(game, bx.Imitation(selection=200)).log10 * math.log(10) == pytest.approx(
        expected, abs=1e-8
    )


def test_a_star_amplifies_selection_under_birth_death_and_suppresses_it_under_death_birth():
    star, mixed = (bx.Game.social(g, constant(1.5)) for g in (nx.star_graph(7), nx.complete_graph(8)))
    for rule, sign in (bx.Moran(fitness="linear"), 1), (bx.DeathBirth(fitness="linear"), -1):
        assert sign * (bx.fixation(star, rule).probability - bx.fixation(mixed, rule).probability) > 0.02


def test_on_a_ring_only_death_birth_favours_cooperators():
    game = bx.Game.social(nx.cycle_graph(10), [[4, -1], [5, 0]])
    assert bx.fixation(game, bx.DeathBirth(selection=0.01)).probability > 1 / 10
    assert bx.fixation(game, bx.Moran(selection=0.01)).probability < 1 / 10
    assert bx.fixation(game, bx.Imitation(selection=0.01)).probability < 1 / 10


def test_a_neutral_mutant_under_death_birth_fixes_in_proportion_to_its_degree():
    game = bx.Game.social(nx.star_graph(5), HAWK_DOVE)
    assert bx.fixation(game, bx.DeathBirth(selection=0), cells=[0]).probability == pytest.approx(1 / 2)
    assert bx.fixation(game, bx.DeathBirth(selection=0), cells=[3]).probability == pytest.approx(1 / 10)


def test_one_mutant_cannot_take_over_two_islands():
    game = bx.Game.social(nx.disjoint_union(nx.path_graph(2), nx.path_graph(3)), constant(2))
    assert bx.fixation(game).probability == 0


def test_a_mutant_among_several_populations_meets_the_others_residents():
    game = bx.Game.normal_form([[0, 0, 0], [0, 0, 0]], [[0, 0, 0], [1, 3, 2]], players="AB")
    found = bx.fixation(game, bx.Moran(6), player="B", mutant=1, resident=[1, 2])
    assert found.probability == pytest.approx((1 - math.exp(-1)) / (1 - math.exp(-6)))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("game", [bx.Game.population(HAWK_DOVE), bx.Game.social(UNEVEN, HAWK_DOVE)])
def test_sampled_fixation_brackets_the_exact_value(rule, game):
    exact = bx.fixation(game, rule(size=6)).probability
    sampled = bx.fixation(game, rule(size=6), method="sampled", replicates=40_000)
    assert abs(sampled.probability - exact) < sampled.interval[1] - sampled.interval[0] < 0.011


def test_sampling_does_not_depend_on_threads_and_owns_up_to_unfinished_runs():
    game = bx.Game.social(nx.cycle_graph(30), constant(1))
    one, two = (bx.fixation(game, replicates=500, threads=threads) for threads in (1, 2))
    assert not one.exact
    assert one.to_dict() == two.to_dict()
    coexisting = bx.fixation(bx.Game.population(HAWK_DOVE), mutants=30, method="sampled", budget=10**5)
    assert coexisting.unfinished == coexisting.replicates
    assert coexisting.interval == (0, 1)


def test_neutral_birth_death_with_mutation_is_dirichlet_multinomial():
    found = bx.stationary(bx.Game.population(np.zeros((3, 3))), bx.Moran(20, mutation=0.05))
    alpha = np.full(3, 20 * 0.05 / (3 * 0.95))
    assert_allclose(found.probabilities, stats.dirichlet_multinomial.pmf(found.counts, alpha, 20), rtol=1e-10)


def test_a_stationary_distribution_with_two_deep_wells_satisfies_detailed_balance():
    size, payoff, mutation = 400, [[2, 0], [0, 2.01]], 1e-9
    i, lead = np.arange(size), np.concatenate([[0], -log_ratios(payoff, size, 30), [0]])
    mixing = (1 - mutation) * np.arange(size + 1) * np.arange(size, -1, -1) / (size - 1)
    up = mixing[:-1] * special.expit(lead[:-1]) + mutation / 2 * (size - i)
    down = mixing[1:] * special.expit(-lead[1:]) + mutation / 2 * (i + 1)
    logs = np.cumsum([0, *np.log(up / down)])
    found = bx.stationary(bx.Game.population(payoff), bx.Imitation(size, 30, mutation))
    assert found.log10.min() < -1000
    assert_allclose(found.log10 * math.log(10), logs - special.logsumexp(logs), atol=1e-8)


def test_death_birth_on_a_graph_matches_a_dense_chain_written_out_by_hand():
    rewards, meets = (
        np.array([[0, 2, -1], [-1, 0, 1], [3, -1, 0]]),
        UNEVEN / UNEVEN.sum(axis=1, keepdims=True),
    )
    states = list(itertools.product(range(3), repeat=4))
    chain = np.zeros((81, 81))
    for state, dead, action in itertools.product(states, range(4), range(3)):
        bids = meets[dead] * np.exp(0.7 * (meets * rewards[np.ix_(state, state)]).sum(axis=1))
        chance = 0.9 * bids[np.equal(state, action)].sum() / bids.sum() + 0.1 / 3
        chain[states.index(state), states.index((*state[:dead], action, *state[dead + 1 :]))] += chance / 4
    expected = np.linalg.matrix_power(chain, 4096)[0] @ np.eye(3)[states].reshape(81, -1)
    assert_allclose(bx.stationary(bx.Game.social(UNEVEN, rewards), bx.DeathBirth(2, 0.7, 0.1)).mean, expected)


def test_rare_mutation_is_the_limit_of_small_mutation():
    game = bx.Game.normal_form([[3, 0, 1], [0, 2, 1]], [[2, 0, 1], [0, 3, 0.5]])
    limit, small = (bx.stationary(game, bx.Imitation(5, 0.5, mutation)) for mutation in (0, 1e-10))
    assert len(limit.counts) == 6
    assert_allclose(limit.mean, small.mean, atol=1e-7)


MIXED_GAMES = [
    bx.Game.social(UNEVEN, [[0, 2, -1], [-1, 0, 1], [3, -1, 0]]),
    bx.Game.network(
        {(0, 0): HAWK_DOVE, (0, 1): [[1, 0, 2], [0, 3, 0]], (1, 0): [[1, 0], [0, 2], [1, 1]]}, {1: [0, 0, 1]}
    ),
    bx.Game.normal_form(*np.random.default_rng(0).normal(size=(3, 2, 3, 2))),
]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("game", MIXED_GAMES)
def test_the_simulated_process_has_the_exact_stationary_distribution(rule, game):
    exact = bx.stationary(game, rule(3, 1.0, 0.2))
    sampled = bx.stationary(game, rule(3, 1.0, 0.2), method="sampled", until=60_000)
    assert sampled.converged
    assert sampled.mean_errors.max() < 0.005
    assert (abs(sampled.mean - exact.mean) < 4.5 * sampled.mean_errors).all()


def test_sampling_says_when_replicates_are_stuck_in_different_wells():
    rule = bx.Imitation(200, 5, 0.001)
    assert not bx.stationary(bx.Game.population(np.eye(2)), rule, method="sampled", until=10_000).converged


def test_results_pickle_and_are_strict_json():
    game = bx.Game.population([[3, 0], [5, 1]], actions=["cooperate", "defect"])
    for result in bx.fixation(game, bx.Moran(1000, 5), mutant="cooperate"), bx.stationary(game):
        assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["rule"]["name"] == "Moran"
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda game: bx.Moran(size=1), "size"),
        (lambda game: bx.Moran(selection=-1), "selection"),
        (lambda game: bx.Imitation(mutation=2), "mutation"),
        (lambda game: bx.fixation(game, bx.Moran(fitness="linear")), "selection below 0.5"),
        (lambda game: bx.fixation(game, bx.PHC()), "Moran"),
        (lambda game: bx.fixation(game, mutant="hawks"), 'Did you mean "hawk"'),
        (lambda game: bx.fixation(game, mutant=1, resident="dove"), "both"),
        (lambda game: bx.fixation(game, mutants=101), "100 individuals"),
        (lambda game: bx.stationary(game, bx.Moran(10**8, 1, 0.1), method="exact"), "too many states"),
        (
            lambda game: bx.stationary(bx.Game.social([[0, 1], [0, 1]], HAWK_DOVE), bx.Moran(2, 1, 0.1)),
            "meets 0",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(bx.InputError, match=message):
        call(bx.Game.population(HAWK_DOVE, actions=["hawk", "dove"]))
