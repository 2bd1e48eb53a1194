"""Phase portraits: the flow, some orbits, and the rest points."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bendixson.dynamics.defaults import rule_for, starts_of
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.linear import velocity
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.simulate import simulate
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive
from bendixson.model.game import Game
from bendixson.model.schedule import Schedule
from bendixson.report import timing
from bendixson.report.effort import SEARCH_SECONDS
from bendixson.report.plots.spaces import Space, dimension, space
from bendixson.report.plots.style import BLUE, GREY, INK, PALETTE, axes_or_new, colour, legend, plain_text
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.rest_points import RestPoint, RestPoints, rest_points

ORBITS, PROJECTED_ORBITS = 12, 4
CANDIDATES = 96
"""The default orbits are picked from this many."""
INSET = 0.1
"""How far their starts are pulled towards the centre, away from the outline."""
CROSSINGS, SAMPLES = 60, 1000
"""The default length of an orbit, in units of `timing.crossing`, and the points on it."""
ARROWS = 15
"""Along a side of the square or the triangle."""
MARKS: dict[str, dict[str, Any]] = {
    "stable": {"marker": "o", "markerfacecolor": INK},
    "unstable": {"marker": "o", "markerfacecolor": "white"},
    "saddle": {"marker": "o", "markerfacecolor": INK, "markerfacecoloralt": "white", "fillstyle": "left"},
    "centre": {"marker": "D", "markerfacecolor": "white", "markersize": 6},
    "non-hyperbolic": {"marker": "s", "markerfacecolor": GREY, "markersize": 6},
}
"""By how a rest point's stability begins."""


def portrait(
    game: Game,
    rule: Rule | None = None,
    *,
    ax: Axes | None = None,
    starts: Any = None,
    until: float | None = None,
    coordinates: Any = None,
    seed: int = 0,
) -> Axes:
    """The flow, some orbits and the rest points, on the line, square, triangle or solid that fits the game.

    Args:
        starts: The orbits' starts, or how many to draw at random. By default a few that fill the shape.
        until: How long to follow them. By default it suits the size of the payoffs.
        coordinates: Two or three players, or pairs of a player and an action, to project on. A game of
            more than three dimensions is by default projected on the first players' first actions.
    """
    rule = rule_for(game, rule)
    if game.size > timing.LARGE:
        raise InputError(
            f"A portrait takes at most {timing.LARGE:,} actions in all, and this game has {game.size:,}. "
            "Plot what simulate returns instead."
        )
    if until is None:
        until = timing.within_reach(rule, CROSSINGS * timing.crossing(game, rule))
    times = timing.times_for(rule, np.linspace(0, positive(until, "until"), SAMPLES))
    if starts is None:
        orbits = _spread(simulate(game, rule, starts=_candidates(game, seed), times=times, seed=seed).x)
    else:
        orbits = simulate(game, rule, starts=starts, times=times, seed=seed).x
    shape = space(game, axes_or_new(ax), coordinates)
    steady = isinstance(rule, Deterministic) and not isinstance(game, Schedule)
    if dimension(game) == 1 and coordinates is None:
        _phase_line(shape, game, rule, orbits)
    else:
        if dimension(game) == 2 and coordinates is None and steady:
            _flow(shape, game, rule)
        draw_orbits(shape, orbits)
    if dimension(game) <= 3 and steady:
        mark_rest_points(shape, rest_points(game, rule, budget=SEARCH_SECONDS, seed=seed))
    return shape.ax


def draw_orbits(shape: Space, orbits: Floats) -> None:
    for orbit in orbits:
        shape.line(orbit, color=BLUE, linewidth=1.1 if len(orbits) <= 2 * ORBITS else 0.4, zorder=3)
    for orbit in orbits[: 2 * ORBITS]:
        shape.arrowhead(orbit, 0.25, BLUE)


def mark_rest_points(shape: Space, points: Sequence[RestPoint]) -> None:
    entries = []
    for word, mark in MARKS.items():
        if chosen := [point.x for point in points if point.stability.startswith(word)]:
            style = {"markeredgecolor": INK, "markersize": 7.5, **mark}
            entries.append((shape.points(np.array(chosen), **style), word))
    legend(shape.ax, entries)


def of_rest_points(points: RestPoints, ax: Axes, coordinates: Any = None) -> None:
    mark_rest_points(space(points.game, ax, coordinates), points)


def of_equilibria(equilibria: Equilibria, ax: Axes, coordinates: Any = None) -> None:
    profiles = np.reshape([equilibrium.x for equilibrium in equilibria], (-1, equilibria.game.size))
    marks = space(equilibria.game, ax, coordinates).points(profiles, marker="o", color=BLUE)
    legend(ax, [(marks, "Nash equilibrium")])


def _candidates(game: Game, seed: int) -> Floats:
    count = CANDIDATES if dimension(game) <= 3 else PROJECTED_ORBITS
    return (1 - INSET) * starts_of(game, count, seed) + INSET / np.repeat(game.shape, game.shape)


def _spread(orbits: Floats) -> Floats:
    """Orbits that each start as far as possible from those before them, until the gaps are small."""
    chosen, gaps = [0], np.full(len(orbits), np.inf)
    while len(chosen) < min(ORBITS, len(orbits)):
        gaps = np.minimum(gaps, np.linalg.norm(orbits[:, :1] - orbits[chosen[-1]], axis=2).min(axis=1))
        if gaps.max() < INSET:
            break
        chosen.append(int(gaps.argmax()))
    return orbits[chosen]


def _lattice(game: Game, steps: int, margin: float) -> Floats:
    """Evenly spread interior profiles, `margin` steps from the boundary."""
    strategies = []
    for actions in game.shape:
        counts = np.array([c for c in itertools.product(range(steps + 1), repeat=actions) if sum(c) == steps])
        strategies.append((counts + margin) / (steps + margin * actions))
    return np.array([np.concatenate(profile) for profile in itertools.product(*strategies)])


def _flow(shape: Space, game: Game, rule: Any) -> None:
    if shape.solid:
        return
    x = _lattice(game, ARROWS - 1, 0.5)
    arrows = shape.place(velocity(game, rule, x))
    speed = np.linalg.norm(arrows, axis=1, keepdims=True)
    if speed.max() > 0:  # Lengths follow the speed's square root, so that slow regions show a direction.
        arrows *= 0.85 / ARROWS / np.sqrt(np.where(speed > 0, speed, 1) * speed.max())
        units: Any = {"angles": "xy", "scale_units": "xy", "scale": 1, "pivot": "middle", "width": 0.0035}
        shape.ax.quiver(*shape.place(x).T, *arrows.T, color="#b0b0b0", headwidth=4, zorder=2, **units)


def _phase_line(shape: Space, game: Game, rule: Rule, orbits: Floats) -> None:
    """The velocity over the line, and an arrow for each stretch on which it keeps its sign."""
    ax = shape.ax
    ax.plot([0, 1], [0, 0], color=GREY, linewidth=0.8)
    if not isinstance(rule, Deterministic):
        ax.set_yticks([])
        draw_orbits(shape, orbits)
        return
    x = _lattice(game, 300, 1e-6)
    ax.set_ylabel("change per round" if rule.discrete else "rate of change")
    ax.margins(y=0.12)
    if isinstance(game, Schedule):
        stages = dict(zip(map(game.title, range(len(PALETTE))[: len(game.stages)]), game.stages))
        curves = [_rate(shape, stage, rule, x, colour(i))[0] for i, stage in enumerate(stages.values())]
        legend(ax, zip(curves, map(plain_text, stages)))
        return
    _, rate = _rate(shape, game, rule, x, BLUE)
    for stretch in np.split(np.arange(len(x)), np.flatnonzero(np.diff(np.sign(rate))) + 1):
        if len(stretch) > 10 and (sign := np.sign(rate[stretch[0]])):
            shape.points(x[stretch].mean(axis=0), marker=">" if sign > 0 else "<", color=BLUE, markersize=8)


def _rate(shape: Space, game: Game, rule: Deterministic, x: Floats, shade: str) -> tuple[Any, Floats]:
    places, rate = shape.place(x)[:, 0], shape.place(velocity(game, rule, x))[:, 0]
    shape.ax.fill_between(places, rate, color=shade, alpha=0.1, linewidth=0)
    return shape.ax.plot(places, rate, color=shade)[0], rate
