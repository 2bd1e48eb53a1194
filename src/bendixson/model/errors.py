"""The error raised for bad input, and the checks that every layer shares."""

import difflib
import math
import numbers
import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bendixson.model.arrays import Floats


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the cure."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any InputError that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quoted(name: object) -> str:
    """A player's or an action's name, as messages show it."""
    return f'"{name}"' if isinstance(name, str) else str(name)


def suggestion(word: object, choices: Iterable[object]) -> str:
    """A sentence that offers the nearest choice, or nothing if none is near."""
    by_case = {str(choice).lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(str(word).lower(), by_case, n=1)
    return f" Did you mean {quoted(by_case[nearest[0]])}?" if nearest else ""


def finite_array(values: Any, what: str) -> Floats:
    """A new float array of `values`, which must be rectangular, real and finite."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("it holds complex numbers")
        array = np.array(values, dtype=float, order="C")
    except (ValueError, TypeError, OverflowError) as error:
        if "inhomogeneous" in str(error):
            raise InputError(f"{what} is ragged: its rows must all have the same length.") from None
        raise InputError(f"{what} must hold real numbers only ({error}).") from None
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        value = np.atleast_1d(array)[tuple(place)]
        raise InputError(f"{what} has {value} at {place.tolist()}: every entry must be a finite number.")
    return array


def _is_finite(value: Any) -> bool:
    """Whether `value` is a real number that a float can hold."""
    try:
        return isinstance(value, numbers.Real) and math.isfinite(value)
    except OverflowError:
        return False


def real(value: Any, what: str) -> float:
    """`value` as a float, which must be finite."""
    if not _is_finite(value):
        raise InputError(f"{what} must be a finite number, not {reprlib.repr(value)}.")
    return float(value)


def positive(value: Any, what: str) -> float:
    """`value` as a float, which must be finite and above 0."""
    if not _is_finite(value) or value <= 0:
        raise InputError(f"{what} must be a finite number above 0, not {reprlib.repr(value)}.")
    return float(value)


def not_negative(value: Any, what: str) -> float:
    """`value` as a float, which must be finite and at least 0."""
    if not _is_finite(value) or value < 0:
        raise InputError(f"{what} must be a finite number of at least 0, not {reprlib.repr(value)}.")
    return float(value)


def either(value: Any, what: str) -> bool:
    """`value`, which must be True or False."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {reprlib.repr(value)}.")
    return bool(value)


def whole(value: Any, what: str, least: int = 1) -> int:
    """`value` as an integer, which must be at least `least`."""
    number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not number or not least <= value < math.inf or value != int(value):
        raise InputError(f"{what} must be a whole number of at least {least}, not {reprlib.repr(value)}.")
    return int(value)
