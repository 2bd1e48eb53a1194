"""The two experiments of "Dynamically analyzing cell interactions in biological environments using
multiagent social learning framework", with its model beside its agents."""

import math
from typing import Any

import bendixson as bx
from bendixson.report.page import Picture
from bendixson.report.papers.exhibits import Claim, Exhibit, number, words

REPLICATES = 100
FOLLOWS = 0.05
"""The root mean square distance up to which agents count as following the model."""
_ALPHA, _DELTA, _EXPLORE = 0.01, 0.001, 0.1


def experiment_1() -> Exhibit:
    game, source = bx.games.experiment_1(), "Cells, experiment 1"
    limit = bx.classify(game, start=game.start)
    climbers = _beside_model(game, _phc(), game.start, 10)
    samplers = _beside_model(game, bx.SampledGradient(1e-4), game.start, 10)
    farthest = climbers.distance.max()
    return Exhibit(
        "Cells, experiment 1: an oscillation",
        "Cells 1 and 3, counted from 0, mismatch their neighbours, as the paper's analysis assumes. "
        "Hill-climbing (PHC) agents oscillate too, but from wall to wall and with another period. Sampled "
        "gradient learners do follow the model: their root mean square distance stays below "
        f"{samplers.distance.max():.2g}.",
        [
            words(source, "limit set of the model", "periodic", limit.kind),
            number(source, "period, from the eigenvalues ±2i", math.pi, limit.period),
            Claim(
                source,
                "PHC agents",
                "follow the model",
                f"up to {farthest:.2g} from it (root mean square)",
                bool(farthest < FOLLOWS),
            ),
        ],
        [
            Picture(f"{climbers.agents.rule} beside the model.", climbers.plot),
            Picture(f"{samplers.agents.rule} beside the model.", samplers.plot),
        ],
    )


def experiment_2() -> Exhibit:
    game, source = bx.games.experiment_2(), "Cells, experiment 2"
    exact = _beside_model(game, _phc(), game.start, 5)
    perturbed = _beside_model(game, _phc(), [0.56, 0.52, 0.5, 0.54], 5)
    final = bx.simulate(game, _phc(), start=game.start, starts=REPLICATES, until=round(20 / _DELTA)).final
    agreed = (abs(final[:, ::2].mean(axis=1) - 0.5) > 0.5 - FOLLOWS).sum()
    return Exhibit(
        "Cells, experiment 2: convergence",
        "The paper's start is an unstable rest point, where the model stays for ever. Noise takes the agents "
        "to one consensus or the other.",
        [
            words(
                source,
                "limit sets that theory allows",
                "equilibrium",
                ", ".join(sorted(bx.predict(game).possible)),
            ),
            number(
                source, f"of {REPLICATES} PHC runs, those that reach a consensus", REPLICATES, int(agreed)
            ),
        ],
        [Picture("From the paper's start.", exact.plot), Picture("From a perturbed start.", perturbed.plot)],
    )


def _phc() -> "bx.PHC":
    return bx.PHC(alpha=_ALPHA, delta=_DELTA, explore=_EXPLORE)


def _beside_model(game: "bx.Game", agents: Any, start: Any, until: float) -> "bx.SideBySide":
    return bx.side_by_side(game, agents, start=start, starts=REPLICATES, until=until)
