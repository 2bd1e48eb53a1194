"""The base of deterministic rules, which state an equation and leave the rest to the engine."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from bendixson.dynamics.equations import Equation
from bendixson.dynamics.flows import SMALL, Flow, System, general_stepper
from bendixson.dynamics.panels import table_of
from bendixson.dynamics.recording import record_profiles, require_arrival
from bendixson.dynamics.rule import Orbits, Request, Rule
from bendixson.dynamics.running import Batch
from bendixson.dynamics.spares import MOST_WORK
from bendixson.engine.driver import Stepper
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.schedule import Schedule

TOLERANCE = 1e-9
LOOSE_TOLERANCE = 1e-6
"""The default for a kinked equation in a huge game, where 1e-9 would take ten times as many steps."""


@dataclass(frozen=True)
class Deterministic(Rule):
    scored: ClassVar[bool] = False
    """Whether a player's state begins with summed payoffs, which `settle` turns into gaps to the leader."""
    ageing: ClassVar[bool] = False
    """Whether each round counts for less than the one before, so that the state never recurs."""

    @property
    def monotone(self) -> bool:
        """Whether an action that pays strictly more than all others within reach gains, until it is pure."""
        return False

    @property
    def builtin(self) -> bool:
        """Whether no part of the rule is a user's own, whose hypotheses we cannot check."""
        return True

    @property
    def explores(self) -> bool:
        """Whether the rule keeps worse actions in play, however rare they become."""
        return False

    @property
    def blur(self) -> float:
        """Under a scored rule, the gap in scores over which the lead passes from one action to another."""
        return 1.0

    @property
    def overshoots(self) -> bool:
        """Under a scored rule, whether each round runs straight on, and so leaves a closed orbit outwards."""
        return False

    def rates(self, game: Game) -> Floats:
        """Under a scored rule, what each player's payoffs are multiplied by before they are added up."""
        return np.ones(game.count)

    def equation(self, game: Game) -> Equation:
        raise NotImplementedError

    def states(self, game: Game, starts: Floats) -> Floats:
        """A new array with the state that each start begins in."""
        return np.array(starts)

    def speed(self, game: Game, scale: float) -> float:
        """The scale of the state's derivative, where gaps between payoffs are of size `scale`."""
        return 1.0 if self.discrete else scale

    def stepper(self, system: System) -> Stepper:
        return general_stepper(system)

    def flow(self, game: Game, tolerance: float | None = None) -> Flow:
        if self.discrete and isinstance(game, Schedule):
            game.require_rounds(self)
        tables, equation = [table_of(stage) for stage in game.stages], self.equation(game)
        table = max(tables, key=lambda each: len(each.products))._replace(scale=max(t.scale for t in tables))
        tolerance = tolerance or (LOOSE_TOLERANCE if equation.kinked and game.size > SMALL else TOLERANCE)
        speed = float(self.speed(game, table.scale))
        return Flow(game, table, equation, self.discrete, speed, tolerance, self.stepper)

    def orbits(self, request: Request) -> Orbits:
        game, times, projection = request.game, request.times, request.projection
        small = self.builtin and all(_is_small(stage) for stage in game.stages)
        flow = (_last_flow if small else type(self).flow)(self, game, request.tolerance)
        batch = Batch.of(flow, self.states(game, request.starts))
        x = record_profiles(
            flow, batch, times, None, projection, threads=request.threads, report=request.advance
        )
        require_arrival(batch)
        final = x if projection is None else record_profiles(flow, batch, times[-1:], threads=request.threads)
        if not self.scored:
            np.clip(x, 0.0, 1.0, out=x)  # Dense output may stray past a wall by its own error.
            np.clip(final[:, -1], 0.0, 1.0, out=final[:, -1])
        return Orbits(x, final[:, -1])


def _is_small(game: Game) -> bool:
    return len(table_of(game).values) + game.size <= MOST_WORK


@lru_cache(maxsize=1)
def _last_flow(rule: Deterministic, game: Game, tolerance: float | None) -> Flow:
    """Calls in a loop get the same flow, and so the same spare systems."""
    return rule.flow(game, tolerance)
