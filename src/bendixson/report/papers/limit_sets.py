"""Czechowski and Piliouras, "Poincaré-Bendixson Limit Sets in Multi-Agent Learning", figures 1 to 5."""

from functools import partial

import numpy as np

import bendixson as bx
from bendixson.model.arrays import Floats
from bendixson.report.page import Picture
from bendixson.report.papers.exhibits import Claim, Exhibit, number, words

TIGHT = 1e-14
"""The tolerance on orbits that lead to a saddle, where any error grows."""
NEAR = 1e-4
STARTS = 1000
_PREDECESSORS = 3, 0, 1, 2, 0, 4, 4, 2, 7, 3


def figure_1() -> Exhibit:
    edges = {(player, other): [[0, 1], [3, 0]] for player, other in enumerate(_PREDECESSORS)}
    game = bx.Game.network(edges)
    kinds = {limit.kind for limit in bx.basins(game, starts=STARTS).limits}
    excluded = sorted(kinds & {bx.Kind.TORUS, bx.Kind.CHAOTIC, bx.Kind.UNDECIDED})
    quantity = f"tori or chaos among {STARTS:,} random starts"
    return Exhibit(
        "Limit sets, figure 1: at most one predecessor",
        "A connected graph of indegree one has one root cycle, and all other players hang off it. The graph "
        "is an example of our own, with asymmetric pennies on each edge.",
        [words("Limit sets, theorem 4", quantity, "none", ", ".join(excluded) or "none")],
        [Picture("The root cycle and its trees.", lambda ax: bx.interaction_graph(game, ax=ax))],
    )


def figure_2() -> Exhibit:
    game = bx.games.torus()
    limit = bx.classify(game, start=game.start)
    return Exhibit(
        "Limit sets, figure 2: a torus",
        "Two separate games of matching pennies, one faster than the other by the square root of 2.",
        [words("Limit sets, figure 2", "limit set of a disconnected game", "torus", limit.kind)],
        [Picture("The orbit, projected on three players.", limit.plot)],
    )


def figure_3() -> Exhibit:
    game, source = bx.games.matched_mismatched_pennies(), "Limit sets, figure 3"
    line = bx.simulate(game, start=[0.9, 0.1, 0.1, 0.9], until=14, tolerance=TIGHT)
    # In the plane (t, s, t, s), the four players move as two do.
    period = bx.classify(bx.games.matched_mismatched_pennies(2), start=[0.8, 0.6]).period
    lap = bx.simulate(game, start=[0.8, 0.6, 0.8, 0.6], until=period, tolerance=TIGHT)
    spiral = _onto_a_cycle(game)
    to_centre, to_start = abs(line.final - 0.5).max(), abs(lap.final - lap.start).max()
    off_plane, radius = _off_plane(spiral.x), abs(spiral.final - 0.5).max()
    approach = f"distance from the plane {off_plane[0]:.1g}, then {off_plane[-1]:.1g}, at radius {radius:.2f}"
    claims = [
        number(source, "Nash equilibria", 3, len(bx.nash(game))),
        Claim(
            source,
            "the line (1-t, t, t, 1-t)",
            "converges to the centre",
            f"{to_centre:.1g} from it at time 14",
            bool(to_centre < NEAR),
        ),
        Claim(
            source,
            "the plane (t, s, t, s)",
            "periodic orbits",
            f"closes to {to_start:.1g} after time {period:.5g}",
            bool(to_start < NEAR),
        ),
        Claim(
            source,
            "an orbit off the plane",
            "approaches a cycle",
            approach,
            bool(off_plane[-1] < NEAR < radius),
        ),
    ]
    captions = (
        "Along the stable line to the centre.",
        "A periodic orbit.",
        "An orbit that approaches a cycle.",
    )
    return Exhibit(
        "Limit sets, figure 3: matched-mismatched pennies",
        "The centre and the cycles are saddles, so these orbits are exceptional, and rounding carries each "
        "away in the end. The third start is found by bisection between the two pure equilibria's basins.",
        claims,
        [Picture(text, partial(run.plot, view="orbit")) for text, run in zip(captions, (line, lap, spiral))],
    )


def figure_4() -> Exhibit:
    game, source = bx.games.matched_mismatched_pennies(), "Limit sets, figure 4"
    limit, basins = bx.classify(game), bx.basins(game, starts=STARTS)
    pure = [limit.point is not None and set(limit.point) == {0, 1} for limit in basins.limits]
    return Exhibit(
        "Limit sets, figure 4: welfare in matched-mismatched pennies",
        "A random start reaches one of the two pure equilibria, whose welfare is the highest there is.",
        [
            number(
                source,
                f"of {STARTS:,} random starts, those that end pure",
                STARTS,
                int(basins.counts[pure].sum()),
            ),
            number(source, "mean welfare", 4, limit.welfare and limit.welfare[0]),
        ],
        _averages(limit),
    )


def figure_5(players: int = 5, p: float = 3) -> Exhibit:
    game, source = bx.games.asymmetric_pennies(players, p), "Limit sets, figure 5"
    limit, (mixed,) = bx.classify(game), (point for point in bx.rest_points(game) if point.nash)
    return Exhibit(
        "Limit sets, figure 5: asymmetric pennies",
        f"A ring of {players} with p = {p}. The orbit seems to stop, until time is drawn on a log scale.",
        [
            number(source, "Nash probability, 1/(p+1)", 1 / (p + 1), mixed.x[0]),
            number(source, "Nash payoff, p/(p+1)", p / (p + 1), mixed.payoffs[0]),
            words(source, "stability of the equilibrium", "saddle-focus", mixed.stability),
            words(source, "limit set of a random start", "heteroclinic", limit.kind),
            number(
                source,
                "mean welfare, (p+1)(N-1)/2",
                (p + 1) * (players - 1) / 2,
                limit.welfare and limit.welfare[0],
            ),
        ],
        [
            Picture("The orbit, projected on three players.", limit.plot),
            Picture("The strategies.", partial(limit.plot, view="lanes")),
            *_averages(limit),
        ],
    )


def _averages(limit: "bx.LimitSet") -> list[Picture]:
    return [
        Picture("Each player's mean payoff.", partial(limit.plot, view="payoffs")),
        Picture("The mean welfare.", partial(limit.plot, view="welfare")),
    ]


def _off_plane(x: Floats) -> Floats:
    return abs(x[..., :4] - x[..., 4:]).max(axis=-1)


def _onto_a_cycle(game: "bx.Game") -> "bx.Trajectory":
    """An orbit on the boundary between the basins, until it comes nearest to the plane of cycles."""
    from scipy.optimize import bisect

    def orbit(shift: float, until: float = 60) -> "bx.Trajectory":
        start = np.array([0.9, 0.4, 0.55, 0.8]) + shift * np.array([0.1, 0.3, -0.3, -0.1])
        return bx.simulate(game, start=start, until=until, tolerance=TIGHT)

    shift = bisect(lambda shift: orbit(shift).final[0] - 0.5, -0.95, 0.95, xtol=1e-16)
    whole = orbit(shift)
    return orbit(shift, whole.t[_off_plane(whole.x).argmin()])
