"""The phases of a schedule, shaded behind a time series."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from bendixson.dynamics.trajectory import Trajectory
from bendixson.model.schedule import Schedule
from bendixson.report.plots.style import plain_text

SHADES = "#dcdcdc", "#f8f4e4", "#dfeee9", "#f3e3ec", "#e0ebf5"
MOST_SWITCHES = 1000


def shade_phases(run: Trajectory, ax: Axes) -> list[tuple[Artist, str]]:
    """Return the legend's entries. Orbits that switch at different times get no shading."""
    schedule, many = run.game, run.x.ndim == 3
    if not isinstance(schedule, Schedule) or (many and len(run.x) > 1 and not schedule.timed):
        return []
    switches = run.switches[0] if many else run.switches
    names = [schedule.title(0), *(switch.name for switch in switches)]
    if len(switches) > MOST_SWITCHES or len(set(names)) > len(SHADES):
        return []
    edges = np.array([0, *(switch.time for switch in switches), run.t[-1]])
    entries: list[tuple[Artist, str]] = []
    for name, shade in zip(dict.fromkeys(names), SHADES):
        spans = [span for span, own in zip(zip(edges, np.diff(edges)), names) if own == name]
        bars = ax.broken_barh(spans, (0, 1), transform=ax.get_xaxis_transform(), facecolor=shade, zorder=0)
        entries.append((bars, plain_text(name)))
    return entries
