"""The tests of tori and chaos, which fixed games and schedules share.

Averages under a smooth bump of weights (weighted Birkhoff averages) converge faster than any power on
a torus, and slowly in chaos. Chaos must also show a positive exponent that holds in each part of a run.
"""

from typing import NamedTuple

import numpy as np

from bendixson.dynamics.flows import Flow
from bendixson.limits.tangents import growth
from bendixson.model.arrays import Bools, Floats

AGREEMENT = 1e-8
"""How closely the averages of two halves agree on a torus, relative to the spread."""
THIN = 1e-2
"""A torus this thin, relative to its range, may be a spiral onto a cycle."""
_BLOCKS = 32
_FOLDS, _PRECISION = 100.0, 0.1
"""Chaos needs this many e-foldings, and an exponent whose standard error is within this share of it."""


def bump(places: Floats) -> Floats:
    """The weights of places between 0 and 1."""
    return np.exp(-1 / (places * (1 - places)))


def disagreement(means: Floats, variances: Floats) -> Floats:
    """Between two halves, relative to the spread. The last two axes are the half and the coordinate."""
    spread = np.maximum(variances.max(axis=(-2, -1)), 1e-300)
    in_means, in_variances = (np.ptp(moments, axis=-2).max(axis=-1) for moments in (means, variances))
    return np.maximum(in_means / np.sqrt(spread), in_variances / spread)


class Exponents(NamedTuple):
    largest: Floats
    errors: Floats
    chaotic: Bools
    length: float
    """The time that they were measured over."""


def exponents(flow: Flow, states: Floats, length: float, cuts: list[int]) -> Exponents:
    """Over about `length`, in 32 blocks. An exponent must hold in each part between `cuts` of these.

    `states` may have the shape (orbits, stretches, rows), and hold where equal stretches of each run begin.
    These share the lanes, at the price of one more block each, in which the tangent finds its direction.
    """
    vector = np.random.default_rng(0).normal(size=(flow.rows, 1))
    block = max(1, round(length / _BLOCKS)) if flow.discrete else length / _BLOCKS
    begins = states.reshape(-1, flow.rows)
    own = _BLOCKS * len(states) // len(begins)
    logs = growth(flow, begins, vector / np.linalg.norm(vector), block, own + (own < _BLOCKS)).logs
    rates = np.maximum(logs[:, -own:].reshape(-1, _BLOCKS) / block, -1e100)
    largest, errors = rates.mean(axis=1), rates.std(axis=1, ddof=1) / np.sqrt(_BLOCKS)
    parts = np.stack([part.mean(axis=1) for part in np.split(rates, cuts, axis=1)])
    steady = ((parts > 0.5 * largest) & (parts < 2 * largest)).all(axis=0)
    chaotic = steady & (largest * block * _BLOCKS > _FOLDS) & (errors < _PRECISION * largest)
    return Exponents(largest, errors, chaotic, block * _BLOCKS)
