import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binomtest

import bendixson as bx

COORDINATION = bx.Game.population([[3, 0], [0, 1]])
"""The first action takes over from a share above 1/4."""


def test_matched_mismatched_pennies_has_two_strict_equilibria_with_half_of_the_starts_each():
    found = bx.basins(bx.games.matched_mismatched_pennies(), starts=10_000)
    assert {tuple(limit.point[::2]) for limit in found.limits} == {(1, 1, 0, 0), (0, 0, 1, 1)}
    assert all(limit.proved for limit in found.limits)
    assert_allclose(found.shares, 0.5, atol=0.015)
    assert found.welfare == (4, 4)


@pytest.mark.parametrize("starts", [3000, bx.Sobol(1024), np.linspace([0.01, 0.99], [0.99, 0.01], 90)])
def test_each_start_of_a_coordination_game_goes_where_the_threshold_says(starts):
    found = bx.basins(COORDINATION, starts=starts)
    above = found.starts[:, 0] > 0.25
    assert_array_equal(np.array([limit.point[0] for limit in found.limits])[found.labels], above)
    assert_allclose(found.shares, [0.75, 0.25], atol=0.002 if isinstance(starts, bx.Sobol) else 0.025)
    assert_allclose(found.welfare, 1 + 2 * above.mean())
    wilson = binomtest(int(above.sum()), len(above)).proportion_ci(method="wilson")
    assert_allclose(found.intervals[0], wilson)


def test_sobol_starts_are_uniform_on_the_simplex():
    found = bx.basins(bx.Game.population(np.eye(3)), starts=bx.Sobol(2048))
    assert_allclose(found.shares, 1 / 3, atol=0.005)
    assert_allclose((found.starts > 0.5).mean(axis=0), 0.25, atol=0.005)


def test_a_grid_shows_the_boundary_and_leaves_the_starts_on_it_undecided():
    found = bx.basins(bx.games.coordination(), starts=bx.Grid(points=8))
    rows, columns = np.indices((8, 8))
    limits = np.array([np.nan if limit.point is None else limit.point[0] for limit in found.limits])
    assert_array_equal(limits[found.image], np.choose(np.sign(rows + columns - 7) + 1, [0, np.nan, 1]))
    assert found.limits[-1].kind == "undecided" and found.share("undecided") == 1 / 8


def test_a_grid_on_one_player_fills_a_triangle():
    found = bx.basins(bx.Game.population(np.diag([1, 2.1, 4.7])), starts=bx.Grid(points=9))
    winners = np.array([limit.point.argmax() for limit in found.limits])[found.labels]
    assert_array_equal(winners, (found.starts * [1, 2.1, 4.7]).argmax(axis=1))
    assert (found.image >= 0).sum() == 36 and found.starts.min() > 0


def test_the_five_ring_cycles_from_every_start():
    (limit,) = bx.basins(bx.games.asymmetric_pennies(players=5, p=3), starts=2000).limits
    assert limit.kind == "heteroclinic" and len(limit.cycle) == 10
    assert_allclose(limit.welfare, 8)


def test_nested_orbits_are_one_family():
    found = bx.basins(bx.games.matching_pennies(), starts=200)
    (limit,), (family,) = found.limits, found.families
    assert limit.kind == "periodic"
    # Small orbits have the period of the linearisation, and larger ones take longer.
    assert 2 * np.pi < family.period[0] < 6.5 and family.period[1] > 10


def test_a_line_of_equilibria_is_one_family_with_its_range():
    found = bx.basins(bx.Game.population([[1, 1, 0], [1, 1, 0], [0, 0, -1]]), starts=200)
    (family,), ratios = found.families, found.starts[:, 0] / found.starts[:, :2].sum(axis=1)
    assert_allclose([family.low[0], family.high[0]], [ratios.min(), ratios.max()], atol=1e-6)


def test_isolated_equilibria_with_one_support_stay_apart():
    found = bx.basins(bx.games.coordination(), bx.SmoothQ(0.4), starts=100)
    assert found.families == (None, None)
    for limit in found.limits:
        assert_allclose(limit.point[0], 1 / (1 + np.exp((1 - 2 * limit.point[0]) / 0.4)), atol=1e-6)


@pytest.mark.parametrize(
    ("game", "rule"),
    [
        (bx.games.random_potential(), bx.Replicator()),
        (bx.games.random_potential(), bx.SmoothQ(0.3)),
        (bx.Game.population([[0, 3, -5], [1, 0, -5], [-2, -2, 0]]), bx.Replicator()),
    ],
)
def test_random_starts_end_where_a_long_and_exact_run_does(game, rule):
    found = bx.basins(game, rule, starts=600)
    ends = bx.simulate(game, rule, starts=found.starts, times=[3000], tolerance=1e-11).final
    assert len(found.limits) > 1
    assert_allclose(np.array([limit.point for limit in found.limits])[found.labels], ends, atol=1e-7)


def test_starts_that_run_out_of_budget_keep_their_own_share():
    found = bx.basins(bx.games.sato(), starts=20, budget=1e-3)
    assert [limit.kind for limit in found.limits] == ["undecided"] and found.welfare is None


def test_agents_are_labelled_by_one_replicate_each():
    game, rule = bx.games.coordination(), bx.SampledGradient(0.01)
    found = bx.basins(game, rule, starts=[[0.9, 0.9]] * 5 + [[0.1, 0.1]] * 3)
    assert_allclose([limit.point[0] for limit in found.limits], [1, 0], atol=0.01)
    assert found.labels.tolist() == [0] * 5 + [1] * 3


def test_progress_rises_to_one_and_the_result_is_plain_data():
    shares = []
    found = bx.basins(COORDINATION, starts=1000, progress=shares.append)
    assert shares == sorted(shares) and len(shares) > 1 and shares[-1] == 1
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["shares"] == found.shares.tolist()
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()
    assert found.to_pandas()["starts"].sum() == 1000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"starts": 0}, "at least 1"),
        ({"starts": 10**12}, "at most"),
        ({"starts": [[0.5, 0.7]]}, "starts"),
        ({"starts": bx.Grid()}, "vary independently"),
        ({"executor": 4}, "threads="),
        ({"budget": 0}, "budget"),
        ({"checkpoint": 3}, "folder"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(bx.InputError, match=message):
        bx.basins(COORDINATION, **options)


def test_a_cycling_minority_is_decided_although_most_starts_drift_cheaply():
    """Pennies, or else a meeting at which the row player has two equal actions, so that no box traps."""
    row = [[3, 1, 0], [1, 3, 0], [0, 0, 5], [0, 0, 5]]
    column = [[1, 3, 0], [3, 1, 0], [0, 0, 5], [0, 0, 5]]
    found = bx.basins(bx.Game.normal_form(row, column), starts=64)
    assert 0 < found.share("periodic") < 0.5 and found.share("undecided") == 0


def test_fictitious_play_settles_in_matching_pennies_from_every_start():
    (limit,) = bx.basins(bx.games.matching_pennies(), bx.FictitiousPlay(), starts=4).limits
    assert_allclose(limit.point, 0.5, atol=1e-4)


def test_a_last_window_that_the_budget_nearly_covers_is_not_wasted():
    """One action of this game fades at a rate of only 0.0005."""
    assert bx.basins(bx.games.random_zero_sum(), starts=16, threads=1).share("undecided") == 0
