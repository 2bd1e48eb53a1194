"""Profiles in words."""

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.pooling import is_poolable, pooled
from bendixson.model.wording import abridged, action_title

_SHOWN = 12
"""Players, and actions of each, that a description lists."""


def describe(game: Game, x: Floats) -> str:
    """An indented line for each player, with the actions that it plays."""
    lines = [
        f"  {game.names[player]}: {_played(game, player, x[game.offsets[player] :])}"
        for player in range(min(game.count, _SHOWN))
    ]
    if game.count > _SHOWN:
        lines.append(f"  and {game.count - _SHOWN:,} more players")
        if is_poolable(game):
            lines.append(f"  mean of all cells: {_played(game, 0, pooled(game, x))}")
    return "\n".join(lines)


def _played(game: Game, player: int, shares: Floats) -> str:
    names = map(action_title, game.actions_of(player))
    played = [
        name if share == 1 else f"{name} {share:.6g}" for name, share in zip(names, shares) if share > 0
    ]
    return ", ".join(abridged(played, _SHOWN, "..."))
