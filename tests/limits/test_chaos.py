import numpy as np
import pytest
from numpy.testing import assert_allclose
from references import cases

import bendixson as bx

CHAOTIC = [
    case
    for case in cases("forel")
    if case.id.startswith("tied-rps") and "lyapunov_max" in case.values[0]["truth"]
]


@pytest.mark.parametrize("case", CHAOTIC)
def test_satos_exponents_match_the_reference_in_pairs_that_sum_to_zero(case):
    found = bx.lyapunov(bx.Game.from_dict(case["game"]), start=case["start"], until=3e4)
    # Rounding decides for how long so short a run sticks to a torus, and the error bar shows it.
    assert_allclose(found.exponents[0], case["truth"]["lyapunov_max"], rtol=0.25, atol=found.errors[0])
    assert_allclose(found.exponents + found.exponents[::-1], 0, atol=1e-3)
    assert found.space == "scores" and found.exponents[0] > found.errors[0]
    assert_allclose(found.history[-1], found.exponents)


def test_at_a_sink_the_exponent_is_the_eigenvalue():
    # With hawks at 2/3, the gap in payoffs falls by 3/2 for each unit of their share.
    found = bx.lyapunov(bx.games.hawk_dove(value=2, cost=3))
    assert_allclose(found.exponents, [-1.5 * 2 / 9], rtol=1e-3)


def test_a_discrete_rule_has_exponents_per_round():
    found = bx.lyapunov(bx.games.hawk_dove(value=2, cost=3), bx.GradientSteps(0.2))
    assert_allclose(found.exponents, [np.log(1 - 0.2 * 1.5)], rtol=1e-6)
    assert found.space == "probabilities"


def test_walls_wipe_out_directions():
    found = bx.lyapunov(bx.games.prisoners_dilemma(), bx.Gradient(), until=100)
    assert (found.exponents == -np.inf).all() and found.to_dict()["exponents"] == [None, None]


def test_a_periodic_orbit_crosses_a_section_at_one_point_once_a_period():
    game, start = bx.games.matching_pennies(), [0.8, 0.6]
    section = bx.poincare(game, start=start, axis=game.players[0], level=0.5, crossings=20)
    # The product of all four probabilities is conserved.
    assert_allclose(section.x.prod(axis=1), 0.8 * 0.2 * 0.6 * 0.4, rtol=1e-6)
    assert_allclose(section.x[:, 0], 0.5, atol=1e-9)
    assert_allclose(np.diff(section.t), bx.classify(game, start=start).period, rtol=1e-6)
    assert len(section.t) == 20


def test_the_multipliers_of_a_saddle_orbit_come_in_reciprocal_pairs():
    found = bx.floquet(bx.games.matched_mismatched_pennies(), start=[0.8, 0.6, 0.8, 0.6])
    assert_allclose(abs(found.multipliers), [267, 1, 1, 1 / 267], rtol=5e-3)
    assert found.stability == "unstable"


def test_the_multipliers_of_a_limit_cycle_obey_liouvilles_formula():
    found = bx.floquet(bx.games.asymmetric_pennies(players=3, p=3), bx.SmoothQ(0.2))
    # In scores the divergence is minus the temperature for each player.
    assert_allclose(found.exponents.sum(), -3 * 0.2, rtol=1e-5)
    assert_allclose(found.multipliers[0], 1, atol=1e-5)
    assert found.stability == "attracting"


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        (bx.lyapunov, {"count": 9}, "only 2 exponents"),
        (bx.lyapunov, {"rule": bx.PHC()}, "deterministic"),
        (bx.lyapunov, {"start": [1, 0]}, "mixed start"),
        (bx.poincare, {"after": 5, "until": 2}, "less than until"),
        (bx.floquet, {}, "need a periodic orbit"),
    ],
)
def test_bad_input_is_named(verb, options, message):
    with pytest.raises(bx.InputError, match=message):
        verb(bx.games.prisoners_dilemma(), **options)


@pytest.mark.parametrize("unit", [1.0, 1e6])
def test_rounds_that_lock_onto_a_long_period_late_are_no_torus(unit):
    first = [[0, 0, -2, 1, 2], [1, 0, 1, 1, -1], [-2, 1, 0, 1, -1], [0, 2, 2, -2, 0], [1, 1, 0, -1, 2]]
    second = [[-1, -2, 2, 2, -1], [2, 1, -2, 0, 1], [-2, -2, 2, -2, 0], [0, 0, 0, -2, 2], [-2, 1, 2, 0, 0]]
    game, rule = bx.Game.normal_form(*unit * np.array([first, second])), bx.GradientSteps(0.1 / unit)
    start = [[0.045, 0.008, 0.361, 0.153, 0.433], [0.197, 0.345, 0.068, 0.071, 0.319]]
    late = bx.simulate(game, rule, start=start, times=500_000 + np.arange(1000)).x
    period = 1 + np.flatnonzero(abs(late[1:] - late[0]).max(axis=1) < 1e-12)[0]
    limit = bx.classify(game, rule, start=start)
    assert period > 100 and (limit.kind, limit.period) == ("periodic", period)
