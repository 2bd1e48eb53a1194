"""The loops of `chains`, written so that they run compiled or not."""

from typing import NamedTuple

import numpy as np

from bendixson.model.arrays import Bools, Ints


class Ladders(NamedTuple):
    """Each player stands on a level from 0 to `top`, and is driven by its predecessor's level.

    The drive's sign is `below` under level `turn`, 0 at it and `above` over it. A positive drive sends
    the player to the top, a negative one to 0. A player that heeds nobody is its own predecessor.
    """

    predecessor: Ints
    top: Ints
    turn: Ints
    below: Ints
    above: Ints


class Plan(NamedTuple):
    """An order in which levels can be chosen without ever meeting a dead end."""

    order: Ints
    successor: Ints
    """The next player round the ring, or -1 off the rings."""
    head: Bools
    """Whether the player comes before its predecessor, so that its drive must be assumed."""
    viable: Bools
    """At [player, assumed sign + 1, sign + 1]: whether the ring can close if its successor has that sign."""


def drive(ladders: Ladders, player: int, level: int) -> int:
    """The sign of a player's drive when its predecessor is at this level."""
    if level == ladders.turn[player]:
        return 0
    return ladders.below[player] if level < ladders.turn[player] else ladders.above[player]


def next_level(ladders: Ladders, plan: Plan, player: int, sign: int, assumed: int, after: int) -> int:
    """The player's lowest level above `after` that suits its drive and lets its ring close, or -1."""
    top, successor = ladders.top[player], plan.successor[player]
    for level in range(max(after + 1, top if sign > 0 else 0), 1 + (0 if sign < 0 else top)):
        if successor < 0 or plan.viable[player, assumed + 1, drive(ladders, successor, level) + 1]:
            return level
    return -1


def close_ring(ladders: Ladders, plan: Plan, ring: Ints) -> None:
    """Plan a ring, in which each player is listed before its predecessor."""
    plan.head[ring[-1]] = True
    for place, player in enumerate(ring):
        successor = plan.successor[player] = ring[place - 1]
        for assumed in range(-1, 2):
            for sign in range(-1, 2):
                plan.viable[player, assumed + 1, sign + 1] = (
                    next_level(ladders, plan, successor, sign, assumed, -1) >= 0 if place else sign == assumed
                )


def arrange(ladders: Ladders, plan: Plan) -> None:
    """Fill in the plan, by walking up from each player to one that has been met."""
    count, done = len(plan.order), 0
    met, walk = np.full(count, -1), np.empty(count, np.int64)
    for start in range(count):
        player, length = start, 0
        while met[player] < 0:
            met[player], walk[length] = done + length, player
            player, length = ladders.predecessor[player], length + 1
        if met[player] >= done:
            close_ring(ladders, plan, walk[met[player] - done : length])
        for step in range(length):
            plan.order[done + step] = walk[length - 1 - step]
        done += length


def climb(ladders: Ladders, plan: Plan, player: int, levels: Ints, assumed: Ints) -> bool:
    """Move a player to its next choice, or, if there is none, to before its first."""
    predecessor = ladders.predecessor[player]
    if not plan.head[player]:
        assumed[player], sign = assumed[predecessor], drive(ladders, player, levels[predecessor])
        levels[player] = next_level(ladders, plan, player, sign, assumed[player], levels[player])
        return bool(levels[player] >= 0)
    for sign in range(assumed[player] if levels[player] >= 0 else -1, 2):
        assumed[player] = sign
        levels[player] = next_level(ladders, plan, player, sign, sign, levels[player])
        if levels[player] >= 0:
            return True
    return False


def advance(ladders: Ladders, plan: Plan, levels: Ints, assumed: Ints) -> bool:
    """Turn `levels` to the next equilibrium, like an odometer. Before the first, they are all -1."""
    count = len(levels)
    place = 0 if levels[0] < 0 else count - 1
    while 0 <= place < count:
        place += 1 if climb(ladders, plan, plan.order[place], levels, assumed) else -1
    return place == count
