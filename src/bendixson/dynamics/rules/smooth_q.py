"""Smooth Q-learning: the replicator with exploration. Scores follow `y' = v - temperature * y`."""

from dataclasses import dataclass

import numpy as np

from bendixson.dynamics.choices import NEVER, softmax
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.rules.responses import mean
from bendixson.dynamics.rules.scores import gaps_to_leader, log_gaps, stop_short_of_switches
from bendixson.engine.numbers import where
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats
from bendixson.model.errors import not_negative
from bendixson.model.game import Game


@inline
def _learn_and_forget(me: Player) -> None:
    for a in range(me.actions):
        me.out[a] = me.v[a] - me.parameters[0] * where(me.state[a] > NEVER, me.state[a], 0.0)
    average = mean(me.x, me.out, me.actions)
    for a in range(me.actions):
        me.out[a] = where(me.state[a] > NEVER, me.out[a] - average, 0.0)


@inline
def _limit_step(me: Player) -> None:
    _learn_and_forget(me)
    stop_short_of_switches(me)


@dataclass(frozen=True)
class SmoothQ(Deterministic):
    """`x' = x (w - <x, w>)` with `w = v - temperature * log x`. It rests at logit equilibria."""

    temperature: float

    def __post_init__(self) -> None:
        not_negative(self.temperature, "temperature")

    @property
    def explores(self) -> bool:
        return self.temperature > 0

    def equation(self, game: Game) -> Equation:
        parts = softmax, gaps_to_leader, _limit_step
        return Equation(_learn_and_forget, np.array([[self.temperature]]), *parts, logarithmic=True)

    def states(self, game: Game, starts: Floats) -> Floats:
        return log_gaps(game, starts)

    def speed(self, game: Game, scale: float) -> float:
        return scale + self.temperature
