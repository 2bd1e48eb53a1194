"""Follow the regularized leader in rounds: `y += step * v(x)`, and `x = argmax <y, x> - h(x)`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.regularizers import Entropy
from bendixson.dynamics.rules.forel import FoReL
from bendixson.dynamics.rules.scores import gaps_to_leader, with_memory
from bendixson.engine.structs import at, inline
from bendixson.model.arrays import Floats
from bendixson.model.errors import either, positive
from bendixson.model.game import Game


@inline
def _add_payoffs(me: Player) -> None:
    for a in range(me.actions):
        me.out[a] = me.state[a] + me.parameters[2] * me.v[a]
    gaps_to_leader(Player(me.actions, me.out, *me[2:]))


@inline
def _add_payoffs_and_forecast(me: Player) -> None:
    """The scores count the last round twice. The memory holds its payoffs, to take that back."""
    remembered, memory = at(me.state, me.actions), at(me.out, me.actions)
    for a in range(me.actions):
        memory[a] = me.parameters[2] * me.v[a]
        me.out[a] = me.state[a] + (2.0 * memory[a] - remembered[a])
    gaps_to_leader(Player(me.actions, me.out, *me[2:]))


@dataclass(frozen=True)
class FoReLSteps(Deterministic):
    """FoReL in rounds. Give one regularizer and one step, or a list with one per player.

    `optimistic` counts the last round's payoffs twice. With `alternating`, players move in their order,
    and each sees the new strategies of those before it.
    """

    regularizer: Any
    step: Any
    optimistic: bool = False
    alternating: bool = False
    discrete = True
    scored = True

    def __post_init__(self) -> None:
        for step in self.step if np.ndim(self.step) == 1 else [self.step]:
            positive(step, "step")
        either(self.optimistic, "optimistic")
        either(self.alternating, "alternating")
        continuous = self.continuous
        object.__setattr__(self, "regularizer", continuous.regularizer)
        object.__setattr__(self, "step", continuous.rate)

    @property
    def continuous(self) -> FoReL:
        """The rule that this one approaches as its step shrinks."""
        return FoReL(self.regularizer, self.step)

    @property
    def monotone(self) -> bool:
        """An optimist retreats from an action whose lead is shrinking."""
        return not self.optimistic

    @property
    def builtin(self) -> bool:
        return self.continuous.builtin

    @property
    def blur(self) -> float:
        return self.continuous.blur

    @property
    def overshoots(self) -> bool:
        return not (self.optimistic or self.alternating)

    def rates(self, game: Game) -> Floats:
        return self.continuous.rates(game)

    def speed(self, game: Game, scale: float) -> float:
        return self.continuous.speed(game, scale)

    def equation(self, game: Game) -> Equation:
        continuous = self.continuous.equation(game)
        return Equation(
            _add_payoffs_and_forecast if self.optimistic else _add_payoffs,
            continuous.parameters,
            continuous.choose,
            depth=1 + self.optimistic,
            alternating=self.alternating,
        )

    def states(self, game: Game, starts: Floats) -> Floats:
        scores = self.continuous.states(game, starts)
        return with_memory(game, scores) if self.optimistic else scores


@dataclass(frozen=True)
class MultiplicativeWeights(FoReLSteps):
    """Each round multiplies the probabilities by `exp(step * v)`. This is FoReLSteps with the entropy."""

    regularizer: Any = field(default=Entropy(), init=False, repr=False)
