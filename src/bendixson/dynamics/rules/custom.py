"""A user's own continuous rule.

If it never takes up an unused action, it is followed in the logarithms of the probabilities, like the
replicator. Otherwise it is followed in the probabilities themselves.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numba
import numpy as np

from bendixson.dynamics.choices import NEVER, softmax
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player, play_state
from bendixson.dynamics.rules.responses import onto_simplex
from bendixson.dynamics.rules.scores import gaps_to_leader, log_gaps, stop_short_of_switches
from bendixson.engine.foreign import foreign, has_tangent, in_each_lane, on_stack
from bendixson.engine.numbers import where
from bendixson.engine.structs import Pointer, inline
from bendixson.model import profiles
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.model.game import Game

Velocity = Callable[[Floats, Floats], Floats]

_RARE = 1e-200
"""A rarer action is shown to the function at this share, where its growth rate has reached its limit."""
_NUDGE = 1e-6
"""The relative step of the central difference that gives tangents."""
_PROFILES, _PLAYERS = 8, 8
"""How many of each the function is tried on."""
_ROUNDING = 1e-9


@inline
def _call(me: Player, x: Pointer) -> None:
    in_each_lane(int(me.parameters[has_tangent(x)]), x, me.v, me.out, me.actions)


@inline
def _velocity(me: Player) -> None:
    _call(me, me.x)


@inline
def _inside(me: Player) -> None:
    """A stage of a step may lie just past a face, where the function need not be defined."""
    play_state(me)
    onto_simplex(Player(me.actions, me.x, *me[2:]))


@inline
def _growth_rates(me: Player) -> None:
    for a in range(me.actions):
        me.regime[a] = max(me.x[a], _RARE)
    _call(me, me.regime)
    for a in range(me.actions):
        me.out[a] = where(me.state[a] > NEVER, me.out[a] / me.regime[a], 0.0)


@inline
def _limit_step(me: Player) -> None:
    _growth_rates(me)
    stop_short_of_switches(me)


class _Trial(NamedTuple):
    speed: float
    keeps_faces: bool


@dataclass(frozen=True)
class CustomRule(Deterministic):
    """Your own continuous rule, such as `CustomRule(lambda x, v: x * (v - x @ v))`.

    `velocity(x, v)` gets one player's strategy and its actions' payoffs as arrays, and returns `x'`.
    Numba compiles it, so it may use arithmetic, loops, math and most of NumPy.
    """

    velocity: Velocity

    def __post_init__(self) -> None:
        if not callable(self.velocity):
            raise InputError("CustomRule takes a function of a strategy x and its payoffs v, which gives x'.")
        _plain_entry(self.velocity)

    def __repr__(self) -> str:
        return f"CustomRule({self._name})"

    def to_dict(self) -> dict[str, Any]:
        return {"name": "CustomRule", "velocity": self._name}

    @property
    def builtin(self) -> bool:
        return False

    @property
    def _name(self) -> str:
        return getattr(self.velocity, "__name__", "function")

    def equation(self, game: Game) -> Equation:
        keeps_faces = _tried(self.velocity, game).keeps_faces
        entries = _plain_entry(self.velocity), _dual_entry(self.velocity, _RARE if keeps_faces else 0.1)
        addresses = np.array([[entry.address for entry in entries]])
        if keeps_faces:
            parts = softmax, gaps_to_leader, _limit_step
            return Equation(_growth_rates, addresses, *parts, logarithmic=True, whole=True)
        return Equation(_velocity, addresses, _inside, onto_simplex, whole=True)

    def states(self, game: Game, starts: Floats) -> Floats:
        return log_gaps(game, starts) if _tried(self.velocity, game).keeps_faces else np.array(starts)

    def speed(self, game: Game, scale: float) -> float:
        return _tried(self.velocity, game).speed


@functools.lru_cache(maxsize=1)
def _tried(function: Velocity, game: Game) -> _Trial:
    """Try the function at random profiles and near faces, and refuse it if it leaves the simplex."""
    x = profiles.uniform(game.offsets, _PROFILES, 0)
    v, speed, rarest = np.vstack([stage.action_payoffs(x) for stage in game.stages]), 0.0, [0.0]
    x = np.tile(x, (len(game.stages), 1))
    for player in np.unique(np.linspace(0, game.count - 1, _PLAYERS).astype(int)):
        own = slice(*game.offsets[player : player + 2])
        for strategy, payoffs in zip(x[:, own], v[:, own]):
            speed = max(speed, abs(_checked(function, strategy, payoffs)).max())
            for rare in {payoffs.argmin(), payoffs.argmax()} if len(strategy) > 1 else ():
                others = np.where(np.arange(len(strategy)) == rare, 0.0, strategy)
                rarest.append(_checked(function, np.maximum(others / others.sum(), _RARE), payoffs)[rare])
    if min(rarest) < -_ROUNDING * speed:
        raise InputError(
            "The rule's function takes from an action whose probability is 0, which leaves the simplex. "
            "Make each action's loss proportional to its probability."
        )
    return _Trial(float(speed) or 1.0, bool(np.abs(rarest).max() <= speed * _RARE / _ROUNDING))


def _checked(function: Velocity, x: Floats, v: Floats) -> Floats:
    change = _compiled(function)(x.copy(), v.copy())
    place = f"at x = {x.round(3)} and v = {v.round(3)} it gives {change}"
    if np.shape(change) != x.shape or not np.isfinite(change).all():
        raise InputError(f"The rule's function must give a finite number for each action, but {place}.")
    if abs(change.sum()) > _ROUNDING * (abs(change).max() + 1e-5 * max(abs(v).max(), 1.0)):
        raise InputError(f"The rule's function must give changes that add up to 0, but {place}.")
    return np.asarray(change, dtype=float)


@functools.cache
def _compiled(function: Velocity) -> Any:
    return numba.njit(error_model="numpy")(getattr(function, "py_func", function))


@functools.cache
def _plain_entry(function: Velocity) -> Any:
    velocity = _compiled(function)

    def entry(x: Pointer, v: Pointer, out: Pointer, count: int, stride: int) -> None:
        strategy, payoffs = numba.carray(on_stack(count), count), numba.carray(on_stack(count), count)
        for a in range(count):
            strategy[a], payoffs[a] = x[a * stride], v[a * stride]
        change = velocity(strategy, payoffs)
        for a in range(count):
            out[a * stride] = change[a] if len(change) == count else np.nan

    return foreign(entry, "The rule's function")


@functools.cache
def _dual_entry(function: Velocity, least_share: float) -> Any:
    """Tangents come from a central difference, whose step treats no share as smaller than `least_share`."""
    plain = _plain_entry(function)

    def entry(x: Pointer, v: Pointer, out: Pointer, count: int, stride: int) -> None:
        tangent, spread, haste = stride // 2, _RARE, 1e-100
        for row in range(0, count * stride, stride):
            spread = max(spread, abs(v[row] - v[0]) + 1e-2 * abs(v[0]))
        for row in range(0, count * stride, stride):
            haste = max(haste, abs(x[row + tangent]) / max(x[row], least_share))
            haste = max(haste, abs(v[row + tangent]) / (spread if spread > _RARE else 1.0))
        step, sides = _NUDGE / haste, np.empty((2, 3, count))
        for side, shift in enumerate((-step, step)):
            for a in range(count):
                sides[side, 0, a] = x[a * stride] + shift * x[a * stride + tangent]
                sides[side, 1, a] = v[a * stride] + shift * v[a * stride + tangent]
            plain(sides[side, 0].ctypes, sides[side, 1].ctypes, sides[side, 2].ctypes, count, 1)
        plain(x, v, out, count, stride)
        for a in range(count):
            out[a * stride + tangent] = (sides[1, 2, a] - sides[0, 2, a]) / (2 * step)

    return foreign(entry, "The rule's function")
