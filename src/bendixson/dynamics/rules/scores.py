"""What rules share whose state is a score for each action, such as the logarithm of its probability."""

import numpy as np

from bendixson.dynamics.choices import leading
from bendixson.dynamics.equations import Player
from bendixson.dynamics.regularizers import Entropy
from bendixson.engine.numbers import primal, where
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, by_action, playerwise
from bendixson.model.game import Game

_FELT = 20.0
"""A gap in scores that is wide enough to hide an action from the error control."""


@inline
def gaps_to_leader(me: Player) -> None:
    """Scores reach 1e12 and more, so only their gaps to the leader keep the precision that matters."""
    best = leading(me.state, me.actions)
    for a in range(me.actions):
        me.state[a] -= best


@inline
def stop_short_of_switches(me: Player) -> None:
    """The field looks constant until a wide gap closes, so no step may close it at once. `out` is known."""
    lead = 0.0 * primal(me.out[0]) - 1e300
    for a in range(me.actions):
        lead = max(lead, where(me.state[a] < 0.0, -1e300, primal(me.out[a])))
    for a in range(me.actions):
        gap, closing = -primal(me.state[a]), primal(me.out[a]) - lead
        me.reach[0] = min(me.reach[0], max(max(gap - _FELT, 0.5 * gap), 2.0) / max(closing, 1e-300))


def as_gaps(game: Game, scores: Floats) -> Floats:
    """The scores, changed in place into gaps to the leader."""
    scores -= playerwise(np.maximum, scores, game.offsets)
    return scores


def log_gaps(game: Game, weights: Floats) -> Floats:
    return as_gaps(game, Entropy().scores(weights))


def with_memory(game: Game, values: Floats) -> Floats:
    """States of depth 2, in which each player's values are followed by as many zeros."""
    states = np.zeros((len(values), 2 * game.size))
    states[:, np.arange(game.size) + by_action(game.offsets[:-1], game.offsets)] = values
    return states
