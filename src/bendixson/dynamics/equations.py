"""How a deterministic rule states its equation: a few functions of one player, over any number type."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.paying import Panels, pay_rows
from bendixson.engine.driver import Stepper
from bendixson.engine.structs import Pointer, Struct, at, inline
from bendixson.model.arrays import Floats


class Player(NamedTuple):
    """What a rule's functions see. Pointers have a number for each action, unless noted."""

    actions: int
    state: Pointer
    """`depth` runs of a number for each action."""
    x: Pointer
    """The strategy."""
    v: Pointer
    """The payoffs, less that of the last action."""
    out: Pointer
    """The state's derivative or, under a discrete rule, the next state."""
    regime: Pointer
    """Whatever `decide` fixes for the length of a step, such as which actions are held at a wall."""
    guards: Pointer
    reach: Pointer
    """One number for all players, without a tangent: the longest safe step."""
    parameters: Pointer
    """Plain doubles."""
    scale: float
    """The size of the gaps between payoffs in this game."""


Part = Callable[[Player], None]


@inline
def play_state(me: Player) -> None:
    """The choice of a rule whose state is the strategy itself."""
    for a in range(me.actions):
        me.x[a] = me.state[a]


class Equation(NamedTuple):
    """A rule's functions, each decorated with `inline`."""

    move: Part
    """Writes `out`."""
    parameters: Floats = np.zeros((1, 0))
    """One row for all players, or a row for each."""
    choose: Part = play_state
    """Writes `x`, from `state`."""
    settle: Part | None = None
    """Before each step, rewrites `state` in its standard form."""
    decide: Part | None = None
    """Before each step, with `x` and `v` known, writes `regime` or lowers `reach`."""
    guard: Part | None = None
    """Writes `guards`, which are of order 1. A step ends where one of them turns negative."""
    depth: int = 1
    kinked: bool = False
    """Whether the field has so many kinks that a method of low order is the faster one."""
    logarithmic: bool = False
    """Whether the state is log-probabilities, up to a constant, that are not summed payoffs."""
    whole: bool = False
    """Whether `v` must hold the payoffs themselves, because a constant added to them matters."""
    alternating: bool = False
    """Whether, in a round, each player moves on the new strategies of those before it."""
    stepper: Callable[[Any], Stepper] | None = None
    """Makes a stepper from a `System`, for a field that jumps."""


class Layout(Struct):
    """This thread's players, and where their actions lie."""

    first: int
    last: int
    offsets: Pointer
    actions: int
    """Compiled in: 2 if every player has two actions, or else 0."""


@inline
def stretch(layout: Layout, player: int) -> tuple[int, int]:
    """A player's first action in a flat profile, and its number of actions."""
    if layout.actions:
        return player * layout.actions, layout.actions
    return layout.offsets[player], layout.offsets[player + 1] - layout.offsets[player]


class Crowd(Struct):
    layout: Layout
    depth: int
    state: Pointer
    x: Pointer
    v: Pointer
    out: Pointer
    regime: Pointer
    guards: Pointer
    reach: Pointer
    parameters: Pointer
    parameter_stride: int
    scale: float


@inline
def player_of(crowd: Crowd, player: int) -> Player:
    first, actions = stretch(crowd.layout, player)
    return Player(
        actions,
        at(crowd.state, first * crowd.depth),
        at(crowd.x, first),
        at(crowd.v, first),
        at(crowd.out, first * crowd.depth),
        at(crowd.regime, first),
        at(crowd.guards, first),
        crowd.reach,
        at(crowd.parameters, player * crowd.parameter_stride),
        crowd.scale,
    )


@functools.cache
def for_each_player(part: Part) -> Callable[[Crowd], None]:
    """The task that applies one of a rule's functions to each player."""

    def task(crowd: Crowd) -> None:
        for player in range(crowd.layout.first, crowd.layout.last):
            part(player_of(crowd, player))

    # Cached code is found by its symbol, which must differ from part to part.
    task.__qualname__ = f"{part.__module__}.{part.__name__}"
    return task


class Payment(Struct):
    layout: Layout
    panels: Panels
    x: Pointer
    v: Pointer
    dropped: int
    """1 if the panels hold gaps, and so no row for a last action."""


@inline
def multiply_features(panels: Panels, x: Pointer) -> None:
    for k in range(panels.product_count):
        x[panels.size + k] = x[panels.products[2 * k]] * x[panels.products[2 * k + 1]]


def pay(payment: Payment) -> None:
    """The task that turns strategies into payoffs."""
    panels, x = payment.panels, payment.x
    multiply_features(panels, x)
    for player in range(payment.layout.first, payment.layout.last):
        first, actions = stretch(payment.layout, player)
        pay_rows(panels, player, first, actions - payment.dropped, x, payment.v, 1, True)
