"""Limits that are neared like a power of t or more slowly, and orbits that have no label."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.limits.labelling import label

MATCH = np.array([[1.0, -1], [-1, 1]])
LOG_BARRIER, TSALLIS = bx.FoReL(bx.LogBarrier()), bx.FoReL(bx.Tsallis(0.5))


def without_theory(game, rule, start, budget=0.1):
    limits, (index,) = label(game, rule, game.profile(start)[None], budget=budget)
    return limits[index]


def test_a_cycle_whose_follower_converges_slowly_is_no_torus():
    """Player 2 fades like 1 / t^2, and player 3 is indifferent only once it has."""
    pair = {(0, 1): MATCH, (1, 0): -MATCH}
    game = bx.Game.network(pair | {(2, 0): [[0, 0], [1, 2]], (3, 2): [[1, 0], [0, 0]]})
    limit = without_theory(game, TSALLIS, [0.8, 0.6, 0.5, 0.5])
    alone = bx.classify(bx.Game.network(pair), TSALLIS, start=[0.8, 0.6])
    assert limit.kind == "periodic" and limit.period == pytest.approx(alone.period, rel=1e-6)


def test_a_heavy_tail_does_not_hide_the_cycle_on_its_face():
    payoffs = np.vstack([MATCH, [-2, -3]])
    limit = without_theory(bx.Game.normal_form(payoffs, -payoffs), LOG_BARRIER, [[0.6, 0.3, 0.1], [0.6, 0.4]])
    assert limit.kind == "periodic"
    assert_allclose(limit.mean, [0.5, 0.5, 0, 0.5, 0.5], atol=1e-6)


def test_a_heavy_tail_does_not_hide_an_attracting_point():
    limit = without_theory(
        bx.Game.population([[0, 2, 1], [1, 0, 0], [0, 0, 0]]), LOG_BARRIER, [0.3, 0.3, 0.4]
    )
    assert_allclose(limit.point, [2 / 3, 1 / 3, 0], atol=1e-12)


def test_a_tied_action_fades_beside_a_mixed_point():
    """The third action earns the mean at (1/2, 1/2, 0), and less than that nearby."""
    game = bx.Game.population([[0, 2, 1], [2, 0, 1], [1, 1, 0]])
    assert_allclose(without_theory(game, bx.Replicator(), [0.5, 0.2, 0.3]).point, [0.5, 0.5, 0], atol=1e-12)


FOLLOWER = bx.Game.network({(1, 0): [[0, 1], [0, 0]]}, {0: [1, 0]})
"""The follower's first action is better only while the leader's second is alive."""


@pytest.mark.parametrize("rule", [LOG_BARRIER, bx.BNN()], ids=["log-barrier", "BNN"])
def test_a_push_like_one_over_t_adds_up_to_a_vertex(rule):
    assert_allclose(without_theory(FOLLOWER, rule, [0.5, 0.5]).point, [1, 0, 1, 0])


def test_a_switch_is_foreseen_long_after_rounding_would_freeze_the_orbit():
    """The follower's gap of 100 closes like log t, so it switches at t = 1e43."""
    assert_allclose(without_theory(FOLLOWER, LOG_BARRIER, [0.5, 0.01]).point, [1, 0, 1, 0])


def test_an_orbit_that_rounding_would_freeze_gets_no_point():
    """The same switch, where the follower has another regularizer."""
    rule = bx.FoReL([bx.LogBarrier(), bx.Tsallis(0.5)])
    assert without_theory(FOLLOWER, rule, [0.5, 1e-4]).kind == "undecided"
    limit = bx.classify(FOLLOWER, rule, start=[0.5, 1e-4])
    assert (limit.kind, limit.proved, limit.point) == ("equilibrium", True, None)


def test_weights_spiral_out_on_the_face_of_a_larger_game():
    payoffs = np.vstack([MATCH, [-2, -3]])
    limit = bx.classify(bx.Game.normal_form(payoffs, -payoffs), bx.MultiplicativeWeights(0.2))
    assert limit.kind == "heteroclinic" and len(limit.cycle) == 4 and not limit.cycle[:, 2].any()


def test_the_amplitude_includes_a_brief_peak():
    game, rule = bx.Game.normal_form(np.diag([1, 200.0]), -np.diag([1, 200.0])), bx.FoReL(bx.Euclidean())
    limit = bx.classify(game, rule, start=[0.5, 0.5])
    lap = bx.simulate(game, rule, start=[0.5, 0.5], times=np.linspace(0, limit.period, 100_000)).x
    assert limit.amplitude == pytest.approx(np.ptp(lap, axis=0).max() / 2, rel=0.01)


def test_an_optimists_memory_of_a_slow_drift_is_no_torus():
    follow = [[1, 0], [0, 0]]
    game = bx.Game.network({(0, 1): follow, (2, 0): follow}, {0: [6e-4, 0], 1: [0, 1]})
    limit = bx.classify(game, bx.MultiplicativeWeights(0.1, optimistic=True), start=[0.9, 0.01, 0.5])
    assert_allclose(limit.point, [1, 0, 0, 1, 1, 0])


def test_noise_at_a_rest_point_is_not_tested_for_chaos(monkeypatch):
    """Player 0 rests at a mixed point, while player 2 drifts like log t."""
    monkeypatch.delattr("bendixson.limits.detectors.statistics.growth")
    edges = {(0, 0): [[-1.5, -2], [0, -3]], (1, 0): [[-2, 0], [1, 1]], (2, 1): [[-2, 1], [2, 1]]}
    limit = without_theory(bx.Game.network(edges), LOG_BARRIER, [0.3, 0.35, 0.67], budget=0.3)
    assert limit.kind in ("equilibrium", "undecided")


def test_a_rare_action_that_stops_fading_moves_a_tied_player_in_the_end():
    """Player 1 stops at a share near 2e-8, which is all that player 5 has to choose by."""
    edges = {
        (0, 2): [[0, -2], [1, 1], [-1, -1]],
        (0, 4): [[0, 2], [-2, 1], [-2, -2]],
        (1, 3): [[-1, -1], [-1, 2]],
        (2, 5): [[2, 1], [0, -1]],
        (3, 1): [[0, -2], [-2, -1]],
        (3, 2): [[0, -2], [-2, 0]],
        (4, 5): [[2, 0], [-1, -1]],
        (5, 1): [[-2, 2], [1, -2]],
        (5, 4): [[-2, -1], [2, 2]],
    }
    start = [[0.66, 0.003, 0.337], *([p, 1 - p] for p in (0.137, 0.424, 0.0205, 0.089, 0.316))]
    assert_allclose(bx.classify(bx.Game.network(edges), start=start).point[-2:], [0, 1], atol=1e-4)


def test_a_drift_along_ties_ends_where_the_pushes_balance():
    """Shares fade like 1 / (deficit t), so the pushes cancel where the deficit 0.8 + 0.5 p equals 1."""
    game = bx.Game.network({(1, 0): [[0, 1, 0], [0, 0, 1]], (0, 1): [[0, 0], [-1.3, -0.8], [-1, -1]]})
    limit = without_theory(game, LOG_BARRIER, [[0.4, 0.3, 0.3], [0.9, 0.1]])
    assert_allclose(limit.point, [1, 0, 0, 0.4, 0.6], atol=1e-6)


def test_a_drift_that_uses_up_a_deficit_is_given_no_point():
    """The second action's deficit 0.9 - p pushes p up, until that action takes over long after t = 1e12."""
    game = bx.Game.network({(1, 0): [[0, 0.01], [0, 0]], (0, 1): [[0, 0], [0.1, -0.9]]})
    assert without_theory(game, LOG_BARRIER, [0.9, 0.1]).kind == "undecided"


def test_a_fall_that_is_steady_for_ages_may_still_end_inside():
    """The pushes balance where the deficit 0.8 + 0.5 p equals 1, but are too weak to show it by t = 1e9."""
    game = bx.Game.network({(1, 0): [[0, 0.03, 0], [0, 0, 0.03]], (0, 1): [[0, 0], [-1.3, -0.8], [-1, -1]]})
    limit = without_theory(game, LOG_BARRIER, [[0.4, 0.3, 0.3], [0.48, 0.52]])
    assert_allclose(limit.point, [1, 0, 0, 0.4, 0.6], atol=1e-6)


def test_an_action_that_ties_on_average_over_a_cycle_stays_in_play():
    """Players 0 and 4 cycle round 1/2, where all three actions of player 1 earn the same."""
    edges = {
        (0, 3): [[1, -1, -2], [-2, -2, -1]],
        (0, 4): [[-2, 0], [2, -2]],
        (1, 3): [[0, -2, 0], [1, 0, -1], [1, 0, -1]],
        (1, 4): [[2, 0], [0, -2], [-2, 0]],
        (2, 0): [[-2, 1], [1, 0]],
        (2, 1): [[2, 0, 1], [1, -1, 2]],
        (3, 2): [[-2, 0], [2, 1], [-2, -1]],
        (4, 0): [[2, -2], [0, -2]],
        (4, 3): [[-2, -1, 2], [0, 0, 2]],
    }
    game = bx.Game.network(edges)
    start = [
        [0.5443478856265179],
        [0.4987054302919174, 0.22036203044345445, 0.28093253926462824],
        [0.13380342617861674],
        [0.10768313163633797, 0.023759130390617892, 0.8685577379730441],
        [0.09052991194703143],
    ]
    limit = bx.classify(game, TSALLIS, start=start)
    late = bx.simulate(game, TSALLIS, start=start, times=1e5 + np.linspace(0, limit.period, 1001)[1:])
    assert_allclose(limit.mean, late.x.mean(axis=0), atol=1e-4)
