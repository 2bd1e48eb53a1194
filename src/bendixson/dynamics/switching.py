"""The stepper of a schedule: each phase keeps its own stepper, and steps end where the phase does.

Lanes in different phases take turns. One that waits takes a step of length 0, which changes nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bendixson.engine.driver import (
    ARRIVAL,
    BUSY,
    END,
    FUEL,
    LAP,
    PACE,
    PHASE,
    SINCE,
    TIME,
    Lanes,
    Stepper,
)
from bendixson.engine.events import guarded
from bendixson.engine.numbers import Mask, primal, some, where
from bendixson.engine.structs import NOTHING, Pointer, Struct, Task, aligned, inline, perform
from bendixson.model.arrays import Ints
from bendixson.model.schedule import Phase, Schedule

if TYPE_CHECKING:
    from bendixson.dynamics.flows import System

CHATTERING = -1.0
"""The pace of an orbit that was stopped because its thresholds hand it back and forth."""
_MOST_LAPS = 5e3
"""In a unit of time, on average. More are chatter."""


class Choice(Struct):
    addresses: Pointer
    index: Pointer


def _perform_chosen(choice: Choice) -> None:
    perform(choice.addresses[choice.index[0]])


def chosen(tasks: Sequence[Task], index: Ints) -> Task:
    """The task that performs `tasks[index[0]]`."""
    choice = Choice(np.array([task.address for task in tasks]), index)
    vars(choice)["tasks"] = tasks  # Their addresses alone would not keep them alive.
    return Task(_perform_chosen, choice)


class Threshold(Struct):
    x: Pointer
    places: Pointer
    count: int
    below: float
    above: float
    guard: Pointer


def _measure(threshold: Threshold) -> None:
    """The guard is relative to the level, so that a tiny level is met as exactly as a large one."""
    total = 0.0 * threshold.guard[0]
    for i in range(threshold.count):
        total += primal(threshold.x[threshold.places[i]])
    share, guard = total / threshold.count, 1e300 + 0.0 * total
    if threshold.below:
        guard = share / threshold.below - 1.0
    if threshold.above:
        guard = min(guard, 1.0 - share / threshold.above)
    threshold.guard[0] = guard


class Switching(Struct):
    lanes: Lanes
    point: Pointer
    kept: Pointer
    phase: Pointer
    """The phase whose lanes move now."""
    phases: int
    period: float
    """0 unless the clock alone makes the schedule repeat."""
    lengths: Pointer
    """When each phase ends: counted from the lap's start if there is a period, and else from its own."""
    watches: Pointer
    guard: Pointer
    speed: float
    attempt: Task
    choose: Task
    measure: Task


@inline
def _reached(run: Switching, state: Pointer) -> Mask:
    if not run.watches[run.phase[0]]:
        return run.lanes.clock[TIME] < 0.0
    for row in range(run.lanes.bottom):
        run.point[row] = state[row]
    perform(run.choose)
    perform(run.measure)
    return run.guard[0] <= 0.0


def _attempt(run: Switching) -> None:
    lanes, clock = run.lanes, run.lanes.clock
    for _ in range(run.phases):
        if some((clock[BUSY] > 0.0) & (abs(clock[PHASE] - run.phase[0]) < 0.5)):
            break
        run.phase[0] = (run.phase[0] + 1) % run.phases
    phase, end, pace = run.phase[0], clock[END], clock[PACE]
    due = abs(clock[PHASE] - phase) < 0.5
    deadline = (clock[LAP] * run.period if run.period else clock[SINCE]) + run.lengths[phase]
    over = _reached(run, lanes.state) | (deadline <= clock[TIME])
    moves = due & ~over
    for row in range(lanes.bottom):
        run.kept[row] = lanes.state[row]
    clock[END] = where(moves, min(end, deadline), clock[TIME])
    perform(run.attempt)
    for row in range(lanes.bottom):
        lanes.state[row] = where(moves, lanes.state[row], run.kept[row])
        lanes.ahead[row] = where(moves, lanes.ahead[row], run.kept[row])
    clock[END], clock[PACE] = end, where(moves, clock[PACE], pace)
    clock[FUEL] += where(due, 0.0, 1.0)
    ends = due & (over | (clock[ARRIVAL] >= deadline) | _reached(run, lanes.ahead))
    last = phase == run.phases - 1
    clock[PHASE] = where(ends, 0.0 if last else phase + 1.0, clock[PHASE])
    clock[LAP] += where(ends, 1.0 * last, 0.0)
    clock[SINCE] = where(ends, clock[ARRIVAL], clock[SINCE])
    if not run.period:
        chatters = clock[LAP] > _MOST_LAPS * (1.0 + clock[TIME] * run.speed)
        clock[PACE] = where(chatters, CHATTERING, clock[PACE])


def _watching(phase: Phase, system: "System", guard: Pointer) -> tuple[Task, Task]:
    """The phase's attempt, and the task that measures its threshold."""
    if not phase.watches:
        return system.stepper.attempt, NOTHING
    levels = phase.below or 0.0, phase.above or 0.0
    measure = Task(_measure, Threshold(system.buffers.x, phase.places, len(phase.places), *levels, guard))
    if system.flow.discrete:
        return system.stepper.attempt, measure
    field = replace(system.field, guards=guard, guard_count=1, pay=NOTHING, guard=measure)
    return guarded(system.stepper, field, system.lanes).attempt, measure


def switching(schedule: Schedule, system: "System") -> Stepper:
    playing = {game: system.playing(game) for game in dict.fromkeys(schedule.stages)}
    guard, flow = aligned(1, system.width), system.flow
    attempts, measures = zip(*(_watching(phase, playing[phase.game], guard) for phase in schedule.phases))
    run = Switching(
        system.lanes,
        system.buffers.point,
        aligned(*system.buffers.state.shape),
        system.phase,
        len(schedule.phases),
        schedule.period or 0.0,
        schedule.durations.cumsum() if schedule.period else schedule.durations,
        np.array([phase.watches for phase in schedule.phases], dtype=np.int64),
        guard,
        1 / _MOST_LAPS if flow.discrete else flow.speed,
        chosen(attempts, system.phase),
        system.task(flow.equation.choose),
        chosen(measures, system.phase),
    )
    samples = [playing[game].stepper.sample for game in schedule.stages]
    return Stepper(Task(_attempt, run), chosen(samples, system.phase))
