"""Laps that grow by a constant and not by a factor, so that gaps grow like the root of the time."""

import numpy as np

from bendixson.dynamics.running import Batch
from bendixson.dynamics.sections import survey
from bendixson.limits.watch import REMEMBERED, Watch
from bendixson.model.arrays import Bools

_SCATTER, _FINE_SCATTER = 0.2, 0.02
"""How closely the law must hold in each window: in rounds, which are known to overshoot, and in a flow."""
_WIDE, _FURTHER = 1e4, 1e4
"""In a flow it must hold up to gaps of so many blurs, and gaps so many times wider must still grow."""
_STILL, _LEAST_MEAN_STEP = 1e-10, 10.0


def planar(watch: Watch) -> Bools:
    """Whether the actions that do not fade span a face of two dimensions."""
    live = watch.reachable & ~watch.fading[:, watch.score_rows]
    return np.asarray(live.sum(axis=1) == watch.game.count + 2)


def overshooting(watch: Watch) -> Bools:
    """Orbits that overshoot their way out of a face of two dimensions, in many laps to a window."""
    if not watch.rule.overshoots or len(watch.ranges) < REMEMBERED:
        return np.zeros(len(watch.x), dtype=bool)
    growth = watch.ranges[1:] / (watch.ranges[:-1] + 1e-300)
    steadily = (watch.falling | ~watch.fading[:, watch.score_rows]).all(axis=1)
    return np.asarray(planar(watch) & steadily & (abs(growth - 2**0.5) < _SCATTER).all(axis=0))


def widening_by_roots(watch: Watch, clearance: float) -> Bools:
    """Orbits of a flow in which each action fades, or keeps returning from a gap that is fixed or widens.

    Players who cycled alongside would keep the steps short.
    """
    wide = _WIDE * watch.rule.blur
    due = watch.rule.scored and not watch.flow.discrete and len(watch.highs) == REMEMBERED
    if not due or watch.ranges[-1].max() < wide:
        return np.zeros(len(watch.x), dtype=bool)
    spans = watch.highs - watch.lows
    growth = spans[1:] / np.maximum(spans[:-1], _STILL)
    returns = (watch.highs[0] > -clearance) & (np.ptp(watch.highs, axis=0) < _FINE_SCATTER)
    widens = returns & (abs(growth - 2**0.5) < _FINE_SCATTER).all(axis=0) & (spans[-1] > clearance)
    fixed = returns & ((abs(growth - 1) < _FINE_SCATTER).all(axis=0) | (spans.max(axis=0) < _STILL))
    slow = watch.span > watch.steps * spans[-1].max(axis=1, where=fixed, initial=_LEAST_MEAN_STEP)
    lawful = (widens | fixed | watch.falling | ~watch.reachable).all(axis=1)
    holds: Bools = lawful & slow & (widens & (spans[-1] > wide)).any(axis=1)
    if holds.any():
        holds[holds] = _widens_further_out(watch.take(holds), widens[holds], clearance)
    return holds


def _widens_further_out(watch: Watch, rows: Bools, clearance: float) -> Bools:
    """Laps might also shrink the gaps by a factor so near to 1 that only far wider gaps feel it."""
    states = watch.on_the_face(watch.ends)
    states[rows & (states < -clearance)] *= _FURTHER
    batch, stretch = Batch.of(watch.flow, states, 3 * watch.steps.max()), _FURTHER * watch.length / 8
    _, earlier, later = (survey(watch.flow, batch, end * stretch, None, 1) for end in (1, 2, 3))
    wider = (later.low < earlier.low) & (later.high > -clearance)
    return np.asarray((wider | ~rows).all(axis=1) & (batch.times >= 3 * stretch))
