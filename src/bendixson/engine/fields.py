"""A field: the equation that a stepper follows, as tasks on shared buffers."""

import math

from bendixson.engine.driver import ARRIVAL, OFFSET, STEP, Lanes, Stepper, fit_step
from bendixson.engine.numbers import where
from bendixson.engine.structs import Pointer, Struct, Task, inline, perform
from bendixson.engine.teams import Team


class Field(Struct):
    point: Pointer
    """The state at which the tasks work."""
    slope: Pointer
    """The state's derivative or, for a map, the next state."""
    reach: Pointer
    """The longest step that is safe."""
    guards: Pointer
    guard_count: int
    """The regime holds while no guard is negative."""
    speed: float
    """The scale of the slope, per unit of time."""
    team: Team
    settle: Task
    """Before a step: puts `point` into its standard form."""
    choose: Task
    pay: Task
    """These two prepare the rest. `pay` reads what every member's `choose` wrote."""
    decide: Task
    """Before a step: fixes the regime, and may lower `reach`."""
    move: Task
    guard: Task


@inline
def evaluate(field: Field, deciding: bool) -> None:
    """The slope at `point`."""
    perform(field.choose)
    perform(field.team.meet)
    perform(field.pay)
    if deciding:
        perform(field.decide)
    perform(field.move)
    perform(field.team.meet)


@inline
def begin_step(field: Field, lanes: Lanes) -> None:
    """Settle the state, fix the regime, and find the slope there."""
    for row in range(lanes.top, lanes.bottom):
        field.point[row] = lanes.state[row]
    if field.settle:
        perform(field.settle)
        for row in range(lanes.top, lanes.bottom):
            lanes.state[row] = field.point[row]
    field.reach[0] = math.inf
    evaluate(field, True)


class Iteration(Struct):
    field: Field
    lanes: Lanes


def _iterate(it: Iteration) -> None:
    lanes = it.lanes
    begin_step(it.field, lanes)
    moves = fit_step(lanes.clock, 0.0 * lanes.clock[ARRIVAL] + 1.0) > 0.0
    for row in range(lanes.top, lanes.bottom):
        lanes.ahead[row] = where(moves, it.field.slope[row], lanes.state[row])


def _hold(it: Iteration) -> None:
    lanes = it.lanes
    within = lanes.clock[OFFSET] < lanes.clock[STEP]
    for row in range(lanes.top, lanes.bottom):
        it.field.point[row] = where(within, lanes.state[row], lanes.ahead[row])


def iteration(field: Field, lanes: Lanes) -> Stepper:
    """The stepper of a map. A round takes one unit of time, during which the state stands still."""
    owner = Iteration(field, lanes)
    return Stepper(Task(_iterate, owner), Task(_hold, owner))
