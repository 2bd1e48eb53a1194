"""A pure equilibrium of a network of any size, by rounds of best responses."""

import numpy as np

from bendixson.model.arrays import Floats, by_action, by_player
from bendixson.model.game import Game
from bendixson.theory.equilibria.search import REGRET_SLACK, Budget, gains


def settle(game: Game, budget: Budget, rounds: int, seed: int) -> Floats | None:
    """Where best responses come to rest, or None if they do not within so many rounds.

    Each round a random half of the discontented players move, so that neighbours do not flip in step.
    """
    offsets, random = game.offsets, np.random.default_rng(seed)
    x = np.zeros(game.size)
    x[offsets[:-1] + random.integers(np.diff(offsets))] = 1
    for _ in range(rounds):
        payoffs = game.action_payoffs(x)
        best = by_player(np.maximum, payoffs, offsets)
        discontented = gains(x, payoffs, offsets) > REGRET_SLACK * (
            best - by_player(np.minimum, payoffs, offsets)
        )
        if not discontented.any():
            return x
        if budget.spent():
            break
        moving = discontented & (random.random(game.count) < 0.5)
        responses = by_player(
            np.maximum, (payoffs == by_action(best, offsets)) * np.arange(game.size), offsets
        )
        x[by_action(moving, offsets)] = 0
        x[responses[moving]] = 1
    return None
