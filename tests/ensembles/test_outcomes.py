from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import bendixson as bx
from bendixson.ensembles import sinks
from bendixson.ensembles.entries import entries_of
from bendixson.ensembles.variants import Variants

MEASURED, ERRORS = bx.Game.population([[2.6, 3.6], [3.1, 3.0]]), np.array([[0.3, 0.6], [0.4, 0.8]])
FIRST_RESISTS, SECOND_RESISTS = norm.cdf(-0.5 / 0.5), norm.cdf(-0.6 / 1.0)
"""The probability that each action cannot be invaded, from the gap in its column."""


def support(limit):
    return tuple(np.flatnonzero(limit.point).tolist())


def test_the_regimes_of_a_two_action_game_have_the_probabilities_of_their_quadrants():
    found = bx.outcomes(MEASURED, errors=ERRORS, samples=4000, starts=2)
    regimes = [frozenset(support(found.limits[i]) for i in regime) for regime in found.regimes]
    p, q = FIRST_RESISTS, SECOND_RESISTS
    expected = {
        frozenset({(0, 1)}): (1 - p) * (1 - q),
        frozenset({(0,)}): p * (1 - q),
        frozenset({(1,)}): (1 - p) * q,
        frozenset({(0,), (1,)}): p * q,
    }
    exact = np.array([expected[regime] for regime in regimes])
    assert (abs(found.regime_probabilities - exact) < 3 * np.sqrt(exact * (1 - exact) / 4000)).all()
    assert len(regimes) == 4 and np.isclose(found.probabilities.sum(), 1)


def test_one_start_meets_the_fate_that_the_two_gaps_give():
    found = bx.outcomes(MEASURED, errors=ERRORS, samples=4000, start=[0.9, 0.1])
    first, second = np.random.default_rng(1).normal([-0.5, -0.6], [0.5, 1.0], (10**6, 2)).T
    mixed = (first < 0) & (second < 0)
    wins = (first > 0) & (0.9 * first > 0.1 * second)
    expected = {(0, 1): mixed.mean(), (0,): wins.mean(), (1,): 1 - mixed.mean() - wins.mean()}
    assert_allclose(found.probabilities, [expected[support(limit)] for limit in found.limits], atol=0.02)
    middle = np.quantile((second / (first + second))[mixed], [0.025, 0.975])
    assert_allclose([found.families[0].low[0], found.families[0].high[0]], middle, atol=0.02)


def test_rock_paper_scissors_spirals_in_or_out_as_its_determinant_says():
    errors = np.array([[0, 0, 0.5], [0, 0, 0], [0, 0, 0]])
    found = bx.outcomes(bx.games.rock_paper_scissors(), errors=errors, samples=8, starts=1)
    assert {limit.kind for limit in found.limits[:2]} == {"equilibrium", "heteroclinic"}
    for limit in found.limits[:2]:
        assert (np.linalg.det(limit.game.store.block(0, 0)) > 0) == (limit.kind == "equilibrium")


@pytest.mark.parametrize(
    ("game", "rule"),
    [
        (bx.games.random_ring(players=3, seed=1), bx.Replicator()),
        (bx.games.jordan(), bx.Replicator()),
        (bx.Game.normal_form(*np.zeros((3, 2, 2, 2))), bx.SmoothQ(0.3)),
        (bx.games.directed_ring(3), bx.Gradient()),
    ],
)
def test_games_that_share_the_lanes_end_as_they_do_alone(game, rule):
    generator, length = np.random.default_rng(0), len(entries_of(game.store))
    variants = Variants(game, np.arange(length), generator.normal(size=(12, length)))
    starts = bx.simulate(game, starts=12, until=0).start
    points = sinks.sinks(variants.flow(rule, sinks.TOLERANCE), rule, starts, variants.panels)
    assert np.isfinite(points[:, 0]).sum() > 6
    for number in np.flatnonzero(np.isfinite(points[:, 0])):
        alone = bx.classify(variants[number], rule, start=starts[number])
        assert_allclose(points[number], alone.point, atol=1e-6)


@pytest.mark.parametrize(
    ("game", "kind"),
    [
        (bx.games.asymmetric_pennies(players=3, p=50), "heteroclinic"),
        (bx.games.matching_pennies(), "periodic"),
    ],
)
def test_lingering_at_a_vertex_or_circling_a_centre_is_no_equilibrium(game, kind):
    assert bx.outcomes(game, errors=1e-3, samples=4, starts=4).probability(kind) == 1


def test_standard_errors_come_from_a_long_table(tmp_path):
    rows = [f"{a},{b},{MEASURED.store.block(0, 0)[a, b]},{ERRORS[a, b]}" for a in (0, 1) for b in (0, 1)]
    (tmp_path / "assay.csv").write_text("\n".join(["action,other action,payoff,se", *rows]))
    found = bx.outcomes(bx.load(tmp_path / "assay.csv"), samples=100)
    assert (found.labels == bx.outcomes(MEASURED, errors=ERRORS, samples=100, threads=1).labels).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no standard errors"),
        ({"errors": -1}, "negative"),
        ({"errors": [1, 2, 3]}, "payoffs are 2x2"),
        ({"errors": bx.games.chicken()}, "same players"),
        ({"errors": 1, "samples": 10**9}, "fewer samples"),
        ({"errors": 1, "start": [0.5, 0.5], "starts": 3}, "not both"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(bx.InputError, match=message):
        bx.outcomes(MEASURED, **options)


def test_a_tissue_keeps_a_table_s_errors_and_its_outcomes_ignore_the_pattern():
    table = replace(MEASURED, errors=bx.Game.population(ERRORS / 100).store)
    tissue = bx.games.lattice(side=4, rewards=table)
    assert_allclose(tissue.errors.rewards, [ERRORS / 100])
    (name,) = bx.outcomes(tissue, samples=4, starts=2).names
    assert name.startswith("equilibrium (mean of the cells")


def test_phases_with_the_same_payoffs_share_their_draw():
    other = bx.Game.population(np.eye(2))
    schedule = bx.Schedule(*(bx.Phase(game, 1) for game in (MEASURED, other, replace(MEASURED))))
    drawn = Variants(schedule, np.array([0, 7]), np.array([[1.0, 2.0]]))[0]
    assert [stage.store.entries[:2].tolist() for stage in drawn.stages] == [[3.6, 3.6], [1, 2], [3.6, 3.6]]
