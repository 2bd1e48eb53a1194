"""The catalogue of built-in games. Each is a function whose parameters all have defaults."""

from bendixson.games.cells import (
    directed_ring,
    experiment_1,
    experiment_2,
    lattice,
    lung_cancer,
    scale_free,
    small_world,
)
from bendixson.games.classic import (
    battle_of_the_sexes,
    chicken,
    coordination,
    hawk_dove,
    matching_pennies,
    prisoners_dilemma,
    rock_paper_scissors,
    stag_hunt,
)
from bendixson.games.cycling import (
    asymmetric_pennies,
    jordan,
    matched_mismatched_pennies,
    quasi_periodic,
    sato,
    shapley,
    torus,
)
from bendixson.games.entries import CATALOGUE
from bendixson.games.random import random_potential, random_ring, random_tree, random_zero_sum

__all__ = [
    "CATALOGUE",
    "asymmetric_pennies",
    "battle_of_the_sexes",
    "chicken",
    "coordination",
    "directed_ring",
    "experiment_1",
    "experiment_2",
    "hawk_dove",
    "jordan",
    "lattice",
    "lung_cancer",
    "matched_mismatched_pennies",
    "matching_pennies",
    "prisoners_dilemma",
    "quasi_periodic",
    "random_potential",
    "random_ring",
    "random_tree",
    "random_zero_sum",
    "rock_paper_scissors",
    "sato",
    "scale_free",
    "shapley",
    "small_world",
    "stag_hunt",
    "torus",
]
