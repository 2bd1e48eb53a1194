"""Profiles in words."""

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.stores import Meetings
from bendixson.model.wording import abridged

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
        if isinstance(game.stages[0].store, Meetings) and len(game.labels or ()) <= 1:
            lines.append(f"  mean of all cells: {_played(game, 0, x.reshape(game.count, -1).mean(axis=0))}")
    return "\n".join(lines)


def _played(game: Game, player: int, shares: Floats) -> str:
    """A numbered action is called so, or its number would read as a probability."""
    names = (f"action {name}" if name.isdigit() else name for name in game.actions_of(player))
    played = [
        name if share == 1 else f"{name} {share:.6g}" for name, share in zip(names, shares) if share > 0
    ]
    return ", ".join(abridged(played, _SHOWN, "..."))
