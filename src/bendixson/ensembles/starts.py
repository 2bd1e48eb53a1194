"""The starts of an ensemble. They are made a chunk at a time, so that a million never lie in memory."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bendixson.model import profiles
from bendixson.model.arrays import Floats, offsets_of
from bendixson.model.errors import InputError, whole
from bendixson.model.game import Game

MOST_STARTS = 1_000_000_000
_SOBOL_DIMENSIONS = 21_201
"""The most for which SciPy has direction numbers."""


class Starts:
    """Base of the ways to choose starts."""

    count: int
    sampled: ClassVar[bool] = True
    """Whether the starts are drawn by chance, and so lie on no basin's boundary."""
    word: ClassVar[str]

    def chunks(self, game: Game, seed: int, length: int) -> Iterator[Floats]:
        """The starts in order, at most `length` at a time."""
        raise NotImplementedError

    def _lengths(self, length: int) -> Iterator[int]:
        return (min(length, self.count - first) for first in range(0, self.count, length))


def checked_count(count: Any) -> int:
    if whole(count, "starts") > MOST_STARTS:
        raise InputError(f"starts may be at most {MOST_STARTS:,}. Ask for fewer.")
    return int(count)


@dataclass(frozen=True)
class Uniform(Starts):
    """The starts that `simulate` draws from the same seed."""

    count: int
    word = "random"

    def chunks(self, game: Game, seed: int, length: int) -> Iterator[Floats]:
        generator = np.random.default_rng(seed)
        return (profiles.drawn(generator, game.offsets, some) for some in self._lengths(length))


@dataclass(frozen=True)
class Sobol(Starts):
    """Scrambled Sobol points, which cover the profiles more evenly than random ones. A power of 2 is best."""

    count: int
    word = "Sobol"

    def __post_init__(self) -> None:
        object.__setattr__(self, "count", checked_count(self.count))

    def chunks(self, game: Game, seed: int, length: int) -> Iterator[Floats]:
        from scipy.stats import qmc

        free = game.size - game.count
        if free > _SOBOL_DIMENSIONS:
            raise InputError(
                f"Sobol points have at most {_SOBOL_DIMENSIONS:,} dimensions, and the game has {free:,}. "
                "Use random starts."
            )
        sequence = qmc.Sobol(max(free, 1), bits=53, rng=seed)
        for some in self._lengths(length):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The balance properties")  # They hold of the whole.
                cube = sequence.random(some)
            yield _broken_sticks(game, cube)


def _broken_sticks(game: Game, cube: Floats) -> Floats:
    """Map the unit cube onto the profiles, keeping volumes: each action takes a Beta share of the rest."""
    counts = np.diff(game.offsets)
    firsts, x = offsets_of(counts - 1), np.empty((len(cube), game.size))
    left = np.ones((len(cube), game.count))
    for action in range(counts.max() - 1):
        players = np.flatnonzero(counts > action + 1)
        kept = (1 - cube[:, firsts[players] + action]) ** (1 / (counts[players] - action - 1))
        x[:, game.offsets[players] + action] = left[:, players] * (1 - kept)
        left[:, players] *= kept
    x[:, game.offsets[1:] - 1] = left
    return x


@dataclass(frozen=True, eq=False)
class Given(Starts):
    x: Floats
    count: int
    sampled = False
    word = "given"

    def chunks(self, game: Game, seed: int, length: int) -> Iterator[Floats]:
        return (self.x[first : first + length] for first in range(0, self.count, length))
