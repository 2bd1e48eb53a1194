"""The games of the textbooks."""

from typing import Any

import numpy as np

from bendixson.games.entries import MATCH, listed
from bendixson.model.errors import real
from bendixson.model.game import Game

SIDES = ("heads", "tails")
HANDS = ("rock", "paper", "scissors")


def bimatrix(row: Any, column: Any, actions: tuple[str, ...]) -> Game:
    """Two players, each with a matrix whose rows are its own actions."""
    return Game.normal_form(row, np.transpose(column), players=("row", "column"), actions=actions)


def hands(win: float, lose: float, tie: float) -> list[list[float]]:
    return [[tie, lose, win], [win, tie, lose], [lose, win, tie]]


@listed
def prisoners_dilemma() -> Game:
    """Defection dominates, though both would gain by cooperating."""
    payoff = [[3, 0], [5, 1]]
    return bimatrix(payoff, payoff, ("cooperate", "defect"))


@listed
def stag_hunt() -> Game:
    """Two strict equilibria: one pays more, the other risks less."""
    payoff = [[4, 0], [3, 3]]
    return bimatrix(payoff, payoff, ("stag", "hare"))


@listed
def chicken() -> Game:
    """Each would rather drive on, unless the other does."""
    payoff = [[0, -1], [1, -10]]
    return bimatrix(payoff, payoff, ("swerve", "straight"))


@listed
def coordination() -> Game:
    """Both are paid 1 for choosing the same side."""
    return bimatrix(np.eye(2), np.eye(2), ("left", "right"))


@listed
def battle_of_the_sexes() -> Game:
    """Both want to meet, but at different places."""
    return bimatrix([[3, 0], [0, 2]], [[2, 0], [0, 3]], ("opera", "football"))


@listed
def matching_pennies() -> Game:
    """The zero-sum game whose replicator orbits are all periodic."""
    return bimatrix(MATCH, -MATCH, SIDES)


@listed
def hawk_dove(value: float = 2, cost: float = 3) -> Game:
    """One population; if fights cost more than the prize, hawks settle at value / cost."""
    value, cost = real(value, "value"), real(cost, "cost")
    return Game.population([[(value - cost) / 2, value], [0, value / 2]], actions=("hawk", "dove"))


@listed
def rock_paper_scissors(win: float = 1, loss: float = 1) -> Game:
    """One population, which spirals inwards if win > loss and outwards if win < loss."""
    return Game.population(hands(real(win, "win"), -real(loss, "loss"), 0), actions=HANDS)
