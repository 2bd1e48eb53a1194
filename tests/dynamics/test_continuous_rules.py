import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sample_games import SAMPLES, network, population
from scipy.integrate import solve_ivp
from scipy.special import softmax, xlogy

import bendixson as bx
from bendixson.dynamics.linear import jacobians
from bendixson.dynamics.recording import slopes_at

TIMES = np.linspace(0, 6, 7)


def smooth_q(x, v):
    change = x * v - 0.3 * xlogy(x, x)
    return change - x * change.sum()


def smith(x, v):
    change = np.zeros(len(x))
    for a in range(len(x)):
        for b in range(len(x)):
            change[a] += x[b] * max(v[a] - v[b], 0) - x[a] * max(v[b] - v[a], 0)
    return change


def bnn(x, v):
    excess = np.maximum(v - x @ v, 0)
    return excess - x * excess.sum()


def replicator(x, v):
    return x * (v - x @ v)


def adjusted_replicator(x, v):
    return x * (v / (x * v).sum() - 1)


EQUATIONS = {
    bx.SmoothQ(0.3): smooth_q,
    bx.Logit(0.1): lambda x, v: softmax(v / 0.1) - x,
    bx.Smith(): smith,
    bx.BNN(): bnn,
    bx.ReplicatorMutator(0.05): lambda x, v: replicator(x, v) + 0.05 * (1 / len(x) - x),
    bx.ReplicatorMutator(0): replicator,
    bx.ReplicatorMutator(0.1, at_birth=True): lambda x, v: 0.9 * x * v + (0.1 / len(x) - x) * (x @ v),
}


def reference(sample, equation, start):
    def field(_, x):
        return sample.each(equation, x)

    return solve_ivp(field, TIMES[[0, -1]], start, t_eval=TIMES, rtol=1e-10, atol=1e-12).y.T


def on_a_face(game):
    return game.profile([np.arange(count) / np.arange(count).sum() for count in game.shape])


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("rule", EQUATIONS, ids=str)
def test_a_rule_follows_its_equation_alone_in_lanes_and_from_a_face(rule, sample):
    sample = sample()
    many = bx.simulate(sample.game, rule, starts=40, times=TIMES)
    assert_allclose(many.x[-1], reference(sample, EQUATIONS[rule], many.start[-1]), atol=1e-6)
    one = bx.simulate(sample.game, rule, start=on_a_face(sample.game), times=TIMES)
    assert_allclose(one.x, reference(sample, EQUATIONS[rule], one.start), atol=1e-6)


@pytest.mark.parametrize(
    ("rule", "scaled", "time"),
    [
        (bx.SmoothQ(0.3), bx.SmoothQ(3e5), 1e-6),
        (bx.Logit(0.1), bx.Logit(1e5), 1),
        (bx.Smith(), bx.Smith(), 1e-6),
        (bx.BNN(), bx.BNN(), 1e-6),
        (bx.ReplicatorMutator(0.05), bx.ReplicatorMutator(5e4), 1e-6),
        (bx.BestResponse(), bx.BestResponse(), 1),
    ],
    ids=str,
)
def test_the_units_and_the_origin_of_payoffs_do_not_matter(rule, scaled, time):
    expected = bx.simulate(network().game, rule, times=TIMES).x
    assert_allclose(bx.simulate(network(1e6, -3e8).game, scaled, times=TIMES * time).x, expected, atol=1e-7)


def test_smooth_q_converges_to_the_logit_equilibrium_of_a_zero_sum_network():
    game = bx.games.random_zero_sum()
    final = bx.simulate(game, bx.SmoothQ(0.1), starts=8, until=400).final
    responses = np.hstack([softmax(v / 0.1, axis=1) for v in game.split(game.action_payoffs(final))])
    assert_allclose(final, responses, atol=1e-6)
    assert np.ptp(final, axis=0).max() < 1e-6


def test_smooth_q_returns_from_a_tiny_share_at_the_exact_time():
    game, start = bx.Game.normal_form([1.0, 0.0]), 1e-200
    run = bx.simulate(game, bx.SmoothQ(1e-3), start=[start, 1], times=[100, 378, 380])
    log_odds = 1e3 + (math.log(start) - 1e3) * np.exp(-1e-3 * run.t)
    assert_allclose(np.log(run.x[:, 0] / run.x[:, 1]), log_odds, atol=1e-6)


def test_a_mutation_matrix_gives_rates_or_chances_at_birth():
    sample, matrix = population(), np.array([[0.8, 0.2, 0], [0.1, 0.9, 0], [0.05, 0.15, 0.8]])
    equations = {
        False: lambda x, v: replicator(x, v) + x @ matrix - x,
        True: lambda x, v: (x * v) @ matrix - x * (x @ v),
    }
    for at_birth, equation in equations.items():
        run = bx.simulate(sample.game, bx.ReplicatorMutator(matrix, at_birth), start=[0, 0, 1], times=TIMES)
        assert_allclose(run.x, reference(sample, equation, run.start), atol=1e-7)


def test_a_rare_mutant_keeps_its_relative_precision():
    final = bx.simulate(bx.Game.normal_form([1.0, 0.0]), bx.ReplicatorMutator(1e-30), until=200).final
    assert final[1] == pytest.approx(0.5e-30, rel=1e-6, abs=0)


@pytest.mark.parametrize("function", [adjusted_replicator, smith])
def test_a_rule_of_ones_own_follows_its_function(function):
    for sample in (make() for make in SAMPLES):
        run = bx.simulate(sample.game, bx.CustomRule(function), starts=5, times=TIMES)
        assert_allclose(run.x[-1], reference(sample, function, run.start[-1]), atol=1e-6)
        run = bx.simulate(sample.game, bx.CustomRule(function), start=on_a_face(sample.game), times=TIMES)
        assert_allclose(run.x, reference(sample, function, run.start), atol=1e-6)


def test_a_rule_of_ones_own_has_tangents():
    game = network().game
    x = np.array([game.profile([[1, 0], [0.2, 0.3, 0.5], [0.1, 0.2, 0.3, 0.4]])])
    own, builtin = (jacobians(rule.flow(game), x) for rule in (bx.CustomRule(smith), bx.Smith()))
    assert_allclose(own, builtin, atol=1e-7)


def test_an_imitative_rule_of_ones_own_does_not_stick_to_the_boundary():
    game, times = bx.Game.normal_form([2.0, 1.0]), [0, 600, 700]
    run = bx.simulate(game, bx.CustomRule(adjusted_replicator), start=[1e-300, 1], times=times)
    # With these payoffs, x / (1 - x)^2 grows like exp(t).
    assert_allclose(np.log(run.x[:, 0] / run.x[:, 1] ** 2), math.log(1e-300) + run.t, atol=1e-6)


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (lambda x, v: x * v, "add up to 0"),
        (lambda x, v: v - v.mean(), "leaves the simplex"),
        (lambda x, v: x[1:], "for each action"),
        (lambda x, v: open("file"), "cannot be compiled"),  # noqa: SIM115
    ],
)
def test_a_faulty_rule_of_ones_own_is_refused(function, complaint):
    with pytest.raises(bx.InputError, match=complaint):
        bx.simulate(population().game, bx.CustomRule(function))


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: bx.SmoothQ(-1), "temperature"),
        (lambda: bx.Logit(0), "temperature"),
        (lambda: bx.ReplicatorMutator([0.1, 0.2]), "square matrix"),
        (lambda: bx.ReplicatorMutator([[0, -1], [1, 0]]), "negative"),
        (lambda: bx.ReplicatorMutator(2, at_birth=True), "add up to 1"),
        (lambda: bx.simulate(network().game, bx.ReplicatorMutator(np.eye(3))), "a player has 2"),
        (lambda: bx.simulate(network(1, -1).game, bx.ReplicatorMutator(0.1, True)), "birth rates"),
    ],
)
def test_bad_parameters_are_refused(make, complaint):
    with pytest.raises(bx.InputError, match=complaint):
        make()


def test_rules_can_be_pickled():
    rules = [*EQUATIONS, bx.ReplicatorMutator(np.eye(2)), bx.MultiplicativeWeights([1, 2], optimistic=True)]
    assert pickle.loads(pickle.dumps(rules)) == rules


def test_one_orbit_of_a_wide_game_moves_as_it_does_among_many():
    game = bx.Game.normal_form(*np.random.default_rng(0).normal(size=(2, 18, 23)))
    rule, starts = bx.Smith(), bx.simulate(game, starts=4, until=0).start
    flow, v = rule.flow(game), game.action_payoffs(starts[0])
    gains = (np.maximum(own[:, None] - own, 0) for own in game.split(v))
    expected = np.hstack([gain @ x - x * gain.sum(axis=0) for gain, x in zip(gains, game.split(starts[0]))])
    pairs = np.stack([starts, starts[::-1] - starts], axis=-1)
    assert_allclose(slopes_at(flow, starts[:1])[0], expected, atol=1e-13)
    assert_allclose(slopes_at(flow, pairs[:1])[0], slopes_at(flow, pairs)[0], atol=1e-13)
