"""A rule on a game, and one thread's assembly of it from compiled parts."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.alternation import Turns, in_turn
from bendixson.dynamics.equations import Crowd, Equation, Layout, Part, Payment, for_each_player, pay
from bendixson.dynamics.panels import Table, table_of
from bendixson.dynamics.paying import Packing, Panels, pack
from bendixson.dynamics.switching import switching
from bendixson.engine import tableaus
from bendixson.engine.driver import CLOCK_ROWS, Lanes, Stepper
from bendixson.engine.events import guarded
from bendixson.engine.fields import Field, iteration
from bendixson.engine.observers import both
from bendixson.engine.runge_kutta import runge_kutta
from bendixson.engine.structs import NOTHING, Fixed, Pointer, Task, aligned
from bendixson.engine.teams import Team
from bendixson.model.arrays import Ints, by_action
from bendixson.model.game import Game
from bendixson.model.schedule import Schedule

SMALL = 5_000
"""Features up to which a game runs many orbits at a time in lanes. A larger one runs them one by one."""
_PACKED_FROM = 100_000
"""Players from which scattered reads of the profile miss the caches."""


class Flow(NamedTuple):
    """All that the engine needs to know of a rule on a game."""

    game: Game
    table: Table
    equation: Equation
    discrete: bool
    speed: float
    """The scale of the state's derivative. Its inverse is the unit of time."""
    tolerance: float
    stepper: Callable[["System"], Stepper]

    @property
    def rows(self) -> int:
        return self.game.size * self.equation.depth

    @property
    def leading_rows(self) -> Ints:
        """The row of the state that holds each action's score or probability. The others are memory."""
        offsets = self.game.offsets
        return np.arange(offsets[-1]) + by_action(offsets[:-1], offsets) * (self.equation.depth - 1)

    @property
    def features(self) -> int:
        return self.game.size + len(self.table.products) // 2

    @property
    def work(self) -> int:
        """Roughly, the multiplications in one evaluation of the field."""
        return len(self.table.values) + 20 * self.features

    def playing(self, game: Game) -> "Flow":
        """The flow in one phase of a schedule. It keeps the scale, the unit of some rules' memory."""
        return self._replace(game=game, table=table_of(game)._replace(scale=self.table.scale))


class Buffers(NamedTuple):
    """What the threads of a team share."""

    state: Pointer
    ahead: Pointer
    point: Pointer
    slope: Pointer
    x: Pointer
    v: Pointer
    regime: Pointer
    guards: Pointer

    @staticmethod
    def of(flow: Flow, number: tuple[int, ...]) -> "Buffers":
        """`number` is (lanes,), or (2, lanes) for dual numbers."""
        lengths = [flow.rows] * 4 + [flow.features] + [flow.game.size] * 3
        whole, ends = aligned(sum(lengths), *number), np.cumsum(lengths).tolist()
        return Buffers(*(whole[end - length : end] for length, end in zip(lengths, ends)))


class System:
    """One thread's buffers and tasks. A part compiles only when it is first asked for."""

    def __init__(
        self, flow: Flow, buffers: Buffers, team: Team, players: tuple[int, int], notes: int
    ) -> None:
        self.flow, self.buffers, self.team = flow, buffers, team
        self.width: int = buffers.state.shape[-1]
        game, equation = flow.game, flow.equation
        self.actions = int(game.offsets[players[0]]), int(game.offsets[players[1]])
        self.layout = Layout(*players, game.offsets, Fixed(2 if game.binary else 0))
        own = aligned(CLOCK_ROWS + 1 + notes, self.width)
        clock, self.reach, self.notes = own[:CLOCK_ROWS], own[CLOCK_ROWS:], own[CLOCK_ROWS + 1 :]
        top, bottom = (equation.depth * action for action in self.actions)
        self.lanes = Lanes(clock, buffers.state, buffers.ahead, np.zeros(self.width, np.int64), top, bottom)
        self.phase = np.zeros(1, np.int64)
        """On a schedule, the phase that the present step is taken in."""
        parameters = np.ascontiguousarray(equation.parameters, dtype=float)
        self.crowd = Crowd(
            self.layout,
            equation.depth,
            buffers.point,
            buffers.x,
            buffers.v,
            buffers.slope,
            buffers.regime,
            buffers.guards,
            self.reach,
            parameters.reshape(-1),
            parameters.shape[1] if len(parameters) > 1 else 0,
            flow.table.scale,
        )

    def task(self, part: Part | None) -> Task:
        """The task that applies a function of one player to this thread's players."""
        return NOTHING if part is None else Task(for_each_player(part), self.crowd)

    def payment(self, table: Table, gaps: bool) -> Task:
        """The task that fills `v` from `x`."""
        game, x, packing = self.flow.game, self.buffers.x, None
        if game.count >= _PACKED_FROM and game.binary:
            packing = Packing(x, aligned(game.count, *x.shape[1:]), game.count)
            x, table = packing.firsts, table._replace(columns=table.columns >> 1)
        panels = Panels.of(table, table.factors, self.width)
        task = Task(pay, Payment(self.layout, panels, x, self.buffers.v, Fixed(gaps)))
        return both(Task(pack, packing), task) if packing else task

    def _moves_in_turn(self) -> Task:
        table, equation = self.flow.table, self.flow.equation
        x, v = aligned(*self.buffers.x.shape), aligned(*self.buffers.v.shape)
        mover = replace(self.crowd, x=x, v=v)
        payment = Payment(self.layout, Panels.of(table, table.factors, self.width), x, v, Fixed(True))
        turns = Turns(self.buffers.x, mover, replace(mover, state=mover.out), payment)
        return Task(in_turn(equation.move, equation.choose), turns)

    @cached_property
    def field(self) -> Field:
        flow, buffers, equation = self.flow, self.buffers, self.flow.equation
        return Field(
            point=buffers.point,
            slope=buffers.slope,
            reach=self.reach,
            guards=buffers.guards,
            guard_count=flow.game.size if equation.guard else 0,
            speed=flow.speed,
            team=self.team,
            settle=self.task(equation.settle),
            choose=self.task(equation.choose),
            pay=self.payment(table_of(flow.game, not equation.whole), not equation.whole),
            decide=self.task(equation.decide),
            move=self._moves_in_turn() if equation.alternating else self.task(equation.move),
            guard=self.task(equation.guard),
        )

    @cached_property
    def stepper(self) -> Stepper:
        game = self.flow.game
        return switching(game, self) if isinstance(game, Schedule) else self.flow.stepper(self)

    def playing(self, game: Game) -> "System":
        """The same lanes and buffers, in one phase of a schedule."""
        system = System(self.flow.playing(game), self.buffers, self.team, (0, game.count), 0)
        system.lanes = self.lanes
        return system


def general_stepper(system: System) -> Stepper:
    """The stepper that serves any equation, over any number type."""
    flow, field, lanes = system.flow, system.field, system.lanes
    if flow.equation.stepper:
        return flow.equation.stepper(system)
    if flow.discrete:
        return iteration(field, lanes)
    tableau = tableaus.kutta() if flow.equation.kinked else tableaus.dormand_prince()
    stepper = runge_kutta(field, lanes, tableau, flow.tolerance)
    return guarded(stepper, field, lanes) if field.guard_count else stepper
