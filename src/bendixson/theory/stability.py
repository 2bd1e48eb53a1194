"""The linear stability of a rest point, in a word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bendixson.model.arrays import Bools, Floats

Complexes = NDArray[np.complex128]
NEUTRAL = 1e-8
"""A growth rate below this share of the Jacobian's size counts as zero."""
BLUR = 1e-3
"""The most, as such a share, by which rounding is taken to move a repeated eigenvalue."""
UNDECIDED, NOT_COMPUTED = "non-hyperbolic", "not computed"


class Linear(NamedTuple):
    """A rest point's eigenvalues, and what they mean."""

    eigenvalues: Complexes | None
    word: str


def spectrum(jacobian: Floats, floor: float) -> Complexes:
    """Eigenvalues, without the real and imaginary parts that errors of `floor` in an entry could cause."""
    if not len(jacobian):
        return np.empty(0, dtype=complex)
    from scipy.linalg import eig

    values, left, right = eig(jacobian, left=True)
    size = abs(jacobian).max()
    error = max(floor, NEUTRAL * size)
    blur = error / np.maximum(abs(np.vecdot(left.T, right.T)), min(1.0, error / (BLUR * size or 1)))
    return values.real * (abs(values.real) > blur) + 1j * values.imag * (abs(values.imag) > blur)


def word(along: Floats, turning: Bools, across: Floats) -> str:
    """Name a rest point by the growth of its directions along the face, which may rotate, and across it."""
    growth, turning = np.append(along, across), np.append(turning, np.zeros(len(across), dtype=bool))
    grows, shrinks, neutral = (growth > 0).any(), (growth < 0).any(), growth == 0
    if grows and shrinks:
        return "saddle-focus" if turning[~neutral].any() else "saddle-centre" if turning.any() else "saddle"
    if not neutral.any():
        return f"{'unstable' if grows else 'stable'} {'focus' if turning.any() else 'node'}"
    if grows:
        return "unstable"
    return "centre" if turning[neutral].all() else UNDECIDED


def beyond_unit_circle(multipliers: Complexes) -> Floats:
    """How much each direction grows in one round of a discrete rule."""
    growth = np.hypot(multipliers.real, multipliers.imag) - 1
    return growth * (abs(growth) > NEUTRAL * abs(multipliers - 1))


def ranked(eigenvalues: Complexes, discrete: bool) -> Complexes:
    """The least stable first."""
    return eigenvalues[np.argsort(-(abs(eigenvalues) if discrete else eigenvalues.real), kind="stable")] + 0
