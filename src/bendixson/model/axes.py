"""One probability of a profile, as users name it: a player, for its first action, or (player, action)."""

from collections.abc import Iterable
from typing import Any

from bendixson.model.arrays import owner_at
from bendixson.model.errors import InputError, quoted, suggestion
from bendixson.model.game import Game


def place_of(game: Game, axis: Any) -> int:
    """The probability's place in a flat profile. An action is given by its name or its index."""
    is_pair = isinstance(axis, tuple | list) and len(axis) == 2 and str(axis) not in map(str, game.names)
    player = player_of(game, axis[0] if is_pair else axis)
    return int(game.offsets[player]) + (index_of(game, player, axis[1]) if is_pair else 0)


def player_of(game: Game, name: Any) -> int:
    """The index of a player."""
    names = {str(each): player for player, each in enumerate(game.names)}
    if str(name) not in names:
        hint = suggestion(name, names) or f" The first is {quoted(game.names[0])}."
        raise InputError(f"{quoted(name)} is not a player.{hint}")
    return names[str(name)]


def index_of(game: Game, player: int, action: Any) -> int:
    """The index among a player's actions of one that is given by its name or its index."""
    actions = game.actions_of(player)
    known = {
        str(each): index for listed in (range(len(actions)), actions) for index, each in enumerate(listed)
    }
    if str(action) not in known:
        who = quoted(game.names[player])
        raise InputError(f"Player {who} has no action {quoted(action)}.{suggestion(action, actions)}")
    return known[str(action)]


def axis_at(game: Game, place: int) -> tuple[Any, str]:
    """The names of the player and of the action at a place of a flat profile."""
    player = int(owner_at(place, game.offsets))
    return game.names[player], game.actions_of(player)[place - game.offsets[player]]


def axes_of(game: Game, players: Iterable[Any]) -> tuple[tuple[Any, str], ...]:
    """Those names for each action of the players with these indices."""
    return tuple((game.names[player], action) for player in players for action in game.actions_of(player))


def title_of(game: Game, place: int) -> str:
    player, action = axis_at(game, place)
    return f"{player}: {action}"
