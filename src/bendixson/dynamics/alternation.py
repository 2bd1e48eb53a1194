"""Rounds in which the players move one after another."""

import functools
from collections.abc import Callable

from bendixson.dynamics.equations import Crowd, Part, Payment, multiply_features, player_of, stretch
from bendixson.dynamics.paying import pay_rows
from bendixson.engine.structs import Pointer, Struct


class Turns(Struct):
    strategies: Pointer
    """Those at the round's start."""
    mover: Crowd
    chooser: Crowd
    """Its state is the mover's `out`."""
    payment: Payment
    """These three share an `x` and a `v` of their own, which change during the round."""


@functools.cache
def in_turn(move: Part, choose: Part) -> Callable[[Turns], None]:
    """The task that moves each player on the new strategies of those before it."""

    def task(turns: Turns) -> None:
        panels, layout, x = turns.payment.panels, turns.payment.layout, turns.payment.x
        for row in range(panels.size):
            x[row] = turns.strategies[row]
        for player in range(layout.last):
            multiply_features(panels, x)
            first, actions = stretch(layout, player)
            pay_rows(panels, player, first, actions - 1, x, turns.payment.v, 1, True)
            move(player_of(turns.mover, player))
            if player < layout.last - 1:
                choose(player_of(turns.chooser, player))

    # Cached code is found by its symbol, which must differ from part to part.
    task.__qualname__ = f"in_turn.{move.__module__}.{move.__name__}.{choose.__name__}"
    return task
