"""What several rules share: mean payoffs, best responses and logit responses."""

from bendixson.dynamics.choices import leading, normalise, softmax
from bendixson.dynamics.equations import Player
from bendixson.engine.numbers import Number, where
from bendixson.engine.structs import Pointer, inline

TIE = 1e-12
"""Payoffs that differ by less than this, relative to the game's scale, are equal."""


@inline
def mean(x: Pointer, values: Pointer, count: int) -> Number:
    total = x[0] * values[0]
    for a in range(1, count):
        total += x[a] * values[a]
    return total


@inline
def best_response(x: Pointer, v: Pointer, response: Pointer, count: int, tie: Number) -> None:
    """The best actions share the response in proportion to `x`, or equally if `x` plays none of them."""
    enough, total = leading(v, count) - tie, 0.0
    for a in range(count):
        response[a] = where(v[a] >= enough, max(x[a], 1e-150), 0.0)
        total += response[a]
    for a in range(count):
        response[a] /= total


@inline
def logit_response(me: Player, temperature: float) -> None:
    """`out` is proportional to exp(v / temperature)."""
    for a in range(me.actions):
        me.out[a] = me.v[a] * (1.0 / temperature)
    softmax(Player(me.actions, me.out, me.out, *me[3:]))


@inline
def onto_simplex(me: Player) -> None:
    """For a state of probabilities: undoes the drift that errors cause, past a face or in their sum."""
    for a in range(me.actions):
        me.state[a] = where(me.state[a] < 0.0, 0.0, me.state[a])
    normalise(Player(me.actions, me.state, me.state, *me[3:]))
