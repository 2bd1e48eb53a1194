"""Rest points and their stability, against Jacobians worked out by hand or by differences."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.theory import newton
from bendixson.theory.equilibria.search import Budget

PENNIES = np.array([[1, -1], [-1, 1]])


def at(points, x):
    (point,) = [point for point in points if np.allclose(point.x, x)]
    return point


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e6, 0), (1e-6, 0), (1, 1e6)])
@pytest.mark.parametrize(("win", "word"), [(2, "stable focus"), (1, "centre"), (0.5, "unstable focus")])
def test_rock_paper_scissors_spirals_by_the_size_of_a_win(win, word, scale, shift):
    payoff = np.array([[0, -1, win], [win, 0, -1], [-1, win, 0]])
    points = bx.rest_points(bx.Game.population(payoff * scale + shift))
    assert points.complete
    assert [(p.stability, p.nash) for p in points] == [(word, True)] + [("saddle", False)] * 3
    assert_allclose(points[0].eigenvalues.real / scale, (1 - win) / 6, atol=1e-9)
    assert_allclose(abs(points[0].eigenvalues.imag) / scale, (1 + win) * 3**0.5 / 6)
    assert_allclose(points[1].eigenvalues / scale, [win, -1])


@pytest.mark.parametrize("shape", [(3, 4), (2, 3, 2)])
def test_eigenvalues_are_those_of_the_replicator_equation(shape):
    game = bx.Game.normal_form(*np.random.default_rng(2).random((len(shape), *shape)))

    def velocity(x):
        return x * (game.action_payoffs(x) - np.repeat(game.player_payoffs(x), shape, axis=-1))

    owner = np.repeat(np.eye(len(shape)), shape, axis=0)
    tangents = np.linalg.svd(owner)[0][:, len(shape) :]
    points = bx.rest_points(game)
    assert len(points) > np.prod(shape)
    assert points.complete == (len(shape) == 2)
    for point in points:
        assert abs(velocity(point.x)).max() < 1e-12
        slopes = (velocity(point.x + 1e-5 * tangents.T) - velocity(point.x - 1e-5 * tangents.T)) / 2e-5
        assert_allclose(np.poly(point.eigenvalues), np.poly(slopes @ tangents), atol=1e-7)


def test_a_coordination_game_rests_at_every_pure_profile_and_on_every_shared_support():
    points = bx.rest_points(bx.Game.normal_form(np.eye(2), np.eye(2)))
    assert points.complete
    assert sorted(p.stability for p in points) == ["saddle"] + ["stable node"] * 2 + ["unstable node"] * 2
    assert len(bx.rest_points(bx.Game.population(np.eye(6)))) == 2**6 - 1


def test_a_continuum_is_never_called_complete():
    for rule in bx.Replicator(), bx.Gradient():
        points = bx.rest_points(bx.Game.normal_form([[1, 0], [1, 1]], [[2, 0], [0, 1]]), rule)
        assert not points.complete
        assert "continuum" in points.reason
    assert at(points, [1, 0, 1, 0]).stability == "non-hyperbolic"


def test_a_tie_that_meets_a_face_only_at_its_edge_is_no_continuum():
    # Against any mixture the first action pays more, except against the second action alone.
    points = bx.rest_points(bx.Game.population([[1, 0], [0, 0]]))
    assert points.complete
    assert [p.stability for p in points] == ["stable node", "non-hyperbolic"]


@pytest.mark.parametrize(
    ("rule", "count", "frequency"),
    [
        (bx.Replicator(), 5, 1),
        (bx.FoReL(bx.LogBarrier(), rate=[1, 4]), 5, 1),
        (bx.FoReL(bx.Euclidean()), 1, 2),
        (bx.FoReL([bx.Entropy(), bx.Euclidean()]), 3, 2**0.5),
        (bx.Gradient(), 1, 4),
    ],
)
def test_matching_pennies_turns_at_four_times_the_mean_mobility(rule, count, frequency):
    # p' = (v0 - v1) / (h''(p) + h''(1 - p)), and v0 - v1 has slope 4.
    points = bx.rest_points(bx.Game.normal_form(PENNIES, -PENNIES), rule)
    assert (len(points), points.complete, points[0].stability) == (count, True, "centre")
    assert_allclose(abs(points[0].eigenvalues), frequency)


def test_steps_turn_a_centre_into_an_outward_spiral():
    (point,) = bx.rest_points(bx.Game.normal_form(PENNIES, -PENNIES), bx.GradientSteps(0.1))
    assert point.stability == "unstable focus"
    assert_allclose(np.sort_complex(point.eigenvalues), [1 - 0.4j, 1 + 0.4j])


def test_the_centre_of_an_odd_ring_is_a_saddle_focus():
    # The eigenvalues are the cube roots of (-(p + 1) x (1 - x))^3, at x = 1/4.
    points = bx.rest_points(bx.games.asymmetric_pennies(players=3, p=3))
    assert (len(points), points.complete, points[0].stability) == (9, True, "saddle-focus")
    assert_allclose(points[0].eigenvalues ** 3, -(0.75**3), atol=1e-9)


def test_a_list_that_is_cut_off_keeps_the_equilibria():
    points = bx.rest_points(bx.games.asymmetric_pennies(players=15, p=3), limit=20)
    assert (len(points), points.complete, points[0].nash) == (20, False, True)
    data = json.loads(json.dumps(pickle.loads(pickle.dumps(points)).to_dict(), allow_nan=False))
    assert len(data["points"]) == len(points.to_pandas())


@pytest.mark.parametrize(("rule", "count"), [(bx.Replicator(), 4), (bx.Gradient(), 1)])
def test_the_search_for_unknown_rules_finds_the_spiral_of_rock_paper_scissors(rule, count):
    # On the tangent plane the payoffs have eigenvalues (-1 +- 3i sqrt 3) / 2. The mobility is 1/3 or 2.
    game = bx.Game.population([[0, -1, 2], [2, 0, -1], [-1, 2, 0]])
    rest = newton.search(game, rule, [], Budget(60, 99), 0).profiles
    assert len(rest) == count
    linear = [newton.linearised(game, rule, x) for x in sorted(rest, key=max)]
    assert [each.word for each in linear] == ["stable focus"] + ["saddle"] * (count - 1)
    assert_allclose(linear[0].eigenvalues.real, -1 / 6 if count == 4 else -1)


@pytest.mark.parametrize("rule", [bx.Replicator(), bx.GradientSteps(0.1)])
def test_the_search_for_unknown_rules_reaches_a_point_that_is_not_among_its_starts(rule):
    game = bx.Game.normal_form([[3, 0], [0, 1]], [[0, 1], [4, 0]])
    rest = np.array(newton.search(game, rule, [], Budget(60, 99), 0).profiles)
    assert abs(rest - [0.8, 0.2, 0.25, 0.75]).max(axis=1).min() < 1e-9


def test_a_random_rule_is_refused():
    with pytest.raises(bx.InputError, match="random"):
        bx.rest_points(bx.games.matching_pennies(), bx.SampledGradient(0.01))
