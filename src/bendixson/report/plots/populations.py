"""The stationary distribution of a finite population."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from bendixson.dynamics.stochastic.stationary import Stationary
from bendixson.model.stores import Meetings
from bendixson.report.plots.spaces import column_label, dimension, space
from bendixson.report.plots.style import PALETTE, action_label, colour, legend

DECADES = 6
"""The widest range of probabilities that the colours of a map tell apart."""
_WIDTH = 210
"""Of a map's shape, roughly, in points."""


def of_stationary(stationary: Stationary, ax: Axes) -> None:
    """The map, where the compositions fill a triangle or a square; otherwise the counts."""
    flat = dimension(stationary.game) == 2 and not isinstance(stationary.game.store, Meetings)
    (_of_map if flat else of_counts)(stationary, ax)


def of_counts(stationary: Stationary, ax: Axes) -> None:
    """For each action, the distribution of the number who take it."""
    game, entries = stationary.game, []
    columns = range(0, stationary.counts.shape[1], 2 if game.binary else 1)[: len(PALETTE)]
    for place, column in enumerate(columns):
        shares = np.bincount(stationary.counts[:, column], stationary.probabilities)
        edges = np.arange(len(shares) + 1) - 0.5
        steps = ax.stairs(shares, edges, color=colour(place), fill=len(columns) == 1, linewidth=1.4)
        if isinstance(game.store, Meetings):
            entries.append((steps, action_label(None, game.actions_of(0)[column], alone=True)))
        else:
            entries.append((steps, column_label(game, column)))
    ax.set(xlabel="number who take the action", ylabel="share of the time")
    legend(ax, entries)


def _of_map(stationary: Stationary, ax: Axes) -> None:
    game, order = stationary.game, stationary.probabilities.argsort()
    counts, shares = stationary.counts[order], stationary.probabilities[order]
    x = np.hstack([own / own.sum(axis=1, keepdims=True) for own in game.split(counts)])
    least = np.clip(shares[0], shares[-1] / 10**DECADES, shares[-1] / 10)
    dots = space(game, ax).dots(
        x,
        c=shares.clip(least),
        s=min(1.15 * _WIDTH / counts.max(), 16) ** 2,
        marker="s" if game.binary else "h",
        cmap="YlGnBu",
        norm=LogNorm(least, shares[-1]),
        clip_on=False,
        in_layout=False,
    )
    ax.figure.colorbar(dots, ax=ax, label="share of the time", shrink=0.8, extend="min")
