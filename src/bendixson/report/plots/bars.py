"""Figures with their ranges: welfare, and shares with their intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from bendixson.ensembles.odds import Outcomes
from bendixson.model.arrays import Floats
from bendixson.report.plots.style import BLUE, INK, PALE, key
from bendixson.theory.welfare import Welfare

LONGEST_BAR_LABEL = 72


def of_welfare(welfare: Welfare, ax: Axes) -> None:
    """From the worst to the best welfare, for each kind of equilibrium."""
    ranges = {
        "optimum": (welfare.optimum, welfare.optimum),
        "coarse correlated": (welfare.worst_coarse, welfare.best_coarse),
        "correlated": (welfare.worst_correlated, welfare.best_correlated),
        "Nash" if welfare.nash_complete else "Nash found": (welfare.worst_nash, welfare.best_nash),
        "sum of minimax values": (welfare.minimax.sum(),) * 2,
    }
    known = {name: ends for name, ends in ranges.items() if None not in ends}
    for row, (low, high) in enumerate(known.values()):
        ax.plot(np.array([low, high]), [row, row], color=BLUE, linewidth=3, marker="o", markerfacecolor=INK)
    ax.set_yticks(range(len(known)), known)
    ax.set(xlabel="welfare", ylim=(len(known) - 0.5, -0.5))
    ax.locator_params(axis="x", nbins=5)
    ax.grid(axis="y", color=PALE, linewidth=0.5)


def of_outcomes(odds: Outcomes, ax: Axes) -> None:
    draw_shares(ax, odds.names, odds.probabilities, odds.intervals, "probability")


def draw_shares(ax: Axes, names: Sequence[str], shares: Floats, intervals: Floats, title: str) -> None:
    entries = key(names, LONGEST_BAR_LABEL)
    for row, (name, colour, places) in enumerate(entries):
        share = shares[places].sum()
        ax.barh(row, share, 0.45, color=colour)
        ax.annotate(
            f"{share:.1%}  {name}",
            (0, row - 0.27),
            (4, 0),
            textcoords="offset points",
            va="bottom",
            size="small",
            in_layout=False,
        )
        if len(places) == 1:
            ax.plot(intervals[places[0]], [row, row], color=INK, linewidth=1.2, marker="|")
    ax.set(xlim=(0, 1.02), ylim=(max(len(entries), 4) - 0.5, -0.8), yticks=[], xlabel=title)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
