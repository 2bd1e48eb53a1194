"""A rule's velocity and its linearisation, from the tangent equations."""

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.recording import profiles_at, slopes_at
from bendixson.model.arrays import Floats
from bendixson.model.game import Game


def in_scores(rule: Deterministic, flow: Flow) -> bool:
    """Whether the state begins with scores, rather than probabilities."""
    return rule.scored or flow.equation.logarithmic


def velocity(game: Game, rule: Deterministic, x: Floats) -> Floats:
    """The derivative of each of the profiles `x`, of shape (profiles, size), or its change in one round."""
    flow, states = rule.flow(game), rule.states(game, x)
    slopes = slopes_at(flow, states)
    if rule.discrete:
        return profiles_at(flow, slopes) - x
    if not in_scores(rule, flow):
        return slopes
    return profiles_at(flow, np.stack([states, slopes], axis=-1))[..., 1]


def jacobians(flow: Flow, states: Floats) -> Floats:
    """The derivative of the slope, or of the next state, by the state: shape (states, rows, rows).

    The state is the rule's own, such as scores. A direction that changes nothing, such as adding to all
    scores of one player, or that the rule forbids, such as leaving a wall, has the eigenvalue 0.
    """
    count, rows = states.shape
    pairs = np.stack(np.broadcast_arrays(states[:, None, :], np.eye(rows)), axis=-1)
    return slopes_at(flow, pairs.reshape(-1, rows, 2))[..., 1].reshape(count, rows, rows).swapaxes(1, 2)
