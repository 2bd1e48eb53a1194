"""Basins: a map of the starts, or their shares."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from bendixson.ensembles.basins import Basins
from bendixson.ensembles.intervals import wilson
from bendixson.ensembles.slices import Slice
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.model.kinds import Kind
from bendixson.report.plots.bars import draw_shares
from bendixson.report.plots.spaces import Space, box, dimension, space
from bendixson.report.plots.style import INK, key, legend

MOST_DOTS = 50_000


def of_basins(basins: Basins, ax: Axes) -> None:
    """The map, where one shows every start; otherwise the shares."""
    (of_map if basins.slice or dimension(basins.game) == 2 else of_shares)(basins, ax)


def of_map(basins: Basins, ax: Axes, coordinates: Any = None) -> None:
    entries = key(basins.names)
    colours = to_rgba_array([colour for _, colour, places in entries for _ in places])
    if basins.slice is None or coordinates is not None:
        shape = space(basins.game, ax, coordinates)
        starts = next(basins.sampling.chunks(basins.game, basins.seed, MOST_DOTS))
        shape.dots(starts, c=colours[basins.labels[: len(starts)]], s=np.clip(2e4 / len(starts), 1, 20))
    else:
        shape = _image(basins, basins.slice, colours, ax)
    points = [limit.point for limit in basins.limits if limit.point is not None]
    if points and dimension(basins.game) <= 2:
        shape.points(np.array(points), marker="o", markerfacecolor=INK, markeredgecolor="white", markersize=8)
    legend(ax, [(Patch(color=colour), name) for name, colour, _ in entries])


def of_shares(basins: Basins, ax: Axes) -> None:
    draw_shares(ax, basins.names, basins.shares, basins.intervals, "share of the starts")


def of_kinds(basins: Basins, ax: Axes) -> None:
    kinds = [kind for kind in Kind if basins.share(kind)]
    shares = np.array([basins.share(kind) for kind in kinds]).clip(0, 1)
    draw_shares(ax, kinds, shares, wilson(shares, len(basins.labels)), "share of the starts")


def _image(basins: Basins, grid: Slice, colours: Floats, ax: Axes) -> Space:
    game = basins.game
    if ax.name == "3d":
        raise InputError("A basin map on a grid is flat. Give it ordinary axes.")
    pixels = np.vstack([colours, np.zeros(4)]).astype(np.float32)[grid.image(basins.labels)]
    image = ax.imshow(pixels, origin="lower", extent=(0, 1, 0, 1), interpolation="nearest")
    if not (grid.triangular and dimension(game) == 2):
        return box(game, ax, np.array(grid.actions))
    ax.set_autoscale_on(True)
    image.sticky_edges.x[:], image.sticky_edges.y[:] = [], []
    shape = space(game, ax)
    (third,) = set(shape.columns.tolist()) - set(grid.actions)
    across, up, origin = shape.place(np.eye(game.size)[[*grid.actions, third]])
    image.set_transform(Affine2D.from_values(*(across - origin), *(up - origin), *origin) + ax.transData)
    return shape
