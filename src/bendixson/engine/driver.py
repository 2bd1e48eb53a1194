"""The one loop that moves orbits: take a step, let the observer see it, refill the free lanes.

An orbit is a clock, a state and the observer's notes. A lane holds one orbit at a time and hands it
back when it is done, so any run can be resumed. No lane affects another.
"""

from typing import NamedTuple

from bendixson.engine.numbers import Number, some, where
from bendixson.engine.structs import Pointer, Struct, Task, flat, inline, lane_count, perform

# The rows of a clock.
TIME = 0
END = 1  # An observer stops an orbit by setting this to ARRIVAL.
FUEL = 2  # How many more steps the orbit may try.
PACE = 3  # The stepper's guess at the next step. At 0 or NaN the orbit has broken down.
STEP = 4  # The length of the present step, which is 0 if it was rejected.
ARRIVAL = 5  # The time at the end of the present step.
OFFSET = 6  # How far into the present step `Stepper.sample` looks.
BUSY = 7  # 1 while the lane holds an orbit, 0 while it is idle.
MARK = 8  # How many things the observer has written.
DUE = 9  # When the observer next writes.
PHASE = 10  # On a schedule: the phase in force,
LAP = 11  # how often the last one has ended,
SINCE = 12  # and the time of the last switch.
REJECTED = 13  # 1 if the last step that was tried was rejected.
CLOCK_ROWS = 14


class Lanes(Struct):
    """The orbits that are in the lanes now."""

    clock: Pointer
    state: Pointer
    ahead: Pointer
    """The state at the end of the present step."""
    orbit: Pointer
    """The index of each lane's orbit."""
    top: int
    bottom: int
    """This thread's rows of the state."""


class Stepper(NamedTuple):
    attempt: Task
    """Sets STEP, ARRIVAL and `ahead`."""
    sample: Task
    """Puts the state at OFFSET into the field's `point`."""


class Shelf(Struct):
    """`length` doubles for each orbit, of which `first:last` move into rows of `table` and back."""

    stored: Pointer
    table: Pointer
    length: int
    first: int
    last: int


class Drive(Struct):
    lanes: Lanes
    clocks: Shelf
    states: Shelf
    notes: Shelf
    queue: Pointer
    """The next orbit, one past the last, and how many are in the lanes."""
    patience: int
    """Steps after which to return to Python."""
    attempt: Task
    observe: Task


@inline
def fit_step(clock: Pointer, wanted: Number) -> Number:
    """Set and return the step: about `wanted`, not past the end, and exact in the sum of times."""
    time, left = clock[TIME], clock[END] - clock[TIME]
    exact = (time + wanted) - time
    step = min(where(abs(exact - wanted) < 1e-3 * wanted, exact, wanted), left)
    clock[STEP] = step
    clock[ARRIVAL] = where(step >= left, clock[END], time + step)
    return step


@inline
def _move(shelf: Shelf, leaving: int, entering: int, lane: int, width: int) -> None:
    if leaving >= 0:
        for row in range(shelf.first, shelf.last):
            shelf.stored[leaving * shelf.length + row] = shelf.table[row * width + lane]
    if entering >= 0:
        for row in range(shelf.first, shelf.last):
            shelf.table[row * width + lane] = shelf.stored[entering * shelf.length + row]


@inline
def _refill(run: Drive) -> None:
    """Take back the orbits that are done, and give free lanes the next ones in the queue."""
    clock, width, queue = flat(run.lanes.clock), lane_count(run.lanes.clock), run.queue
    for lane in range(width):
        if clock[BUSY * width + lane] > 0.0:
            continue
        leaving = run.lanes.orbit[lane] if clock[BUSY * width + lane] < 0.0 else -1
        entering = queue[0] if queue[0] < queue[1] else -1
        for shelf in (run.clocks, run.states, run.notes):
            _move(shelf, leaving, entering, lane, width)
        run.lanes.orbit[lane] = entering
        queue[0] += entering >= 0
        queue[2] += (entering >= 0) - (leaving >= 0)
        clock[BUSY * width + lane] = entering >= 0
        if entering < 0:
            clock[END * width + lane] = clock[TIME * width + lane] = 0.0


def drive(run: Drive) -> None:
    """Move the queue's orbits until all are done, or patience runs out."""
    lanes, clock = run.lanes, run.lanes.clock
    for taken in range(run.patience + 1):
        if taken == 0 or some(clock[BUSY] < 0.0):
            _refill(run)
        if run.queue[2] == 0 or taken == run.patience:
            return
        perform(run.attempt)
        perform(run.observe)
        for row in range(lanes.top, lanes.bottom):
            lanes.state[row] = lanes.ahead[row]
        clock[TIME] = clock[ARRIVAL]
        clock[FUEL] -= 1.0
        alive = (clock[TIME] < clock[END]) & (clock[FUEL] > 0.0) & (clock[PACE] > 0.0)
        clock[BUSY] = where(alive, clock[BUSY], -clock[BUSY])
