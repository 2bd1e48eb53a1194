"""A game cut down to mutants and residents, and where the mutants begin."""

import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.engine.random import Keys, bits
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError, quoted, suggestion, whole
from bendixson.model.game import Game
from bendixson.model.stores import Meetings
from bendixson.model.wording import remainder


class Invasion(NamedTuple):
    game: Game
    """A population or social game whose first action is the mutants'."""
    mutant: str
    resident: str
    mutants: int
    individuals: int
    cells: Ints | None = None

    def starts(self, keys: Keys) -> Floats:
        first = np.zeros((len(keys), self.game.count))
        if not isinstance(self.game.store, Meetings):
            first[:] = self.mutants / self.individuals
        elif self.cells is not None:
            first[:, self.cells] = 1
        else:
            draws = bits(~keys[:, None], np.arange(self.game.count))
            np.put_along_axis(first, np.argpartition(draws, self.mutants - 1)[:, : self.mutants], 1, axis=1)
        return np.stack([first, 1 - first], axis=-1).reshape(len(keys), -1)


def invasion_of(
    game: Game, rule: PopulationRule, mutant: Any, resident: Any, mutants: Any, cells: Any, player: Any
) -> Invasion:
    social = isinstance(game.store, Meetings)
    if (player if social else cells) is not None:
        raise InputError(
            "cells places mutants in a social game, and player in any other. Give the one that fits."
        )
    home = 0 if player is None else _indices([player], game.names, "player")[0]
    names = game.actions_of(home)
    new = _action(mutant, names, "mutant")
    residents = _residents(game, int(new == 0) if resident is None else resident, 1 if social else game.count)
    if new == residents[home]:
        raise InputError(f"mutant and resident are both {quoted(names[new])}. Name two different actions.")
    if isinstance(game.store, Meetings):
        pair = [new, residents[0]]
        rewards = game.store.rewards[:, pair][:, :, pair].copy()
        reduced = Game(Meetings.on(game.store.graph, rewards, game.store.reward_of), game.names)
    else:
        reduced = two_actions(game, np.array(residents), home, new)
    places = None if cells is None else np.unique(_indices(cells, game.names, "cells"))
    count = whole(mutants if places is None else len(places), "mutants")
    individuals = rule.individuals(reduced)
    if count > individuals:
        raise InputError(f"mutants is {count:,}, but the population has {individuals:,} individuals.")
    return Invasion(reduced, names[new], names[residents[home]], count, individuals, places)


def two_actions(game: Game, residents: Ints, player: int, mutant: int) -> Game:
    """The game within one population, while each of the others keeps to its resident action."""
    pair = game.offsets[player] + np.array([mutant, residents[player]])
    profiles = np.zeros((2, game.size))
    profiles[:, game.offsets[:-1] + residents] = 1
    profiles[0, pair] = 1, 0
    return Game.population(game.action_payoffs(profiles)[:, pair].T)


def _residents(game: Game, resident: Any, populations: int) -> list[int]:
    listed = [resident] * populations if np.ndim(resident) == 0 else resident
    if len(listed) != populations:
        raise InputError(f"resident has {len(listed)} actions. Give one, or one for each population.")
    return [_action(action, game.actions_of(player), "resident") for player, action in enumerate(listed)]


def _action(action: Any, names: Sequence[str], what: str) -> int:
    by_number = isinstance(action, numbers.Integral) or action not in names
    if by_number and str(action) in map(str, range(len(names))):
        return int(action)
    return _indices([action], names, what)[0]


def _indices(given: Any, names: Sequence[Any], what: str) -> list[int]:
    """Names may be given as text, as on the command line."""
    index = {str(name): place for place, name in enumerate(names)}
    given = [given] if isinstance(given, str | numbers.Number) else list(given)
    for name in given:
        if str(name) not in index:
            first = ", ".join([*map(quoted, names[:5]), *remainder(len(names), 5, "...")])
            raise InputError(
                f"{what} names {quoted(name)}, which is none of {first}.{suggestion(name, index)}"
            )
    return [index[str(name)] for name in given]
