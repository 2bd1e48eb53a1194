"""Imitation by pairwise comparison (Traulsen, Nowak and Pacheco, 2006)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bendixson.dynamics.stochastic.census import Census
from bendixson.dynamics.stochastic.populations import PopulationRule, Structure, evolve_rounds
from bendixson.engine.compiling import kernel
from bendixson.engine.random import bits, fraction
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats
from bendixson.model.game import Game


@inline
def _update(structure: Structure, census: Census, key: Any) -> tuple[int, int]:
    learner = structure.anyone(census, bits(key, 0))
    model = structure.neighbour(census, learner, bits(key, 1))
    if structure.action(census, model) == structure.action(census, learner):
        return learner, learner
    lead = structure.log_fitness(census, learner) - structure.log_fitness(census, model)
    return learner, model if fraction(bits(key, 2)) * (1 + math.exp(lead)) < 1 else learner


@kernel
def _evolve(structure: Any, census: Any, keys: Any, mutation: float, span: Any) -> None:
    evolve_rounds(_update, structure, census, keys, mutation, span)


@dataclass(frozen=True)
class Imitation(PopulationRule):
    """A random individual copies a neighbour with probability (their fitness) / (the sum of both).

    With exponential fitness this is the Fermi rule, 1 / (1 + exp(-selection * payoff difference)).
    """

    evolve = _evolve

    def pace(self, game: Game) -> float:
        return super().pace(game) / 2

    @staticmethod
    def log_flows(fitness: Floats, shares: Floats, meets: Floats) -> Floats:
        return shares[:, :, None] + meets - np.logaddexp(0, fitness[:, :, None] - fitness[:, None, :])
