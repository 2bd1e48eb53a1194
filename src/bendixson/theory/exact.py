"""The rationals that floats denote, so that ties and equalities are decided without a tolerance."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Exact = NDArray[Any]
"""An array of Python integers and fractions."""

DIGITS = 12
"""A decimal or a fraction of at most this many digits that rounds to a float is what the float denotes.

A float holds about 16 digits, so it has at most one such reading, and a random float rarely has any.
"""


def rational(value: float) -> Fraction:
    """The short decimal or fraction that rounds to `value`, or else its binary value.

    0.1 is 1/10 and 0.3333333333333333 is 1/3, but 0.1 + 0.2 is not 3/10. The result always rounds
    back to `value`, so different floats never become equal and their order is kept.
    """
    value = float(value)
    decimal = f"{value:.{DIGITS}g}"
    if float(decimal) == value:
        return Fraction(decimal)
    binary = Fraction(value)
    short = binary.limit_denominator(max(1, int(10 ** (DIGITS / 2) / math.sqrt(abs(value)))))
    return short if float(short) == value else binary


def rationals(values: Any) -> Exact:
    """`rational` of every entry, as an array of the same shape."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([rational(value) for value in distinct], dtype=object)[places].reshape(np.shape(values))


def whole_numbers(exact: Exact) -> tuple[Exact, int]:
    """The array times its least common denominator, as Python integers, and that denominator."""
    common = math.lcm(*(entry.denominator for entry in exact.flat))
    numerators = [int(entry.numerator) * (common // int(entry.denominator)) for entry in exact.flat]
    return np.array(numerators, dtype=object).reshape(exact.shape), common


def integers(values: Any) -> tuple[Exact, int]:
    """The `whole_numbers` of the `rationals` of some floats."""
    distinct, places = np.unique(values, return_inverse=True)
    numerators, common = whole_numbers(rationals(distinct))
    return numerators[places].reshape(np.shape(values)), common
