import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq
from scipy.special import expit, logit

import bendixson as bx
from bendixson.cli.rules import parse_rule

PENNIES, SHAPLEY = bx.games.matching_pennies(), bx.games.shapley()
QUIET = 0.3
CONGESTION = bx.Game.population([[QUIET - 1, 0], [0, -QUIET]])
"""Two routes, which cost the same when this share takes the first."""
APART = [[1, 0, 0], [0, 1, 0]]


def congestion_orbit(step, rounds=20_000):
    """The shares on the first route after a transient, from the map of the log-odds."""
    odds, shares = logit(0.4), []
    for _ in range(2 * rounds):
        shares.append(expit(odds))
        odds -= step * (shares[-1] - QUIET)
    return np.array(shares[rounds:])


@pytest.mark.parametrize(("step", "period"), [(9, 1), (10, 2), (20, 3), (25, 6), (30, 12)])
def test_weights_double_their_period_in_a_congestion_game(step, period):
    assert len(np.unique(congestion_orbit(step, 2_000).round(9))) == period
    limit = bx.classify(CONGESTION, bx.MultiplicativeWeights(step), start=[0.4, 0.6])
    assert (limit.kind, limit.period) == (("periodic", period) if period > 1 else ("equilibrium", None))


def test_weights_become_chaotic_in_a_congestion_game():
    x = congestion_orbit(60)
    limit = bx.classify(CONGESTION, bx.MultiplicativeWeights(60), start=[0.4, 0.6])
    assert limit.kind == "chaotic"
    assert limit.lyapunov == pytest.approx(np.log(abs(1 - 60 * x * (1 - x))).mean(), rel=0.05)


def test_weights_in_pennies_spiral_out_converge_or_keep_to_a_circle():
    plain, optimistic, alternating = (
        bx.classify(PENNIES, bx.MultiplicativeWeights(0.2, *options), start=[0.8, 0.6])
        for options in ((), (True,), (False, True))
    )
    assert (plain.kind, len(plain.cycle), plain.welfare) == ("heteroclinic", 4, (0, 0))
    assert_allclose(optimistic.point, 0.5, atol=1e-9)
    assert alternating.kind == "torus"


def test_smooth_q_starts_to_cycle_on_the_five_ring_at_its_hopf_point():
    def growth_rate(temperature):
        x = brentq(lambda x: 1 - 4 * x - temperature * logit(x), 0.1, 0.5)
        return 4 * x * (1 - x) * math.cos(math.pi / 5) - temperature

    threshold, game = brentq(growth_rate, 0.1, 2), bx.games.asymmetric_pennies(5, 3)
    assert threshold == pytest.approx(0.744, abs=5e-4)
    kinds = [bx.classify(game, bx.SmoothQ(threshold + change)).kind for change in (-4e-3, -1e-3, 1e-3)]
    assert kinds == ["periodic", "periodic", "equilibrium"]


def test_best_responses_and_fictitious_play_go_round_shapleys_polygon():
    # Each of the six stays is longer than the one before by the real root of r^3 = r^2 + 1.
    period = 6 * math.log(brentq(lambda r: r**3 - r**2 - 1, 1, 2))
    for rule in (bx.BestResponse(), bx.FictitiousPlay()):
        limit = bx.classify(SHAPLEY, rule, start=APART)
        assert (limit.kind, limit.period, limit.rule) == ("periodic", pytest.approx(period), rule)
    run = bx.simulate(SHAPLEY, rule, start=APART, times=np.geomspace(2e5, 2e6, 200).round())
    assert_allclose(limit.welfare, [run.average_welfare.min(), run.average_welfare.max()], atol=2e-4)


def test_fictitious_play_that_locks_onto_an_unstable_equilibrium_is_not_called_periodic():
    start = [[0.5, 0.3, 0.2], [0.6, 0.3, 0.1]]
    assert_allclose(
        bx.simulate(SHAPLEY, bx.FictitiousPlay(), start=start, until=10**5).final, 1 / 3, atol=1e-4
    )
    assert bx.classify(SHAPLEY, bx.FictitiousPlay(), start=start).kind == "undecided"


@pytest.mark.parametrize(
    "rule", [bx.BestResponse(), bx.Smith(), bx.BNN(), bx.FictitiousPlay(), bx.FictitiousPlay(0.1)], ids=str
)
def test_slow_spirals_in_pennies_end_at_the_centre(rule):
    assert_allclose(bx.classify(PENNIES, rule).point, 0.5, atol=1e-9)


def test_a_small_cycle_is_not_taken_for_a_slow_spiral():
    assert bx.classify(bx.games.rock_paper_scissors(loss=1.001), bx.BNN()).kind in ("periodic", "undecided")


def test_regret_matching_is_labelled_only_where_it_settles():
    assert_allclose(bx.classify(bx.games.hawk_dove(), bx.RegretMatching()).point, [2 / 3, 1 / 3])
    assert bx.classify(PENNIES, bx.RegretMatching(), budget=0.1).kind == "undecided"


def test_a_rule_in_logarithms_can_end_at_a_vertex():
    assert_allclose(bx.classify(bx.games.prisoners_dilemma(), bx.SmoothQ(0)).point, [0, 1, 0, 1])


def test_chatter_in_a_large_game_is_not_called_a_cycle():
    game = bx.Game.network({(cell, cell): [[0, 1], [1, 0]] for cell in range(501)})
    assert bx.classify(game, bx.BestResponse(), budget=0.2).kind in ("equilibrium", "undecided")


@pytest.mark.parametrize(
    ("rule", "stability", "eigenvalue"),
    [
        (bx.SmoothQ(0.1), "stable focus", -0.1 + 1j),
        (bx.Logit(0.1), "stable focus", -1 + 10j),
        (bx.FictitiousPlay(0.1), "stable focus", -1 + 10j),
        (bx.ReplicatorMutator(0.1), "stable focus", -0.1 + 1j),
        (bx.MultiplicativeWeights(0.1), "unstable focus", 1 + 0.1j),
        (bx.MultiplicativeWeights(0.1, optimistic=True), "stable focus", 0.5 + 0.24**0.5 + 0.1j),
        (bx.MultiplicativeWeights(0.1, alternating=True), "centre", 0.995 + (1 - 0.995**2) ** 0.5 * 1j),
    ],
    ids=str,
)
def test_the_centre_of_pennies_has_the_stability_of_each_rule(rule, stability, eigenvalue):
    centre = bx.rest_points(PENNIES, rule)[0]
    assert centre.stability == stability
    assert abs(centre.eigenvalues - eigenvalue).min() < 1e-6


@pytest.mark.parametrize(
    "rule", [bx.BestResponse(), bx.Smith(), bx.BNN(), bx.FictitiousPlay(), bx.RegretMatching()], ids=str
)
def test_these_rules_rest_at_the_nash_equilibria(rule):
    points = bx.rest_points(bx.games.coordination(), rule)
    assert points.complete
    assert sorted(point.x[0] for point in points) == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("smooth-q(0.5)", bx.SmoothQ(0.5)),
        ("bnn", bx.BNN()),
        ("best-response", bx.BestResponse()),
        ("replicator-mutator([[0, 0.1], [0.2, 0]])", bx.ReplicatorMutator([[0, 0.1], [0.2, 0]])),
        ("multiplicative-weights(0.1, optimistic=True)", bx.MultiplicativeWeights(0.1, optimistic=True)),
        ("forel-steps(tsallis(0.5), 0.1)", bx.FoReLSteps(bx.Tsallis(0.5), 0.1)),
        ("fictitious-play", bx.FictitiousPlay()),
    ],
)
def test_these_rules_can_be_typed_and_get_no_certificate(text, rule):
    assert parse_rule(text) == rule
    assert not bx.predict(PENNIES, rule).certificates
