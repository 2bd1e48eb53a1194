from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bendixson.theory.exact import integers, rational, rationals


@given(st.fractions(-1000, 1000, max_denominator=10_000))
def test_a_short_fraction_is_recovered_from_its_float(fraction):
    assert rational(float(fraction)) == fraction


@given(st.integers(-(10**12), 10**12), st.integers(-200, 200))
def test_a_short_decimal_is_recovered_at_any_scale(digits, power):
    assert rational(float(f"{digits}e{power}")) == digits * Fraction(10) ** power


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_the_rational_rounds_back_to_the_float(value):
    assert float(rational(value)) == value
    assert rational(-value) == -rational(value)


def test_rounding_errors_are_not_forgiven():
    assert rational(0.1) + rational(0.2) == rational(0.3) != rational(0.1 + 0.2)


def test_arrays_keep_their_shape():
    values = np.array([[0.5, 1 / 3], [0.1, -2]])
    assert rationals(values).tolist() == [[Fraction(1, 2), Fraction(1, 3)], [Fraction(1, 10), -2]]
    numerators, denominator = integers(values)
    assert (numerators.tolist(), denominator) == ([[15, 10], [3, -60]], 30)
