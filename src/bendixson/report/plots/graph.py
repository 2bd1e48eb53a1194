"""The interaction graph: whose action matters to whom."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from scipy.sparse import csgraph

from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.model.game import Game, require_game
from bendixson.report.plots.style import GREY, ORANGE, SKY, axes_or_new, legend, plain_text
from bendixson.theory.structure.graph import Influence

MOST_PLACED = 400
"""Players, beyond which a layout takes too long and shows too little."""
MOST_NAMED = 30
MOST_ARROWS = 150


def interaction_graph(game: Game, *, ax: Axes | None = None) -> Axes:
    """An arrow from each player to those whose gains its action changes.

    If no player has two predecessors, the root cycles that drive all other players stand out.
    """
    require_game(game)
    if game.count > MOST_PLACED:
        raise InputError(
            f"An interaction graph takes at most {MOST_PLACED} players, and this game has {game.count:,}. "
            "Plot what simulate returns instead."
        )
    ax, places = axes_or_new(ax), layout(game)
    listeners, heard = game.store.influence.nonzero()
    graph = Influence(listeners, heard, game.count)
    on_root = (graph.cycle_sizes > 0) & (graph.indegrees.max() <= 1)
    radius = 11 if game.count <= MOST_NAMED else 3
    _edges(ax, places, graph, np.where(on_root[graph.listeners], ORANGE, GREY).tolist(), radius)
    fills = np.where(on_root, ORANGE, SKY).tolist()
    across, up = places.T
    ax.scatter(across, up, s=(2 * radius) ** 2, c=fills, edgecolors="white", zorder=3, clip_on=False)
    for name, place in zip(game.names, places) if game.count <= MOST_NAMED else ():
        short = len(str(name)) <= 3
        offset = 0 if short else np.copysign(radius + 7, place[1])
        ax.annotate(
            plain_text(name), place, (0, offset), textcoords="offset points", ha="center", va="center"
        )
    ax.set(aspect="equal", xlim=(-1.3, 1.3), ylim=(places[:, 1].min() - 0.3, places[:, 1].max() + 0.3))
    ax.set_axis_off()
    if on_root.any():
        legend(ax, [(Line2D([], [], color=ORANGE, marker="o"), "root cycle")])
    return ax


def layout(game: Game) -> Floats:
    """A place in the square [-1, 1] for each player, at distances like those along the graph."""
    import networkx

    if game.positions is not None and game.positions.shape[1] == 2:
        return networkx.rescale_layout(np.array(game.positions))
    steps = csgraph.shortest_path(game.store.influence, directed=False, unweighted=True)
    steps[np.isinf(steps)] = 1 + steps[np.isfinite(steps)].max()
    distances = {player: dict(enumerate(row)) for player, row in enumerate(steps)}
    first = dict(enumerate(_scaled(steps)))  # From any other guess, a ring may come out twisted.
    places = networkx.kamada_kawai_layout(networkx.empty_graph(game.count), dist=distances, pos=first)
    return np.array(list(places.values()))


def _scaled(distances: Floats) -> Floats:
    """Classical multidimensional scaling, with a little noise so that no two places coincide."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    noise = np.random.default_rng(0).normal(scale=0.01, size=(len(distances), 2))
    return (vectors * np.sqrt(abs(values)))[:, ::-1][:, :2] + noise


def _edges(ax: Axes, places: Floats, graph: Influence, colours: list[str], radius: float) -> None:
    pairs = list(zip(graph.heard.tolist(), graph.listeners.tolist()))
    if len(pairs) > MOST_ARROWS:
        ax.add_collection(LineCollection(places[pairs], colors=colours, linewidths=0.4))  # type: ignore[arg-type]
        return
    for (tail, head), colour in zip(pairs, colours):
        if tail == head:
            ax.add_patch(Circle(places[tail] + (0.12, 0), 0.1, fill=False, color=colour, linewidth=1.5))
            continue
        bend = f"arc3,rad={0.18 if (head, tail) in pairs else 0}"
        arrow = FancyArrowPatch(places[tail], places[head], arrowstyle="-|>", connectionstyle=bend)
        arrow.shrinkA = arrow.shrinkB = radius + 1
        arrow.set(color=colour, linewidth=radius / 7, mutation_scale=radius + 3)
        ax.add_patch(arrow)
