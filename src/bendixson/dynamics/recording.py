"""The things that can be kept of a run: profiles, integrals, changes of regime, and slopes."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.equations import Player
from bendixson.dynamics.flows import Flow, System
from bendixson.dynamics.panels import table_of
from bendixson.dynamics.running import Batch, advance
from bendixson.dynamics.switching import CHATTERING, chosen
from bendixson.engine import observers
from bendixson.engine.driver import DUE, END, MARK, PACE
from bendixson.engine.fields import iteration
from bendixson.engine.observers import Changes, Integral, Log, Recorder, both
from bendixson.engine.structs import NOTHING, Pointer, Struct, Task, aligned, inline, perform
from bendixson.engine.teams import Team
from bendixson.model.arrays import Floats, by_player
from bendixson.model.errors import InputError
from bendixson.model.schedule import CHATTER

_NODES = 8
"""Gauss nodes per step, which makes the quadrature more exact than the step."""


def log_of(system: System, values: Pointer, entries: Floats, part: tuple[int, int] | None = None) -> Log:
    """A log of `values` into `entries`, whose shape is (orbits, capacity, length)."""
    _, capacity, length = entries.shape
    first, last = part or (0, length)
    return Log(system.lanes, values.reshape(-1), first, last, length, capacity, entries.reshape(-1))


def recorder(system: System, log: Log, times: Floats, measure: Task, finish: Task = NOTHING) -> Task:
    """An observer that logs at these times. Set each clock's DUE to the first of them."""
    owner = Recorder(log, np.append(times, math.inf), measure, finish, aligned(1, system.width))
    return Task(observers.record, owner)


def choosing(system: System) -> Task:
    """The task that puts the profile at OFFSET into `x`."""
    return both(system.stepper.sample, system.task(system.flow.equation.choose))


class Summing(Struct):
    """Rows `first:last` of a sparse matrix, times `x`."""

    indptr: Pointer
    indices: Pointer
    weights: Pointer
    x: Pointer
    sums: Pointer
    first: int
    last: int
    team: Team


def _sum_up(run: Summing) -> None:
    perform(run.team.meet)
    for row in range(run.first, run.last):
        total = 0.0
        for entry in range(run.indptr[row], run.indptr[row + 1]):
            total += run.weights[entry] * run.x[run.indices[entry]]
        run.sums[row] = total
    perform(run.team.meet)


def record_profiles(
    flow: Flow, batch: Batch, times: Floats, end: Any = None, projection: Any = None, **options: Any
) -> Floats:
    """Advance to the last of `times`, or to `end`, and return shape (orbits, times, size).

    With a sparse `projection` of shape (outputs, size), keep its products with the profiles instead.
    """
    length = flow.game.size if projection is None else projection.shape[0]
    x = np.empty((len(batch.states), len(times), length))
    batch.clocks[:, DUE] = times[0]

    def observer(system: System) -> Task:
        values, part, measure, team = system.buffers.x, system.actions, choosing(system), system.team
        if projection is not None:
            values = aligned(length, system.width)
            part = length * team.member // team.size, length * (team.member + 1) // team.size
            matrix = projection.indptr.astype(np.int64), projection.indices.astype(np.int64), projection.data
            measure = both(measure, Task(_sum_up, Summing(*matrix, system.buffers.x, values, *part, team)))
        return recorder(system, log_of(system, values, x, part), times, measure)

    advance(flow, batch, times[-1] if end is None else end, observer, **options)
    x[batch.clocks[:, MARK] < len(times)] = math.nan
    return x


def require_arrival(batch: Batch) -> None:
    """Refuse a run in which an orbit broke down."""
    if (batch.clocks[:, PACE] == CHATTERING).any():
        raise InputError(CHATTER)
    if not (batch.times >= batch.clocks[:, END]).all():
        raise InputError(
            "The rule's equation is not finite along this orbit. Check the rule and its parameters."
        )


class Integrals(NamedTuple):
    """Integrals over time from the start of a run, each of shape (orbits, times, ...)."""

    x: Floats
    action_payoffs: Floats
    payoffs: Floats


@inline
def _earn(me: Player) -> None:
    for a in range(me.actions):
        me.guards[a] = me.x[a] * me.v[a]


def record_integrals(flow: Flow, batch: Batch, times: Floats, end: Any = None, threads: int = 1) -> Integrals:
    """Advance as `record_profiles` does, by the same steps, and integrate along the dense output."""
    size, count = flow.game.size, len(batch.states)
    entries = np.full((count, len(times), 3 * size), math.nan)
    nodes, weights = np.polynomial.legendre.leggauss(1 if flow.discrete else _NODES)
    batch.clocks[:, DUE] = times[0]

    def observer(system: System) -> Task:
        # Whole payoffs need buffers of their own, in one run: earnings, payoffs, then the features.
        values = aligned(2 * size + flow.features, system.width)
        buffers = system.buffers._replace(guards=values[:size], v=values[size:], x=values[2 * size :])
        whole = System(flow, buffers, system.team, (0, flow.game.count), 0)
        payments = [whole.payment(table_of(stage, gaps=False), gaps=False) for stage in flow.game.stages]
        earn = both(chosen(payments, system.phase), whole.task(_earn))
        measure = both(both(system.stepper.sample, whole.task(flow.equation.choose)), earn)
        quadrature = (nodes + 1) / 2, weights / 2, len(nodes), aligned(1, system.width)
        integral = Integral(system.lanes, measure, values, 3 * size, system.notes, *quadrature)
        add = Task(observers.integrate, integral)
        finish = both(add, Task(observers.begin_anew, integral))
        return recorder(system, log_of(system, system.notes, entries), times, add, finish)

    advance(flow, batch, times[-1] if end is None else end, observer, np.zeros((count, 3 * size)), threads)
    earnings, action_payoffs, x = np.split(entries, 3, axis=-1)
    return Integrals(x, action_payoffs, by_player(np.add, earnings, flow.game.offsets))


def record_regimes(flow: Flow, state: Floats, end: float) -> tuple[Floats, Floats]:
    """The times at which one orbit enters a new regime, 0 included, and the regimes."""
    capacity = 256
    while True:
        times, entries = np.empty(capacity), np.empty((1, capacity, flow.game.size))

        def observer(system: System, times: Floats = times, entries: Floats = entries) -> Task:
            changes = Changes(
                log_of(system, system.notes, entries), system.buffers.regime, system.notes, times
            )
            return Task(observers.note_changes, changes)

        batch = Batch.of(flow, np.array([state]))
        advance(flow, batch, end, observer, np.zeros((1, flow.game.size)))
        if (count := int(batch.clocks[0, MARK])) < capacity:
            return times[:count], entries[0, :count]
        capacity *= 8


def _at_once(flow: Flow, states: Floats, length: int, pick: Callable[[System], Pointer]) -> Floats:
    """One of the field's buffers, evaluated at each state, by a step of length 0."""
    parts = states.shape[2:]
    entries = np.empty((len(states), 1, length * math.prod(parts)))
    still = flow._replace(stepper=lambda system: iteration(system.field, system.lanes))

    def observer(system: System) -> Task:
        return recorder(system, log_of(system, pick(system), entries), np.zeros(1), NOTHING)

    advance(still, Batch.of(flow, states.copy()), 0.0, observer)
    return entries.reshape(len(states), length, *parts)


def slopes_at(flow: Flow, states: Floats) -> Floats:
    """The derivative of each state, or the next state. States may carry tangent vectors, as in a `Batch`."""
    return _at_once(flow, states, flow.rows, lambda system: system.buffers.slope)


def profiles_at(flow: Flow, states: Floats) -> Floats:
    """The profile that each state plays. States may carry tangent vectors."""
    return _at_once(flow, states, flow.game.size, lambda system: system.buffers.x)
