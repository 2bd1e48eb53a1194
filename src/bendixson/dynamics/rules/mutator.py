"""The replicator with mutation.

The state is `log(x + cushion)`, up to a constant. The cushion is about the least share that mutation
sustains, so that tiny shares keep their relative precision, and yet a start on a face can leave it.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bendixson.dynamics.choices import softmax
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.panels import table_of
from bendixson.dynamics.rules.responses import mean
from bendixson.dynamics.rules.scores import gaps_to_leader, log_gaps, stop_short_of_switches
from bendixson.engine.numbers import Number, where
from bendixson.engine.structs import at, inline
from bendixson.model.arrays import Floats, places_within
from bendixson.model.errors import InputError, finite_array, not_negative
from bendixson.model.game import Game

# The parameters: these three, a cushion for each action, and then the matrix if there is one.
_AT_BIRTH, _BY_MATRIX, _UNIFORM, _CUSHIONS = range(4)


@inline
def _shares(me: Player) -> None:
    softmax(me)
    cushions, total = at(me.parameters, _CUSHIONS), 1.0
    for a in range(me.actions):
        total += cushions[a]
    for a in range(me.actions):
        share = total * me.x[a] - cushions[a]
        me.x[a] = where(share < 0.0, 0.0, share)


@inline
def _activity(me: Player, a: int) -> Number:
    """How often a player of this action has the chance to mutate."""
    return me.v[a] if me.parameters[_AT_BIRTH] else 1.0


@inline
def _select_and_mutate(me: Player) -> None:
    cushions, average = at(me.parameters, _CUSHIONS), mean(me.x, me.v, me.actions)
    matrix = at(cushions, me.actions)
    scattered = me.parameters[_UNIFORM] / me.actions * (average if me.parameters[_AT_BIRTH] else 1.0)
    for a in range(me.actions):
        inflow, leaving = scattered, me.parameters[_UNIFORM]
        for b in range(me.actions if me.parameters[_BY_MATRIX] else 0):
            inflow += matrix[b * me.actions + a] * _activity(me, b) * me.x[b]
            leaving += matrix[a * me.actions + b]
        me.out[a] = growth = me.v[a] - average - leaving * _activity(me, a)
        if cushions[a] > 0.0:
            me.out[a] = (growth * me.x[a] + inflow) / (me.x[a] + cushions[a])


@inline
def _limit_step(me: Player) -> None:
    _select_and_mutate(me)
    stop_short_of_switches(me)


@dataclass(frozen=True)
class ReplicatorMutator(Deterministic):
    """`x' = x (v - <x, v>) + mutation * (1 / n - x)`, for a player with n actions.

    `mutation` may be a matrix, whose entry [a, b] is the rate from a to b; its diagonal is ignored.
    With `at_birth`, these are probabilities per offspring, and payoffs are birth rates.
    """

    mutation: Any
    at_birth: bool = False

    def __post_init__(self) -> None:
        matrix = finite_array(self.mutation, "mutation")
        if matrix.ndim == 0:
            not_negative(self.mutation, "mutation")
        elif matrix.shape != (len(matrix),) * 2 or (self._rates() < 0).any():
            raise InputError(
                "mutation must be one rate, or a square matrix with no negative rate off its diagonal."
            )
        else:
            object.__setattr__(self, "mutation", tuple(map(tuple, matrix.tolist())))
        if self.at_birth and self._most_leaving() > 1 + 1e-12:
            raise InputError("With at_birth, an offspring's chances to mutate must add up to 1 at most.")

    @property
    def explores(self) -> bool:
        return self._most_leaving() > 0

    def equation(self, game: Game) -> Equation:
        rates = self._rates()
        head = np.array([self.at_birth, rates.ndim > 0, 0.0 if rates.ndim else rates])
        parameters = np.hstack([head, self._cushions(game), rates.ravel()])[None]
        parts = _shares, gaps_to_leader, _limit_step
        return Equation(_select_and_mutate, parameters, *parts, logarithmic=True, whole=self.at_birth)

    def states(self, game: Game, starts: Floats) -> Floats:
        return log_gaps(game, starts + self._cushions(game)[places_within(np.diff(game.offsets))])

    def speed(self, game: Game, scale: float) -> float:
        return scale + self._most_leaving() * self._activity(game)

    def _rates(self) -> Floats:
        rates = np.array(self.mutation, dtype=float)
        return rates * (1 - np.eye(len(rates))) if rates.ndim else rates

    def _most_leaving(self) -> float:
        return float(np.atleast_2d(self._rates()).sum(axis=1).max())

    def _activity(self, game: Game) -> float:
        """About how often a player has the chance to mutate."""
        if not self.at_birth:
            return 1.0
        payoffs = [part for stage in game.stages for part in stage.store.parts]
        if any(part.min(initial=0.0) < 0 for part in payoffs):
            raise InputError("With at_birth, payoffs are birth rates, so none may be negative. Add to them.")
        return float(sum(part.max(initial=0.0) for part in payoffs)) / len(game.stages)

    def _cushions(self, game: Game) -> Floats:
        """One for each of a player's actions. It is 0 for an action that none mutates into."""
        rates, counts = self._rates(), np.diff(game.offsets)
        if not rates.ndim:
            arriving = np.full(counts.max(), rates / counts.max())
        elif (counts == len(rates)).all():
            arriving = np.nan_to_num(rates.min(axis=0, where=rates > 0, initial=math.inf), posinf=0.0)
        else:
            raise InputError(
                f"The mutation matrix is for {len(rates)} actions, but a player has "
                f"{counts[counts != len(rates)][0]}. Give one rate, or a matrix that fits every player."
            )
        scale = max(table_of(stage).scale for stage in game.stages)
        return arriving * self._activity(game) / self.speed(game, scale)
