"""The search for a sweep's changes, which compares where the same probes end up at different values."""

import math
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from bendixson.engine.progress import reporting
from bendixson.engine.threads import run_all
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.changes import Change, Edge, Line, View
from bendixson.ensembles.plans import Plan
from bendixson.ensembles.running import Ensemble, Settings, tallies
from bendixson.ensembles.starts import Given
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, Ints
from bendixson.model.kinds import Kind

TRACKED = 16
"""The branches, largest first, whose changes are located."""
_FREE_PROBES = 8
_BESIDE = 1e-5
"""How far a probe lies from its limit, as a share of the way back to the limit's start."""
_NOISY_BISECTIONS = 3
"""More would only follow the chance of the replicates."""
_ON_AN_EXECUTOR = 32
"""How many changes are sought at a time."""


class Probes(Given):
    sampled = True


def search(
    plan: Plan, found: list[Basins], branches: list[Ints], bisections: int, settings: Settings
) -> list[Change]:
    """The changes along each line of the grid of values.

    Games of different shapes share no probes, so their own basins are compared, without bisection.
    Under a stochastic rule a few probes would tell nothing, so all the starts serve.
    """
    probes, turn = found[0].sampling, threading.Lock()

    def probe(point: dict[str, Any]) -> Basins:
        with turn:  # The user's function need not be safe on threads.
            ensemble = plan.at([point[name] for name in plan.axes], probes)
        alone = settings._replace(threads=1, progress=None, checkpoint=settings.checkpoint.aside(ensemble))
        return Basins.of(ensemble, *tallies([ensemble], alone, ""))

    if len({basins.game.shape for basins in found}) > 1:
        bisections = 0
    elif any(basins.rule.stochastic for basins in found):
        bisections = min(bisections, _NOISY_BISECTIONS)
    else:
        probes = _probes(found, branches)
        again = [Ensemble(each.game, each.rule, probes, each.seed) for each in found]
        aside = settings._replace(
            progress=settings.progress is True, checkpoint=settings.checkpoint.aside(again)
        )
        found = [Basins.of(*pair) for pair in zip(again, tallies(again, aside, "Probing"))]
    lines = list(_lines(plan, found, probe, bisections))
    steps = [(line, step) for line, views in lines for step in line.steps(views)]
    with reporting(settings.progress is True, len(steps), "Locating changes") as advance:

        def edges(entry: tuple[Line, Edge]) -> list[Edge]:
            listed = list(entry[0].edges(*entry[1]))
            advance(1)
            return listed

        at_once = settings.threads if settings.executor is None else _ON_AN_EXECUTOR
        parts = iter(run_all(edges, steps, at_once))
    return [
        change
        for line, views in lines
        for change in line.changes([edge for _ in line.steps(views) for edge in next(parts)])
    ]


def _lines(
    plan: Plan, found: list[Basins], probe: Callable[[dict[str, Any]], Basins], bisections: int
) -> Iterator[tuple[Line, list[View]]]:
    """Each line of the grid of values, and what is seen along it."""
    places = np.arange(len(found)).reshape([len(values) for values in plan.axes.values()])
    for axis, (name, values) in enumerate(plan.axes.items()):
        depth = bisections if all(type(value) in (int, float) for value in values) else 0
        only_whole = depth > 0 and plan.is_whole(axis)
        others = [{other: value} for other, listed in plan.axes.items() if other != name for value in listed]
        for fixed, row in zip(others or [{}], np.moveaxis(places, axis, -1).reshape(-1, len(values))):
            known = [(value, found[place]) for place, value in zip(row, values)]
            views = [View.of(*pair) for pair in known]
            yield Line(name, fixed, partial(_recalled, probe, name, known), only_whole, depth), views


def _recalled(
    probe: Callable[[dict[str, Any]], Basins],
    name: str,
    known: list[tuple[Any, Basins]],
    point: dict[str, Any],
) -> Basins:
    """A bisection across a value that was passed over meets it again, and that is the costliest value."""
    near = (basins for value, basins in known if abs(value - point[name]) <= 2 * math.ulp(value))
    return next(near, None) or probe(point)


def _probes(found: list[Basins], branches: list[Ints]) -> Probes:
    """Starts that reach each branch for as long as it attracts, however small its basin has become."""
    ends: dict[int, list[LimitSet]] = {}
    peaks: dict[int, float] = {}
    for basins, numbers_here in zip(found, branches):
        for limit, share, branch in zip(basins.limits, basins.shares, numbers_here):
            if limit.kind != Kind.UNDECIDED:
                ends[branch] = [ends.get(branch, [limit])[0], limit]
                peaks[branch] = max(peaks.get(branch, 0.0), share)
    tracked = sorted(peaks, key=lambda branch: -peaks[branch])[:TRACKED]
    free = next(found[0].sampling.chunks(found[0].game, found[0].seed, _FREE_PROBES))
    x = np.vstack([free, *(_beside(limit) for branch in tracked for limit in dict.fromkeys(ends[branch]))])
    return Probes(x, len(x))


def _beside(limit: LimitSet) -> Floats:
    assert limit.start is not None
    on = limit.point
    if limit.kind == Kind.PERIODIC and limit.sample is not None:
        on = limit.sample[0].clip(0, 1)
    return limit.start if on is None else on + _BESIDE * (limit.start - on)
