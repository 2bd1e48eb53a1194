import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references import PUBLIC, cases, needs_public
from rules_of_cases import rule_of

import bendixson as bx


def rock_paper_scissors(loss):
    return bx.Game.population([[0, -loss, 1], [1, 0, -loss], [-loss, 1, 0]])


@pytest.mark.parametrize(
    "case", [c for c in cases("forel") + cases("cells") if "kind" in c.values[0]["truth"]]
)
def test_reference_labels(case):
    truth = case["truth"]
    limit = bx.classify(bx.Game.from_dict(case["game"]), rule_of(case), start=case["start"])
    json.dumps(limit.to_dict(), allow_nan=False)
    if limit.kind == "undecided" and case.get("may_be_undecided"):
        return
    assert limit.kind == truth["kind"]
    if "period" in truth:
        assert limit.period == pytest.approx(truth["period"], rel=1e-6)
    if "point" in truth:
        assert_allclose(limit.point, np.concatenate(truth["point"]), atol=1e-4)
    if "vertices" in truth:
        assert len(limit.cycle) == truth["vertices"]
    if "welfare" in truth:
        assert_allclose(limit.welfare, truth["welfare"], atol=1e-3)
    if "lyapunov_max" in truth:
        assert limit.lyapunov == pytest.approx(truth["lyapunov_max"], rel=0.25)


@pytest.mark.parametrize(("players", "p"), [(3, 1), (7, 2), (21, 3)])
def test_odd_rings_cycle_through_twice_their_players(players, p):
    limit = bx.classify(bx.games.asymmetric_pennies(players=players, p=p))
    assert limit.kind == "heteroclinic" and len(limit.cycle) == 2 * players
    assert_allclose(limit.welfare, (p + 1) * (players - 1) / 2)
    assert (abs(limit.cycle - np.roll(limit.cycle, 1, axis=0)).sum(axis=1) == 2).all()


def test_swinging_welfare_has_the_limits_that_a_long_run_shows():
    game = bx.Game.network({(i, (i - 1) % 3): [[-10, 1], [-2, 0]] for i in range(3)})
    means = bx.simulate(game, times=np.geomspace(1e8, 1e14, 20_000)).average_welfare
    assert_allclose(bx.classify(game).welfare, (means.min(), means.max()), atol=1e-2)


@pytest.mark.parametrize(("loss", "kind"), [(0.999, "equilibrium"), (1, "periodic"), (1.001, "heteroclinic")])
def test_a_slow_spiral_is_not_a_closed_orbit(loss, kind):
    assert bx.classify(rock_paper_scissors(loss), start=[0.5, 0.3, 0.2]).kind == kind


@pytest.mark.parametrize("radius", [1e-3, 1e-8])
def test_a_tiny_orbit_round_a_centre_has_the_linear_period(radius):
    limit = bx.classify(rock_paper_scissors(1), start=np.array([radius, -radius, 0]) + 1 / 3)
    assert limit.period == pytest.approx(2 * math.pi * math.sqrt(3), rel=1e-4)


def test_a_start_at_an_unstable_rest_point_stays_there():
    assert_allclose(bx.classify(bx.Game.population([[3, 0], [0, 1]]), start=[0.25]).point, [0.25, 0.75])


def test_a_start_on_the_boundary_of_two_basins_is_undecided():
    limit = bx.classify(bx.Game.normal_form(np.eye(2), np.eye(2)), start=[0.25, 0.75])
    assert limit.kind == "undecided" and "boundary" in limit.evidence


def test_a_users_regularizer_proves_nothing():
    game, rule = bx.games.prisoners_dilemma(), bx.FoReL(bx.Separable(lambda x: math.log(x)))
    assert bx.classify(game).proved
    limit = bx.classify(game, rule)
    assert limit.kind == "equilibrium" and not limit.proved


def test_a_small_budget_gives_a_reason_and_no_guess():
    limit = bx.classify(bx.games.sato(), budget=1e-4)
    assert limit.kind == "undecided" and "budget" in limit.evidence


def test_large_gradient_steps_alternate_between_the_walls():
    limit = bx.classify(bx.Game.population([[0, 1], [1, 0]]), bx.GradientSteps(1.5), start=[0.4])
    assert (limit.kind, limit.period) == ("periodic", 2)


@pytest.mark.parametrize("seed", range(40))
def test_random_rings_follow_the_sign_of_their_couplings(seed):
    payoffs = np.random.default_rng(seed).normal(size=(2 + seed % 5, 2, 2))
    payoffs[:, 0] = payoffs[:, 1] + (
        payoffs[:, 0] if seed % 4 == 0 else abs(payoffs[:, 0]) * np.sign(payoffs[:, 0, :1]) * [1, -1]
    )
    game = bx.Game.network({(i, (i - 1) % len(payoffs)): payoff for i, payoff in enumerate(payoffs)})
    d0, d1 = (payoffs[:, 0] - payoffs[:, 1]).T
    cycles = (d0 * d1 < 0).all() and np.prod(d0 - d1) < 0
    expected = "equilibrium" if not cycles else "periodic" if len(payoffs) == 2 else "heteroclinic"
    assert bx.classify(game, seed=seed).kind == expected


@needs_public
@pytest.mark.parametrize(
    "path", sorted([*PUBLIC.glob("nfg/*"), *PUBLIC.glob("gam/*")]), ids=lambda path: path.name
)
def test_a_limit_point_of_a_public_game_is_a_nash_equilibrium(path):
    game = bx.load(path)
    limit = bx.classify(game, budget=0.1)
    assert limit.evidence
    if limit.point is not None:
        best = [v.max() for v in game.split(game.action_payoffs(limit.point))]
        assert_allclose(best, game.payoffs(limit.point), rtol=1e-5, atol=1e-4)


def test_a_huge_potential_game_ends_where_a_tight_run_does():
    game = bx.games.random_potential(players=1700, actions=3, degree=2)
    limit = bx.classify(game)
    tight = bx.simulate(game, start=limit.start, times=[100 * limit.time], tolerance=1e-11)
    assert limit.proved and np.array_equal(limit.point, tight.final.round())
