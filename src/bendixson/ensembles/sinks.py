"""Finding, among many random starts or games, the orbits that come to rest at an attracting point.

An orbit must stand still, and a probe beside it must stay near and return. That turns down centres, lines of
equilibria, and the saddles at which an orbit to a heteroclinic cycle lingers. The detectors take the rest.
"""

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.running import Batch
from bendixson.model.arrays import Bools, Floats, normalised

TOLERANCE = 1e-10
STILL, PUSH, STRAYED, RETURNED = 1e-8, 1e-4, 1e-2, 1e-7
"""Distances between profiles: over the last window, and of a probe at first, on its way and at last."""
EVIDENCE = f"the orbit moved by under {STILL:g} in a window, and a probe {PUSH:g} away returned to it."
_FIRST_WINDOW, _LAST_WINDOW = 64.0, 1e13
"""In units of the inverse speed."""
_STEPS, _ROUNDS = 2_000, 20_000
"""What an orbit may take, in continuous and in discrete time."""


def sinks(flow: Flow, rule: Deterministic, starts: Floats, panels: Floats | None = None) -> Floats:
    """The attracting point that each start reaches, or NaN. Starts may have `panels` of their own."""
    panels = np.empty((len(starts), 0)) if panels is None else panels
    points, pending, x = np.full(starts.shape, np.nan), np.arange(len(starts)), starts
    batch, end = _batch(flow, rule, starts), _FIRST_WINDOW / flow.speed
    while len(pending) and end * flow.speed < _LAST_WINDOW:
        before, x = x, record_profiles(flow, batch, np.array([end]), notes=panels[pending])[:, 0]
        still = abs(x - before).max(axis=1) <= STILL
        if len(orbits := pending[still]):
            attract = _attract(flow, rule, x[still], starts[orbits], panels[orbits], end)
            points[orbits[attract]] = x[still][attract]
        moving = ~still & (batch.times >= end)
        batch, pending, x, end = batch.take(moving), pending[moving], x[moving], 2 * end
    return normalised(np.where(points < (0.0 if rule.explores else RETURNED), 0.0, points), flow.game.offsets)


def _batch(flow: Flow, rule: Deterministic, starts: Floats) -> Batch:
    return Batch.of(flow, rule.states(flow.game, starts), _ROUNDS if flow.discrete else _STEPS)


def _attract(flow: Flow, rule: Deterministic, x: Floats, starts: Floats, panels: Floats, end: float) -> Bools:
    """Probes play what their starts played. One that leaves is far for as long as it took to get far."""
    weights = np.random.default_rng(0).uniform(0.2, 1, flow.game.size)
    targets = normalised((starts > 0) * weights, flow.game.offsets)
    probes = _batch(flow, rule, x.clip(0, 1) + PUSH * (targets - x))
    times = np.geomspace(1 / flow.speed, end, int(1.5 * np.log2(end * flow.speed)))
    seen = record_profiles(flow, probes, np.unique(times.round()) if flow.discrete else times, notes=panels)
    distances = abs(seen - x[:, None]).max(axis=2)
    return np.asarray((distances.max(axis=1) <= STRAYED) & (distances[:, -1] <= RETURNED))
