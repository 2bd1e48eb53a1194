"""What every method of search shares: its budget and the form of its findings."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bendixson.engine.threads import check_in
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.stores import Meetings, Tensor

Numbers = NDArray[Any]
"""An array of floats, or of Fractions."""

DEFAULT_SECONDS = 10.0
REGRET_SLACK = 1e-9
"""The most that a player may gain by deviating from an equilibrium, as a share of the payoffs' range."""
ROUNDING = 4 * np.finfo(float).eps
"""The relative error that scaling and shifting may have left in a payoff."""
CONTINUUM = "some form a continuum, of which only a few points are listed"
SEARCHED = "mixed ones are searched for, not enumerated"
GRAIN = np.pi * 1e-5
"""Inexact profiles are one if they round to the same multiples of this. No simple fraction lies midway."""


class Exhausted(Exception):
    """The budget ran out."""


@dataclass
class Budget:
    """How long a search may take, and how many equilibria are enough."""

    seconds: float
    count: int
    began: float = field(default_factory=time.monotonic)

    def spent(self, share: float = 1.0) -> bool:
        """Whether this share of the time has gone. A job that was cancelled stops here."""
        check_in()
        return time.monotonic() - self.began > share * self.seconds

    def enforce(self) -> None:
        if self.spent():
            raise Exhausted

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, so that a first call, which compiles, finds what later ones do."""
        began = time.monotonic()
        yield
        self.began += time.monotonic() - began

    def shortfall(self, found: int) -> str:
        """Why a search that has found so many must stop, or nothing if it may go on."""
        if found >= self.count:
            return f"the list was cut off at {self.count:,}"
        return f"the budget of {self.seconds:g} s ran out" if self.spent() else ""


@dataclass
class Found:
    """Distinct flat profiles, of floats or of Fractions, and why there may be others."""

    profiles: list[Numbers]
    method: str
    shortfall: str = ""
    links: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of profiles that a segment of equilibria joins."""

    def extend(self, profiles: Iterable[Floats], most: int) -> None:
        """List the inexact profiles that are not there already, until there are `most`."""
        seen = set(map(_grain, self.profiles))
        for x in profiles:
            if len(self.profiles) < most and _grain(x) not in seen:
                seen.add(_grain(x))
                self.profiles.append(x)


def negligible(game: Game) -> float:
    """The largest difference between expected payoffs that errors in a computed profile could cause."""
    store = game.store
    terms = 1 if isinstance(store, Tensor | Meetings) else np.diff(store.indptr).max()
    return float(sum(count * _noise(part) for count, part in zip((terms, 1), store.parts) if part.size))


def _noise(payoffs: Floats) -> float:
    low, high = payoffs.min(), payoffs.max()
    return REGRET_SLACK * high - REGRET_SLACK * low + 16 * ROUNDING * max(high, -low)


def _grain(x: Numbers) -> bytes:
    return np.rint(x.astype(float) / GRAIN).astype(np.int32).tobytes()


def gains(x: Floats, action_payoffs: Floats, offsets: Ints) -> Floats:
    """What each player would gain by switching to a best response."""
    best = np.maximum.reduceat(action_payoffs, offsets[:-1], axis=-1)
    return np.maximum(best - np.add.reduceat(x * action_payoffs, offsets[:-1], axis=-1), 0)
