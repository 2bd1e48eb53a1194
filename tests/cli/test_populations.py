import json

import pytest

from bendixson.cli.app import run


def test_fixation_takes_actions_by_name_or_number(capsys):
    for mutant in "resistant", "1":
        assert (
            run(["fixation", "lung_cancer", "--rule", "death-birth(25, 0)", "--mutant", mutant, "--json"])
            == 0
        )
        answer = json.loads(capsys.readouterr().out)
        assert (answer["mutant"], answer["probability"]) == ("resistant", pytest.approx(1 / 25))


def test_a_neutral_population_spends_equal_time_with_each_action(capsys):
    assert run(["stationary", "rock_paper_scissors", "--rule", "moran(6, 0, 0.1)", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["mean"] == pytest.approx([1 / 3] * 3)


def test_a_rule_without_a_population_is_refused(capsys):
    assert run(["fixation", "hawk_dove", "--rule", "replicator"]) == 2
    assert "Moran()" in capsys.readouterr().err
