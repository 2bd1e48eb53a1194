"""The table of built-in games, and what their builders share."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ParamSpec

import numpy as np

from bendixson.model.arrays import Floats, Ints, offsets_of
from bendixson.model.errors import InputError, whole
from bendixson.model.game import Game
from bendixson.model.stores import Blocks

Parameters = ParamSpec("Parameters")

CATALOGUE: dict[str, Callable[..., Game]] = {}
"""Each builder by its name on the command line."""
MAX_NUMBERS = 100_000_000
"""Payoffs or meetings in a built-in game."""

MATCH = np.array([[1.0, -1.0], [-1.0, 1.0]])


def listed(build: Callable[Parameters, Game]) -> Callable[Parameters, Game]:
    """Enter a builder in the catalogue, and give its games its name."""
    name = build.__name__.replace("_", "-")

    @functools.wraps(build)
    def named(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Game:
        return replace(build(*arguments, **keywords), name=name)

    CATALOGUE[name] = named
    return named


def check_size(numbers: int) -> None:
    if numbers > MAX_NUMBERS:
        raise InputError(f"The game would hold more than {MAX_NUMBERS:,} numbers. Ask for a smaller one.")


def count(value: Any, what: str, least: int = 1) -> int:
    """A whole number that sets the size of a game."""
    number = whole(value, what, least)
    check_size(number)
    return number


def with_start(game: Game, start: Any) -> Game:
    return replace(game, start=game.profile(start))


def polymatrix(
    players: int, paid: Ints, against: Ints, matrices: Floats, actions: Any = None, own: Floats | None = None
) -> Game:
    """Numbered players on distinct edges, each with a square matrix. No Python object is made per edge."""
    order, size = np.lexsort((against, paid)), matrices.shape[-1]
    store = Blocks(
        offsets=np.arange(players + 1) * size,
        indptr=offsets_of(np.bincount(paid, minlength=players)),
        against=against[order].astype(np.int32),
        weights=np.ones(len(order)),
        totals=np.ones(players),
        begins=np.arange(len(order)) * size**2,
        entries=matrices[order].astype(float).reshape(-1),
        own=np.zeros(players * size) if own is None else own,
    )
    return Game(store, range(players), None if actions is None else (tuple(actions),))


def ring(matrices: Floats, actions: Any = None) -> Game:
    """Player i is paid `matrices[i]` against player i - 1, and player 0 against the last."""
    players = np.arange(len(matrices))
    return polymatrix(len(players), players, np.roll(players, 1), matrices, actions)
