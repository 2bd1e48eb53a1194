import json
import shlex

import pytest
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.cli.app import run


@pytest.fixture
def answer(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def called(line):
        assert run([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return called


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("hawk-dove --value 1.5 --vary cost=1:4:4", 1.5),
        ("coordination --rule smooth-q --vary temperature=0.3,0.9", 0.5),
        ("coordination --rule 'smooth-q(7)' --vary rule-temperature=0.3,0.9", 0.5),
        ("cells.csv --vary 'payoff[parental, parental]=2.5:5:3'", 4),
    ],
)
def test_sweep_varies_a_parameter_of_the_game_or_the_rule_or_a_payoff(answer, line, value):
    bx.games.lung_cancer().save("cells.csv")
    (change,) = answer(f"sweep {line} --starts 20 --bisections 6")["changes"]
    assert change["bracket"][0] <= value <= change["bracket"][1] < value + 0.1


def test_sweep_reaches_the_parameter_of_a_regularizer_and_takes_two(answer):
    found = answer("sweep prisoners-dilemma --rule tsallis --vary q=0.25,0.5 --vary rate=1:2:2 --starts 4")
    assert found["values"] == [[0.25, 1], [0.25, 2], [0.5, 1], [0.5, 2]]
    assert found["basins"][1]["rule"] == bx.FoReL(bx.Tsallis(0.25), rate=2).to_dict()


def test_basins_writes_a_result_that_python_loads(answer):
    printed = answer("basins stag-hunt --starts 256 --sobol --out result.npz")
    assert bx.load_result("result.npz").to_dict() == printed


def test_outcomes_takes_a_matrix_of_errors(answer):
    # The first payoff is as likely to lie above 4 as below, and the second action resists either way.
    bx.with_payoff(bx.games.lung_cancer(), (0, 0), 4).save("cells.toml")
    found = answer("outcomes cells.toml --errors '0.5,0;0,0' --starts 1")
    assert sorted(map(len, found["regimes"])) == [1, 2]
    assert_allclose(found["regime_probabilities"], 0.5, atol=0.05)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep hawk-dove --vary cost", "as in p=1:4"),
        ("sweep hawk-dove --vary cost=1:x", "FROM:TO"),
        ("sweep hawk-dove --vary cost=1:2:1e9", "1,000,000 values"),
        ("sweep hawk-dove --vary costs=1:2", 'Did you mean "cost"'),
        ("sweep hawk-dove --vary cost=1,2 --vary cost=3", "varies already"),
        ("sweep hawk-dove --vary payoff[hawk]=1,2", "action, other action"),
        ("sweep hawk-dove --vary payoff[]=1,2", "action, other action"),
        ("sweep hawk-dove --vary payoff[hawk,dov]=1,2", 'Did you mean "dove"'),
        ("outcomes hawk-dove", "no standard errors"),
        ("basins hawk-dove --sobol", "needs a count"),
    ],
)
def test_bad_input_exits_with_one_message(line, message, capsys):
    assert run(line.split()) == 2
    assert message in capsys.readouterr().err
