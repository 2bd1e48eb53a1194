"""Cells that learn on a graph, and measured games between cancer cells.

In a tissue, `mismatchers` is the share of cells that are paid 1 for differing from their partner. The
others are paid 1 for agreeing. `rewards`, if given, is anything that `Game.social` takes, and replaces both.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from bendixson.games.entries import check_size, count, listed, with_start
from bendixson.games.random import generator
from bendixson.model.arrays import Floats, Ints
from bendixson.model.contacts import weighted
from bendixson.model.errors import InputError, quoted, real, whole
from bendixson.model.game import Game

_AGREE, _DIFFER = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
_LUNG_CANCER = {
    "untreated": [[2.5, 2.4], [4.0, 2.7]],
    "fibroblasts": [[2.6, 3.6], [3.1, 3.0]],
    "alectinib": [[-1.0, -1.3], [4.3, 2.3]],
    "both": [[0.5, -0.4], [3.8, 2.4]],
}


def _share(value: Any, what: str) -> float:
    if not 0 <= real(value, what) <= 1:
        raise InputError(f"{what} must lie between 0 and 1, not {value}.")
    return float(value)


def _graph(cells: int, first: Ints, second: Ints, directed: bool = False) -> sparse.csr_array:
    return weighted(range(cells), first, second, np.ones(len(first)), directed)


def _circle(cells: int) -> Floats:
    angles = 2 * np.pi * np.arange(cells) / cells
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _tissue(graph: sparse.csr_array, differs: Any, rewards: Any, positions: Floats | None) -> Game:
    types = None
    if rewards is None:
        rewards = {"matcher": _AGREE, "mismatcher": _DIFFER}
        types = np.where(differs, "mismatcher", "matcher")
    return replace(Game.social(graph, rewards, types=types), positions=positions)


def _some(cells: int, mismatchers: float, random: np.random.Generator) -> Any:
    return random.permutation(cells) < round(cells * _share(mismatchers, "mismatchers"))


def _square(rewards: Any, start: float) -> Game:
    graph = _graph(4, np.arange(4), np.array([1, 2, 3, 0])) / 2
    return with_start(replace(Game.social(graph, rewards), positions=_circle(4)), [start] * 4)


@listed
def experiment_1() -> Game:
    """Four cells on a square, matchers beside mismatchers; from its start the period is pi.

    The first experiment of "Dynamically analyzing cell interactions in biological environments using
    multiagent social learning framework", with the rewards that the paper's own analysis uses.
    """
    return _square([_AGREE, _DIFFER] * 2, 0.55)


@listed
def experiment_2() -> Game:
    """Four matching cells on a square; its start is an unstable rest point.

    The second experiment of the same paper.
    """
    return _square(_AGREE, 0.5)


@listed
def directed_ring(cells: int = 5, mismatchers: float = 0.2, rewards: Any = None) -> Game:
    """Each cell meets the next. With an odd number of mismatchers the ring oscillates."""
    index = np.arange(count(cells, "cells", 2))
    differs = index >= len(index) - round(len(index) * _share(mismatchers, "mismatchers"))
    graph = _graph(len(index), index, np.roll(index, -1), directed=True)
    return _tissue(graph, differs, rewards, _circle(len(index)))


@listed
def lattice(
    side: int = 16, dimensions: int = 2, mismatchers: float = 0.2, seed: int = 0, rewards: Any = None
) -> Game:
    """A square or cubic lattice that wraps round, with four or six neighbours to a cell."""
    if whole(dimensions, "dimensions") not in (2, 3):
        raise InputError(f"dimensions must be 2 or 3, not {dimensions}.")
    shape = (count(side, "side", 2),) * int(dimensions)
    cells = shape[0] ** len(shape)
    check_size(2 * len(shape) * cells)
    grid = np.arange(cells, dtype=np.int32).reshape(shape)
    following = np.concatenate([np.roll(grid, -1, axis).ravel() for axis in range(len(shape))])
    graph = _graph(cells, np.tile(grid.ravel(), len(shape)), following)
    positions = np.stack(np.unravel_index(grid.ravel(), shape), axis=1).astype(float)
    return _tissue(graph, _some(cells, mismatchers, generator(seed)), rewards, positions)


@listed
def small_world(
    cells: int = 200,
    reach: int = 2,
    rewire: float = 0.1,
    mismatchers: float = 0.2,
    seed: int = 0,
    rewards: Any = None,
) -> Game:
    """Watts and Strogatz's circle: `reach` neighbours a side, a share `rewire` of them moved at random."""
    cells, reach, random = count(cells, "cells", 3), count(reach, "reach"), generator(seed)
    check_size(2 * cells * reach)
    if 2 * reach >= cells:
        raise InputError(f"reach must be less than half of the {cells} cells, not {reach}.")
    first, steps = np.repeat(np.arange(cells), reach), np.tile(np.arange(1, reach + 1), cells)
    moved = random.random(len(first)) < _share(rewire, "rewire")
    steps[moved] = random.integers(1, cells, moved.sum())
    graph = _graph(cells, first, (first + steps) % cells)
    return _tissue(graph, _some(cells, mismatchers, random), rewards, _circle(cells))


@listed
def scale_free(
    cells: int = 200, links: int = 2, mismatchers: float = 0.2, seed: int = 0, rewards: Any = None
) -> Game:
    """Preferential attachment: each new cell makes `links` links, in proportion to the others' degrees."""
    cells, links, random = count(cells, "cells", 2), count(links, "links"), generator(seed)
    check_size(2 * cells * links)
    # A cell drawn in proportion to its degree is a uniformly drawn end of an earlier link.
    first = np.repeat(np.arange(1, cells), links)
    link, far_end = np.divmod(random.integers(np.maximum(2 * links * (first - 1), 1)), 2)
    second = np.where(first == 1, 0, np.where(far_end, -1, first[link]))
    while (unknown := np.flatnonzero(second < 0)).size:
        second[unknown] = second[link[unknown]]
    return _tissue(_graph(cells, first, second), _some(cells, mismatchers, random), rewards, None)


@listed
def lung_cancer(condition: str = "untreated") -> Game:
    """Parental against resistant cells, as measured: untreated, fibroblasts, alectinib or both.

    Kaznatcheev, Peacock, Basanta, Marusyk and Scott (2019), "Fibroblasts and alectinib switch the
    evolutionary games played by non-small cell lung cancer".
    """
    if str(condition) not in _LUNG_CANCER:
        raise InputError(f"condition must be one of {', '.join(_LUNG_CANCER)}, not {quoted(condition)}.")
    return Game.population(_LUNG_CANCER[condition], actions=("parental", "resistant"))
