import numpy as np
import pytest
from numpy.testing import assert_allclose
from sample_games import SAMPLES, network
from scipy.optimize import brentq
from scipy.special import softmax

import bendixson as bx

ROUNDS = np.arange(41)


def log_barrier(y):
    level = brentq(lambda m: (1 / (m - y)).sum() - 1, y.max() + 0.5, y.max() + 2 * len(y), xtol=1e-14)
    return 1 / (level - y)


def leader(sample, start, score, choice, step, optimistic, alternating):
    x = sample.game.split(start)
    sums, orbit = [score(strategy) for strategy in x], [start]
    for _ in ROUNDS[1:]:
        seen = sample.payoffs(x)
        for i in range(len(x)):
            v = (sample.payoffs(x) if alternating else seen)[i]
            sums[i] = sums[i] + step * v
            x[i] = choice(sums[i] + optimistic * step * v)
        orbit.append(np.concatenate(x))
    return orbit


def fictitious_play(sample, start, respond):
    orbit = [start]
    for played in ROUNDS[1:]:
        orbit.append((played * orbit[-1] + sample.each(respond, orbit[-1])) / (played + 1))
    return orbit


def regret_matching(sample, start):
    orbit, regrets = [start], 0.0
    for _ in ROUNDS[1:]:
        regrets = regrets + sample.each(lambda x, v: v - x @ v, orbit[-1])
        orbit.append(np.concatenate([part / part.sum() for part in sample.game.split(regrets.clip(0))]))
    return orbit


def agrees(sample, rule, reference):
    for run in (bx.simulate(sample.game, rule, starts=count, times=ROUNDS) for count in (1, 40)):
        assert_allclose(run.x[-1], reference(run.start[-1]), atol=1e-9)


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("optimistic", [False, True])
@pytest.mark.parametrize("alternating", [False, True])
def test_leaders_in_rounds_agree_with_a_plain_loop(sample, optimistic, alternating):
    sample, settings = sample(), (0.4, optimistic, alternating)
    agrees(
        sample, bx.MultiplicativeWeights(*settings), lambda x: leader(sample, x, np.log, softmax, *settings)
    )
    rule = bx.FoReLSteps(bx.LogBarrier(), *settings)
    agrees(sample, rule, lambda x: leader(sample, x, lambda p: -1 / p, log_barrier, *settings))


@pytest.mark.parametrize("sample", SAMPLES)
def test_fictitious_play_and_regret_matching_agree_with_plain_loops(sample):
    sample = sample()
    responses = {None: lambda _, v: 1.0 * (v == v.max()), 0.1: lambda _, v: softmax(v / 0.1)}
    for temperature, respond in responses.items():
        agrees(sample, bx.FictitiousPlay(temperature), lambda x, f=respond: fictitious_play(sample, x, f))
    agrees(sample, bx.RegretMatching(), lambda x: regret_matching(sample, x))


@pytest.mark.parametrize(
    ("rule", "scaled"),
    [
        (bx.MultiplicativeWeights(0.4, optimistic=True), bx.MultiplicativeWeights(4e-7, optimistic=True)),
        (bx.FictitiousPlay(), bx.FictitiousPlay()),
        (bx.FictitiousPlay(0.1), bx.FictitiousPlay(1e5)),
        (bx.RegretMatching(), bx.RegretMatching()),
    ],
    ids=str,
)
def test_the_units_and_the_origin_of_payoffs_do_not_matter(rule, scaled):
    expected = bx.simulate(network().game, rule, times=ROUNDS).x
    assert_allclose(bx.simulate(network(1e6, -3e8).game, scaled, times=ROUNDS).x, expected, atol=1e-9)


def test_weights_in_pennies_spiral_out_unless_optimistic_or_alternating():
    def divergence(**options):
        rule = bx.MultiplicativeWeights(0.1, **options)
        x = bx.simulate(bx.games.matching_pennies(), rule, start=[0.6, 0.5], until=3000).x
        return -np.log(2 * x).sum(axis=1) / 2

    assert (np.diff(divergence()) > 0).all()
    assert divergence(optimistic=True)[-1] < 1e-10
    assert_allclose(divergence(alternating=True), divergence()[0], rtol=0.15)


def test_weights_keep_an_unused_action_unused():
    start = [[0, 1], [0.5, 0, 0.5], [0.25] * 4]
    run = bx.simulate(network().game, bx.MultiplicativeWeights(2, True, True), start=start)
    assert not run.x[:, [0, 3]].any()


def test_regret_matching_keeps_within_its_bound_on_regret():
    run = bx.simulate(bx.games.shapley(), bx.RegretMatching(), starts=8, times=[100, 10_000])
    assert (run.regret <= np.sqrt(3 / run.t)[:, None]).all()


@pytest.mark.parametrize("rule", [bx.FictitiousPlay(), bx.RegretMatching()], ids=str)
def test_a_start_at_a_mixed_equilibrium_stays(rule):
    assert_allclose(bx.simulate(bx.games.hawk_dove(), rule, start=[2 / 3, 1 / 3]).x[:, 0], 2 / 3, atol=1e-12)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: bx.MultiplicativeWeights(0), "step"),
        (lambda: bx.MultiplicativeWeights(1, optimistic="no"), "True or False"),
        (lambda: bx.FoReLSteps("entropy", 1), "not a regularizer"),
        (lambda: bx.FictitiousPlay(-1), "temperature"),
    ],
)
def test_bad_parameters_are_refused(make, complaint):
    with pytest.raises(bx.InputError, match=complaint):
        make()


def test_alternating_weights_in_a_wide_game_follow_their_definition():
    a, b = np.random.default_rng(0).normal(size=(2, 18, 23))
    x, y = np.full(18, 1 / 18), np.full(23, 1 / 23)
    run = bx.simulate(
        bx.Game.normal_form(a, b), bx.MultiplicativeWeights(0.3, alternating=True), start=[x, y], until=20
    )
    for _ in range(20):
        x = x * np.exp(0.3 * a @ y) / (x @ np.exp(0.3 * a @ y))
        y = y * np.exp(0.3 * x @ b) / (y @ np.exp(0.3 * x @ b))
    assert_allclose(run.final, np.append(x, y))
