import math
import pickle

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import quad, solve_ivp
from scipy.special import expit, logit

import bendixson as bx

DRUG, REST = bx.games.lung_cancer("alectinib"), bx.games.lung_cancer("fibroblasts")
COURSE = bx.Schedule(bx.Phase(DRUG, 21, name="drug"), bx.Phase(REST, name="rest"))
ADAPTIVE = bx.Schedule(
    bx.Phase(DRUG, action="parental", below=0.2), bx.Phase(REST, action="parental", above=0.5)
)
UP, DOWN = bx.Game.population([[1, 1], [0, 0]]), bx.Game.population([[0, 0], [2, 2]])


def time_to_move(game, begin, end):
    """Under the replicator, from one share of the first of two actions to another."""
    return quad(
        lambda x: 1 / (x * (1 - x) * -np.diff(game.action_payoffs(np.array([x, 1 - x])))[0]), begin, end
    )[0]


def test_parental_cells_come_back_from_a_share_that_probabilities_lose():
    run = bx.simulate(COURSE, start=[0.9, 0.1], times=[21, 161])
    assert 0 < run.x[0, 0] < 1e-30
    assert run.final[0] == pytest.approx(0.542, abs=5e-4)
    assert run.switches == ((21.0, 1, "rest"),)


def test_a_share_below_the_smallest_float_comes_back_too():
    run = bx.simulate(bx.Schedule(bx.Phase(DOWN, 1000), UP), start=[0.3, 0.7], times=[1000, 3000])
    assert_allclose(run.x[:, 0], [0, 0.3], atol=1e-9)


@pytest.mark.parametrize(
    ("rule", "velocity"),
    [
        (bx.Replicator(), lambda x, v: x * (v - x @ v)),
        (bx.SmoothQ(0.3), lambda x, v: x * ((w := v - 0.3 * np.log(x)) - x @ w)),
        (bx.BNN(), lambda x, v: (excess := np.maximum(v - x @ v, 0)) - x * excess.sum()),
    ],
    ids=["replicator", "smooth-q", "bnn"],
)
def test_a_periodic_schedule_agrees_with_scipy_phase_by_phase(rule, velocity):
    matrices, durations = np.random.default_rng(0).normal(size=(3, 3, 3)), [0.7, 0.2, 1.1]
    schedule = bx.Schedule([bx.Phase(bx.Game.population(a), d) for a, d in zip(matrices, durations)])
    run = bx.simulate(schedule, rule, starts=5, until=6)
    for start, final, earned in zip(run.start, run.final, run.average_welfare[:, -1]):
        y = np.append(start, 0)
        for a, duration in 3 * list(zip(matrices, durations)):
            field = lambda _, y, a=a: np.append(velocity(y[:3], a @ y[:3]), y[:3] @ a @ y[:3])  # noqa: E731
            y = solve_ivp(field, (0, duration), y, rtol=1e-11, atol=1e-12).y[:, -1]
        assert_allclose([*final, 6 * earned], y, atol=1e-6)
    in_force = matrices[np.searchsorted(np.cumsum(durations), (run.t[:-1] + 1e-12) % 2)]
    clear = abs(run.t[:-1] * 10 - np.round(run.t[:-1] * 10)) > 1e-9
    welfare = np.einsum("nta,tab,ntb->nt", run.x[:, :-1], in_force, run.x[:, :-1])
    assert_allclose(run.welfare[:, :-1][:, clear], welfare[:, clear], atol=1e-12)


def test_thresholds_switch_at_the_times_that_quadrature_gives():
    first, down, up = (time_to_move(*leg) for leg in ((DRUG, 0.9, 0.2), (DRUG, 0.5, 0.2), (REST, 0.2, 0.5)))
    run = bx.simulate(ADAPTIVE, start=[0.9, 0.1], until=2000, tolerance=1e-12)
    times = np.cumsum([first, *[up, down] * 1000])
    assert_allclose([switch.time for switch in run.switches], times[times < 2000], rtol=1e-9)
    assert len(run.switches) > 256 and [switch.phase for switch in run.switches[:3]] == [1, 0, 1]
    assert_array_equal(run.phases, np.searchsorted(times, run.t) % 2)


def test_a_tiny_threshold_is_met_exactly_unless_the_duration_ends_first():
    def first_switch(duration, start):
        schedule = bx.Schedule(bx.Phase(DOWN, duration, action=0, below=1e-15), UP)
        return bx.simulate(schedule, bx.SmoothQ(0), start=[start, 1 - start]).switches[0].time

    assert first_switch(50, 0.5) == pytest.approx(-logit(1e-15) / 2, rel=1e-9)
    assert (first_switch(10, 0.5), first_switch(10, 1e-16)) == (10, 0)


@pytest.mark.parametrize("rule", [bx.Replicator(), bx.Gradient(), bx.BestResponse()], ids=str)
def test_orbits_in_different_phases_do_not_affect_each_other(rule):
    together = bx.simulate(ADAPTIVE, rule, starts=40, until=30)
    for i in (0, 17, 39):
        alone = bx.simulate(ADAPTIVE, rule, start=together.start[i], until=30)
        assert_allclose(together.x[i], alone.x, atol=1e-10)
        assert_allclose([s.time for s in together.switches[i]], [s.time for s in alone.switches], atol=1e-10)
    late = together.x[:, together.t > 20, 0]
    assert late.min() > 0.2 - 1e-9 and late.max() < 0.5 + 1e-9


def test_a_discrete_rule_switches_after_the_round_that_passes_the_level():
    schedule = bx.Schedule(bx.Phase(UP, action=0, above=0.8), bx.Phase(DOWN, 3))
    odds, left, expected = 0.0, 0, [0.5]
    for _ in range(60):
        left = left or 3 * (expit(odds) >= 0.8)
        odds, left = odds + (-0.6 if left else 0.3), max(left - 1, 0)
        expected.append(expit(odds))
    run = bx.simulate(schedule, bx.MultiplicativeWeights(0.3), start=[0.5, 0.5], until=60)
    assert_allclose(run.x[:, 0], expected)


def test_regrets_carry_over_between_phases_of_different_scales():
    schedule, x, regrets = bx.Schedule(bx.Phase(UP, 9), bx.Phase(DOWN, 5)), np.array([0.5, 0.5]), np.zeros(2)
    for now in range(41):
        v = np.array([1, 0] if now % 14 < 9 else [0, 2])
        regrets += v - x @ v
        x = regrets.clip(0) / regrets.clip(0).sum()
    assert_allclose(bx.simulate(schedule, bx.RegretMatching(), start=[0.5, 0.5], until=41).final, x)


def tissue(rewards):
    return bx.Game.social(nx.cycle_graph(30), rewards)


@pytest.mark.parametrize("rule", [bx.PHC(0.1, 0.01, 0.1), bx.Moran(mutation=0.1)], ids=["phc", "moran"])
def test_switching_to_the_same_game_leaves_a_stochastic_run_alone(rule):
    game, same = tissue([[0, 1], [1, 0]]), tissue([[0, 1], [1, 0]])
    expected = bx.simulate(game, rule, starts=3, until=400)
    for ends in ({}, {"action": 0, "below": 0.5}):
        run = bx.simulate(
            bx.Schedule(bx.Phase(game, 30, **ends), bx.Phase(same, 7)), rule, starts=3, until=400
        )
        assert_array_equal(run.x, expected.x)
        assert_allclose(run.average_welfare, expected.average_welfare)


@pytest.mark.parametrize("rule", [bx.PHC(0.5, 0.01, 0.3), bx.Moran(mutation=0.05)], ids=["phc", "moran"])
def test_a_stochastic_run_switches_at_the_first_round_past_each_threshold(rule):
    up, down = tissue([[2, 2], [0, 0]]), tissue([[0, 0], [2, 2]])
    schedule = bx.Schedule(bx.Phase(up, action=0, above=0.71), bx.Phase(down, action=0, below=0.31))
    run = bx.simulate(schedule, rule, start=[0.5] * 30, times=np.arange(1501))
    expected = []
    for now, share in enumerate(run.x[:-1, ::2].mean(axis=1)):
        expected += [now] if (share <= 0.31 if len(expected) % 2 else share >= 0.71) else []
    assert [switch.time for switch in run.switches] == expected and len(expected) > 5
    assert_allclose(run.average_welfare[-1], run.welfare[:-1].mean())


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_a_schedule_survives_a_file_and_a_pickle(suffix, tmp_path):
    social = bx.Schedule(
        bx.Phase(tissue([[2, 2], [0, 0]]), 3, action=0, player=4, above=0.9),
        tissue([[0, 1], [1, 0]]),
        name="s",
    )
    for schedule in (COURSE, ADAPTIVE, social):
        schedule.save(tmp_path / f"schedule{suffix}")
        for copy in (bx.load(tmp_path / f"schedule{suffix}"), pickle.loads(pickle.dumps(schedule))):
            assert (copy.to_dict(), copy.name) == (schedule.to_dict(), schedule.name)
            assert_array_equal(bx.simulate(copy, until=25).x, bx.simulate(schedule, until=25).x)


@pytest.mark.parametrize(
    "verb", [bx.predict, bx.nash, bx.minimax, bx.welfare, bx.rest_points, bx.fixation, bx.stationary]
)
def test_theory_refuses_a_schedule(verb):
    with pytest.raises(bx.InputError, match="schedule"):
        verb(COURSE)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bx.Schedule(UP, DOWN), r"phases\[0\]: Only the last"),
        (lambda: bx.Schedule(bx.Phase(UP, 1), DRUG), r"phases\[1\]: Its actions"),
        (lambda: bx.Phase(UP, math.inf), "duration"),
        (lambda: bx.Phase(DRUG, below=0.3), "needs an action"),
        (lambda: bx.Phase(DRUG, action="parentel", below=0.3), 'Did you mean "parental"'),
        (lambda: bx.Phase(DRUG, action=0, below=30), "between 0 and 1"),
        (lambda: bx.simulate(bx.Schedule(bx.Phase(UP, 0.5), DOWN), bx.FictitiousPlay()), "counts rounds"),
        (lambda: bx.simulate(bx.Schedule(bx.Phase(UP, 1e-9), bx.Phase(DOWN, 1e-9))), "would switch over"),
        (
            lambda: bx.simulate(
                bx.Schedule(bx.Phase(UP, action=0, above=0.5), bx.Phase(DOWN, action=0, below=0.5))
            ),
            "Leave a gap",
        ),
        (lambda: bx.Game.from_dict({"players": {"A": 2}, "phases": [{"duraton": 1}]}), 'mean "duration"'),
    ],
)
def test_bad_schedules_are_refused(call, message):
    with pytest.raises(bx.InputError, match=message):
        call()


def test_a_large_tissue_switches_where_its_mean_meets_the_level():
    ring = nx.cycle_graph(600)
    up, down = (bx.Game.social(ring, rewards) for rewards in ([[1, 1], [0, 0]], [[0, 0], [2, 2]]))
    schedule = bx.Schedule(bx.Phase(up, action=0, above=0.6), bx.Phase(down, 0.1))
    run = bx.simulate(schedule, start=np.linspace(0.3, 0.5, 600), times=[0.25, 0.4, 0.7], record="mean")
    assert_allclose(run.x[:, 0], [0.5, 0.5, 0.5], atol=1e-8)
    assert_allclose([switch.time for switch in run.switches], [0.2, 0.3, 0.5, 0.6], atol=1e-8)
