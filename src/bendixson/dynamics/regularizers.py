"""Regularizers h: the score `h'(x)` of a start, and the choice map `argmax <y, x> - sum h(x)`."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numba
import numpy as np

from bendixson.dynamics.equations import Player
from bendixson.engine.foreign import foreign, in_each_lane
from bendixson.engine.numbers import Number, primal, some, where
from bendixson.engine.roots import locate
from bendixson.engine.structs import Pointer, inline
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive

NEVER = -1e300
"""The score of an action that a steep regularizer can never reach. No payoff changes it."""
_ENTROPY, _POWER, _EUCLIDEAN, _OWN = range(4)
_MOST_ROUNDS = 100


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
        return _ENTROPY, 0.0


@dataclass(frozen=True)
class LogBarrier(Regularizer):
    """h = -log x."""

    def gradient(self, x: Floats) -> Floats:
        return -1 / np.abs(x)

    def parameters(self) -> tuple[float, float]:
        return _POWER, 1.0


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
        return _POWER, 1 - self.q


@dataclass(frozen=True)
class Euclidean(Regularizer):
    """h = x^2 / 2. Actions leave the support in finite time, and may return."""

    steep = False

    def gradient(self, x: Floats) -> Floats:
        return x.copy()

    def parameters(self) -> tuple[float, float]:
        return _EUCLIDEAN, 0.0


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
        return _OWN, _own_choice(self.derivative)[1].address


@inline
def leading(values: Pointer, count: int) -> Number:
    best = values[0]
    for a in range(1, count):
        best = max(best, values[a])
    return best


@inline
def normalise(me: Player) -> None:
    total = me.x[0]
    for a in range(1, me.actions):
        total += me.x[a]
    inverse = 1.0 / total
    for a in range(me.actions):
        me.x[a] *= inverse


@inline
def softmax(me: Player) -> None:
    """x is proportional to exp(y)."""
    if me.actions == 2:  # The leader's exponential is 1.
        gap = me.state[0] - me.state[1]
        odds = math.exp(-abs(gap))
        me.x[0], me.x[1] = where(gap < 0.0, odds, 1.0), where(gap < 0.0, 1.0, odds)
    else:
        best = leading(me.state, me.actions)
        for a in range(me.actions):
            me.x[a] = math.exp(me.state[a] - best)
    normalise(me)


@inline
def _power(me: Player, c: float) -> None:
    """x = (m + c gap)^(-1/c), where m makes the sum S equal 1.

    S^-c is concave and nearly linear in m, so Newton's method rises to the root from m = 1 in a few rounds.
    """
    best = leading(me.state, me.actions)
    level = 1.0 + 0.0 * best
    for _ in range(_MOST_ROUNDS):
        total = slope = 0.0 * best
        for a in range(me.actions):
            inverse = 1.0 / (level + c * (best - me.state[a]))
            share = (
                inverse if c == 1.0 else inverse * inverse if c == 0.5 else math.exp(math.log(inverse) / c)
            )
            me.x[a] = share = where(me.state[a] > NEVER, share, 0.0)
            total += share
            slope += share * inverse
        power = total if c == 1.0 else math.sqrt(total) if c == 0.5 else math.exp(c * math.log(total))
        change = (power - 1.0) * total / slope
        rough = change > 1e-8 * c * level
        if not some(rough):
            break
        level = where(rough, level + change, level)
    for a in range(me.actions):  # The last round is so short that first order is exact.
        me.x[a] *= 1.0 - change / (c * (level + c * (best - me.state[a])))
    normalise(me)


@inline
def project(me: Player) -> None:
    """x is the point of the simplex that is nearest to y."""
    if me.actions == 2:
        me.x[0] = min(max(0.5 * (me.state[0] - me.state[1] + 1.0), 0.0), 1.0)
        me.x[1] = 1.0 - me.x[0]
        return
    best = leading(me.state, me.actions)
    level, before = 0.0 * best - 1.0, 0.0 * best
    for _ in range(me.actions + 1):
        total = count = 0.0 * best
        for a in range(me.actions):
            inside = me.state[a] - best > level
            total += where(inside, me.state[a] - best, 0.0)
            count += where(inside, 1.0, 0.0)
        level = (total - 1.0) / count
        if not some(abs(count - before) > 0.0):
            break
        before = count
    for a in range(me.actions):
        me.x[a] = max(me.state[a] - best - level, 0.0)


@inline
def _own(me: Player, address: int) -> None:
    """The user's choice map comes with each 1 / h''(x), from which its tangent follows."""
    in_each_lane(address, me.state, me.x, me.regime, me.actions)
    total = mean = 0.0 * me.state[0]
    for a in range(me.actions):
        total += primal(me.regime[a])
        mean += primal(me.regime[a]) * (me.state[a] - primal(me.state[a]))
    for a in range(me.actions):
        tangent = me.state[a] - primal(me.state[a]) - mean / max(total, 1e-300)
        me.x[a] = primal(me.x[a]) + primal(me.regime[a]) * tangent
    normalise(me)


@inline
def choose(me: Player) -> None:
    """The choice map of the regularizer whose `parameters` come first among the player's."""
    family = me.parameters[0]
    if family == _ENTROPY:
        softmax(me)
    elif family == _POWER:
        _power(me, me.parameters[1])
    elif family == _EUCLIDEAN:
        project(me)
    else:
        _own(me, int(me.parameters[1]))


_ALMOST_ONE, _ALMOST_ZERO = 1 - 2.0**-53, 1e-150


@functools.cache
def _own_choice(function: Callable[[float], float]) -> tuple[Any, Any]:
    """A user's h', compiled, and its choice map, which solves for the probability of the leader."""
    derivative = numba.njit(error_model="numpy")(getattr(function, "py_func", function))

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
