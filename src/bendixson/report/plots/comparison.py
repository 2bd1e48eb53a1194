"""Rules beside each other: outcome, welfare and regret."""

from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bendixson.model.kinds import Kind
from bendixson.report.comparison import Comparison
from bendixson.report.plots.style import GREY, INK, KIND_COLOURS, PALE, colour, legend, plain_text

_LONGEST_NAME, _LINE = 56, 28


def of_table(comparison: Comparison, ax: Axes) -> None:
    """A row for each rule in the colour of its outcome, with welfare on the left and regret on the right."""
    rows, beside = comparison.rows, ax.inset_axes((1.1, 0, 0.7, 1), sharey=ax)
    shades = [GREY if row.limit.kind == Kind.UNDECIDED else KIND_COLOURS[row.limit.kind] for row in rows]
    for place, (row, shade) in enumerate(zip(rows, shades)):
        if row.limit.welfare is not None:
            ax.plot(row.limit.welfare, [place] * 2, color=INK, marker="|", markersize=14, linewidth=1)
        ax.plot(row.welfare, place, "o", color=shade, markersize=7)
    bars = beside.barh(range(len(rows)), [row.regret for row in rows], 0.4, color=shades)
    beside.bar_label(bars, fmt="%.2g", padding=3, size="x-small")
    beside.axvline(0, color=INK, linewidth=0.8)
    beside.spines[["top", "right", "left"]].set_visible(False)
    beside.tick_params(axis="y", left=False, labelleft=False)
    beside.set(xlabel="regret", xticks=[0], xmargin=0.45)
    names = [f"{fill(plain_text(row.name, _LONGEST_NAME), _LINE)}\n{row.limit.kind.value}" for row in rows]
    ax.set_yticks(range(len(rows)), names, size="small")
    ax.set(xlabel="welfare", ylim=(len(rows) - 0.5, -0.5), xmargin=0.15)
    ax.locator_params(axis="x", nbins=3)
    ax.grid(axis="y", color=PALE, linewidth=0.5)
    average = Line2D([], [], color=GREY, marker="o", linestyle=""), "over the run"
    lasting = Line2D([], [], color=INK, marker="|", markersize=10, linestyle=""), "long run"
    legend(ax, [average, lasting])


def of_welfare(comparison: Comparison, ax: Axes) -> None:
    _against_time(comparison, ax, "welfares", "welfare, averaged over time")


def of_regret(comparison: Comparison, ax: Axes) -> None:
    _against_time(comparison, ax, "regrets", "largest regret, averaged over time")


def _against_time(comparison: Comparison, ax: Axes, figure: str, title: str) -> None:
    rows = comparison.rows
    lines = [
        ax.plot(row.t, getattr(row, figure), color=colour(i), linewidth=1.2)[0] for i, row in enumerate(rows)
    ]
    units = np.unique([row.rule.clock for row in rows])[::-1]
    ax.set(xscale="log", xlabel=" or ".join(units), ylabel=title)
    legend(ax, zip(lines, (plain_text(row.name, _LONGEST_NAME) for row in rows)))
