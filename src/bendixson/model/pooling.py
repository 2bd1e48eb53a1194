"""The mean strategy of a tissue."""

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.stores import Meetings


def is_poolable(game: Game) -> bool:
    """Whether the game is of cells that all have the same actions."""
    return isinstance(game.stages[0].store, Meetings) and len(game.labels or ()) <= 1


def pooled(game: Game, x: Floats) -> Floats:
    """The mean strategy of the cells, for flat profiles of any leading shape."""
    return x.reshape(*x.shape[:-1], game.count, game.size // game.count).mean(axis=-2)
