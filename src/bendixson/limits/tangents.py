"""How tangent vectors grow along an orbit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow, general_stepper
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch, advance
from bendixson.model.arrays import Floats, by_action, by_player
from bendixson.model.errors import InputError

TOLERANCE = 1e-8
_USUAL_SPREAD, _MOST_SPREAD = 10.0, 22.0
"""The logarithm of how far vectors grow apart in a stride: the aim, and the most before digits are lost."""
_COLLAPSED = 1e-13
"""A vector that shrinks by this factor within one stride has lost its direction, as at a wall."""


class Growth(NamedTuple):
    logs: Floats
    """The logarithm of each vector's growth in each block of time: shape (orbits, blocks, vectors)."""
    states: Floats
    """The states at the end."""


def differentiable(rule: Rule, what: str) -> Deterministic:
    """The rule, which must have tangent equations."""
    if not isinstance(rule, Deterministic):
        raise InputError(f"{what} need a deterministic rule, and {rule} is not one. Use classify or basins.")
    return rule


def dimension(flow: Flow, state: Floats) -> int:
    """The number of independent directions in which `essential` vectors can point."""
    return int(np.count_nonzero(state > NEVER)) - flow.game.count


def essential(flow: Flow, states: Floats, vectors: Floats) -> Floats:
    """Vectors of shape (orbits, vectors, rows), projected so that each player's entries sum to 0.

    What goes is a shift of all scores, a step off the simplex, and any change to an action that is gone.
    """
    rows, offsets = flow.leading_rows, flow.game.offsets
    live = (states > NEVER)[:, None]
    vectors, live = np.where(live, vectors, 0.0), live[..., rows].astype(float)
    means = by_player(np.add, vectors[..., rows], offsets) / by_player(np.add, live, offsets)
    vectors[..., rows] -= live * by_action(means, offsets)
    return vectors


def basis(flow: Flow, state: Floats, count: int) -> Floats:
    """Orthonormal essential vectors in general position, of shape (rows, count)."""
    vectors = np.random.default_rng(0).normal(size=(1, count, flow.rows))
    return np.linalg.qr(essential(flow, state[None], vectors)[0].T)[0]


class Carried(NamedTuple):
    """Each vector rides on its own copy of an orbit. Only the orbit sets the steps, so the copies agree."""

    flow: Flow
    batch: Batch
    states: Floats
    """A view of shape (orbits, rows)."""
    tangents: Floats
    """A view of shape (orbits, vectors, rows)."""

    @staticmethod
    def of(flow: Flow, states: Floats, vectors: Floats) -> "Carried":
        """The same vectors, of shape (rows, vectors), at each state."""
        pairs = np.stack(np.broadcast_arrays(states[:, None, :], vectors.T), axis=-1)
        batch = Batch.of(flow, pairs.reshape(-1, flow.rows, 2))
        pairs = batch.states.reshape(pairs.shape)
        return Carried(flow._replace(stepper=general_stepper), batch, pairs[:, 0, :, 0], pairs[..., 1])

    def advance(self, time: float, threads: int = 1) -> None:
        advance(self.flow, self.batch, time, threads=threads)
        self.tangents[:] = essential(self.flow, self.states, self.tangents)

    def orthonormalise(self, generator: np.random.Generator) -> Floats:
        """Return the logarithm of each vector's growth. One that has collapsed starts afresh."""
        vectors, triangle = np.linalg.qr(self.tangents.swapaxes(1, 2))
        lengths = abs(np.diagonal(triangle, axis1=1, axis2=2))
        collapsed = lengths < _COLLAPSED * np.maximum(lengths[:, :1], 1.0)
        if collapsed.any():
            fresh = essential(self.flow, self.states, generator.normal(size=self.tangents.shape))
            vectors = np.linalg.qr(np.where(collapsed[:, None], fresh.swapaxes(1, 2), vectors))[0]
        self.tangents[:] = vectors.swapaxes(1, 2)
        return np.log(lengths, where=~collapsed, out=np.full(lengths.shape, -np.inf))


def growth(
    flow: Flow,
    states: Floats,
    vectors: Floats,
    length: float,
    blocks: int,
    threads: int = 1,
    report: Callable[[float], None] = lambda _: None,
) -> Growth:
    """Carry orthonormal vectors, of shape (rows, vectors), along each orbit for some blocks of time."""
    carried = Carried.of(flow._replace(tolerance=max(flow.tolerance, TOLERANCE)), states, vectors)
    logs, generator = np.zeros((len(states), blocks, vectors.shape[1])), np.random.default_rng(0)
    shortest, batch = 1.0 if flow.discrete else 2.0 / flow.speed, carried.batch
    time, stride, fragile = 0.0, shortest, np.zeros(logs[:, 0].shape, dtype=bool)
    for block in range(blocks):
        while time < (end := length * (block + 1)):
            arrival = min(time + (round(stride) if flow.discrete else stride), end)
            before = batch.clocks.copy(), batch.states.copy()
            carried.advance(arrival, threads)
            grown = carried.orthonormalise(generator)
            collapsed, kept = np.isinf(grown), np.isfinite(grown)
            spread = grown.max(where=kept, initial=1e-9) - grown.min(where=kept, initial=0.0)
            # Only a collapse within the shortest stride is known to be more than a loss of digits.
            if stride > shortest and (spread > _MOST_SPREAD or (collapsed & ~fragile).any()):
                batch.clocks[:], batch.states[:] = before
                stride = max((arrival - time) / 4, shortest)
                continue
            logs[:, block] += grown
            fragile |= collapsed
            stride = max(min(2 * stride, (arrival - time) * _USUAL_SPREAD / spread, length), shortest)
            time = arrival
        report(1)
    return Growth(logs, carried.states)
