"""Starts on a grid over a two-dimensional slice of the profiles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bendixson.ensembles.starts import Starts
from bendixson.model.arrays import Bools, Floats, Ints, by_action, owner_at
from bendixson.model.axes import place_of, title_of
from bendixson.model.errors import InputError, whole
from bendixson.model.game import Game

MOST_POINTS = 10_000


@dataclass(frozen=True, eq=False)
class Grid:
    """Starts on a square grid, over which two probabilities vary and all else stays as in `through`.

    An axis is a player, for its first action, or a pair (player, action). By default the axes are the first
    actions of the first two players, or the first two actions of a lone one, and `through` is the centre.
    """

    horizontal: Any = None
    vertical: Any = None
    through: Any = None
    points: int = 100
    """Along each axis."""

    def on(self, game: Game) -> "Slice":
        points = whole(self.points, "The grid's points", 2)
        if points > MOST_POINTS:
            raise InputError(f"A grid has at most {MOST_POINTS:,} points along each axis. Ask for fewer.")
        counts = np.diff(game.offsets)
        usual = 0, int(game.offsets[1]) if game.count > 1 else 1
        axes = self.horizontal, self.vertical
        first, second = (place if axis is None else place_of(game, axis) for axis, place in zip(axes, usual))
        players = owner_at([first, second], game.offsets)
        one_player = bool(players[0] == players[1])
        if first == second or second >= game.size or counts[players].min() < 2 + one_player:
            raise InputError(
                "The grid's axes must vary independently: take actions of two players who have a choice, "
                "or two actions of a player who has three or more."
            )
        centre = by_action(1 / counts, game.offsets)
        through = centre if self.through is None else game.profile(self.through, "The grid's through")
        titles = title_of(game, first), title_of(game, second)
        count = points * (points - 1) // 2 if one_player else points**2
        ticks = (np.arange(points) + 0.5) / points
        return Slice((first, second), titles, ticks, through, one_player, count)


@dataclass(frozen=True, eq=False)
class Slice(Starts):
    """A grid in one game. Its starts run along the horizontal axis first."""

    actions: tuple[int, int]
    """The places in a flat profile of the horizontal and the vertical probability."""
    titles: tuple[str, str]
    ticks: Floats
    """The probabilities along either axis."""
    through: Floats
    triangular: bool
    """Whether both actions are one player's, so that only cells whose sum is below 1 hold starts."""
    count: int
    sampled = False
    word = "grid"

    @property
    def inside(self) -> Bools:
        """The cells that hold a start, indexed [vertical, horizontal]."""
        cells = np.arange(len(self.ticks))
        return (cells[:, None] < len(cells) - 1 - cells) | (not self.triangular)

    def image(self, labels: Ints) -> Ints:
        """A label for each start, laid out like `inside`, with -1 outside."""
        image = np.full(self.inside.shape, -1)
        image[self.inside] = labels
        return image

    def chunks(self, game: Game, seed: int, length: int) -> Iterator[Floats]:
        cells = np.flatnonzero(self.inside)
        for first in range(0, self.count, length):
            rows, columns = np.divmod(cells[first : first + length], len(self.ticks))
            yield self._profiles(game, self.ticks[np.column_stack([columns, rows])])

    def _profiles(self, game: Game, coordinates: Floats) -> Floats:
        """A player's other actions share what is left, in the proportions of `through`."""
        x = np.tile(self.through, (len(coordinates), 1))
        x[:, self.actions] = coordinates
        for player in set(owner_at(self.actions, game.offsets)):
            own = np.arange(game.offsets[player], game.offsets[player + 1])
            varied, others = np.intersect1d(own, self.actions), np.setdiff1d(own, self.actions)
            weights = self.through[others] if self.through[others].any() else np.ones(len(others))
            x[:, others] = (1 - x[:, varied].sum(axis=1, keepdims=True)) * weights / weights.sum()
        return x

    def to_dict(self) -> dict[str, Any]:
        axes = {"actions": list(self.actions), "titles": list(self.titles), "ticks": self.ticks.tolist()}
        return {**axes, "through": self.through.tolist(), "triangular": self.triangular}
