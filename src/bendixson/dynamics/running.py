"""Running a batch of orbits: across lanes and threads if the game is small, across players if it is huge."""

import math
import threading
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.flows import SMALL, Buffers, Flow, System
from bendixson.dynamics.spares import borrowed
from bendixson.engine.driver import CLOCK_ROWS, END, FUEL, MARK, PACE, TIME, Drive, Shelf, drive
from bendixson.engine.numbers import WIDTH
from bendixson.engine.structs import NOTHING, Task, aligned
from bendixson.engine.teams import teams
from bendixson.engine.threads import check_in, run_all
from bendixson.model.arrays import Floats

_FEWEST_FOR_LANES = 4
"""With fewer orbits than this, running them one by one is faster than running mostly idle lanes."""
_WORK_PER_CALL = 10_000_000
"""Multiplications, counting one evaluation a step, after which the driver returns to Python."""
_WORK_PER_MEMBER = 1_000_000
"""Multiplications per evaluation that make another thread on one orbit worth its waiting."""


class Batch(NamedTuple):
    """Orbits between runs."""

    clocks: Floats
    states: Floats
    """Shape (orbits, rows), or (orbits, rows, 2) with a tangent vector."""

    @staticmethod
    def of(flow: Flow, states: Floats, fuel: float = math.inf) -> "Batch":
        """Orbits at time 0, which own `states` from now on. Each may try `fuel` steps."""
        clocks = np.zeros((len(states), CLOCK_ROWS))
        clocks[:, FUEL], clocks[:, PACE] = fuel, 0.1 / flow.speed
        return Batch(clocks, np.ascontiguousarray(states, dtype=float))

    def take(self, which: Any) -> "Batch":
        """A copy of the orbits that a mask or a list picks."""
        return Batch(self.clocks[which], self.states[which])

    @property
    def times(self) -> Floats:
        return self.clocks[:, TIME]

    @property
    def fuel(self) -> Floats:
        return self.clocks[:, FUEL]


def advance(
    flow: Flow,
    batch: Batch,
    end: float | Floats,
    observer: Callable[[System], Task] = lambda _: NOTHING,
    notes: Floats | None = None,
    threads: int = 1,
    report: Callable[[float], None] = lambda _: None,
) -> None:
    """Move a batch, in place, to time `end`, or as far as its fuel lasts.

    `notes` has a row for each orbit, which the observer finds in `system.notes`. With notes, one orbit
    never runs on several threads. `report` hears of each further share of an orbit that is done.
    """
    count, game = len(batch.states), flow.game
    batch.clocks[:, END], batch.clocks[:, MARK] = end, 0
    width = WIDTH if count >= _FEWEST_FOR_LANES and flow.features <= SMALL else 1
    number = (*batch.states.shape[2:], width)
    kept = np.empty((count, 0)) if notes is None else notes
    members = min(threads, flow.work // _WORK_PER_MEMBER)
    in_order = flow.equation.guard or flow.equation.alternating or len(game.stages) > 1
    whole = notes is None and not in_order and flow.features == game.size
    if width == 1 and count < threads and members > 1 and whole:
        barrier, buffers = threading.Barrier(members), Buffers.of(flow, number)
        load = flow.table.begins + 20 * game.offsets  # By work and not by count, because graphs have hubs.
        cuts = np.searchsorted(load, np.linspace(0, load[-1], members + 1)).tolist()

        def as_member(team: Any) -> None:
            try:
                system = System(flow, buffers, team, (cuts[team.member], cuts[team.member + 1]), 0)
                _drive(system, batch, kept, observer, (0, count), lambda done: report(done / members))
            except BaseException:
                barrier.abort()
                raise

        run_all(as_member, teams(barrier, aligned(members, 1)), members)
        return

    def alone(orbits: tuple[int, int]) -> None:
        with borrowed(flow, number, kept.shape[1]) as system:
            _drive(system, batch, kept, observer, orbits, report)

    jobs = max(1, min(threads, count // (4 * width) if width > 1 else count))
    if count:
        run_all(alone, pairwise(count * job // jobs for job in range(jobs + 1)), jobs)


def _drive(
    system: System,
    batch: Batch,
    notes: Floats,
    observer: Callable[[System], Task],
    orbits: tuple[int, int],
    report: Callable[[float], None],
) -> None:
    lanes, (first, last) = system.lanes, orbits
    parts = batch.states[0].size // system.flow.rows
    # Lanes that never get an orbit still compute, so they need a state that makes sense.
    lanes.state[lanes.top : lanes.bottom] = batch.states[first, lanes.top : lanes.bottom, ..., None]
    queue = np.array([first, last, 0])
    run = Drive(
        lanes,
        Shelf(batch.clocks.reshape(-1), lanes.clock.reshape(-1), CLOCK_ROWS, 0, CLOCK_ROWS),
        Shelf(
            batch.states.reshape(-1),
            lanes.state.reshape(-1),
            batch.states[0].size,
            parts * lanes.top,
            parts * lanes.bottom,
        ),
        Shelf(notes.reshape(-1), system.notes.reshape(-1), notes.shape[1], 0, notes.shape[1]),
        queue,
        max(1, _WORK_PER_CALL // (system.flow.work * system.width)),
        system.stepper.attempt,
        observer(system),
    )
    task, reported, began = Task(drive, run), float(first), float(batch.clocks[first, TIME])
    while queue[0] < last or queue[2]:
        check_in()
        task()
        done = float(queue[0] - queue[2])
        if queue[2] == 1 == system.width:
            done += (lanes.clock[TIME, 0] - began) / (lanes.clock[END, 0] - began)
        report(done - reported)
        reported = done
