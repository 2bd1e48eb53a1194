"""Logging the switches of orbits on a schedule. A lap takes an orbit through every phase once."""

import math

import numpy as np

from bendixson.dynamics.flows import Flow, System
from bendixson.dynamics.recording import log_of, recorder
from bendixson.dynamics.running import Batch, advance
from bendixson.engine.driver import ARRIVAL, DUE, END, LAP, MARK, PHASE, Lanes
from bendixson.engine.numbers import where
from bendixson.engine.observers import both
from bendixson.engine.structs import Pointer, Struct, Task, aligned
from bendixson.model.arrays import Floats


class Logbook(Struct):
    lanes: Lanes
    phases: int
    awaited: Pointer
    """The number of the next switch to log."""
    every: int
    capacity: int
    point: Pointer
    entry: Pointer
    """The time, and then so many `rows` of the state."""
    rows: int


def _call_for_entry(book: Logbook) -> None:
    clock = book.lanes.clock
    due = clock[LAP] * book.phases + clock[PHASE] >= book.awaited[0]
    clock[DUE] = where(due, clock[ARRIVAL], math.inf)
    book.awaited[0] += where(due, 1.0 * book.every, 0.0)


def _make_entry(book: Logbook) -> None:
    book.entry[0] = book.lanes.clock[ARRIVAL]
    for row in range(book.rows):
        book.entry[1 + row] = book.point[row]


def _stop_if_full(book: Logbook) -> None:
    clock = book.lanes.clock
    clock[END] = where(clock[MARK] < book.capacity, clock[END], clock[ARRIVAL])


def record_switches(
    flow: Flow, batch: Batch, end: float | Floats, capacity: int, *, rows: int, every: int = 1
) -> tuple[Floats, Floats]:
    """Log the switches whose number is a multiple of `every`, until the log is full or the time is `end`.

    Returns their times (orbits, capacity), and the first `rows` of the settled states. An orbit that gets
    to `end` fills its log with what it is there; one that runs out of fuel, with NaN.
    """
    phases, entries = len(flow.game.stages), np.full((len(batch.states), capacity, 1 + rows), math.nan)

    def observer(system: System) -> Task:
        entry = aligned(1 + rows, system.width)
        book = Logbook(system.lanes, phases, system.notes, every, capacity, system.buffers.point, entry, rows)
        measure = both(
            both(system.stepper.sample, system.task(flow.equation.settle)), Task(_make_entry, book)
        )
        log, never = log_of(system, entry, entries), np.full(capacity, math.inf)
        return both(
            Task(_call_for_entry, book), recorder(system, log, never, measure, Task(_stop_if_full, book))
        )

    awaited = ((batch.clocks[:, LAP] * phases + batch.clocks[:, PHASE]) // every + 1) * every
    advance(flow, batch, end, observer, awaited[:, None])
    return entries[..., 0], entries[..., 1:]
