"""Gradient ascent's fast path for a huge two-action game: Adams steps of one sparse product each.

A cell follows `p' = u`, held at 0 and 1, where its drive u is linear in its neighbours. Their wall hits
put kinks in u, which limit a method that samples u to order 2. So we pass on means over the step: guess each
cell's mean from its extrapolated drive, find the mean drives, and go again along these. That is of order 3.
"""

import math

import numpy as np

from bendixson.dynamics.flows import System
from bendixson.dynamics.paying import Panels
from bendixson.dynamics.walls import Fit, drive_at, fit_of, integral, mean_position, parabola, position
from bendixson.engine.driver import ARRIVAL, OFFSET, PACE, STEP, TIME, Lanes, Stepper, fit_step
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, flat, inline, perform
from bendixson.engine.teams import Team, pooled

_BLOCK = 256
"""Cells whose drives are found before they are used, while they lie in the nearest cache."""
_WORST = 100.0
"""How many times the tolerance one cell's error may be. The tolerance bounds the root mean square."""
_HARM = 0.05
"""The error that is left after correcting, as a share of the extrapolation's miss."""
_MARGIN = 5.0
"""A held cell has no error if its drive is this many times the miss of the extrapolation."""
_QUANTA = 2.0**14
"""Squared errors are summed in whole parts of 1 / this, so that threads do not change the sum."""
# What the method remembers.
_ORBIT, _NOW, _TAKEN, _LENGTHS = range(4)


class Adams(Struct):
    lanes: Lanes
    point: Pointer
    panels: Panels
    team: Team
    guesses: Pointer
    """One for each cell, shared by the team."""
    drives: Pointer
    """Four rings of a mean drive for each of this thread's cells. Step n fills ring n % 4."""
    memory: Pointer
    """The orbit and time that were reached, the steps since a restart, and the length of each ring's step."""
    board: Pointer
    tolerance: float
    first_step: float


@inline
def _ring(method: Adams, step: int) -> Pointer:
    first, last = method.lanes.top // 2, method.lanes.bottom // 2
    return at(method.drives, step % 4 * (last - first) - first)


@inline
def _find_drives(method: Adams, drives: Pointer, first: int, last: int) -> None:
    panels, edge = method.panels, method.panels.spans[first]
    for cell in range(first, last):
        total, end = panels.constants[2 * cell], panels.spans[cell + 1]
        while edge < end:
            total += panels.values[edge] * method.guesses[panels.columns[edge] >> 1]
            edge += 1
        drives[cell] = total * panels.factors[cell]


@inline
def _restart(method: Adams) -> None:
    """The drives at the start count as step 0, of length 0."""
    lanes, memory, state = method.lanes, method.memory, flat(method.lanes.state)
    for cell in range(lanes.top // 2, lanes.bottom // 2):
        method.guesses[cell] = state[2 * cell]
    perform(method.team.meet)
    _find_drives(method, _ring(method, 0), lanes.top // 2, lanes.bottom // 2)
    perform(method.team.meet)
    memory[_ORBIT], memory[_NOW] = lanes.orbit[0], flat(lanes.clock)[TIME]
    memory[_TAKEN] = memory[_LENGTHS] = 0.0
    lanes.clock[PACE] = min(lanes.clock[PACE], method.first_step)


@inline
def _fit(method: Adams, step: int, latest: int) -> Fit:
    """For a parabola during `step`, through the mean drives of the steps up to `latest`."""
    lengths = at(method.memory, _LENGTHS)
    unit = 1.0 / lengths[step % 4]
    a = 1.0 if latest == step else 0.0
    b = a - lengths[latest % 4] * unit
    c = b - lengths[(latest - 1) % 4] * unit
    return fit_of(a, b, c, c - lengths[(latest - 2) % 4] * unit, latest + 1)


@inline
def _correct(method: Adams, step: int, share: float, out: Pointer, first: int, last: int) -> None:
    state, length = flat(method.lanes.state), method.memory[_LENGTHS + step % 4]
    fit, means = (
        _fit(method, step, step),
        (_ring(method, step), _ring(method, step - 1), _ring(method, step - 2)),
    )
    for cell in range(first, last):
        u = parabola(fit, means[0][cell], means[1][cell], means[2][cell])
        out[2 * cell] = p = position(state[2 * cell], u, length, share)
        out[2 * cell + 1] = 1.0 - p


@inline
def _try(method: Adams, step: int) -> float:
    """Fill `ahead`, and return the error in units of what is allowed."""
    lanes, length = method.lanes, method.memory[_LENGTHS + step % 4]
    state, ahead, first, last = flat(lanes.state), flat(lanes.ahead), lanes.top // 2, lanes.bottom // 2
    fit, found = _fit(method, step, step - 1), _ring(method, step)
    means = _ring(method, step - 1), _ring(method, step - 2), _ring(method, step - 3)
    for cell in range(first, last):
        u = parabola(fit, means[0][cell], means[1][cell], means[2][cell])
        method.guesses[cell] = mean_position(state[2 * cell], u, length)
    perform(method.team.meet)
    total, worst, unit = np.int64(0), np.int32(0), _QUANTA * (_HARM * length / method.tolerance) ** 2
    for begin in range(first, last, _BLOCK):
        end = min(begin + _BLOCK, last)
        _find_drives(method, found, begin, end)
        _correct(method, step, 1.0, ahead, begin, end)
        for cell in range(begin, end):
            u = parabola(fit, means[0][cell], means[1][cell], means[2][cell])
            miss = found[cell] - integral(u, 1.0)
            held = (ahead[2 * cell] == state[2 * cell]) & (abs(drive_at(u, 1.0)) > _MARGIN * abs(miss))
            quanta = np.int32(0.0 if held else min(miss * miss * unit, 2e9))
            total, worst = total + quanta, max(worst, quanta)
    zero = 0.0 * lanes.clock[TIME]
    mean = pooled(method.team, zero + total, True) / (method.panels.size // 2)
    method.board[0] = max(mean, pooled(method.team, zero + worst, False) / _WORST**2)
    return math.sqrt(flat(method.board)[0] / _QUANTA)


def _attempt(method: Adams) -> None:
    lanes, memory, clock = method.lanes, method.memory, flat(method.lanes.clock)
    if memory[_ORBIT] != lanes.orbit[0] or memory[_NOW] != clock[TIME]:
        _restart(method)
    fit_step(lanes.clock, lanes.clock[PACE])
    if clock[STEP] > 0.0:
        step = int(memory[_TAKEN]) + 1
        memory[_LENGTHS + step % 4] = clock[STEP]
        error = _try(method, step)
        clock[PACE] = clock[STEP] * min(0.85 * error ** (-1 / 3), 2.0)
        if error <= 1.0:
            memory[_NOW], memory[_TAKEN] = clock[ARRIVAL], step
            return
    fit_step(lanes.clock, 0.0 * lanes.clock[PACE])
    for row in range(lanes.top, lanes.bottom):
        lanes.ahead[row] = lanes.state[row]


def _sample(method: Adams) -> None:
    lanes, clock = method.lanes, flat(method.lanes.clock)
    if clock[OFFSET] < clock[STEP]:
        step = int(method.memory[_TAKEN])
        share = clock[OFFSET] / method.memory[_LENGTHS + step % 4]
        _correct(method, step, share, flat(method.point), lanes.top // 2, lanes.bottom // 2)
    else:
        for row in range(lanes.top, lanes.bottom):
            method.point[row] = lanes.ahead[row]


def suits(system: System) -> bool:
    """The method carries no tangent, and takes one orbit at a time."""
    flow = system.flow
    pairwise = flow.game.binary and flow.features == flow.game.size
    return flow.equation.kinked and pairwise and system.buffers.state.shape[1:] == (1,)


def adams(system: System) -> Stepper:
    flow, lanes = system.flow, system.lanes
    method = Adams(
        lanes,
        system.buffers.point,
        Panels.of(flow.table, flow.table.factors, 1),
        system.team,
        system.buffers.slope.reshape(-1),
        np.zeros(2 * (lanes.bottom - lanes.top)),
        np.full(_LENGTHS + 4, -1.0),
        aligned(1, 1),
        flow.tolerance,
        math.sqrt(flow.tolerance) / flow.speed,
    )
    return Stepper(Task(_attempt, method), Task(_sample, method))
