"""Basins: a map of the starts, or their shares."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from matplotlib.transforms import Affine2D

from bendixson.ensembles.basins import Basins
from bendixson.ensembles.slices import Slice
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.model.kinds import Kind
from bendixson.report.plots.spaces import Space, box, dimension, space
from bendixson.report.plots.style import GREY, INK, PALE, PALETTE, legend, plain_text

NAMED = 6
"""Limit sets with a colour of their own. The rest share one."""
MOST_DOTS = 50_000
LONGEST_LABEL = 44


def of_basins(basins: Basins, ax: Axes) -> None:
    """The map, where one shows every start; otherwise the shares."""
    (of_map if basins.slice or dimension(basins.game) == 2 else of_shares)(basins, ax)


def of_map(basins: Basins, ax: Axes, coordinates: Any = None) -> None:
    colours, entries = _key(basins)
    if basins.slice is None or coordinates is not None:
        shape = space(basins.game, ax, coordinates)
        starts = next(basins.sampling.chunks(basins.game, basins.seed, MOST_DOTS))
        style = {"s": np.clip(2e4 / len(starts), 1, 20), "linewidths": 0, "rasterized": True}
        ax.scatter(*shape.place(starts).T, c=colours[basins.labels[: len(starts)]], **style)
    else:
        shape = _image(basins, basins.slice, colours, ax)
    points = [limit.point for limit in basins.limits if limit.point is not None]
    if points and dimension(basins.game) <= 2:
        shape.points(np.array(points), marker="o", markerfacecolor=INK, markeredgecolor="white", markersize=8)
    legend(ax, [(Patch(color=colour), name) for name, colour, _ in entries])


def of_shares(basins: Basins, ax: Axes) -> None:
    _, entries = _key(basins)
    for row, (name, colour, places) in enumerate(entries):
        share = basins.shares[places].sum()
        ax.barh(row, share, 0.45, color=colour)
        ax.annotate(f"{name}: {share:.1%}", (0, row - 0.27), (4, 0), textcoords="offset points", va="bottom")
        if len(places) == 1:
            ax.plot(basins.intervals[places[0]], [row, row], color=INK, linewidth=1.2, marker="|")
    ax.set(xlim=(0, 1.02), ylim=(max(len(entries), 4) - 0.5, -0.8), yticks=[], xlabel="share of the starts")
    ax.xaxis.set_major_formatter(PercentFormatter(1))


def _key(basins: Basins) -> tuple[Floats, list[tuple[str, str, list[int]]]]:
    """A colour for each limit set; and the name, colour and limit sets of each entry of a legend."""
    decided = len(basins.limits) - (basins.limits[-1].kind == Kind.UNDECIDED)
    names = [plain_text(name, LONGEST_LABEL) for name in basins.names[: min(decided, NAMED)]]
    entries = [(name, PALETTE[place], [place]) for place, name in enumerate(names)]
    if decided > NAMED:
        entries.append((f"{decided - NAMED:,} more", GREY, list(range(NAMED, decided))))
    if decided < len(basins.limits):
        entries.append(("undecided", PALE, [decided]))
    return to_rgba_array([colour for _, colour, places in entries for _ in places]), entries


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
