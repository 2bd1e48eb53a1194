"""Welfare figures and stationary distributions."""

import numpy as np
from matplotlib.axes import Axes

from bendixson.dynamics.stochastic.stationary import Stationary
from bendixson.report.plots.style import BLUE, INK, PALE, colour, legend
from bendixson.theory.welfare import Welfare

MOST_ACTIONS = 8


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


def of_stationary(stationary: Stationary, ax: Axes) -> None:
    """For each action, the distribution of the number who take it."""
    columns = stationary.counts.T[: 1 if stationary.counts.shape[1] == 2 else MOST_ACTIONS]
    entries = []
    for action, counts in enumerate(columns):
        shares = np.bincount(counts, stationary.probabilities)
        edges = np.arange(len(shares) + 1) - 0.5
        steps = ax.stairs(shares, edges, color=colour(action), fill=len(columns) == 1, linewidth=1.4)
        entries.append((steps, f"action {action}"))
    ax.set(xlabel="number who take the action", ylabel="share of the time")
    legend(ax, entries)
