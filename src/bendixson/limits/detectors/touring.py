"""Itineraries through mixed rest points, which players who meet themselves can have.

This is the forecast of `limits.forecast`, with any rest point that attracts on its face for a vertex. While
the orbit stays there, the gaps of the other actions move in straight lines. When one closes, the orbit leaves
along that one unstable direction, and a run on the larger face finds the next rest point. That takes a
bounded time, so the actions that it drops begin with gaps that are as good as 0.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.limits.detectors.creeping import equalised
from bendixson.limits.detectors.heteroclinic import (
    FAR_OUT,
    LENGTHENING,
    MANY_SWITCHES,
    clearance_of,
    cycle_through,
    network,
)
from bendixson.limits.detectors.rest import NEAR
from bendixson.limits.forecast import CONVERGED, LEAST_GROWTH
from bendixson.limits.watch import TIE, Finding, Watch
from bendixson.model.arrays import Floats, by_action, normalised

_FEWEST_STEPS, _MOST_ACTIONS = 1_000, 50
"""Stays at mixed points take many steps, so a window with fewer has none that matters."""
_ENTRY, _AT_REST = 1e-4, 1e-2
"""The share with which an action enters, and how near to its first rest point the orbit must be."""

RestPoint = Callable[[Watch, Floats], Floats | None]


class _Stop(NamedTuple):
    point: Floats
    closing: Floats
    """The rate at which each gap closes there, in units of the speed."""


Way = Callable[[bytes, int], _Stop | None]
"""The next stop, from the bytes of a point and the action that enters."""


def touring(watch: Watch, rest_point: RestPoint) -> Iterator[Finding]:
    game = watch.game
    if not watch.rule.scored or watch.flow.discrete or game.size > _MOST_ACTIONS or not len(watch.highs):
        return
    clearance = clearance_of(watch)
    if not (orbits := np.flatnonzero((watch.steps > _FEWEST_STEPS) & (watch.ranges[-1] > clearance))).size:
        return

    @cache
    def way(point: bytes, action: int) -> _Stop | None:
        x = np.frombuffer(point) + _ENTRY * (np.arange(game.size) == action)
        states = np.where(x > 0, watch.rule.states(game, normalised(x, game.offsets)[None]), NEVER)
        end = rest_point(watch, states)
        return None if end is None else _stop_at(watch, end)

    played = watch.ends[orbits] > -clearance
    x = normalised(played * watch.x[orbits], game.offsets)
    level = (abs(watch.advantages(game.action_payoffs(x), x)) * (x > 0)).max(axis=1) < _AT_REST
    mixed = level & (np.count_nonzero(x, axis=1) > game.count)
    for orbit, near in zip(orbits[mixed], x[mixed]):
        first = _stop_at(watch, near)
        if first and abs(first.point - near).max() < _AT_REST:
            yield from _tour(watch, orbit, way(first.point.tobytes(), int(near.argmax())), way)


def _stop_at(watch: Watch, x: Floats) -> _Stop | None:
    """The rest point with the support of x, if it is isolated. The same support gives the same digits."""
    game, rates = watch.game, watch.rule.rates(watch.game)
    point, isolated = equalised(game, np.where(x > NEAR, x, 0.0), 0.0)
    advantages = watch.advantages(game.action_payoffs(point), point)
    if not isolated or abs(advantages[x > NEAR]).max() > CONVERGED:
        return None
    closing = advantages * by_action(rates / rates.max(), game.offsets)
    return _Stop(point.round(12), np.where((point == 0) & (abs(closing) > 10 * TIE), closing, 0.0))


def _tour(watch: Watch, orbit: int, stop: _Stop | None, way: Way) -> Iterator[Finding]:
    """Gaps are in units of `exp(log_unit)`, which makes the widest 1. Brent's method looks for a lap."""
    orbits, reachable, clearance = np.array([orbit]), watch.reachable[orbit], math.log(clearance_of(watch))
    gaps, log_unit, room = -watch.ends[orbit] * reachable, 0.0, math.inf
    points: list[Floats] = []
    log_stays: list[float] = []
    mark, marked_gaps, log_marked = 0, gaps, 0.0
    while stop and len(points) < MANY_SWITCHES:
        out = reachable & (stop.point == 0)
        if (out & (stop.closing >= 0) & (gaps <= CONVERGED)).any() or not out.any():
            return  # An action that was dropped does not fall behind.
        times = np.divide(gaps, stop.closing, np.full(len(gaps), math.inf), where=out & (stop.closing > 0))
        if times[action := int(times.argmin())] == math.inf:
            return
        points.append(stop.point)
        log_stays.append(math.log(times[action]) + log_unit)
        out[action] = False
        gaps = np.where(out, np.maximum(gaps - times[action] * stop.closing, 1e-300), 0.0)
        narrowest = gaps.min(where=out, initial=times[action]) * stop.closing[action]
        room = min(room, math.log(narrowest + 1e-300) + log_unit)
        widest = max(gaps.max(), times[action])
        gaps, log_unit = gaps / widest, log_unit + math.log(widest)
        if mark and abs(gaps - marked_gaps).max() < CONVERGED and (points[mark - 1] == stop.point).all():
            growth = log_unit - log_marked
            if growth > math.log(LEAST_GROWTH) and room + math.log(min(3 * growth, 1.0)) > clearance:
                lap = np.array(points[mark:]), np.array(log_stays[mark:])
                yield Finding(orbits, cycle_through(watch, *lap, growth))
            return
        if len(points) > 2 * mark:
            mark, marked_gaps, log_marked = len(points), gaps, log_unit
        stop = way(stop.point.tobytes(), action)
    half = MANY_SWITCHES // 2
    far = stop and watch.ranges[-1, orbit] > FAR_OUT * watch.rule.blur
    if far and max(log_stays[half:]) > max(log_stays[:half]) + LENGTHENING:
        yield Finding(orbits, network(watch, MANY_SWITCHES))
