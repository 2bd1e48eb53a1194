"""Follow the regularized leader: scores follow `y' = rate * v(x)`, and `x = argmax <y, x> - h(x)`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bendixson.dynamics import choices
from bendixson.dynamics.abreast import abreast, suits_abreast
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.flows import System
from bendixson.dynamics.paying import Panels
from bendixson.dynamics.regularizers import Entropy, Regularizer, Separable
from bendixson.dynamics.rules.responses import mean
from bendixson.dynamics.rules.scores import as_gaps, gaps_to_leader, stop_short_of_switches
from bendixson.dynamics.taylor import speed_of, suits, taylor
from bendixson.engine.driver import Stepper
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive
from bendixson.model.game import Game


@inline
def _add_payoffs(me: Player) -> None:
    for a in range(me.actions):
        me.out[a] = me.parameters[2] * me.v[a]


@inline
def _add_advantages(me: Player) -> None:
    """Heavy tails make payoffs vary for ever. Long steps then need the scores in play to stay small."""
    average = mean(me.x, me.v, me.actions)
    for a in range(me.actions):
        me.out[a] = me.parameters[2] * (me.v[a] - average)


@inline
def _limit_step(me: Player) -> None:
    _add_payoffs(me)
    stop_short_of_switches(me)


@dataclass(frozen=True)
class FoReL(Deterministic):
    """Follow the regularized leader. Give one regularizer and one rate, or a list with one per player."""

    regularizer: Any = field(default_factory=Entropy)
    rate: Any = 1.0
    scored = True
    monotone = True

    def __post_init__(self) -> None:
        for name in ("regularizer", "rate"):
            value = getattr(self, name)
            if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
                object.__setattr__(self, name, tuple(value))
        for rate in _listed(self.rate):
            positive(rate, "rate")
        for regularizer in self.regularizers:
            if not isinstance(regularizer, Regularizer):
                raise InputError(
                    f"{regularizer!r} is not a regularizer. "
                    "Use Entropy(), LogBarrier(), Tsallis(q), Euclidean() or Separable(derivative)."
                )

    @property
    def regularizers(self) -> tuple[Any, ...]:
        """One for all players, or one for each."""
        return _listed(self.regularizer)

    @property
    def steep(self) -> bool:
        """Whether every regularizer is known to be steep."""
        return all(regularizer.steep for regularizer in self.regularizers)

    @property
    def entropic(self) -> bool:
        return all(isinstance(regularizer, Entropy) for regularizer in self.regularizers)

    @property
    def builtin(self) -> bool:
        return not any(isinstance(regularizer, Separable) for regularizer in self.regularizers)

    @property
    def blur(self) -> float:
        # The other choice maps have heavy tails, and a user's own has a scale that we do not know.
        return 1.0 if self.entropic else 50.0 if self.builtin else 5e4

    def rates(self, game: Game) -> Floats:
        return np.full(game.count, _for_players(self.rate, game, "rates"), dtype=float)

    def equation(self, game: Game) -> Equation:
        families = np.array(
            [each.parameters() for each in _for_players(self.regularizer, game, "regularizers")]
        )
        parameters = np.column_stack(np.broadcast_arrays(*families.T, _for_players(self.rate, game, "rates")))
        if self.entropic:
            return Equation(_add_payoffs, parameters, choices.softmax, gaps_to_leader, _limit_step)
        return Equation(_add_advantages, parameters, choices.choose, gaps_to_leader, _limit_step)

    def states(self, game: Game, starts: Floats) -> Floats:
        listed = _for_players(self.regularizer, game, "regularizers")
        if len(listed) == 1:
            scores = listed[0].scores(starts)
        else:
            scores = np.hstack([each.scores(x) for each, x in zip(listed, game.split(starts))])
        return as_gaps(game, scores)

    def speed(self, game: Game, scale: float) -> float:
        return scale * max(_listed(self.rate))

    def stepper(self, system: System) -> Stepper:
        if not (self.entropic and suits(system)):
            return super().stepper(system)
        flow = system.flow
        factors = flow.table.factors * self.rates(flow.game) / speed_of(flow)
        if suits_abreast(system):
            return abreast(system, factors)
        panels = Panels.of(flow.table, factors, system.width)
        return taylor(flow, system.lanes, system.buffers.point, system.layout, panels)


@dataclass(frozen=True)
class Replicator(FoReL):
    """The replicator dynamics `x' = x (v - <x, v>)`, which is FoReL with the entropy."""

    regularizer: Any = field(default=Entropy(), init=False, repr=False)
    rate: Any = field(default=1.0, init=False, repr=False)


def _listed(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _for_players(value: Any, game: Game, what: str) -> tuple[Any, ...]:
    if isinstance(value, tuple) and len(value) != game.count:
        raise InputError(f"The rule has {len(value)} {what} for {game.count} players. Give one, or one each.")
    return _listed(value)
