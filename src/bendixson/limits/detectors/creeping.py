"""Orbits that close in on a Nash equilibrium too slowly to wait for. Newton's method finds the point."""

from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.linear import velocity
from bendixson.limits.detectors.rest import (
    AGES,
    MOST_ROWS_FOR_EIGENVALUES,
    NEAR,
    UNSTABLE,
    equilibria,
    growth_rates,
)
from bendixson.limits.watch import REMEMBERED, Finding, Watch, grouped
from bendixson.model.arrays import Bools, Floats, by_action, by_player, normalised, playerwise
from bendixson.model.game import Game

_WIDEST = 1e-3
"""The range in the last window from which the law is trusted."""
_SCATTER = 0.03
"""The relative error of a range, which depends on the phase at which its window began."""
_REACH = 10.0
"""How many such ranges from the orbit the equilibrium may lie."""
_SHRINKING, _LINEAR = 0.75, 0.02
"""The ratio of successive ranges of scores, and the last range, from which an attracting point is trusted."""
_EXACT = 1e-10
_NEWTON_STEPS = 4


def creeping(watch: Watch) -> Iterator[Finding]:
    """Convergence like 1 / t, as under the Smith and BNN dynamics: the range halves with each window.

    A small cycle or a slow drift would add a floor to that, so the ranges must extrapolate to 0.
    """
    flow = watch.flow
    if watch.in_scores or len(watch.highs) < REMEMBERED or flow.rows > MOST_ROWS_FOR_EIGENVALUES:
        return
    ranges = watch.ranges
    halving = (2 * ranges[1:] - ranges[:-1] <= NEAR + _SCATTER * ranges[1:]) & (3 * ranges[1:] > ranges[:-1])
    orbits = np.flatnonzero(halving[1:].all(axis=0) & (ranges[-1] <= _WIDEST) & (ranges[-1] > _EXACT))
    if not len(orbits):
        return
    near, reach = watch.take(orbits), _REACH * ranges[-1, orbits]
    points, isolated = map(np.array, zip(*(equalised(watch.game, *pair) for pair in zip(near.x, reach))))
    # On a continuum, the nearest point is only as near to the limit as the orbit is.
    holds = (abs(points - near.x).max(axis=1) <= reach) & (isolated | (reach < 100 * NEAR))
    holds &= _rests(near, points)
    evidence = (
        f"the orbit's range halves each time that t doubles, to {ranges[-1, orbits].max():.1g} or less by "
        f"{watch.when}, round a Nash equilibrium at which the rule rests."
    )
    yield from equilibria(watch, orbits[holds], points[holds], evidence)


def draining(watch: Watch) -> Iterator[Finding]:
    """Tied actions that lose like 1 / log t to a single rival, as under BNN, while all else stands still."""
    if watch.in_scores or watch.span < AGES or len(watch.highs) < REMEMBERED:
        return
    offsets, moving = watch.game.offsets, watch.highs[-1] - watch.lows[-1] > NEAR
    points = np.where(watch.falling | (watch.x < NEAR), 0.0, watch.x)
    alone = playerwise(np.add, np.sign(points), offsets) == 1
    holds = (watch.falling | alone | ~moving).all(axis=1) & (moving & watch.falling).any(axis=1)
    if (orbits := np.flatnonzero(holds)).size:
        points = normalised(points[orbits], offsets)
        holds = _rests(watch.take(orbits), points)
        evidence = f"by {watch.when} nothing moves but tied actions, which fade like 1 / log t or faster."
        yield from equilibria(watch, orbits[holds], points[holds], evidence)


def _rests(watch: Watch, points: Floats) -> Bools:
    """Whether each point is a Nash equilibrium at which the rule rests."""
    payoffs = watch.game.action_payoffs(points)
    nash = (watch.advantages(payoffs, points) <= watch.tie(payoffs) + _EXACT).all(axis=1)
    return nash & (abs(velocity(watch.game, watch.rule, points)).max(axis=1) <= _EXACT * watch.flow.speed)


def attracted(watch: Watch) -> Iterator[Finding]:
    """Scores that close in on a point that attracts on its face, and that no fading action would leave."""
    game = watch.game
    if not watch.rule.scored or len(watch.highs) < REMEMBERED or watch.flow.rows > MOST_ROWS_FOR_EIGENVALUES:
        return
    ranges, used = watch.ranges, watch.reachable & ~watch.fading[:, watch.score_rows] & (watch.x > 0)
    shrinking = (ranges[-2:] <= _SHRINKING * ranges[-3:-1]).all(axis=0) & (ranges[-1] <= _LINEAR)
    if not (orbits := np.flatnonzero(shrinking)).size:
        return
    for _, group in grouped(orbits, np.where(used[orbits], watch.x[orbits].round(1), -1.0)):
        face, x, near = used[group[0]], watch.x[group], watch.take(group[:1])
        point = equalised(game, np.where(face, x[0], 0.0), 0.0)[0][None]
        payoffs = game.action_payoffs(point)
        advantages = near.advantages(payoffs, point)[0]
        if (point[0, face] <= 0).any() or abs(advantages[face]).max() > near.tie(payoffs) + _EXACT:
            continue
        tied = ~face & near.reachable[0] & (abs(advantages) <= near.tie(payoffs) + _EXACT)
        margin = -advantages[~face & near.reachable[0] & ~tied].max(initial=-1.0)
        distances, left = abs(x - point).max(axis=1), x[:, ~face].sum(axis=1)
        close = (distances <= 4 * ranges[-1, group] + 2 * left + _EXACT) & (distances < 0.02 * margin)
        close &= (watch.falling[group][:, tied] & (x[:, tied] < _WIDEST)).all(axis=1)
        if margin > NEAR and close.any():
            states = watch.rule.states(game, point)
            states[:, watch.score_rows] = np.where(face, states[:, watch.score_rows], NEVER)
            damping = -growth_rates(near, states)[0]
            # Terms of higher order must be too small to overcome the damping.
            damped = (damping > UNSTABLE) & (ranges[-1, group] ** 2 + left**2 < 0.01 * damping)
            # On a continuum of rest points, the orbit must be about as near to its limit as we need.
            arrived = (damping > -UNSTABLE) & (np.maximum(ranges[-1, group], distances) < 10 * NEAR)
            # In scores too: a rare action that has stopped fading pushes the others along for ever.
            arrived &= (abs(x - point) <= _WIDEST * x)[:, face].all(axis=1)
            holds = close & (damped | arrived)
            evidence = (
                f"by {watch.when} the orbit is closing in on a rest point that is stable on its face, and at "
                "which every other action within reach pays less, or the same while it fades steadily."
            )
            yield from equilibria(watch, group[holds], point.repeat(holds.sum(), axis=0), evidence)


def equalised(game: Game, x: Floats, least: float) -> tuple[Floats, bool]:
    """The nearby profile at which each player's actions above `least` pay alike; and if it is isolated."""
    owner = by_action(np.arange(game.count), game.offsets)
    used = np.flatnonzero((x > least) | (x == by_player(np.maximum, x, game.offsets)[owner]))
    teammates = owner[used, None] == owner[used]
    centring, point = np.eye(len(used)) - teammates / teammates.sum(axis=1), np.zeros(game.size)
    point[used] = x[used] / (teammates @ x[used])
    for _ in range(_NEWTON_STEPS):
        # Payoffs are linear in each single probability, so a whole step gives the exact derivative.
        payoffs = game.action_payoffs(np.vstack([point, point + np.eye(game.size)[used]]))[:, used]
        slopes = centring @ (payoffs[1:] - payoffs[0]).T @ centring
        move, _, rank, _ = np.linalg.lstsq(slopes, centring @ payoffs[0], rcond=_EXACT)
        point[used] -= centring @ move
    point = np.maximum(point, 0.0)
    return point / by_player(np.add, point, game.offsets)[owner], rank == len(used) - game.count
