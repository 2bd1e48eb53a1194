import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq

import bendixson as bx


def diagonal(a, b=1):
    return bx.Game.population([[a, 0], [0, b]])


def brackets(change, value):
    return min(change.bracket) <= value <= max(change.bracket)


def test_smooth_q_learning_on_the_five_ring_begins_to_cycle_at_its_hopf_point():
    def growth(temperature):
        x = brentq(lambda x: 1 - 4 * x - temperature * np.log(x / (1 - x)), 0.1, 0.9)
        return 4 * x * (1 - x) * np.cos(np.pi / 5) - temperature

    ring = bx.games.asymmetric_pennies(players=5, p=3)
    found = bx.sweep(lambda temperature: (ring, bx.SmoothQ(temperature)), [1.0, 0.6], starts=8, bisections=6)
    (change,) = found.changes
    assert brackets(change, brentq(growth, 0.5, 1)) and abs(change.value - 0.744) < 0.007
    assert [limit.kind for limit in (*change.lost, *change.gained)] == ["equilibrium", "periodic"]
    assert change.parameter == "temperature"


@pytest.mark.parametrize("values", [[0.1, 0.8], [0.9, 0.5, 0.2]])
def test_a_pitchfork_is_found_however_far_its_branches_drift(values):
    found = bx.sweep(lambda t: (bx.games.coordination(), bx.SmoothQ(t)), values, starts=20, bisections=7)
    (change,) = found.changes
    assert brackets(change, 0.5) and abs(change.value - 0.5) < 0.01


def test_an_equilibrium_is_gained_where_it_turns_strict_though_its_basin_is_tiny():
    found = bx.sweep(diagonal, [-1, 0.5, 1, 3], starts=bx.Sobol(256))
    (change,) = found.changes
    assert brackets(change, 0) and abs(change.value) < 1e-3
    assert not change.lost and change.gained[0].point.tolist() == [1, 0]
    assert_allclose(found.shares[:, 1], [0, 1 / 3, 1 / 2, 3 / 4], atol=0.005)


def test_a_drifting_equilibrium_is_one_branch_and_makes_the_diagram():
    found = bx.sweep(bx.games.hawk_dove, {"cost": [2.5, 5, 20]}, starts=10)
    table = found.to_pandas()
    assert not found.changes and found.kinds == ["equilibrium"]
    assert_allclose(table["mean"], 2 / table.index.get_level_values("cost"), atol=1e-6)


def test_an_action_that_only_grows_rare_is_no_change():
    found = bx.sweep(lambda t: (bx.games.prisoners_dilemma(), bx.SmoothQ(t)), [1, 0.1, 0.001], starts=8)
    assert not found.changes and found.kinds == ["equilibrium"]


def test_noise_makes_no_changes_of_its_own():
    def pair(a):
        return bx.Game.normal_form(*[np.diag([a, 1])] * 2)

    found = bx.sweep(pair, [-1, 1, 1.5, 2], rule=bx.SampledGradient(0.02), starts=48)
    (change,) = found.changes
    assert 0 < change.value < 1 and not change.lost and change.gained[0].point[0] > 0.9


def test_two_parameters_change_along_each_line():
    found = bx.sweep(diagonal, [[-1, 2], [1, 3]], starts=50)
    assert found.parameters == ("a", "b") and found.shares.shape == (2, 2, 2)
    assert [(change.parameter, change.fixed) for change in found.changes] == [
        ("a", {"b": 1}),
        ("a", {"b": 3}),
    ]
    assert all(brackets(change, 0) for change in found.changes)


def test_games_of_different_sizes_are_compared_by_kind():
    found = bx.sweep(bx.games.asymmetric_pennies, {"players": [3, 5, 6]}, starts=20)
    (change,) = found.changes
    assert change.bracket == (5, 6) and {limit.kind for limit in change.gained} == {"equilibrium"}


@pytest.mark.parametrize(
    ("build", "values", "message"),
    [
        (diagonal(1), [1], "must be a function"),
        (diagonal, [], "at least one value"),
        (diagonal, [1, np.nan], "finite"),
        (diagonal, {"c": [1]}, "one value of each parameter"),
        (lambda a: diagonal(a), [[1], [2]], "one value of each parameter"),
        (lambda a: a, [1], "must return a Game"),
        (lambda t: (diagonal(1), bx.SmoothQ(t)), [1, -1], "t = -1: temperature"),
    ],
)
def test_bad_input_is_named(build, values, message):
    with pytest.raises(bx.InputError, match=message):
        bx.sweep(build, values)


@pytest.mark.parametrize(
    ("game", "entry", "profile", "player"),
    [
        (bx.games.hawk_dove(), ("dove", "dove"), [0, 1], 0),
        (bx.Game.normal_form(*np.zeros((3, 2, 2, 2))), (2, 0, 1, 0), [1, 0, 1], 2),
        (bx.games.asymmetric_pennies(players=3), (1, 0, "tails", "heads"), [1, 0, 1], 1),
        (bx.Game.network({("A", "B"): np.zeros((2, 2))}), ("B", 1), [1, 0], 1),
        (bx.games.directed_ring(5), ("mismatcher", 1, 0), [1, 1, 1, 1, 0], 4),
    ],
)
def test_with_payoff_changes_the_named_entry_alone(game, entry, profile, player):
    expected = game.payoffs(profile)
    expected[player] = 17
    assert_allclose(bx.with_payoff(game, entry, 17).payoffs(profile), expected)
    assert game.payoffs(profile)[player] != 17
