"""A tissue coloured by strategy, still or moving."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.patches import Patch

from bendixson.dynamics.trajectory import Trajectory
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError, real
from bendixson.model.game import Game
from bendixson.report.plots.graph import MOST_PLACED, layout
from bendixson.report.plots.style import BLUE, GREY, ORANGE, PALE, action_label, axes_or_new, colour, legend

MOST_PIXELS = 2048
"""Along a side of the image."""
MOST_FRAMES = 200
_FIRST_ACTION = LinearSegmentedColormap.from_list("first action", [ORANGE, "#eeeeee", BLUE])


def of_tissue(run: Trajectory, ax: Axes, time: float | None = None) -> None:
    """The cells at the recorded time nearest to `time`, or at the end. Of many orbits, the first."""
    if time is None:
        draw_tissue(run.game, run.final.reshape(-1, run.game.size)[0], ax)
    else:
        draw_tissue(run.game, _profiles(run)[abs(run.t - real(time, "time")).argmin()], ax)


def animate(run: Trajectory, *, ax: Axes | None = None) -> FuncAnimation:
    """The tissue through the run's recorded times. Call `save("tissue.gif")` or `to_jshtml()` on it."""
    if not isinstance(run, Trajectory):
        raise InputError(f"animate takes what simulate returns, not {type(run).__name__}.")
    profiles, ax = _profiles(run), axes_or_new(ax)
    show = draw_tissue(run.game, profiles[0], ax)

    def frame(index: int) -> Any:
        show(profiles[index])
        ax.set_title(f"{run.rule.clock} {run.t[index]:.4g}", loc="left", size=10)

    frames = np.unique(np.linspace(0, len(run.t) - 1, MOST_FRAMES).round().astype(int))
    return FuncAnimation(ax.figure, frame, frames.tolist(), interval=80)  # type: ignore[arg-type]


def draw_tissue(game: Game, x: Floats, ax: Axes) -> Callable[[Floats], None]:
    """Draw a profile, and return a function that shows another in its place."""
    actions = game.size // game.count
    if (np.diff(game.offsets) != actions).any():
        raise InputError("A tissue needs all its cells to have the same number of actions.")

    def shades(x: Floats) -> Any:
        return x[::2] if actions == 2 else x.reshape(-1, actions).argmax(axis=1)

    colours = [colour(action) for action in range(actions)]
    scale = {"cmap": _FIRST_ACTION if actions == 2 else ListedColormap(colours), "vmin": 0}
    scale["vmax"] = max(actions - 1, 1)
    cells: Ints
    if game.count <= MOST_PLACED and not _on_lattice(game.positions):
        cells, artist = np.arange(game.count), _dots(game, ax, scale)
    else:
        cells = _pixels(game)
        artist = ax.imshow(np.zeros(cells.shape), origin="lower", **scale)  # type: ignore[arg-type]
    ax.set(aspect="equal", xticks=[], yticks=[], xlabel=_arrangement(game))
    ax.spines[:].set_visible(False)
    labels = [action_label(None, action, alone=True) for action in game.actions_of(0)]
    if actions == 2:
        ax.figure.colorbar(artist, ax=ax, label=f"probability of {labels[0]}", shrink=0.8, ticks=[0, 0.5, 1])
    else:
        legend(ax, [(Patch(color=shade), f"mostly {label}") for shade, label in zip(colours, labels)][:12])

    def show(x: Floats) -> None:
        artist.set_array(np.ma.masked_where(cells < 0, shades(x)[cells]))

    show(x)
    return show


def _profiles(run: Trajectory) -> Floats:
    if run.columns is not None:
        raise InputError("This run kept only its last whole profile. Simulate without record=.")
    return run.x[0] if run.x.ndim == 3 else run.x


def _on_lattice(positions: Floats | None) -> bool:
    if positions is None or (positions != positions.round()).any():
        return False
    return bool((np.ptp(positions, axis=0) + 1).prod() <= 2 * len(positions))


def _arrangement(game: Game) -> str:
    if game.positions is None:
        return "cells in their order, row by row" if game.count > MOST_PLACED else ""
    return "the middle layer" if game.positions.shape[1] == 3 and _on_lattice(game.positions) else ""


def _dots(game: Game, ax: Axes, scale: dict[str, Any]) -> Any:
    places = layout(game.stages[0])
    edges: Any = places[np.transpose(game.stages[0].store.influence.nonzero())]
    ax.add_collection(LineCollection(edges, colors=PALE, linewidths=0.5, zorder=1, rasterized=True))
    size = min(300, 6000 / game.count)
    across, up = places.T
    return ax.scatter(across, up, s=size, c=np.zeros(game.count), edgecolors=GREY, linewidths=0.3, **scale)


def _pixels(game: Game) -> Ints:
    """The cell that each pixel shows, or -1. An image draws a million cells far faster than dots do."""
    cells, positions, side = np.arange(game.count), game.positions, math.isqrt(game.count - 1) + 1
    if positions is None:
        rows, columns = np.divmod(cells, side)
    else:
        positions = positions - positions.min(axis=0)
        if not _on_lattice(positions):
            positions = positions * min(side, MOST_PIXELS) / (positions.max() or 1)
        elif positions.shape[1] == 3:
            cells = np.flatnonzero(positions[:, 2] == positions[:, 2].max() // 2)
        columns, rows = positions[cells, :2].round().astype(int).T
    image = np.full((rows.max(initial=0) + 1, columns.max(initial=0) + 1), -1)
    image[rows, columns] = cells
    return image
