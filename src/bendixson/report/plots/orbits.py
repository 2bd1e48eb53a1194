"""Orbits and limit sets in the space of profiles."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bendixson.dynamics.trajectory import Trajectory
from bendixson.limits.limit_set import LimitSet
from bendixson.model.errors import InputError
from bendixson.model.kinds import Kind
from bendixson.report.plots.portrait import draw_orbits
from bendixson.report.plots.spaces import Space, space
from bendixson.report.plots.style import BLUE, INK, ORANGE, legend
from bendixson.report.timing import orbit_to

_HALO = "#f5d58f"
"""Pale enough for the orbit to show on top of it."""


def of_trajectory(run: Trajectory, ax: Axes, coordinates: Any = None) -> None:
    if run.columns is not None:
        raise InputError("An orbit is drawn from whole profiles. Simulate without record=.")
    shape = space(run.game, ax, coordinates)
    draw_orbits(shape, run.x.reshape(-1, *run.x.shape[-2:]))
    legend(ax, [_mark_start(shape, run)])


def of_limit(limit: LimitSet, ax: Axes, coordinates: Any = None, run: Trajectory | None = None) -> None:
    """The orbit, with the point or the cycle that it approaches."""
    shape, run = space(limit.game, ax, coordinates), run or orbit_to(limit)
    winding = limit.kind in (Kind.TORUS, Kind.CHAOTIC, Kind.UNDECIDED)
    orbit = shape.line(run.x, color=BLUE, linewidth=0.5 if winding else 1.1, zorder=3)
    shape.arrowhead(run.x, 0.25, BLUE)
    entries = [_mark_start(shape, run), (orbit, "orbit")]
    wide = {"color": _HALO, "linewidth": 5.5, "zorder": 2, "clip_on": False, "in_layout": False}
    if limit.point is not None:
        entries.append((shape.points(limit.point, marker="o", color=ORANGE, markersize=9), "equilibrium"))
    elif limit.cycle is not None:
        lap = np.concatenate([limit.cycle, limit.cycle[:1]])
        entries.append(
            (shape.line(lap, marker="o", markerfacecolor=ORANGE, markersize=8, **wide), "heteroclinic cycle")
        )
    elif limit.period is not None and not limit.rule.stochastic:
        lap = run.x[max(0, np.searchsorted(run.t, run.t[-1] - limit.period) - 1) :]
        entries.append((shape.line(lap, **wide), "last period"))
    legend(ax, entries)


def _mark_start(shape: Space, run: Trajectory) -> tuple[Any, str]:
    return shape.points(run.start, marker="o", color=INK, markersize=3.5), "start"
