"""Regularizers h: the score `h'(x)` of a start, and which choice map leads back to it."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numba
import numpy as np

from bendixson.dynamics.choices import ENTROPY, EUCLIDEAN, NEVER, OWN, POWER
from bendixson.engine.foreign import foreign
from bendixson.engine.roots import locate
from bendixson.engine.structs import Pointer, inline
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive


@dataclass(frozen=True)
class Regularizer:
    steep: ClassVar[bool] = True
    """Whether h' is known to fall without bound towards 0, so that faces are invariant."""

    def gradient(self, x: Floats) -> Floats:
        raise NotImplementedError

    def parameters(self) -> tuple[float, float]:
        """What `choose` needs: the family, and a number."""
        raise NotImplementedError

    def scores(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):
            scores = self.gradient(x)
        return np.maximum(scores, NEVER, out=scores)


@dataclass(frozen=True)
class Entropy(Regularizer):
    """h = x log x, which gives the replicator."""

    def gradient(self, x: Floats) -> Floats:
        return np.log(x)

    def parameters(self) -> tuple[float, float]:
        return ENTROPY, 0.0


@dataclass(frozen=True)
class LogBarrier(Regularizer):
    """h = -log x."""

    def gradient(self, x: Floats) -> Floats:
        return -1 / np.abs(x)

    def parameters(self) -> tuple[float, float]:
        return POWER, 1.0


@dataclass(frozen=True)
class Tsallis(Regularizer):
    """h = -x^q / (q (1 - q)), with 0 < q < 1."""

    q: float = 0.5

    def __post_init__(self) -> None:
        if positive(self.q, "q of Tsallis") >= 1:
            raise InputError(f"q of Tsallis must lie below 1, not {self.q}. Its limit at 1 is Entropy().")

    def gradient(self, x: Floats) -> Floats:
        return -(x ** (self.q - 1)) / (1 - self.q)

    def parameters(self) -> tuple[float, float]:
        return POWER, 1 - self.q


@dataclass(frozen=True)
class Euclidean(Regularizer):
    """h = x^2 / 2. Actions leave the support in finite time, and may return."""

    steep = False

    def gradient(self, x: Floats) -> Floats:
        return x.copy()

    def parameters(self) -> tuple[float, float]:
        return EUCLIDEAN, 0.0


@dataclass(frozen=True)
class Separable(Regularizer):
    """Your own regularizer, given by its derivative h', such as `lambda x: math.log(x) + x`.

    It takes one probability, must increase, and is compiled by Numba.
    """

    derivative: Callable[[float], float]
    steep = False

    def __post_init__(self) -> None:
        if not callable(self.derivative):
            raise InputError("Separable takes the derivative of the regularizer, as a function of x.")
        self.parameters()
        if not (np.diff(self.gradient(np.linspace(0.001, 0.999, 500))) > 0).all():
            raise InputError(
                "The derivative of a regularizer must increase between 0 and 1; this one does not."
            )

    def __repr__(self) -> str:
        return f"Separable({getattr(self.derivative, '__name__', 'function')})"

    def gradient(self, x: Floats) -> Floats:
        scores = np.vectorize(_own_choice(self.derivative)[0], otypes=[float])(np.minimum(x, _ALMOST_ONE))
        return np.where(np.isnan(scores), NEVER, scores)

    def parameters(self) -> tuple[float, float]:
        return OWN, _own_choice(self.derivative)[1].address


_ALMOST_ONE, _ALMOST_ZERO = 1 - 2.0**-53, 1e-150


@functools.cache
def _own_choice(function: Callable[[float], float]) -> tuple[Any, Any]:
    """A user's h', compiled, and its choice map, which solves for the probability of the leader."""
    given = getattr(function, "py_func", function)
    derivative = numba.njit(error_model="numpy")(given if inspect.isfunction(given) else lambda x: given(x))

    @inline
    def shortfall(score: float, log_x: float) -> float:
        return math.asinh(score) - math.asinh(derivative(math.exp(log_x)))  # Nearly linear, even for 1 / x.

    @inline
    def inverse(score: float) -> float:
        low, high = math.log(_ALMOST_ZERO), math.log(_ALMOST_ONE)
        above, below = shortfall(score, low), shortfall(score, high)
        if above <= 0.0 or below >= 0.0:
            return 0.0 if above <= 0.0 else _ALMOST_ONE
        return math.exp(locate(shortfall, score, (low, above, high, below), 0.0))

    @inline
    def remainder(problem: tuple[Pointer, Pointer, float, int, int], share: float) -> float:
        y, x, best, count, stride = problem
        left, level = 1.0, derivative(share)
        for a in range(0, count * stride, stride):
            x[a] = share if y[a] == best else inverse(y[a] - best + level)
            left -= x[a]
        return left

    def choice(y: Pointer, x: Pointer, response: Pointer, count: int, stride: int) -> None:
        best = y[0]
        for a in range(0, count * stride, stride):
            best = max(best, y[a])
        problem, low = (y, x, best, count, stride), min(1.0 / count, _ALMOST_ONE)
        bracket = low, remainder(problem, low), _ALMOST_ONE, remainder(problem, _ALMOST_ONE)
        if bracket[3] < 0.0:
            remainder(problem, low if bracket[1] <= 0.0 else locate(remainder, problem, bracket, 1e-16))
        for a in range(0, count * stride, stride):
            below, above = x[a] * (1 - 1e-6), min(x[a] * (1 + 1e-6), _ALMOST_ONE)
            response[a] = (above - below) / (derivative(above) - derivative(below)) if x[a] > 0.0 else 0.0

    return derivative, foreign(choice, "The derivative of the regularizer")
