"""The birth-death process (Moran, 1958; on graphs, Lieberman, Hauert and Nowak, 2005)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bendixson.dynamics.stochastic.census import Census
from bendixson.dynamics.stochastic.populations import PopulationRule, Structure, evolve_rounds
from bendixson.engine.compiling import kernel
from bendixson.engine.random import bits
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats


@inline
def _update(structure: Structure, census: Census, key: Any) -> tuple[int, int]:
    parent = structure.fit_individual(census, bits(key, 0))
    return structure.displaced(census, parent, bits(key, 1)), parent


@kernel
def _evolve(structure: Any, census: Any, keys: Any, mutation: float, span: Any) -> None:
    evolve_rounds(_update, structure, census, keys, mutation, span)


@dataclass(frozen=True)
class Moran(PopulationRule):
    """Birth-death: a parent is chosen in proportion to fitness, and its offspring displaces a neighbour.

    In a well-mixed population the offspring displaces anyone, the parent included.
    """

    evolve = _evolve
    births_first = True

    @staticmethod
    def log_flows(fitness: Floats, shares: Floats, meets: Floats) -> Floats:
        parents = shares + fitness
        parents -= np.logaddexp.reduce(parents, axis=1, keepdims=True)
        return (parents[:, :, None] + meets).swapaxes(1, 2)
