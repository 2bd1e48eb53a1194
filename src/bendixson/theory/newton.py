"""Rest points of any deterministic rule, by Newton's method on its own state from many starts.

The state is a profile or scores. Either way one number for each player is redundant, so the coordinates are
those of the actions other than the player's leader, the one that it plays most.
"""

import itertools

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.linear import in_scores, jacobians, velocity
from bendixson.dynamics.recording import profiles_at, slopes_at
from bendixson.model import profiles
from bendixson.model.arrays import Bools, Floats, Ints, is_highest, normalised, playerwise
from bendixson.model.game import Game
from bendixson.theory import stability
from bendixson.theory.equilibria.normal_form import supports
from bendixson.theory.equilibria.search import Budget, Found
from bendixson.theory.stability import Linear

STARTS = 64
STEPS = 60
AT_REST = 1e-11
"""The largest drift of the state at a rest point, as a share of the rule's speed."""
LOWEST_SCORE = -600.0
"""It stands in for the score of an unused action, whose drift then tells whether the action would return."""
LONGEST_MOVE = {True: 20.0, False: 0.25}
"""For one step in scores, and in probabilities."""
NUDGE, KINK = 1e-7, 1e-3
"""If a nudge of the state changes the Jacobian by this share, the rule has no linear approximation there."""


def search(game: Game, rule: Deterministic, equilibria: list[Floats], budget: Budget, seed: int) -> Found:
    """Start from the equilibria, the centres of the smallest faces and random profiles."""
    centres = np.array(list(itertools.islice(supports(game.shape), STARTS)), dtype=float)
    centres = normalised(np.vstack([centres, np.ones(game.size)]), game.offsets)
    given = np.vstack([*equilibria[:STARTS], centres])
    starts = np.vstack([0.99 * given + 0.01 * centres[-1], profiles.uniform(game.offsets, STARTS, seed)])
    found, flow = Found([], "Newton's method", "they are searched for, not enumerated"), rule.flow(game)
    with budget.paused():
        if in_scores(rule, flow):
            drift = velocity(game, rule, given)
        else:
            states = rule.states(game, given)
            drift = slopes_at(flow, states) - rule.discrete * states
    resting = [given[abs(drift).max(axis=1) <= AT_REST * flow.speed]]
    if flow.rows == game.size:  # A rule with memory is only checked at the given profiles.
        resting.append(_solve(flow, rule, rule.states(game, starts), budget))
    # Exploration can rest too near a vertex to tell them apart, and it is the inner point that attracts.
    found.extend(np.vstack(resting[:: -1 if flow.equation.logarithmic else 1]), budget.count)
    return found


def _leaders(game: Game, states: Floats) -> Ints:
    """For each action of each state, its player's leader."""
    leading = is_highest(states, game.offsets)
    return playerwise(np.maximum, leading * np.arange(game.size), game.offsets)


def _reduced(flow: Flow, rule: Deterministic, states: Floats) -> tuple[Floats, Floats, Bools]:
    """The drift of each state and its Jacobian, which are 0 for the leaders; and who is not a leader."""
    identity, leaders = np.eye(flow.game.size), _leaders(flow.game, states)
    drift = (slopes_at(flow, states) - rule.discrete * states)[:, :, None]
    jacobian = jacobians(flow, states) - rule.discrete * identity
    to_gaps, led = identity - identity[leaders], leaders != np.arange(flow.game.size)
    if in_scores(rule, flow):
        return (to_gaps @ drift)[:, :, 0], to_gaps @ jacobian * led[:, None], led
    return drift[:, :, 0] * led, led[:, :, None] * jacobian @ to_gaps.mT, led


def _solve(flow: Flow, rule: Deterministic, states: Floats, budget: Budget) -> Floats:
    game, solutions = flow.game, [np.empty((0, flow.game.size))]
    for _ in range(STEPS):
        if not len(states) or budget.spent():
            break
        drift, jacobian, led = _reduced(flow, rule, states)
        solved = abs(drift).max(axis=1) <= AT_REST * flow.speed
        if solved.any():
            solutions.append(profiles_at(flow, states[solved]))
        going = ~solved & np.isfinite(jacobian).all(axis=(1, 2)) & np.isfinite(drift).all(axis=1)
        move = -(np.linalg.pinv(jacobian[going]) @ drift[going, :, None])[:, :, 0]
        move /= np.maximum(1, abs(move).max(axis=1, keepdims=True) / LONGEST_MOVE[in_scores(rule, flow)])
        if in_scores(rule, flow):
            states = states[going] + move
        else:
            move -= ~led[going] * playerwise(np.add, move, game.offsets)
            states = normalised(np.maximum(states[going] + move, 0), game.offsets)
    return np.concatenate(solutions)


def linearised(game: Game, rule: Deterministic, x: Floats) -> Linear:
    """The eigenvalues of the rule's tangent equations at a rest point, and what they mean."""
    flow = rule.flow(game)
    if flow.rows != game.size:
        return Linear(None, stability.NOT_COMPUTED)
    towards = np.vstack([x, profiles.uniform(game.offsets, 4, 0)])
    scored = in_scores(rule, flow)
    unused = scored & (x == 0)
    nudged = normalised(x + NUDGE * (towards - x) * (x if scored else 1), game.offsets)
    states = rule.states(game, nudged)
    on_face = np.where(unused, LOWEST_SCORE, states)
    drift, jacobian, led = _reduced(flow, rule, on_face)
    kept, floor = led[0] & ~unused, stability.NEUTRAL * flow.speed
    values = stability.spectrum(jacobian[0][np.ix_(kept, kept)], floor)
    growth = stability.beyond_unit_circle(1 + values) if rule.discrete else values.real
    word = stability.word(growth, values.imag != 0, (drift[0] * (abs(drift[0]) > floor))[unused])
    nearby = jacobians(flow, on_face)
    if scored:  # A change of leader only shifts a player's scores.
        nearby -= nearby[:, _leaders(game, states)[0]]
    if abs(nearby - nearby[0]).max() > KINK * flow.speed:
        word = stability.UNDECIDED
    return Linear(stability.ranked(values + rule.discrete, rule.discrete), word)
