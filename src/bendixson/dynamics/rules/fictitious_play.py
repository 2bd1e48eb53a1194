"""Fictitious play: each round, all respond to the frequencies of past play. The state holds the counts."""

from dataclasses import dataclass

import numpy as np

from bendixson.dynamics.choices import normalise
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player, play_state
from bendixson.dynamics.rules.best_response import BestResponse
from bendixson.dynamics.rules.responses import TIE, best_response, logit_response
from bendixson.dynamics.rules.revision import Logit
from bendixson.engine.structs import inline
from bendixson.model.errors import positive
from bendixson.model.game import Game


@inline
def _frequencies(me: Player) -> None:
    play_state(me)
    normalise(me)


@inline
def _count_response(me: Player) -> None:
    if me.parameters[0] > 0.0:
        logit_response(me, me.parameters[0])
    else:
        best_response(me.x, me.v, me.out, me.actions, TIE * me.scale)
    for a in range(me.actions):
        me.out[a] += me.state[a]


@dataclass(frozen=True)
class FictitiousPlay(Deterministic):
    """The profile is the frequency of past play, in which the start counts as one round.

    With a `temperature` it is smooth: each round adds the logit response, not a best one.
    """

    temperature: float | None = None
    discrete = True
    ageing = True

    def __post_init__(self) -> None:
        if self.temperature is not None:
            positive(self.temperature, "temperature")

    @property
    def continuous(self) -> Deterministic:
        """The rule that the frequencies come to follow, with the logarithm of the round as its time."""
        return BestResponse() if self.temperature is None else Logit(self.temperature)

    @property
    def monotone(self) -> bool:
        return self.temperature is None

    @property
    def explores(self) -> bool:
        return self.temperature is not None

    def equation(self, game: Game) -> Equation:
        return Equation(_count_response, np.array([[self.temperature or 0.0]]), _frequencies)
