"""The steppers of best responses, which move in straight lines: `x(t) = target + (x - target) exp(-t)`.

A step ends where another action becomes the best. Switches crowd together on a spiral into a tie, so once
steps have long been short, near ties count as ties, and the orbit heads straight for the spiral's centre.
"""

import math

from bendixson.dynamics.equations import stretch
from bendixson.dynamics.flows import Flow, System
from bendixson.dynamics.rules.responses import TIE, mean
from bendixson.dynamics.ties import BAND, HORIZON, LOST, Ties, look_ahead, ties_of
from bendixson.engine.driver import END, OFFSET, PACE, STEP, TIME, Lanes, Stepper, fit_step
from bendixson.engine.fields import Field, begin_step
from bendixson.engine.foreign import has_tangent
from bendixson.engine.numbers import Number, primal, some, where
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, inline, perform

_NARROW = 1e-10
"""The band of a tie, relative to the game's scale, while switches are few."""
_SHORT = 2e-5
"""The mean step below which the band widens."""
_MEMORY = 0.98
"""The weight of the past in that mean, which the clock's PACE holds. It forgets in some 400 steps."""
_LONGEST = 0.98
"""The most of the way to a target in one step, so that observers can resolve it."""
_STRAIGHT, _STRAIGHT_SLIDING = 1e-2, 1e-3
"""The distances over which a curved tie is taken to be straight: to cross it, and to slide along it."""
_REFINEMENTS = 4


class Line(Struct):
    field: Field
    lanes: Lanes
    way: Pointer
    """From the state to the target."""
    fixed_step: float


def _sample(line: Line) -> None:
    lanes, offset = line.lanes, line.lanes.clock[OFFSET]
    share, within = 1.0 - math.exp(-offset), offset < lanes.clock[STEP]
    for row in range(lanes.top, lanes.bottom):
        line.field.point[row] = where(within, lanes.state[row] + share * line.way[row], lanes.ahead[row])


def _take_fixed_step(line: Line) -> None:
    lanes = line.lanes
    begin_step(line.field, lanes)
    share = 1.0 - math.exp(-fit_step(lanes.clock, 0.0 * lanes.clock[PACE] + line.fixed_step))
    for row in range(lanes.top, lanes.bottom):
        line.way[row] = line.field.slope[row]
        lanes.ahead[row] = lanes.state[row] + share * line.way[row]


def fixed_step(flow: Flow) -> float:
    """The step where switches are not located: 0.001 at the default tolerance."""
    return float(flow.tolerance ** (1 / 3))


def _line(system: System) -> Line:
    way = aligned(*system.buffers.state.shape)
    return Line(system.field, system.lanes, way, fixed_step(system.flow))


def fixed_steps(system: System) -> Stepper:
    """For games with too many switches to locate. Its error is of the first order."""
    line = _line(system)
    return Stepper(Task(_take_fixed_step, line), Task(_sample, line))


class Pursuit(Struct):
    line: Line
    ties: Ties
    aim: Task
    curved: int
    """Whether payoffs have products of probabilities."""


@inline
def _distance(ties: Ties) -> Number:
    distance = 0.0 * ties.settings[BAND]
    for row in range(ties.size):
        distance = max(distance, abs(primal(ties.target[row] - ties.origin[row])))
    return distance


@inline
def _head(run: Pursuit) -> Number:
    """Choose the target from `x`, whose payoffs are `v`. Return the share of the way that it is for."""
    ties, pace = run.ties, run.line.lanes.clock[PACE]
    for row in range(ties.size):
        ties.origin[row], ties.payoffs[row] = ties.x[row], ties.v[row]
    ties.settings[BAND] = where(pace < _SHORT, 10.0 * _SHORT**3 / (pace * pace), _NARROW)
    ties.settings[HORIZON] = _STRAIGHT_SLIDING if run.curved else 1.0
    perform(run.aim)
    if not run.curved:
        return _LONGEST + 0.0 * pace
    mixes, distance = pace < 0.0, _distance(ties)
    for row in range(ties.size):
        mixes = mixes | ((ties.target[row] > 0.0) & (ties.target[row] < 1.0))
    horizon = min(where(mixes, _STRAIGHT_SLIDING, _STRAIGHT) / distance, _LONGEST)
    if some(mixes):
        ties.settings[HORIZON] = where(mixes, horizon, _STRAIGHT_SLIDING)
        perform(run.aim)
    return horizon


@inline
def _first_switch(ties: Ties, share: Number) -> Number:
    """The share of the way at which an action overtakes the target, if payoffs are linear up to `share`."""
    look_ahead(ties, share)
    first_switch, tie = share, 2.0 * TIE * ties.scale
    for player in range(ties.layout.last):
        first, actions = stretch(ties.layout, player)
        target, before, after = at(ties.target, first), at(ties.payoffs, first), at(ties.v, first)
        earned_before, earned_after = mean(target, before, actions), mean(target, after, actions)
        for a in range(actions):
            lead_before, lead_after = before[a] - earned_before, after[a] - earned_after
            level = max(primal(lead_before), 0.0) + tie
            overtakes = (lead_after > level + tie) & (target[a] <= 0.0)
            if some(overtakes):
                switch = share * (level - lead_before) / (lead_after - lead_before)
                first_switch = where(overtakes & (switch < first_switch), switch, first_switch)
    return first_switch


@inline
def _shift_tangents(run: Pursuit, delay: Number) -> None:
    """A neighbouring orbit switches later, by the tangent of `delay`, and loses that time on its new line."""
    ties, ahead = run.ties, run.line.lanes.ahead
    for row in range(ties.size):
        ties.x[row] = ahead[row]
    perform(ties.pay)
    _head(run)
    for row in range(ties.size):
        ahead[row] -= delay * (ties.target[row] - ties.origin[row])


def _pursue(run: Pursuit) -> None:
    line, ties, lanes, clock = run.line, run.ties, run.line.lanes, run.line.lanes.clock
    begin_step(line.field, lanes)
    share = _head(run) + 0.0 * lanes.state[0]
    stalled = clock[PACE] < _SHORT / 8
    forced, resting = stalled | (ties.settings[LOST] > 0.0), _distance(ties) < 0.1 * TIE
    for _ in range(_REFINEMENTS if run.curved else 1):
        before, share = share, _first_switch(ties, share)
        if not some(share < before):
            break
    wanted = where(resting & (share >= _LONGEST), 1e300, -math.log(1.0 - primal(share)))
    wanted = where(forced, where(stalled, _SHORT, line.fixed_step), wanted)
    cut = wanted > clock[END] - clock[TIME]
    step = fit_step(clock, wanted)
    share = where(forced | cut, 1.0 - math.exp(-step), share)
    for row in range(ties.size):
        line.way[row] = where(forced, line.field.slope[row], ties.target[row] - lanes.state[row])
        lanes.ahead[row] = lanes.state[row] + share * line.way[row]
    clock[PACE] = _MEMORY * clock[PACE] + (1.0 - _MEMORY) * min(wanted, 1.0)
    if has_tangent(lanes.state):
        _shift_tangents(run, where(forced | cut, 0.0, (share - primal(share)) / (1.0 - primal(share))))


def from_switch_to_switch(system: System) -> Stepper:
    line = _line(system)
    run = Pursuit(line, *ties_of(system), int(system.flow.features > system.flow.game.size))
    return Stepper(Task(_pursue, run), Task(_sample, line))
