"""Surveying a run: the range of each row of the state, and where the orbit rises through a plane."""

import math
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.flows import Flow, System
from bendixson.dynamics.recording import log_of
from bendixson.dynamics.running import Batch, advance
from bendixson.engine import observers
from bendixson.engine.driver import MARK
from bendixson.engine.observers import Survey, both
from bendixson.engine.structs import Task, aligned
from bendixson.model.arrays import Floats, Ints


class Plane(NamedTuple):
    """The points whose product with `normal` is `level`: one plane for all orbits, or one each."""

    normal: Floats
    level: Floats | float


class Surveyed(NamedTuple):
    low: Floats
    high: Floats
    """The range of each row at the ends of steps: shape (orbits, rows)."""
    counts: Ints
    """How many crossings of each orbit are logged."""
    times: Floats
    """Shape (orbits, capacity)."""
    crossings: Floats
    """Shape (orbits, capacity, rows). Entries past an orbit's count mean nothing."""


def survey(
    flow: Flow,
    batch: Batch,
    end: float | Floats,
    plane: Plane | None,
    capacity: int,
    *,
    of_profiles: bool = False,
    stops: bool = False,
    threads: int = 1,
) -> Surveyed:
    """Advance a batch, and log its first crossings of a plane or, without one, the ends of its first steps.

    What is surveyed is the settled state or, with `of_profiles`, the profile. With `stops`, an orbit ends
    after the step that fills its log.
    """
    count, rows = len(batch.states), flow.game.size if of_profiles else flow.rows
    notes = np.empty((count, 3 * rows + 2))
    low, high, normal, (level, depth) = *np.split(notes[:, :-2], 3, axis=1), notes[:, -2:].T
    low[:], high[:], depth[:] = math.inf, -math.inf, math.nan
    normal[:], level[:] = plane or (0.0, 0.0)
    times, crossings = np.zeros((count, capacity)), np.zeros((count, capacity, rows))

    def observer(system: System) -> Task:
        settling = both(system.stepper.sample, system.task(flow.equation.settle))
        measure = both(settling, system.task(flow.equation.choose)) if of_profiles else settling
        values = system.buffers.x if of_profiles else system.buffers.point
        lows, highs, normal, level = (system.notes[part * rows :] for part in range(4))
        flags = int(plane is None), int(stops), aligned(1, system.width)
        log = log_of(system, values, crossings)
        return Task(
            observers.survey,
            Survey(log, measure, values, lows, highs, normal, level, times.reshape(-1), *flags),
        )

    advance(flow, batch, end, observer, notes, threads)
    return Surveyed(low, high, batch.clocks[:, MARK].astype(int), times, crossings)
