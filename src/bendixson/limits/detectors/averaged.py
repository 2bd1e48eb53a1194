"""Heteroclinic cycles on a periodic schedule.

While an orbit stays near a vertex for many laps, its scores move as in the game whose payoffs are the
phases' mean, give or take what one lap adds. Once gaps dwarf that, the mean game decides.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from bendixson.limits.detectors.lapping import Found, Laps
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.schedule import Schedule
from bendixson.model.stores import Blocks, Tensor

_DWARFS = 1e3
_GROWING = 5e-3
"""Gaps of this share of the most that the time allows grow in proportion to it, and not just by blur."""
_MOST_EDGES = 10_000


def mean_game(schedule: Schedule) -> Game | None:
    """None if the phases are stored too differently, or too large, to add up."""
    stores, weights = [game.store for game in schedule.stages], schedule.durations / schedule.durations.sum()
    if all(isinstance(store, Tensor) for store in stores):
        tensors: Any = sum(weight * vars(store)["tensors"] for weight, store in zip(weights, stores))
        return replace(schedule.stages[0], store=Tensor(tensors), errors=None)
    edges: dict[tuple[int, int], Any] = defaultdict(float)
    own = np.zeros(schedule.size)
    for weight, blocks in zip(weights, (store.blocks for store in stores)):
        if blocks is None or len(blocks.against) > _MOST_EDGES:
            return None
        own += weight * blocks.own
        for edge, (i, j, share) in enumerate(zip(blocks.paid, blocks.against, blocks.shares)):
            edges[i, j] += weight * share * blocks.block(i, edge)
    return replace(schedule.stages[0], store=Blocks.of(schedule.offsets, edges, own), errors=None)


def cycling(laps: Laps, limits_in: Callable[[Game, Floats], list[LimitSet]]) -> Found:
    flow, schedule = laps.flow, laps.flow.game
    assert isinstance(schedule, Schedule)
    if not laps.rule.scored or flow.discrete or schedule.period is None:
        return
    ranges = np.where(laps.fading, 0.0, np.ptp(laps.states, axis=1)).max(axis=1)
    least = _DWARFS * (laps.rule.blur + flow.speed * schedule.period)
    orbits = np.flatnonzero(ranges > np.maximum(least, _GROWING * flow.speed * laps.times[:, -1]))
    if not len(orbits) or (mean := mean_game(schedule)) is None:
        return
    for orbit, limit in zip(orbits.tolist(), limits_in(mean, laps.states[orbits, -1])):
        if limit.kind == Kind.HETEROCLINIC:
            opening = (
                f"by t = {laps.times[orbit, -1]:.3g} the gaps in scores dwarf what a lap of the schedule adds"
            )
            evidence = f"{opening}, so the mean of its phases decides. There, {limit.evidence}"
            yield orbit, replace(limit, evidence=evidence, proved=False, time=float(laps.times[orbit, -1]))
