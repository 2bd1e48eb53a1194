"""The set of profiles as a shape: a line, square, triangle, cube, prism or tetrahedron.

A game with more than three dimensions is projected on a cube of three of its probabilities.
"""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bendixson.model.arrays import Floats, Ints, places_within, stretches
from bendixson.model.axes import axis_at, place_of
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.report.plots.style import GREY, INK, action_label, plain_text

_SIMPLICES = {
    2: np.array([[1.0], [0.0]]),
    3: np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]]),
    4: np.array([[0, 0, 0], [1, 0, 0], [0.5, 0.75**0.5, 0], [0.5, 12**-0.5, (2 / 3) ** 0.5]]),
}
"""The corners for a player with this many actions."""
_CUBE_TURN, _SIMPLEX_TURN, _TILT = np.radians([32, 47, 19])
"""The angles from which a solid is seen on ordinary axes. No corner then hides behind an edge."""
_LABEL_GAP = 0.045
"""Between the shape and a label, in lengths of an edge."""


def dimension(game: Game) -> int:
    """The number of probabilities that can vary freely."""
    return game.size - game.count


@dataclass(frozen=True)
class Space:
    """Axes on which a profile `x` lies at `x[columns] @ weights`."""

    ax: Axes
    columns: Ints
    weights: Floats

    @property
    def solid(self) -> bool:
        """Whether the axes have three dimensions of their own."""
        return self.weights.shape[1] == 3

    def place(self, x: Floats) -> Floats:
        return x[..., self.columns] @ self.weights

    def line(self, x: Floats, **style: Any) -> Any:
        return self.ax.plot(*self.place(x).T, **style)[0]

    def points(self, x: Floats, **style: Any) -> Any:
        whole = {"clip_on": False, "in_layout": False}
        return self.line(np.atleast_2d(x), **{"linestyle": "", "zorder": 5, **whole, **style})

    def dots(self, x: Floats, **style: Any) -> Any:
        """Points that each have a colour of their own."""
        return self.ax.scatter(*self.place(x).T, **{"linewidths": 0, "rasterized": True, **style})

    def arrowhead(self, x: Floats, along: float, colour: str) -> None:
        """Show the direction of a path, once it has gone this far or half of its length."""
        path = self.place(x)
        lengths = np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))
        if self.solid or not len(lengths) or lengths[-1] < _LABEL_GAP:
            return
        step = np.searchsorted(lengths, min(along, lengths[-1] / 2))
        tail, head = path[step], path[step + 1]
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 0, "shrinkA": 0, "shrinkB": 0}
        self.ax.annotate("", tuple(head), tuple(head + (tail - head) / 100), arrowprops=arrow, size=12)


def space(game: Game, ax: Axes, coordinates: Any = None) -> Space:
    """Draw the game's shape, or a square or cube of the chosen `coordinates`."""
    if coordinates is not None:
        return box(game, ax, chosen_columns(game, coordinates))
    if dimension(game) == 0:
        raise InputError("No player has a choice, so the game has one profile and nothing to draw.")
    counts = np.diff(game.offsets)
    if dimension(game) > 3 or counts.max() == 2:
        places = places_within(counts)
        free = np.flatnonzero(places < np.repeat(counts - 1, counts))
        return box(game, ax, np.sort(free[np.argsort(places[free], kind="stable")[:3]]))
    choosers = np.flatnonzero(counts > 1)
    return _simplices(game, ax, choosers[np.argsort(-counts[choosers])])


def column_label(game: Game, column: int) -> str:
    """The player and the action at this place of a flat profile."""
    return action_label(*axis_at(game, column), game.count == 1)


def chosen_columns(game: Game, coordinates: Any) -> Ints:
    if not isinstance(coordinates, list | tuple) or not 2 <= len(coordinates) <= 3:
        raise InputError("coordinates must list two or three players, or pairs of a player and an action.")
    return np.array([place_of(game, axis) for axis in coordinates])


def _seen(ax: Axes, points: Floats, turn: float) -> Floats:
    """Points with as many coordinates as the axes have."""
    spare = (3 if ax.name == "3d" else 2) - points.shape[1]
    if spare >= 0:
        return np.pad(points, [(0, 0), (0, spare)])
    right = np.cos(turn), np.sin(turn), 0
    up = -np.sin(turn) * np.sin(_TILT), np.cos(turn) * np.sin(_TILT), np.cos(_TILT)
    return points @ np.transpose([right, up])


def box(game: Game, ax: Axes, columns: Ints) -> Space:
    labels = [column_label(game, column) for column in columns]
    if len(columns) == 3 and ax.name != "3d":
        _cube(ax, labels)
    else:
        for axis, label in zip("xyz", labels):
            ax.set(**{f"{axis}lim": (-0.02, 1.02), f"{axis}ticks": [0, 0.5, 1], f"{axis}label": label})
        if len(columns) == 2:
            ax.plot([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], color=GREY, linewidth=0.8, zorder=1)
            ax.spines[:].set_visible(False)
            ax.set_aspect("equal")
    return Space(ax, columns, _seen(ax, np.eye(len(columns)), _CUBE_TURN))


def _cube(ax: Axes, labels: list[str]) -> None:
    actions = np.array(list(itertools.product(range(2), repeat=3)))
    corners = _seen(ax, actions.astype(float), _CUBE_TURN)
    _outline(ax, corners, actions)
    for label, ends, side in zip(labels, ([0, 4], [4, 6], [0, 1]), (1, 1, -1)):
        first, last = corners[ends]
        along = (last - first) / np.linalg.norm(last - first)
        outward = side * _LABEL_GAP * np.array([along[1], -along[0]])
        angle = np.degrees(np.arctan2(along[1], along[0]))
        centred: Any = {"ha": "center", "va": "center", "size": "small"}
        _write(ax, (first + last) / 2 + 3.2 * outward, label, rotation=angle, **centred)
        for tick, end in ("0", first + along * _LABEL_GAP), ("1", last - along * _LABEL_GAP):
            _write(ax, end + 1.4 * outward, tick, color=GREY, **centred)


def _simplices(game: Game, ax: Axes, players: Ints) -> Space:
    from scipy.linalg import block_diag

    counts = np.diff(game.offsets)[players]
    weights = _seen(ax, block_diag(*(_SIMPLICES[count] for count in counts)), _SIMPLEX_TURN)
    actions = np.array(list(itertools.product(*map(range, counts))))
    corners = weights[actions + np.cumsum(counts) - counts].sum(axis=1)
    _outline(ax, corners, actions)
    for corner, chosen in zip(corners, actions):
        outward = corner - corners.mean(axis=0)
        outward /= np.linalg.norm(outward)
        name = ", ".join(plain_text(game.actions_of(player)[a]) for player, a in zip(players, chosen))
        side = "top" if outward[-1] < 0 else "bottom"
        _write(ax, corner + _LABEL_GAP * outward, name, ha="center", va=side, color=INK, zorder=6)
    return Space(ax, stretches(game.offsets[players], counts), weights)


def _write(ax: Any, place: Floats, text: str, **style: Any) -> None:
    ax.text(*place, text, **style)


def _outline(ax: Axes, corners: Floats, actions: Ints) -> None:
    """Join the pure profiles that differ in one player's action."""
    for first, second in itertools.combinations(range(len(corners)), 2):
        if np.count_nonzero(actions[first] != actions[second]) == 1:
            ax.plot(*corners[[first, second]].T, color=GREY, linewidth=0.8, zorder=1)
    ax.margins(0.1)
    ax.set_aspect("equal")
    ax.set_axis_off()
