"""Profiles in words."""

from bendixson.model.arrays import Floats
from bendixson.model.game import Game

_SHOWN = 12
"""Players, and actions of each, that a description lists."""


def describe(game: Game, x: Floats) -> str:
    """An indented line for each player, with the actions that it plays."""
    lines = []
    for player in range(min(game.count, _SHOWN)):
        strategy = zip(game.actions_of(player), x[game.offsets[player] : game.offsets[player + 1]])
        played = [name if share == 1 else f"{name} {share:.6g}" for name, share in strategy if share > 0]
        lines.append(
            f"  {game.names[player]}: {', '.join(played[:_SHOWN])}{', ...' * (len(played) > _SHOWN)}"
        )
    if game.count > _SHOWN:
        lines.append(f"  and {game.count - _SHOWN:,} more players")
    return "\n".join(lines)
