"""A few of the random games of `benchmarks/soundness.py` for every certificate."""

import importlib
from pathlib import Path

import pytest

import bendixson as bx
from bendixson.theory.certificates import THEOREMS

GAMES = 4


@pytest.fixture
def soundness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("soundness")


@pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.name)
def test_simulation_contradicts_no_certificate(theorem, soundness):
    tally = soundness.outcomes(theorem, GAMES)
    assert tally["contradicted"] == 0
    assert tally["confirmed"] > 0


def test_a_false_claim_of_convergence_would_be_contradicted(soundness):
    game = bx.games.asymmetric_pennies(3)
    assert soundness.converges(soundness.Trial(game, bx.Replicator(), [0.8, 0.3, 0.6], None)) is False
