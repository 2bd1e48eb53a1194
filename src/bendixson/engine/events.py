"""Events: a step ends just past the first place where one of the field's guards turns negative."""

from bendixson.engine.driver import OFFSET, PACE, STEP, Lanes, Stepper, fit_step
from bendixson.engine.fields import Field
from bendixson.engine.numbers import Number, primal, some, where
from bendixson.engine.roots import locate
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, inline, perform

HYSTERESIS = 1e-14
"""How far below 0 a guard must fall. Guards are of order 1."""
_PARTS = 4
"""The guards are looked at after each of this many parts of a step."""


class Guarded(Struct):
    field: Field
    lanes: Lanes
    attempt: Task
    sample: Task
    seen: Pointer
    """The guards at the step's start, after each part, and at a suspected dip."""
    broken: Pointer
    """The guards at the far end of the bracket."""


@inline
def _look(run: Guarded, offset: Number) -> None:
    field = run.field
    run.lanes.clock[OFFSET] = offset
    for task in (run.sample, field.choose, field.pay, field.guard):
        perform(task)


@inline
def _lowest_broken(run: Guarded, offset: Number) -> Number:
    _look(run, offset)
    lowest = 1.0 + 0.0 * offset
    for row in range(run.field.guard_count):
        lowest = min(lowest, where(run.broken[row] < 0.0, primal(run.field.guards[row]) + HYSTERESIS, 1.0))
    return lowest


@inline
def _likeliest_dip(run: Guarded, step: Number) -> Number:
    """Where a parabola through three looks says that a guard comes near 0 between them; else 0."""
    count, place, deepest = run.field.guard_count, 0.0 * step, 0.05 + 0.0 * step
    for part in range(1, _PARTS):
        for row in range(part * count, (part + 1) * count):
            before, middle, after = run.seen[row - count], run.seen[row], run.seen[row + count]
            bend = before - 2.0 * middle + after
            shift = 0.5 * (before - after) / bend
            depth = middle / bend - 0.5 * shift * shift
            deeper = (bend > HYSTERESIS) & (abs(shift) < 0.99) & (depth < deepest)
            place, deepest = (
                where(deeper, (part + shift) * step / _PARTS, place),
                where(deeper, depth, deepest),
            )
    return place


def _attempt(run: Guarded) -> None:
    perform(run.attempt)
    lanes, count, step = run.lanes, run.field.guard_count, run.lanes.clock[STEP]
    high, below = 2.0 * step, 0.0 * step
    for part in range(_PARTS + 2):
        offset = step * (part / _PARTS) if part <= _PARTS else _likeliest_dip(run, step)
        if part > _PARTS and not some(offset > 0.0):
            break
        _look(run, offset)
        seen, lowest = at(run.seen, part * count), 1.0 + 0.0 * step
        for row in range(count):
            seen[row] = primal(run.field.guards[row]) + HYSTERESIS
            lowest = min(lowest, seen[row])
        earlier = (lowest < 0.0) & (offset < high) & (offset > 0.0)
        high, below = where(earlier, offset, high), where(earlier, lowest, below)
        for row in range(count):
            run.broken[row] = where(earlier, seen[row], run.broken[row])
    stopped = below < 0.0
    if some(stopped):
        high = where(stopped, high, step)
        low = where(stopped, 0.0, step)
        offset = locate(_lowest_broken, run, (low, _lowest_broken(run, low), high, below), 0.5 * HYSTERESIS)
        lanes.clock[OFFSET] = offset
        perform(run.sample)
        for row in range(lanes.top, lanes.bottom):
            lanes.ahead[row] = run.field.point[row]
        fit_step(lanes.clock, offset)
        # Near rest, a step too long to be stable passes the error test, and its wiggles would
        # be events for ever.
        pace = lanes.clock[PACE]
        lanes.clock[PACE] = where(stopped, min(pace, max(4.0 * offset, 2.0 / run.field.speed)), pace)


def guarded(stepper: Stepper, field: Field, lanes: Lanes) -> Stepper:
    """The same stepper, with steps that end at events."""
    count, width = field.guard_count, lanes.clock.shape[-1]
    run = Guarded(field, lanes, *stepper, aligned((_PARTS + 2) * count, width), aligned(count, width))
    return Stepper(Task(_attempt, run), stepper.sample)
