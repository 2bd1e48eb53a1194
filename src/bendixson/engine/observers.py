"""Observers, which see each step of the driver and keep what a verb needs of it."""

import math

from bendixson.engine.driver import ARRIVAL, BUSY, DUE, END, MARK, OFFSET, STEP, TIME, Lanes
from bendixson.engine.numbers import Mask, Number, primal, some, where
from bendixson.engine.roots import locate
from bendixson.engine.structs import Pointer, Struct, Task, flat, inline, lane_count, perform


class Pair(Struct):
    first: Task
    second: Task


def _in_turn(pair: Pair) -> None:
    perform(pair.first)
    perform(pair.second)


def both(first: Task, second: Task) -> Task:
    return Task(_in_turn, Pair(first, second))


class Log(Struct):
    """Room for `capacity` entries per orbit, each `length` doubles long."""

    lanes: Lanes
    values: Pointer
    """The next entry, as plain doubles with one per lane in each row."""
    first: int
    last: int
    """The part of an entry that this thread writes."""
    length: int
    capacity: int
    entries: Pointer


@inline
def _entry(log: Log, lane: int) -> int:
    clock = log.lanes.clock
    return log.lanes.orbit[lane] * log.capacity + int(flat(clock)[MARK * lane_count(clock) + lane])


@inline
def _write(log: Log, lane: int) -> None:
    width, begin = lane_count(log.lanes.clock), _entry(log, lane) * log.length
    for row in range(log.first, log.last):
        log.entries[begin + row] = log.values[row * width + lane]
    flat(log.lanes.clock)[MARK * width + lane] += 1.0


@inline
def _has_room(log: Log) -> Mask:
    return (log.lanes.clock[BUSY] > 0.0) & (log.lanes.clock[MARK] < log.capacity)


class Recorder(Struct):
    """Writes an entry at each of `times`, or at the orbit's end if that comes first."""

    log: Log
    times: Pointer
    """One more than the log's capacity."""
    measure: Task
    """Makes the entry for OFFSET."""
    finish: Task
    """Runs once a step, after the step's last entry."""
    flags: Pointer


def record(recorder: Recorder) -> None:
    log, clock = recorder.log, recorder.log.lanes.clock
    width = lane_count(clock)
    while True:
        time = min(clock[DUE], clock[END])
        due = _has_room(log) & (time <= clock[ARRIVAL])
        if not some(due):
            break
        clock[OFFSET] = where(due & (time < clock[ARRIVAL]), time - clock[TIME], clock[STEP])
        recorder.flags[0] = where(due, 1.0, 0.0)
        perform(recorder.measure)
        for lane in range(width):
            if flat(recorder.flags)[lane]:
                _write(log, lane)
                flat(clock)[DUE * width + lane] = recorder.times[int(flat(clock)[MARK * width + lane])]
    if recorder.finish:
        clock[OFFSET] = clock[STEP]
        perform(recorder.finish)


class Integral(Struct):
    """Sums `values` over time, up to OFFSET, by a quadrature rule on the dense output."""

    lanes: Lanes
    measure: Task
    values: Pointer
    count: int
    sums: Pointer
    nodes: Pointer
    weights: Pointer
    node_count: int
    reached: Pointer
    """The offset up to which the present step has been summed."""


def integrate(integral: Integral) -> None:
    clock, begin = integral.lanes.clock, integral.reached[0]
    length = clock[OFFSET] - begin
    integral.reached[0] = clock[OFFSET]
    for node in range(integral.node_count):
        clock[OFFSET] = begin + length * integral.nodes[node]
        perform(integral.measure)
        for row in range(integral.count):
            integral.sums[row] += where(
                length > 0.0, length * integral.weights[node] * integral.values[row], 0.0
            )


def begin_anew(integral: Integral) -> None:
    integral.reached[0] = 0.0


class Survey(Struct):
    """Keeps the range of `values` at the ends of steps, and logs them where they rise through a plane."""

    log: Log
    measure: Task
    values: Pointer
    low: Pointer
    high: Pointer
    normal: Pointer
    level: Pointer
    """The plane's level, then the depth below it at the last step."""
    times: Pointer
    """The time of each entry."""
    every_step: int
    """Whether to log the end of each step instead, as suits a map."""
    stops: int
    """Whether an orbit ends when its log is full."""
    flags: Pointer


@inline
def _depth(survey: Survey, offset: Number) -> Number:
    survey.log.lanes.clock[OFFSET] = offset
    perform(survey.measure)
    depth = survey.level[0]
    for row in range(survey.log.length):
        depth -= survey.normal[row] * primal(survey.values[row])
    return depth


def survey(run: Survey) -> None:
    log, clock = run.log, run.log.lanes.clock
    step, before = clock[STEP], run.level[1]
    depth = run.level[1] = _depth(run, step)
    for row in range(log.length):
        run.low[row], run.high[row] = min(run.low[row], run.values[row]), max(run.high[row], run.values[row])
    crosses = _has_room(log) & (step > 0.0 if run.every_step else (before > 0.0) & (depth <= 0.0))
    if not some(crosses):
        return
    offset = step
    if not run.every_step:
        offset = locate(_depth, run, (where(crosses, 0.0, step), before, step, depth), 0.0)
        _depth(run, offset)
    run.flags[0] = where(crosses, clock[TIME] + offset, -math.inf)
    for lane in range(lane_count(clock)):
        if flat(run.flags)[lane] > -math.inf:
            run.times[_entry(log, lane)] = flat(run.flags)[lane]
            _write(log, lane)
    if run.stops:
        clock[END] = where(_has_room(log), clock[END], clock[ARRIVAL])


class Changes(Struct):
    """Logs the regime, with the time, at each step that begins in a new one."""

    log: Log
    regime: Pointer
    kept: Pointer
    """The last entry's regime. The log's values are these."""
    times: Pointer


def note_changes(changes: Changes) -> None:
    """For one lane."""
    log, clock = changes.log, changes.log.lanes.clock
    changed = some(clock[MARK] < 1.0)
    for row in range(log.length):
        changed |= some(abs(changes.regime[row] - changes.kept[row]) > 0.0)
        changes.kept[row] = changes.regime[row]
    if changed and some(_has_room(log)):
        changes.times[_entry(log, 0)] = flat(clock)[TIME]
        _write(log, 0)
