"""What the formats for normal forms share: checked shapes, and any game as one tensor per player."""

from collections.abc import Iterable

from bendixson.formats.limits import check_normal_form
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, quoted, whole
from bendixson.model.game import Game
from bendixson.model.stores import Tensor


def checked_shape(counts: Iterable[float]) -> tuple[int, ...]:
    shape = tuple(whole(count, f"The number of actions of player {i + 1}") for i, count in enumerate(counts))
    check_normal_form(shape)
    return shape


def tensors_of(game: Game) -> Floats:
    """Each player's payoff, indexed by all players' actions."""
    store = game.store
    if isinstance(store, Tensor):
        return store.tensors
    if len(store.populations):
        raise InputError(
            f"{quoted(game.names[store.populations[0]])} plays against itself, which a normal form cannot "
            "express. Save the game as TOML or JSON."
        )
    check_normal_form(game.shape)
    return store.tabulated().tensors
