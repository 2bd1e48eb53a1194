"""A fast first pass over random starts: each hands its lane on as soon as it lies in a trapping box.

The steps are coarse, since only the basin matters. Where boxes catch too few, attracting points are tried.
A start that is not caught is labelled afresh.
"""

import math

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow, System
from bendixson.dynamics.panels import Edges
from bendixson.dynamics.running import Batch, advance
from bendixson.engine.driver import ARRIVAL, BUSY, END, Lanes
from bendixson.engine.numbers import some
from bendixson.engine.structs import Pointer, Struct, Task, at, flat, lane_count, perform
from bendixson.ensembles import sinks
from bendixson.limits.detectors.trap import Boxes, boxed, holds
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import TIE, Finding, grouped
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.schedule import Schedule

TOLERANCE = 1e-4
_LONGEST = 1e12
"""In units of the inverse speed."""
_SCOUTS, _WORTH = 16, 0.75
"""The starts that go first, and the share of them that must be caught for the others to follow."""
_SCOUTING_LOOKS, _LOOKS = 150, 600
_STEPS_PER_LOOK, _ROUNDS_PER_LOOK = 3, 16
"""A look at the box costs about as much as a step of a flow."""


class Lookout(Struct):
    lanes: Lanes
    point: Pointer
    choose: Task
    x: Pointer
    boxes: Boxes
    """Its `x` and `reachable` are those of one orbit."""
    interval: int
    waited: Pointer


def _look_out(lookout: Lookout) -> None:
    lanes, boxes, clock = lookout.lanes, lookout.boxes, lookout.lanes.clock
    lookout.waited[0] += 1
    if lookout.waited[0] % lookout.interval and not some(
        (clock[BUSY] > 0.0) & (clock[ARRIVAL] >= clock[END])
    ):
        return
    for row in range(lanes.bottom):
        lookout.point[row] = lanes.ahead[row]
    perform(lookout.choose)
    width = lane_count(clock)
    for lane in range(width):
        if flat(clock)[BUSY * width + lane] > 0.0:
            for action in range(boxes.edges.offsets[boxes.players]):
                boxes.x[action] = flat(lookout.x)[action * width + lane]
            orbit = lanes.orbit[lane]
            if holds(boxes, boxes.x, boxes.reachable, at(boxes.leaders, orbit * boxes.players)):
                boxes.trapped[orbit] = 1
                flat(clock)[END * width + lane] = flat(clock)[ARRIVAL * width + lane]


def sieved(game: Game, rule: Deterministic, starts: Floats, budget: float) -> list[Finding]:
    """The equilibria that starts are caught by."""
    if len(starts) < 4 * _SCOUTS or isinstance(game, Schedule):
        return []
    flow = rule.flow(game, TOLERANCE)
    if flow.equation.kinked or flow.equation.stepper:  # Their error is as large as their tolerance.
        return []
    return _in_boxes(flow, rule, starts, min(budget, 1.0)) or _at_sinks(flow, rule, starts)


def _in_boxes(flow: Flow, rule: Deterministic, starts: Floats, patience: float) -> list[Finding]:
    if not rule.monotone or not flow.game.store.blocks:
        return []
    if len(_caught(flow, rule, starts[:_SCOUTS], patience * _SCOUTING_LOOKS)[0]) < _WORTH * _SCOUTS:
        return []
    return list(boxed(flow.game, rule, *_caught(flow, rule, starts, patience * _LOOKS)))


def _at_sinks(flow: Flow, rule: Deterministic, starts: Floats) -> list[Finding]:
    game, flow = flow.game, flow._replace(tolerance=sinks.TOLERANCE)
    # Where no one meets itself, a flow of scores keeps volumes, so no mixed point attracts.
    if rule.ageing or (rule.scored and not rule.discrete and not game.store.influence.diagonal().any()):
        return []

    def reached(some: Floats) -> tuple[Ints, Floats]:
        """A pure profile is left to the detectors, if they can prove it."""
        points = sinks.sinks(flow, rule, some)
        counts = (points > 0).sum(axis=1)
        return (orbits := np.flatnonzero(counts > game.count * rule.monotone)), points[orbits]

    if len(reached(starts[:_SCOUTS])[0]) < _WORTH * _SCOUTS:
        return []
    (orbits, points), findings = reached(starts), []
    for first, alike in grouped(orbits, points.round(6)):
        welfare = float(game.payoffs(points[first]).sum())
        welfare = 0.0 if abs(welfare) < sinks.STILL * flow.table.scale else welfare
        fields = {"point": points[first].copy(), "welfare": (welfare, welfare)}
        findings.append(Finding(alike, LimitSet(game, rule, Kind.EQUILIBRIUM, sinks.EVIDENCE, **fields)))
    return findings


def _caught(flow: Flow, rule: Deterministic, starts: Floats, looks: float) -> tuple[Ints, Ints, float]:
    """The orbits that reach a box, its leading actions, and the time by which all of them have."""
    game, blocks, count = flow.game, flow.game.store.blocks, len(starts)
    assert blocks is not None
    trapped, leaders = np.zeros(count, dtype=np.uint8), np.empty((count, game.count), dtype=np.int32)
    rows = np.empty(game.size), np.ones(game.size, dtype=np.uint8), leaders.reshape(-1)
    payoffs, margin = (Edges.of(blocks), blocks.own, blocks.totals), TIE * flow.table.scale
    boxes = Boxes(*payoffs, game.count, count, *rows, margin, trapped)
    interval = _ROUNDS_PER_LOOK if flow.discrete else _STEPS_PER_LOOK

    def observer(system: System) -> Task:
        parts = system.lanes, system.buffers.point, system.task(flow.equation.choose), system.buffers.x
        return Task(_look_out, Lookout(*parts, boxes, interval, np.zeros(1, dtype=np.int64)))

    batch = Batch.of(flow, rule.states(game, starts), math.ceil(looks) * interval)
    advance(flow, batch, _LONGEST if flow.discrete else _LONGEST / flow.speed, observer)
    orbits = np.flatnonzero(trapped)
    return orbits, leaders[orbits], batch.times[orbits].max(initial=0.0)
