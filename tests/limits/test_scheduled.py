import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.special import expit, logit

import bendixson as bx

DRUG, REST = bx.games.lung_cancer("alectinib"), bx.games.lung_cancer("fibroblasts")
UP, DOWN = bx.Game.population([[1, 1], [0, 0]]), bx.Game.population([[0, 0], [2, 2]])


def in_turn(*phases):
    return bx.Schedule([bx.Phase(game, duration) for game, duration in phases])


def test_smooth_q_settles_on_the_period_of_the_schedule():
    # The log-odds follow z' = 1 - z for one unit of time, and z' = -2 - z for two.
    high = (1 - np.exp(-1) - 2 * (1 - np.exp(-2)) * np.exp(-1)) / (1 - np.exp(-3))
    low = -2 + (high + 2) * np.exp(-2)
    up = quad(lambda t: expit(1 + (low - 1) * np.exp(-t)), 0, 1)[0]
    down = quad(lambda t: expit(-2 + (high + 2) * np.exp(-t)), 0, 2)[0]
    for repeats in (1, 2):
        limit = bx.classify(in_turn(*repeats * [(UP, 1), (DOWN, 2)]), bx.SmoothQ(1))
        assert (limit.kind, limit.period, limit.proved) == ("periodic", pytest.approx(3), False)
        assert limit.amplitude == pytest.approx((expit(high) - expit(low)) / 2)
        assert_allclose([limit.mean[0], limit.welfare[0]], [(up + down) / 3, (up + 2 * (2 - down)) / 3])
    spectrum = bx.lyapunov(in_turn((UP, 1), (DOWN, 2)), bx.SmoothQ(1))
    assert_allclose(spectrum.exponents, [-1], rtol=1e-6)


@pytest.mark.parametrize(
    "rule", [bx.Replicator(), bx.FoReL(bx.LogBarrier()), bx.MultiplicativeWeights(1)], ids=str
)
def test_dominance_in_each_phase_decides_nothing_but_the_balance_does(rule):
    up, even, down = (bx.classify(in_turn((UP, time), (DOWN, 10)), rule) for time in (21, 20, 19))
    assert (up.point.tolist(), down.point.tolist(), even.period) == ([1, 0], [0, 1], 30)
    assert not (up.proved or even.proved or down.proved)
    assert up.welfare == pytest.approx((21 / 31,) * 2)


def test_an_action_that_is_rare_at_each_laps_start_is_not_taken_for_gone():
    limit = bx.classify(in_turn((REST, 400), (DRUG, 21)))
    assert (limit.kind, limit.period) == ("periodic", pytest.approx(421))
    assert limit.amplitude == pytest.approx(0.6 / 1.1 / 2)


def test_a_start_at_1e_minus_200_leaves_in_the_end():
    assert bx.classify(in_turn((UP, 2.1), (DOWN, 1)), start=[1e-200, 1]).point.tolist() == [1, 0]


def test_adaptive_therapy_cycles_unless_its_threshold_is_out_of_reach():
    def therapy(level):
        return bx.Schedule(
            bx.Phase(DRUG, action="parental", below=0.2), bx.Phase(REST, action="parental", above=level)
        )

    legs = ((lambda x: 3.6 + 1.7 * x), (lambda x: 0.6 - 1.1 * x))
    period = sum(quad(lambda x, gap=gap: 1 / (x * (1 - x) * gap(x)), 0.2, 0.5)[0] for gap in legs)
    cycle, stuck = bx.classify(therapy(0.5)), bx.classify(therapy(0.6))
    assert (cycle.period, cycle.amplitude) == (pytest.approx(period), pytest.approx(0.15))
    assert_allclose(stuck.point, [6 / 11, 5 / 11])
    assert not stuck.proved
    (change,) = bx.sweep(therapy, [0.5, 0.6], starts=16).changes
    assert [limit.kind for limit in (*change.lost, *change.gained)] == ["periodic", "equilibrium"]


def test_the_last_phase_is_labelled_from_scores_and_not_from_probabilities():
    assert bx.classify(bx.Schedule(bx.Phase(DOWN, 1000), UP)).point.tolist() == [1, 0]


def test_the_first_phase_moves_the_boundary_between_basins():
    schedule = bx.Schedule(bx.Phase(UP, 1), bx.Game.population(np.eye(2)))
    x = np.linspace(0.005, 0.995, 100)
    found = bx.basins(schedule, starts=np.column_stack([x, 1 - x]))
    assert_allclose([found.limits[i].point[0] for i in found.labels], logit(x) + 1 > 0)


def test_pennies_at_two_speeds_wind_round_a_torus():
    pennies = np.array([[1, -1], [-1, 1]])
    slow, fast = (bx.Game.normal_form(speed * pennies, -speed * pennies) for speed in (1, 2))
    assert bx.classify(in_turn((slow, 1), (fast, 0.3)), start=[0.8, 0.6]).kind == "torus"
    assert bx.classify(in_turn((slow, 1), (slow, 0.3)), start=[0.8, 0.6]).kind == "periodic"


@pytest.mark.parametrize(("step", "kind"), [(10, "periodic"), (60, "chaotic")])
def test_a_pause_between_rounds_doubles_periods_and_halves_the_exponent(step, kind):
    congestion, pause = bx.Game.population([[-0.7, 0], [0, -0.3]]), bx.Game.population(np.zeros((2, 2)))
    odds, stretches = logit(0.4), []
    for _ in range(20_000):
        stretches.append(1 - step * expit(odds) * expit(-odds))
        odds -= step * (expit(odds) - 0.3)
    limit = bx.classify(
        in_turn((congestion, 1), (pause, 1)), bx.MultiplicativeWeights(step), start=[0.4, 0.6]
    )
    assert limit.kind == kind
    if kind == "periodic":
        assert limit.period == 4
    else:
        assert limit.lyapunov == pytest.approx(np.log(np.abs(stretches)).mean() / 2, rel=0.05)


def test_near_the_boundary_the_mean_of_the_phases_decides():
    inward, outward = bx.games.rock_paper_scissors(loss=0.5), bx.games.rock_paper_scissors(loss=3)
    assert len(bx.classify(in_turn((inward, 1), (outward, 1))).cycle) == 3
    assert_allclose(bx.classify(in_turn((inward, 1), (outward, 0.1))).point, 1 / 3, atol=1e-8)
    rings = (bx.games.asymmetric_pennies(5, p) for p in (2, 4))
    limit = bx.classify(in_turn(*((ring, 0.5) for ring in rings)))
    assert (len(limit.cycle), limit.welfare) == (10, pytest.approx((8, 8)))
