import json
import math

import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.cli.app import run

FIRST_IS_BETTER = bx.Game.population([[1, 1], [0, 0]])


@pytest.fixture(scope="module")
def comparison():
    rules = [bx.Replicator(), bx.Gradient(), bx.SmoothQ(1), bx.FictitiousPlay()]
    return bx.compare(FIRST_IS_BETTER, rules, start=[0.2, 0.8], until=100)


def test_welfare_and_regret_have_their_closed_forms(comparison):
    # What is lost in all: the start's surprise; a triangle; 0.8 over each round's number.
    losses = {
        "Replicator": -math.log(0.2),
        "Gradient": 0.8**2 / 2,
        "FictitiousPlay": sum(0.8 / n for n in range(1, 101)),
    }
    for name, loss in losses.items():
        assert_allclose([comparison[name].regret, comparison[name].welfare], [loss / 100, 1 - loss / 100])
        assert comparison[name].limit.point.tolist() == [1, 0]
    assert_allclose(comparison["SmoothQ(1)"].limit.welfare, 1 / (1 + math.exp(-1)))


def test_a_comparison_makes_a_table_a_figure_and_a_file(comparison, tmp_path):
    table = comparison.to_pandas()
    assert list(table.index) == ["Replicator", "Gradient", "SmoothQ(1)", "FictitiousPlay"]
    regrets = comparison.plot().child_axes[0]
    assert_allclose([bar.get_width() for bar in regrets.patches], table["regret"])
    assert_allclose(
        [line.get_ydata()[-1] for line in comparison.plot(view="welfare").lines], table["welfare"]
    )
    pyplot.close("all")
    comparison.save(tmp_path / "rules.npz")
    assert bx.load_result(tmp_path / "rules.npz").to_dict() == comparison.to_dict()


def test_a_rule_that_does_not_fit_is_named():
    with pytest.raises(bx.InputError, match=r"uneven: .*3 rates"):
        bx.compare(bx.games.matching_pennies(), {"uneven": bx.FoReL(rate=[1, 2, 3])})
    with pytest.raises(bx.InputError, match="must be a list"):
        bx.compare(FIRST_IS_BETTER, bx.Replicator())


def answer(capsys, *words):
    assert run([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_compares_rules_from_one_start(capsys):
    rules = "--rule", "replicator,smooth-q(0.1)", "--rule", "multiplicative-weights(0.2)"
    rows = answer(capsys, "compare", "matching-pennies", *rules, "--start", "0.8,0.6")["rows"]
    assert [row["limit"]["kind"] for row in rows] == ["periodic", "equilibrium", "heteroclinic"]
    assert all(row["limit"]["start"][::2] == [0.8, 0.6] and row["welfare"] == 0 for row in rows)


def test_the_commands_for_rest_points_and_for_agents_beside_their_model(capsys):
    points = answer(capsys, "rest-points", "hawk-dove")["points"]
    assert sorted(point["x"][0] for point in points) == pytest.approx([0, 2 / 3, 1])
    agents = "--rule", "sampled-gradient(0.0001)", "--model", "gradient"
    beside = answer(capsys, "side-by-side", "matching-pennies", *agents, "--start", "0.6,0.6", "--until", "1")
    assert 0 < max(beside["distance"]) < 0.05


def test_a_schedule_file_runs_on_the_command_line(capsys, tmp_path):
    drug, rest = bx.games.lung_cancer("alectinib"), bx.games.lung_cancer("fibroblasts")
    schedule, path = (
        bx.Schedule(bx.Phase(drug, 21, name="drug"), bx.Phase(rest, name="rest")),
        tmp_path / "s.toml",
    )
    schedule.save(path)
    orbit = answer(capsys, "simulate", str(path), "--start", "0.9,0.1", "--until", "161")
    assert (orbit["final"][0], orbit["switches"]) == (pytest.approx(0.542, abs=5e-4), [[21, 1, "rest"]])
    assert run(["nash", str(path)]) == 2
    labels = bx.simulate(schedule).plot().get_legend().get_texts()
    assert [label.get_text() for label in labels][-2:] == ["drug", "rest"]
    pyplot.close("all")
