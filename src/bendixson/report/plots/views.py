"""Which pictures each result has. `Result.plot` comes here."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from bendixson.dynamics.stochastic.comparison import SideBySide
from bendixson.dynamics.stochastic.stationary import Stationary
from bendixson.dynamics.trajectory import Trajectory
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.diagrams import Sweep
from bendixson.ensembles.odds import Outcomes
from bendixson.limits.floquet import Floquet
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.lyapunov import Spectrum
from bendixson.limits.poincare import Section
from bendixson.model.errors import InputError, quoted, suggestion
from bendixson.model.results import Result
from bendixson.report.comparison import Comparison
from bendixson.report.plots import (
    bars,
    basins,
    chaos,
    comparison,
    orbits,
    populations,
    portrait,
    series,
    sweeps,
    tissue,
)
from bendixson.report.plots.style import axes_or_new
from bendixson.report.report import Report
from bendixson.report.sections import main_picture
from bendixson.report.timing import is_tissue, orbit_to, prolonged
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.rest_points import RestPoints
from bendixson.theory.welfare import Welfare

View = Callable[..., object]
"""Takes a result, axes, and then its own options."""


def _along_orbit(view: View, averaged: bool = False) -> View:
    """A trajectory's view, of the orbit that leads to a limit set."""

    @functools.wraps(view)
    def draw(limit: LimitSet, ax: Axes, **options: Any) -> None:
        view(prolonged(orbit_to(limit)) if averaged else orbit_to(limit), ax, **options)

    return draw


def _of_report(report: Report, ax: Axes) -> None:
    main_picture(report).draw(ax)


VIEWS: dict[type, dict[str, View]] = {
    Trajectory: {
        "series": series.of_strategies,
        "lanes": series.of_lanes,
        "orbit": orbits.of_trajectory,
        "payoffs": series.of_payoffs,
        "welfare": series.of_welfare,
        "tissue": tissue.of_tissue,
    },
    LimitSet: {
        "orbit": orbits.of_limit,
        "series": _along_orbit(series.of_strategies),
        "lanes": _along_orbit(series.of_lanes),
        "payoffs": _along_orbit(series.of_payoffs, averaged=True),
        "welfare": _along_orbit(series.of_welfare, averaged=True),
        "tissue": _along_orbit(tissue.of_tissue),
    },
    Basins: {
        "auto": basins.of_basins,
        "map": basins.of_map,
        "shares": basins.of_shares,
        "kinds": basins.of_kinds,
    },
    Outcomes: {"probabilities": bars.of_outcomes},
    Report: {"main": _of_report},
    Comparison: {
        "table": comparison.of_table,
        "welfare": comparison.of_welfare,
        "regret": comparison.of_regret,
    },
    Spectrum: {"history": chaos.of_spectrum},
    Section: {"crossings": chaos.of_section},
    SideBySide: {"series": series.of_comparison, "distance": series.of_distance},
    RestPoints: {"points": portrait.of_rest_points},
    Equilibria: {"points": portrait.of_equilibria},
    Welfare: {"ranges": bars.of_welfare},
    Stationary: {"auto": populations.of_stationary, "counts": populations.of_counts},
    Floquet: {"multipliers": chaos.of_floquet},
    Sweep: {
        "auto": sweeps.of_sweep,
        "diagram": sweeps.of_diagram,
        "shares": sweeps.of_shares,
        "welfare": sweeps.of_welfare,
        "map": sweeps.of_map,
    },
}
"""A result's first view is its default, but the limit of a tissue shows its cells."""


def plot(result: Result, ax: Any, view: str | None, options: dict[str, Any]) -> Axes:
    name = type(result).__name__
    views = next((views for kind, views in VIEWS.items() if isinstance(result, kind)), None)
    if views is None:
        raise InputError(f"{name} has no picture. Print it, or use to_dict().")
    if view is None:
        of_cells = isinstance(result, LimitSet) and is_tissue(result.game) and "coordinates" not in options
        view = "tissue" if of_cells else next(iter(views))
    if not isinstance(view, str) or view not in views:
        raise InputError(
            f"{name} has no view {quoted(view)}.{suggestion(view, views)} It has {', '.join(views)}."
        )
    accepted = list(inspect.signature(views[view]).parameters)[2:]
    if unknown := options.keys() - accepted:
        takes = ", ".join(accepted) or "none"
        raise InputError(f'The view "{view}" has no option {min(unknown)}. It takes {takes}.')
    axes = axes_or_new(ax)
    views[view](result, axes, **options)
    return axes
