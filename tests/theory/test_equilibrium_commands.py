"""The commands nash, minimax and welfare."""

import json

import pytest

from bendixson.cli.app import run


@pytest.fixture
def chicken(tmp_path):
    path = tmp_path / "chicken.json"
    payoffs = {"A": [[6, 2], [7, 0]], "B": [[6, 7], [2, 0]]}
    path.write_text(json.dumps({"players": {"A": 2, "B": 2}, "payoffs": payoffs}))
    return str(path)


def printed(capsys, *arguments):
    assert run([*arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_each_command_prints_its_result_as_json(chicken, capsys):
    assert printed(capsys, "nash", chicken, "--exact")["equilibria"][1]["exact"] == ["2/3", "1/3"] * 2
    assert not printed(capsys, "nash", chicken, "--limit", "1")["complete"]
    assert printed(capsys, "minimax", chicken) == {"players": ["A", "B"], "minimax": [2, 2]}
    assert printed(capsys, "welfare", chicken)["best_correlated"] == pytest.approx(10.5)


def test_a_bad_budget_exits_with_one_message(chicken, capsys):
    assert run(["nash", chicken, "--budget", "-1"]) == 2
    assert "budget must be" in capsys.readouterr().err
