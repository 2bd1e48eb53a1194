"""A sweep: its bifurcation diagram, its shares and welfare, and the map of two parameters."""

import numbers
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from bendixson.ensembles.basins import Basins
from bendixson.ensembles.diagrams import Sweep
from bendixson.ensembles.grouping import PLAYED
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.axes import place_of
from bendixson.model.errors import InputError
from bendixson.model.kinds import Kind
from bendixson.report.plots.spaces import column_label
from bendixson.report.plots.style import BLUE, GREY, INK, KIND_COLOURS, PALE, key, legend, plain_text

MOST_NAMED_ACTIONS = 12
"""In a larger game, equilibria are not told apart by the actions that they use."""
MOST_MARKED = 60
"""Values, beyond which a line has no dots."""


def of_sweep(sweep: Sweep, ax: Axes, axis: Any = None) -> None:
    """The bifurcation diagram of one parameter, or the map of two."""
    if len(sweep.axes) == 1 or axis is not None:
        of_diagram(sweep, ax, axis)
    else:
        of_map(sweep, ax)


def of_diagram(sweep: Sweep, ax: Axes, axis: Any = None) -> None:
    """One probability on each limit set: a line for its mean, and a band for its range."""
    places, order = _parameter_axis(sweep, ax)
    table, kinds = sweep.to_pandas(axis), sweep.kinds
    heights = np.full((len(kinds), len(places), 3), np.nan)
    rows = np.repeat(np.arange(len(places)), [len(branches) for branches in sweep.branches])
    heights[np.concatenate(sweep.branches), rows] = table[["low", "mean", "high"]].to_numpy()
    style = _line_style(sweep)
    for kind, (low, mean, high) in zip(kinds, heights[:, order].transpose(0, 2, 1)):
        shade = KIND_COLOURS[kind]
        if style["linestyle"]:
            ax.fill_between(places[order], low, high, color=shade, alpha=0.2, linewidth=0)
            ax.plot(places[order], np.transpose([low, high]), color=shade, linewidth=0.8)
        alone = np.isnan(np.append(np.nan, low[:-1])) & np.isnan(np.append(low[1:], np.nan))
        barred = alone | (not style["linestyle"])
        ax.vlines(places[order][barred], low[barred], high[barred], color=shade, alpha=0.5, linewidth=2)
        ax.plot(places[order], mean, color=shade, **{**style, "markevery": style["markevery"] | alone})
    entries: list[Any] = [
        (Patch(color=KIND_COLOURS[k]), k) for k in Kind if k in kinds and k != Kind.UNDECIDED
    ]
    if Kind.UNDECIDED in kinds:
        unclear = places[[basins.share(Kind.UNDECIDED) > 0 for basins in sweep.basins]]
        (marks,) = ax.plot(unclear, np.full(len(unclear), -0.05), "x", color=GREY, markersize=4)
        entries.append((marks, "some undecided"))
    game = sweep.basins[0].game
    label = column_label(game, 0 if axis is None else place_of(game, axis))
    ax.set(ylim=(-0.08, 1.05), ylabel=f"probability of {label}")
    legend(ax, [*entries, *_mark_changes(sweep, ax)])


def of_shares(sweep: Sweep, ax: Axes) -> None:
    """The share of the starts that each outcome takes, stacked."""
    places, order = _parameter_axis(sweep, ax)
    shares = [_outcomes(basins) for basins in sweep.basins]
    names = [name for name, _ in sum(shares, Counter()).most_common()]
    floor, edges, entries = np.zeros(len(places)), _edges(places[order], ax.get_xscale()), key(names)
    for _, shade, members in entries:
        top = floor + [sum(shares[place][names[member]] for member in members) for place in order]
        ax.stairs(top, edges, baseline=floor, color=shade, fill=True)
        floor = top
    ax.set(xlim=edges[[0, -1]], ylim=(0, 1), ylabel="share of the starts")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    legend(ax, [*((Patch(color=shade), name) for name, shade, _ in entries), *_mark_changes(sweep, ax)])


def of_welfare(sweep: Sweep, ax: Axes) -> None:
    """The mean welfare over the decided starts: a band where its time average has no limit."""
    ranges = np.array([basins.welfare or (np.nan, np.nan) for basins in sweep.basins])
    if len(sweep.axes) == 2:
        mesh = _mesh(sweep, ax, ranges[:, 0], cmap="cividis")
        ax.figure.colorbar(mesh, ax=ax, label="mean welfare (limit inferior)")
        return
    places, order = _parameter_axis(sweep, ax)
    ax.plot(places[order], ranges[order], color=BLUE, **_line_style(sweep))
    if _numeric(sweep.axes[0]):
        ax.fill_between(places[order], *ranges[order].T, color=BLUE, alpha=0.2, linewidth=0)
    ax.set_ylabel("mean welfare")
    legend(ax, _mark_changes(sweep, ax))


def of_map(sweep: Sweep, ax: Axes) -> None:
    """Each pair of values, coloured by the outcomes that occur there."""
    if len(sweep.axes) != 2:
        raise InputError('A map needs a sweep of two parameters. For one, use view="diagram".')
    decided = (sorted(_outcomes(basins).keys() - {Kind.UNDECIDED}) for basins in sweep.basins)
    regimes = [" or ".join(names) or Kind.UNDECIDED for names in decided]
    names = [name for name, _ in Counter(regimes).most_common()]
    entries = key(names)
    number = {names[member]: entry for entry, (*_, members) in enumerate(entries) for member in members}
    colours = ListedColormap([shade for _, shade, _ in entries])
    _mesh(sweep, ax, [number[name] for name in regimes], cmap=colours, vmin=-0.5, vmax=len(entries) - 0.5)
    legend(ax, [(Patch(color=shade), name) for name, shade, _ in entries])


def _outcomes(basins: Basins) -> Counter[str]:
    shares: Any = Counter()
    for limit, share in zip(basins.limits, basins.shares):
        shares[_outcome(limit)] += share
    return shares


def _outcome(limit: LimitSet) -> str:
    """What stays the same while a limit set drifts: the actions used at an equilibrium, or else its kind."""
    game = limit.game
    if limit.point is None or game.size > MOST_NAMED_ACTIONS or limit.rule.stochastic:
        return limit.kind.value
    if (limit.point > PLAYED).all():
        return "interior equilibrium"
    strategies = enumerate(game.split(limit.point))
    used = [" + ".join(np.compress(x > PLAYED, game.actions_of(player))) for player, x in strategies]
    return f"({' | '.join(used)})"


def _numeric(values: Sequence[Any]) -> bool:
    return all(isinstance(value, numbers.Real) for value in values)


def _places(values: Sequence[Any], name: str, axis: Axis) -> Floats:
    """Where the values lie on an axis, which is logarithmic if they are spaced like powers."""
    axis.set_label_text(plain_text(name, 40))
    if not _numeric(values):
        axis.set_ticks(range(len(values)), [plain_text(value) for value in values])
        return np.arange(len(values), dtype=float)
    if min(values) > 0 and np.median(values) < max(values) / 6:
        axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
    return np.array(values, dtype=float)


def _parameter_axis(sweep: Sweep, ax: Axes) -> tuple[Floats, Any]:
    """The place of each value, and their order from left to right."""
    if len(sweep.axes) != 1:
        raise InputError('This picture needs a sweep of one parameter. For two, use view="map" or "welfare".')
    places = _places(sweep.axes[0], sweep.parameters[0], ax.xaxis)
    return places, places.argsort(kind="stable")


def _line_style(sweep: Sweep) -> dict[str, Any]:
    """Values that are not numbers have nothing between them to join."""
    values = sweep.axes[0]
    joined = _numeric(values)
    dots = np.full(len(values), len(values) <= MOST_MARKED or not joined)
    return {"linestyle": "-" * joined, "marker": "o", "markersize": 3 if joined else 7, "markevery": dots}


def _edges(places: Floats, scale: str) -> Floats:
    """Of cells round ascending places."""
    if scale == "log":
        return np.exp(_edges(np.log(places), "linear"))
    steps = np.diff(places) if len(places) > 1 else np.ones(1)
    return np.append(places[0] - steps[0] / 2, places + np.append(steps, steps[-1])[: len(places)] / 2)


def _mesh(sweep: Sweep, ax: Axes, values: Any, **style: Any) -> Any:
    across, up = map(_places, sweep.axes, sweep.parameters, (ax.xaxis, ax.yaxis))
    image = np.reshape(values, (len(across), len(up)))[np.ix_(across.argsort(), up.argsort())].T
    edges = _edges(np.sort(across), ax.get_xscale()), _edges(np.sort(up), ax.get_yscale())
    ax.set_facecolor(PALE)
    return ax.pcolormesh(*edges, image, rasterized=True, **style)


def _mark_changes(sweep: Sweep, ax: Axes) -> list[tuple[Line2D, str]]:
    changes = sweep.changes if _numeric(sweep.axes[0]) else ()
    lines = [ax.axvline(change.value, color=INK, linestyle=":", linewidth=0.9) for change in changes]
    return [(line, "change") for line in lines[:1]]
