"""Strategies, payoffs and welfare against time."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bendixson.dynamics.projections import projection_of
from bendixson.dynamics.stochastic.comparison import SideBySide
from bendixson.dynamics.trajectory import Trajectory
from bendixson.model.arrays import Floats
from bendixson.model.axes import axes_of
from bendixson.model.schedule import Schedule
from bendixson.report.effort import SEARCH_SECONDS
from bendixson.report.plots.phases import shade_phases
from bendixson.report.plots.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PALETTE,
    RED,
    action_label,
    colour,
    legend,
    plain_text,
)
from bendixson.theory.equilibria.nash import nash
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.minimax import minimax

MOST_LINES = 24
"""Beyond this many probabilities, a series shows their means by cell type, or only the first ones."""
MOST_ORBITS = 8
"""Beyond this many orbits, a series shows their median and the band that holds 90% of them."""
_ROUNDING = 1e-9
LANE = 1.25
"""From the floor of one lane to that of the next."""


def of_strategies(run: Trajectory, ax: Axes, log: bool | None = None) -> None:
    x, labels = _probabilities(run)
    lines = _draw(ax, run.t, x)
    _time_axis(ax, run, log)
    ax.set(ylim=(-0.03, 1.03), ylabel="probability")
    _name_lines(ax, lines, labels, *_band(run), *shade_phases(run, ax))


def of_lanes(run: Trajectory, ax: Axes, log: bool | None = None) -> None:
    """A lane for each probability, in which curves that switch between 0 and 1 do not hide each other."""
    x, labels = _probabilities(run)
    floors = -LANE * np.arange(len(labels))
    _draw(ax, run.t, x + floors)
    for lane, (floor, heights) in enumerate(zip(floors, x.reshape(-1, *x.shape[-2:]).mean(axis=0).T)):
        ax.axhspan(floor, floor + 1, color=GREY, alpha=0.08, linewidth=0)
        ax.fill_between(run.t, floor, floor + heights, color=colour(lane), alpha=0.3, lw=0, rasterized=True)
    _time_axis(ax, run, log)
    ax.set_yticks(floors + 0.5, labels, size="small")
    ax.set(ylim=(floors[-1] - 0.1, 1.1), ylabel="probability, 0 to 1 in each lane")
    ax.tick_params(axis="y", length=0)
    legend(ax, shade_phases(run, ax))


def of_payoffs(run: Trajectory, ax: Axes, log: bool | None = None) -> None:
    players = range(min(run.game.count, MOST_LINES))
    lines = _draw(ax, run.t, run.average_payoffs[..., : len(players)])
    others = [] if isinstance(run.game, Schedule) else _minimax_lines(ax, minimax(run.game)[: len(players)])
    _time_axis(ax, run, log)
    _payoff_axis(ax, run, "payoff")
    names = [run.game.names[player] for player in players]
    labels = [plain_text(name if isinstance(name, str) else f"player {name}") for name in names]
    _name_lines(ax, lines, labels, *others, *shade_phases(run, ax))


def of_welfare(
    run: Trajectory, ax: Axes, log: bool | None = None, equilibria: Equilibria | None = None
) -> None:
    (line,) = _draw(ax, run.t, run.average_welfare[..., None])
    line.set(color=BLUE, linewidth=1.8, zorder=3)
    entries = [(line, "mean welfare")]
    if not isinstance(run.game, Schedule):
        equilibria = nash(run.game, budget=SEARCH_SECONDS) if equilibria is None else equilibria
        for label, value, shade in _nash_levels(equilibria):
            entries.append((ax.axhline(value, color=shade, linestyle="--", linewidth=1.2), label))
        floor = ax.axhline(minimax(run.game).sum(), color=INK, linestyle=":", linewidth=1.2)
        entries.append((floor, "sum of minimax values"))
    _time_axis(ax, run, log)
    _payoff_axis(ax, run, "welfare")
    legend(ax, [*entries, *shade_phases(run, ax)])


def of_comparison(comparison: SideBySide, ax: Axes) -> None:
    """One replicate, because oscillations that drift out of phase cancel in a mean."""
    (model, labels), (agents, _) = _probabilities(comparison.model), _probabilities(comparison.agents)
    lines = _draw(ax, comparison.t, agents[0])
    for index, series in enumerate(model.T):
        ax.plot(comparison.t, series, color=colour(index), linestyle="--", linewidth=1.4)
    ax.set(xlabel="time", xlim=comparison.t[[0, -1]], ylim=(-0.03, 1.03), ylabel="probability")
    sampled = Line2D([], [], color=GREY), type(comparison.agents.rule).__name__
    ideal = Line2D([], [], color=GREY, linestyle="--"), f"{type(comparison.model.rule).__name__} (model)"
    _name_lines(ax, lines, labels, sampled, ideal)


def of_distance(comparison: SideBySide, ax: Axes) -> None:
    lines = _draw(ax, comparison.t, np.stack([comparison.distance, comparison.bias], axis=1))
    ax.set(xlabel="time", ylabel="distance from the model (root mean square)", ylim=(0, None))
    legend(ax, zip(lines, ["a replicate", "the mean of the replicates"]))


def _probabilities(run: Trajectory) -> tuple[Floats, list[str]]:
    """What a series shows, and its labels. Of two actions, the second says nothing new."""
    game, x, columns = run.game, run.x, run.columns
    if columns is None and game.size > 2 * MOST_LINES and game.count > 2 and len(set(game.shape)) == 1:
        groups = projection_of(game, "types" if getattr(game.stages[0].store, "types", None) else "mean")
        assert groups is not None
        x = (groups.matrix @ x.reshape(-1, game.size).T).T.reshape(*x.shape[:-1], -1)
        columns = groups.columns
    elif columns is None:
        columns = axes_of(game, range(min(game.count, MOST_LINES)))
    shown = range(0, len(columns), 2 if game.binary and game.count > 1 else 1)[:MOST_LINES]
    return x[..., shown], [action_label(*columns[index], game.count == 1) for index in shown]


def _draw(ax: Axes, t: Floats, values: Floats) -> list[Line2D]:
    """A colour for each column of `values`, which may have a first axis of orbits."""
    lines = []
    for index, orbits in enumerate(np.moveaxis(values.reshape(-1, *values.shape[-2:]), -1, 0)):
        if len(orbits) > MOST_ORBITS:
            low, median, high = np.quantile(orbits, [0.05, 0.5, 0.95], axis=0)
            ax.fill_between(t, low, high, color=colour(index), alpha=0.18, linewidth=0)
            orbits = median[None]
        style = ("-", "--", ":")[index // len(PALETTE)]
        marker = "o" if len(t) == 1 else ""
        lines.append(ax.plot(t, orbits.T, style, color=colour(index), linewidth=1.2, marker=marker)[0])
    return lines


def _band(run: Trajectory) -> list[tuple[Artist, str]]:
    if run.x.ndim < 3 or len(run.x) <= MOST_ORBITS:
        return []
    return [(Patch(color=GREY, alpha=0.3, linewidth=0), f"90% of {len(run.x):,} orbits, round their median")]


def _time_axis(ax: Axes, run: Trajectory, log: bool | None) -> None:
    """Logarithmic by default if the times crowd towards the start."""
    t = run.t
    if t[-1] > 0 and (np.median(t) < t[-1] / 8 if log is None else log):
        ax.set_xscale("log", nonpositive="mask")
        t = t[t > 0]
    if t[0] < t[-1]:
        ax.set_xlim(t[0], t[-1])
    ax.set_xlabel(run.rule.clock)


def _payoff_axis(ax: Axes, run: Trajectory, name: str) -> None:
    """Never so magnified that the rounding errors of a constant look like a curve."""
    (low, high), scale = ax.get_ylim(), abs(run.average_payoffs).max()
    if high - low < _ROUNDING * scale:
        ax.set_ylim(low - scale / 2, high + scale / 2)
    ax.set_ylabel(f"{name}, averaged over time")


def _name_lines(ax: Axes, lines: list[Line2D], labels: list[str], *others: tuple[Artist, str]) -> None:
    named: Any = zip(lines, labels) if len(lines) <= MOST_LINES // 2 else ()
    legend(ax, [*named, *others])


def _minimax_lines(ax: Axes, values: Floats) -> list[tuple[Artist, str]]:
    for player, value in enumerate(values):
        shared = np.isclose(values, value, atol=0).sum() > 1
        ax.axhline(value, color=INK if shared else colour(player), linestyle=":", linewidth=1.2)
    return [(Line2D([], [], color=INK, linestyle=":"), "minimax value")]


def _nash_levels(equilibria: Equilibria) -> list[tuple[str, float, str]]:
    values = [equilibrium.welfare for equilibrium in equilibria]
    name = "Nash" if equilibria.complete else "Nash found"
    if not values:
        return []
    if np.isclose(min(values), max(values), atol=0):
        return [(name, values[0], RED)]
    return [(f"best {name}", max(values), GREEN), (f"worst {name}", min(values), RED)]
