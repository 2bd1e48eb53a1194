"""The choice maps `argmax <y, x> - sum h(x)` of the regularizers, which turn scores into a strategy."""

import math

from bendixson.dynamics.equations import Player
from bendixson.engine.foreign import in_each_lane
from bendixson.engine.numbers import Number, primal, some, where
from bendixson.engine.structs import Pointer, inline

NEVER = -1e300
"""The score of an action that a steep regularizer can never reach. No payoff changes it."""
ENTROPY, POWER, EUCLIDEAN, OWN = range(4)
_MOST_ROUNDS = 100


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

    S^-c is concave and nearly linear in m, so Halley's method gets from m = 1 to the root in a few rounds.
    """
    best = leading(me.state, me.actions)
    level = 1.0 + 0.0 * best
    for _ in range(_MOST_ROUNDS):
        total = slope = bend = 0.0 * best
        for a in range(me.actions):
            inverse = 1.0 / (level + c * (best - me.state[a]))
            share = (
                inverse if c == 1.0 else inverse * inverse if c == 0.5 else math.exp(math.log(inverse) / c)
            )
            me.x[a] = share = where(me.state[a] > NEVER, share, 0.0)
            total += share
            slope += share * inverse
            bend += share * inverse * inverse
        power = total if c == 1.0 else math.sqrt(total) if c == 0.5 else math.exp(c * math.log(total))
        excess, square = power - 1.0, slope * slope
        divisor = square + 0.5 * (1.0 + c) / c * excess * (square - total * bend)
        change = excess * total * slope / max(divisor, 0.5 * square)
        rough = abs(change) > 3e-6 * c * level
        if not some(rough):
            break
        level = where(rough, max(level + change, 1.0), level)
    for a in range(me.actions):  # The last round is so short that second order is exact.
        fall = change / (c * (level + c * (best - me.state[a])))
        me.x[a] *= 1.0 - fall * (1.0 - 0.5 * (1.0 + c) * fall)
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
    if family == ENTROPY:
        softmax(me)
    elif family == POWER:
        _power(me, me.parameters[1])
    elif family == EUCLIDEAN:
        project(me)
    else:
        _own(me, int(me.parameters[1]))
