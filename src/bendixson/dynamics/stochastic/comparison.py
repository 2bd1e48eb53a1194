"""A stochastic run beside its deterministic model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bendixson.dynamics.defaults import rule_for
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.forel import Replicator
from bendixson.dynamics.rules.gradient import Gradient
from bendixson.dynamics.simulate import DEFAULT_NUMBERS, simulate
from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.dynamics.stochastic.runs import StochasticRule
from bendixson.dynamics.trajectory import Trajectory
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, finite_array, positive, whole
from bendixson.model.game import Game
from bendixson.model.results import Result
from bendixson.model.stores import Meetings

TIMES = 201


@dataclass(frozen=True, repr=False, eq=False)
class SideBySide(Result):
    """Replicates of a stochastic rule and a deterministic model, from one start and at the same times."""

    t: Floats
    """The model's time. `agents.t` holds the same moments in rounds."""
    agents: Trajectory
    model: Trajectory
    distance: Floats
    """At each time, the root mean square difference of a probability, over actions and replicates."""
    bias: Floats
    """The same for the mean of the replicates, from which most of the noise is gone."""

    def summary(self) -> str:
        widest = self.distance.argmax()
        return (
            f"{len(self.agents.x):,} replicates of {self.agents.rule} beside {self.model.rule}, to time "
            f"{self.t[-1]:g} (round {self.agents.t[-1]:,.0f}). Their root mean square distance is "
            f"{self.distance[-1]:.3g} at the end and at most {self.distance[widest]:.3g}, at time "
            f"{self.t[widest]:.3g}. The replicates' mean ends {self.bias[-1]:.3g} from the model."
        )

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(
            {"t": self.t, "round": self.agents.t, "distance": self.distance, "bias": self.bias}
        )


def side_by_side(
    game: Game,
    agents: StochasticRule,
    model: Rule | None = None,
    *,
    start: Any = None,
    starts: int = 20,
    until: float = 10.0,
    times: Any = None,
    record: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> SideBySide:
    """Run `starts` replicates of a stochastic rule, and a continuous model, from the same start.

    `until` and `times` are in the model's time, of which a round is `agents.pace(game)`; they move to the
    nearest round. The model is by default `Gradient()` for agents and `Replicator()` for populations.
    """
    model = _checked_model(game, agents, model)
    count, pace = whole(starts, "starts, which counts replicates,"), agents.pace(game)
    if times is None:
        outputs = count * (game.size if record is None else 1)
        times = np.linspace(0, positive(until, "until"), min(TIMES, max(2, DEFAULT_NUMBERS // outputs)))
        rounds = np.unique(np.round(times / pace))
    else:
        rounds = np.round(finite_array(times, "times") / pace)
    shared: Any = {"record": record, "seed": seed, "threads": threads}
    ideal = simulate(game, model, start=start, times=rounds * pace, **shared)
    sampled = simulate(game, agents, start=ideal.start, starts=count, times=rounds, **shared)
    distance = np.sqrt(np.square(sampled.x - ideal.x).mean(axis=(0, 2)))
    bias = np.sqrt(np.square(sampled.mean - ideal.x).mean(axis=1))
    return SideBySide(ideal.t, sampled, ideal, distance, bias)


def _checked_model(game: Game, agents: Any, model: Rule | None) -> Rule:
    population = isinstance(agents, PopulationRule)
    model = rule_for(game, model or (Replicator() if population else Gradient()))
    if not isinstance(agents, StochasticRule):
        raise InputError(f"agents must be a stochastic rule such as PHC() or Moran(), not {agents!r}.")
    if model.discrete:
        raise InputError(f"model must run in continuous time, as Gradient() does, but {model} counts rounds.")
    if population and (isinstance(game.store, Meetings) or agents.pace(game) == 0):
        raise InputError("Only a well-mixed population with selection above 0 has a deterministic model.")
    return model
