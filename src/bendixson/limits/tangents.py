"""Lyapunov exponents, from the tangent equations."""

from typing import NamedTuple

import numpy as np

from bendixson.dynamics.flows import Flow, general_stepper
from bendixson.dynamics.running import Batch, advance
from bendixson.model.arrays import Floats

TOLERANCE = 1e-8
_MOST_GROWTH = 12.0
"""The logarithm of how far tangent vectors may grow apart before they are made orthonormal again."""


class Growth(NamedTuple):
    logs: Floats
    """The logarithm of each vector's growth in each block of time: shape (orbits, blocks, vectors)."""
    states: Floats
    """The states at the end."""


def growth(
    flow: Flow, states: Floats, vectors: Floats, length: float, blocks: int, threads: int = 1
) -> Growth:
    """Carry orthonormal tangent vectors, of shape (rows, vectors), along each orbit for some blocks of time.

    Each vector rides on its own copy of the orbit. Copies take the same steps, since only the orbit sets them.
    """
    flow = flow._replace(stepper=general_stepper, tolerance=max(flow.tolerance, TOLERANCE))
    (count, rows), width = states.shape, vectors.shape[1]
    pairs = np.stack(np.broadcast_arrays(states[:, None, :], vectors.T), axis=-1)
    batch = Batch.of(flow, pairs.reshape(-1, rows, 2))
    tangents = batch.states.reshape(count, width, rows, 2)[..., 1].swapaxes(1, 2)
    logs, time, stride = np.zeros((count, blocks, width)), 0.0, 4.0 / flow.speed
    # One vector alone need only stay within the range of floats.
    most = _MOST_GROWTH if width > 1 else 200.0
    for block in range(blocks):
        while time < (end := length * (block + 1)):
            time = min(time + (max(1, round(stride)) if flow.discrete else stride), end)
            advance(flow, batch, time, threads=threads)
            basis, triangle = np.linalg.qr(tangents)
            with np.errstate(divide="ignore"):
                grown = np.log(abs(np.diagonal(triangle, axis1=1, axis2=2)))
            logs[:, block] += grown
            tangents[:] = basis
            widest = abs(grown).max(where=np.isfinite(grown), initial=1e-9)
            stride = min(stride * min(2.0, 0.5 * most / widest), length)
    return Growth(logs, batch.states[::width, :, 0])
