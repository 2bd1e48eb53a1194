"""Orbits that wind like a torus for long, and then lock onto a long period.

Rounds and walls both couple the phases of an orbit weakly. So what looks like a torus is followed much
further, and the end of that run is searched for a return.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bendixson.dynamics.running import Batch, advance
from bendixson.dynamics.sections import survey
from bendixson.limits.detectors.periodic import described, distances
from bendixson.limits.watch import Finding, Watch
from bendixson.model.kinds import Kind

LEAST_MISS = 1e-7
"""A return that is nearer than this, relative to the range, may be closing."""
_CLOSED, _LAPS = 1e-9, 2
_WINDOWS = 16
"""How much further a flow is followed. Rounds are cheap, so a map takes what is left of its budget."""
_SEARCHED = 1 / 8
"""The share of the run, at its end, that is searched."""
_MOST_RETURNS, _MOST_NUMBERS = 4096, 2**22


def further(watch: Watch) -> Watch:
    """The orbits much later, without their fading actions, and with the returns of a last stretch."""
    flow, now = watch.flow, float(watch.batch.times.max())
    windows = max(2.0, watch.batch.fuel.min() / watch.steps.max())
    length = watch.length * (windows if flow.discrete else min(windows, _WINDOWS))
    most = length * _SEARCHED if flow.discrete else _MOST_RETURNS
    capacity = int(max(8, min(most, _MOST_NUMBERS // watch.batch.states.size)))
    searched = capacity if flow.discrete else max(length * _SEARCHED, watch.length)
    batch = Batch.of(flow, watch.on_the_face(watch.batch.states), 10 * windows * watch.steps.max())
    batch.times[:], end = now, np.ceil(now + length)
    advance(flow, batch, end - searched)
    section = survey(flow, batch, end, None if flow.discrete else watch.plane(), capacity)
    return replace(watch, batch=batch, section=section)


def locked(later: Watch, walled: bool) -> Iterator[Finding]:
    """Among orbits that were followed `further`, those that have closed and those that may be closing.

    Without walls, locking is so rare that a near return is taken for chance.
    """
    assert later.section is not None
    counts, times, crossings = later.section[2:]
    for i, apart in enumerate(distances(later)):
        misses, found = apart[1:] / later.ranges[-1, i], None
        if not (misses <= (LEAST_MISS if walled else _CLOSED)).any():
            continue
        lap = int(np.argmax(misses <= max(misses.min(), _CLOSED))) + 1
        laps, period = (counts[i] - 1) // lap, times[[i], lap] - times[i, 0]
        if laps >= _LAPS and misses[laps * lap - 1] <= _CLOSED:
            figures = crossings[[i], 0], period, np.array([laps]), apart[[laps * lap]]
            found = next(described(later.take([i]), *figures), None)
        if found:
            yield found._replace(orbits=np.array([i]))
        elif walled:
            reason = (
                f"the orbit winds like a torus, but by {later.when} it returns within {apart[lap]:.1g} after "
                f"{period[0]:.6g} units of time, so it may be locking onto that period. A larger budget may "
                "settle it."
            )
            yield Finding(np.array([i]), later.limit(Kind.UNDECIDED, reason), final=True)
