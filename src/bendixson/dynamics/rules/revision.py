"""Revision protocols, under which unused actions come into play: the logit, Smith and BNN dynamics."""

from dataclasses import dataclass

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.rules.responses import logit_response, mean, onto_simplex
from bendixson.engine.numbers import where
from bendixson.engine.structs import inline
from bendixson.model.errors import positive
from bendixson.model.game import Game


@inline
def _towards_logit_response(me: Player) -> None:
    logit_response(me, me.parameters[0])
    for a in range(me.actions):
        me.out[a] -= me.x[a]


@inline
def _compare_pairs(me: Player) -> None:
    """Each pair comes up twice, so that the inner loop sums nothing and can use vector instructions."""
    for a in range(me.actions):
        me.out[a] = 0.0
    for b in range(me.actions):
        payoff, share = me.v[b], me.x[b]
        for a in range(me.actions):
            gap = me.v[a] - payoff
            me.out[a] += gap * where(gap > 0.0, share, me.x[a])


@inline
def _follow_excess(me: Player) -> None:
    average, total = mean(me.x, me.v, me.actions), 0.0
    for a in range(me.actions):
        me.out[a] = max(me.v[a] - average, 0.0)
        total += me.out[a]
    for a in range(me.actions):
        me.out[a] -= total * me.x[a]


@dataclass(frozen=True)
class Logit(Deterministic):
    """`x' = softmax(v / temperature) - x`. It rests at logit equilibria."""

    temperature: float

    def __post_init__(self) -> None:
        positive(self.temperature, "temperature")

    @property
    def explores(self) -> bool:
        return True

    def equation(self, game: Game) -> Equation:
        return Equation(_towards_logit_response, np.array([[self.temperature]]), settle=onto_simplex)

    def speed(self, game: Game, scale: float) -> float:
        return 1.0


@dataclass(frozen=True)
class Smith(Deterministic):
    """Players switch from action b to a better action a at the rate `v[a] - v[b]`."""

    monotone = True

    def equation(self, game: Game) -> Equation:
        return Equation(_compare_pairs, settle=onto_simplex)


@dataclass(frozen=True)
class BNN(Deterministic):
    """Brown, von Neumann and Nash: `x' = e - x sum(e)`, with the excess payoffs `e = max(v - <x, v>, 0)`."""

    def equation(self, game: Game) -> Equation:
        return Equation(_follow_excess, settle=onto_simplex)
