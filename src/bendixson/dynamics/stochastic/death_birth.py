"""The death-birth process (Ohtsuki, Hauert, Lieberman and Nowak, 2006)."""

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
    dead = structure.anyone(census, bits(key, 0))
    return dead, structure.fit_neighbour(census, dead, bits(key, 1))


@kernel
def _evolve(structure: Any, census: Any, keys: Any, mutation: float, span: Any) -> None:
    evolve_rounds(_update, structure, census, keys, mutation, span)


@dataclass(frozen=True)
class DeathBirth(PopulationRule):
    """A random individual dies, and its neighbours compete for the place in proportion to fitness."""

    evolve = _evolve

    @staticmethod
    def log_flows(fitness: Floats, shares: Floats, meets: Floats) -> Floats:
        bids = meets + fitness[:, None, :]
        return shares[:, :, None] + bids - np.logaddexp.reduce(bids, axis=2, keepdims=True)
