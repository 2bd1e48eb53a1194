"""Where best responders head when actions tie: to an equilibrium of the game among the tied actions.

The target must still be a best response a little way along the line towards it. A pure target crosses
the tie, and a mixed one slides along it. Rounds of best responses find most targets, and pivoting the rest.
"""

import numpy as np

from bendixson.dynamics.choices import leading
from bendixson.dynamics.equations import Layout, stretch
from bendixson.dynamics.flows import System
from bendixson.dynamics.rules.responses import TIE, best_response, mean
from bendixson.engine import complementarity
from bendixson.engine.complementarity import Problem
from bendixson.engine.numbers import primal, some, where
from bendixson.engine.structs import Pointer, Struct, Task, aligned, at, flat, inline, lane_count, perform

MOST_TIED = 96
"""Tied actions of unsettled players, beyond which no target is sought by pivoting."""
_REVISIONS, _ROUNDS = 3, 10
"""Rounds that try best responses, and rounds in all."""

# The rows of `settings`.
BAND = 0  # Payoffs this close to the best are tied, relative to the game's scale.
HORIZON = 1  # The share of the way to the target at which it must be a best response.
LOST = 2  # 1 if no target was found.
_CHOSEN = 3  # 1 in the lane that is being pivoted.


class Ties(Struct):
    layout: Layout
    size: int
    scale: float
    pay: Task
    x: Pointer
    v: Pointer
    origin: Pointer
    """The profile from which the target is sought."""
    payoffs: Pointer
    """Those at the origin."""
    target: Pointer
    scratch: Pointer
    tied: Pointer
    """0 for an action that is not tied, 1 for one that is, and 2 once its player has had to revise."""
    settings: Pointer
    seen: Pointer
    """Numbers without their tangents, to be read lane by lane."""
    members: Pointer
    owners: Pointer
    """The actions of the game to be pivoted, and the place of each one's player in it."""
    problem: Problem
    solve: Task


@inline
def look_ahead(ties: Ties, share: Pointer) -> None:
    """The payoffs at this share of the way to the target."""
    for row in range(ties.size):
        ties.x[row] = ties.origin[row] + share * (ties.target[row] - ties.origin[row])
    perform(ties.pay)


@inline
def _mark(ties: Ties) -> bool:
    """Note the tied actions, aim at the origin's mix of them, and say whether any player has several."""
    band, several = ties.settings[BAND] * ties.scale, False
    for player in range(ties.layout.last):
        first, actions = stretch(ties.layout, player)
        v, count = at(ties.payoffs, first), 0.0 * band
        best_response(at(ties.origin, first), v, at(ties.target, first), actions, band)
        for row in range(first, first + actions):
            ties.tied[row] = where(ties.target[row] > 0.0, 1.0, 0.0)
            count += ties.tied[row]
        several |= some(count > 1.0)
    return several


@inline
def _revise(ties: Ties, responds: bool) -> None:
    """Mark the players who would leave the target, and let them, if `responds`."""
    ties.settings[LOST], v, tie = 0.0, ties.scratch, TIE * ties.scale
    for player in range(ties.layout.last):
        first, actions = stretch(ties.layout, player)
        target, tied, response = at(ties.target, first), at(ties.tied, first), at(v, actions)
        for a in range(actions):
            v[a] = where(tied[a] > 0.0, ties.v[first + a], -1e300)
        leaves = leading(v, actions) - mean(target, at(ties.v, first), actions) > 2.0 * tie
        if some(leaves):
            ties.settings[LOST] = where(leaves, 1.0, ties.settings[LOST])
            best_response(at(ties.origin, first), v, response, actions, tie)
            for a in range(actions):
                tied[a] = where(leaves & (tied[a] > 0.0), 2.0, tied[a])
                if responds:
                    target[a] = where(leaves, response[a], target[a])


@inline
def _gather(ties: Ties, lane: int) -> int:
    """List the tied actions of the lane's unsettled players. If they are too many, list none."""
    count, players, width = 0, 0, lane_count(ties.tied)
    for player in range(ties.layout.last):
        first, actions = stretch(ties.layout, player)
        before = count
        for row in range(first, first + actions):
            if flat(ties.tied)[row * width + lane] > 1.0:
                if count == MOST_TIED:
                    return 0
                ties.members[count], ties.owners[count] = row, players
                count += 1
        players += count > before
    return count


@inline
def _in_lane(ties: Ties, number: Pointer, lane: int) -> float:
    ties.seen[0] = primal(number)
    return flat(ties.seen)[lane]


@inline
def _pose(ties: Ties, count: int, lane: int) -> None:
    """The members' game, linear about the present mix of them, as a problem in shares and players' values.

    Costs are kept above 0, and each player's shares must add up to at least 1, which makes it exactly 1.
    """
    table, stride, horizon = ties.problem.table, ties.problem.stride, ties.settings[HORIZON]
    players, base = ties.owners[count - 1] + 1, ties.problem.solution
    n = ties.problem.size[0] = count + players
    for i in range(n):
        for j in range(n + 2):
            table[i * stride + j] = 0.0
    for j in range(-1, count):
        if j >= 0:
            ties.x[ties.members[j]] += horizon
        perform(ties.pay)
        for i in range(count):
            cost = -_in_lane(ties, ties.v[ties.members[i]] / (ties.scale * horizon), lane)
            if j < 0:
                base[i] = table[i * stride + n] = cost
            else:
                table[i * stride + j] = cost - base[i]
                table[i * stride + n] -= (cost - base[i]) * _in_lane(ties, ties.target[ties.members[j]], lane)
        if j >= 0:
            ties.x[ties.members[j]] -= horizon
    least = 0.0
    for i in range(count):
        if i == 0 or ties.owners[i] != ties.owners[i - 1]:
            common = table[i * stride + n]
        for j in range(count):
            table[i * stride + j] += (table[i * stride + n] - common) / players
            least = min(least, table[i * stride + j])
    for i in range(count):
        value = count + ties.owners[i]
        for j in range(count):
            table[i * stride + j] += 1.0 - least
        table[i * stride + value], table[value * stride + i], table[value * stride + n + 1] = -1.0, 1.0, -1.0


@inline
def _pivot(ties: Ties, lane: int) -> None:
    count, chosen = _gather(ties, lane), at(ties.settings, _CHOSEN)
    if count == 0:
        return
    _pose(ties, count, lane)
    perform(ties.solve)
    chosen[0] = 0.0
    flat(chosen)[lane] = ties.problem.size[0]
    for i in range(count):
        row = ties.members[i]
        ties.target[row] = where(chosen[0] > 0.0, ties.problem.solution[i], ties.target[row])


def _aim(ties: Ties) -> None:
    ties.settings[LOST] = 0.0
    if not _mark(ties):
        return
    for turn in range(_ROUNDS):
        look_ahead(ties, ties.settings[HORIZON])
        _revise(ties, turn < _REVISIONS)
        if not some(ties.settings[LOST] > 0.0) or turn == _ROUNDS - 1:
            return
        for lane in range(lane_count(ties.settings) if turn >= _REVISIONS else 0):
            if flat(at(ties.settings, LOST))[lane]:
                _pivot(ties, lane)


def ties_of(system: System) -> tuple[Ties, Task]:
    """The room for seeking targets, and the task that does it."""
    game, buffers, width = system.flow.game, system.buffers, system.width
    most, number = 2 * min(MOST_TIED, game.size) + 2, buffers.x.shape[1:]
    basic, free, members, owners = np.zeros((4, most), dtype=np.int64)
    problem = Problem(np.zeros(1, dtype=np.int64), np.zeros(most * most), most, basic, free, np.zeros(most))
    ties = Ties(
        system.layout,
        game.size,
        system.flow.table.scale,
        system.field.pay,
        buffers.x,
        buffers.v,
        aligned(game.size, *number),
        aligned(game.size, *number),
        aligned(game.size, *number),
        aligned(2 * game.size, *number),
        aligned(game.size, width),
        aligned(_CHOSEN + 1, width),
        aligned(1, width),
        members,
        owners,
        problem,
        Task(complementarity.solve, problem),
    )
    return ties, Task(_aim, ties)
