"""Purely imaginary eigenvalues, decided on the exact characteristic polynomial."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import NDArray

from bendixson.model.arrays import Floats
from bendixson.theory.exact import Exact, whole_numbers

NEAR = 1e-7
"""How near the axis, as a share of its size, a computed eigenvalue must be to get the exact test."""
MOST_BITS = 1000
"""The longest coefficients that the exact test takes on."""


def imaginary_mode(matrix: Exact) -> tuple[float, NDArray[np.complex128]] | None:
    """A frequency w > 0 such that iw is an eigenvalue, and its eigenvector."""
    values, vectors = np.linalg.eig(matrix.astype(float))
    candidates = np.flatnonzero(abs(values.real) < NEAR * values.imag)
    if not len(candidates):
        return None
    whole, scale = whole_numbers(matrix)
    if len(whole) * int(abs(whole).max()).bit_length() > MOST_BITS:
        return None
    # p(iw) = E(-w^2) + iw O(-w^2), so -w^2 must be a root of both the even and the odd part.
    coefficients = _characteristic(whole)
    common = _gcd(coefficients[::2], coefficients[1::2])
    simple = polynomial.polydiv(common, _gcd(common, polynomial.polyder(common)))[0]
    for k in candidates[np.argsort(-values.imag[candidates])]:
        ends = (-((Fraction(values.imag[k] * (1 + side * NEAR)) * scale) ** 2) for side in (-1, 1))
        if np.prod([polynomial.polyval(end, simple) for end in ends]) < 0:
            return float(values.imag[k]), vectors[:, k]
    return None


def orbit_start(rest: Floats, vector: NDArray[np.complex128]) -> Floats:
    """A point of the eigenvector's plane whose ellipse goes at most halfway from `rest` to any wall."""
    return rest + vector.real / (2 * (abs(vector) / np.minimum(rest, 1 - rest)).max())


def _characteristic(matrix: Exact) -> Exact:
    """The characteristic polynomial of a matrix of integers, lowest power first, by Faddeev and LeVerrier."""
    identity = np.identity(len(matrix), dtype=object)
    coefficients, product = [1], 0 * identity
    for k in range(1, len(matrix) + 1):
        product = matrix @ (product + coefficients[-1] * identity)
        coefficients.append(-np.trace(product) // k)
    return np.array([Fraction(c) for c in reversed(coefficients)], dtype=object)


def _gcd(first: Any, second: Any) -> Any:
    while any(second):
        second = polynomial.polytrim(second)
        first, second = second / second[-1], polynomial.polydiv(first, second)[1]
    return first
