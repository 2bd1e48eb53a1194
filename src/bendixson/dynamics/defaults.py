"""The rule and the starts of a verb, checked and with their defaults."""

from typing import Any

import numpy as np

from bendixson.dynamics.rule import Described, Rule
from bendixson.dynamics.rules.forel import Replicator
from bendixson.dynamics.rules.gradient import Gradient
from bendixson.model import profiles
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, finite_array, whole
from bendixson.model.game import Game, require_game
from bendixson.model.memory import require_room
from bendixson.model.stores import Meetings


def rule_for(game: Game, rule: Rule | None) -> Rule:
    """The given rule; by default `Gradient()` for a social game and `Replicator()` for any other."""
    require_game(game)
    if rule is None:
        return Gradient() if isinstance(game.stages[0].store, Meetings) else Replicator()
    if not isinstance(rule, Rule):
        raise InputError(
            f"rule must be a learning rule such as Replicator(), with its brackets, not {rule!r}."
        )
    if isinstance(rule, Described):
        raise InputError(f"{rule} held code, which was not saved with it. Make the rule again.")
    return rule


def start_of(game: Game, start: Any, seed: Any) -> Floats:
    """The given start, or a random one."""
    return profiles.uniform(game.offsets, 1, seed)[0] if start is None else game.profile(start, "the start")


def count_of(game: Game, starts: Any, what: str) -> int:
    """A number of starts that fit in memory."""
    count = whole(starts, what)
    require_room(count * game.size, "The starts", "Ask for fewer.")
    return count


def starts_of(game: Game, starts: Any, seed: Any) -> Floats:
    """The given starts, or that many random ones, with shape (starts, size)."""
    if np.isscalar(starts):
        return profiles.uniform(game.offsets, count_of(game, starts, "starts"), seed)
    if getattr(starts, "ndim", 0) == 2 and len(starts):
        return profiles.checked(finite_array(starts, "starts"), game.offsets, game.names, "starts")
    if not np.iterable(starts) or not len(listed := list(starts)):
        raise InputError("starts must be a count, or a list of at least one profile.")
    return np.array([game.profile(start, f"starts[{i}]") for i, start in enumerate(listed)])
