"""Games in which regularized learning does not settle: cycles, tori and chaos."""

import math

import numpy as np

from bendixson.games.classic import HANDS, SIDES, bimatrix, hands
from bendixson.games.entries import MATCH, count, listed, polymatrix, ring, with_start
from bendixson.model.errors import positive, real
from bendixson.model.game import Game


@listed
def asymmetric_pennies(players: int = 5, p: float = 3) -> Game:
    """A ring of mismatchers, paid [[0, 1], [p, 0]]; odd rings approach a heteroclinic cycle.

    Czechowski and Piliouras, "Poincaré-Bendixson Limit Sets in Multi-Agent Learning", section 5.2.
    """
    payoff = np.array([[0, 1], [real(p, "p"), 0]])
    return ring(np.tile(payoff, (count(players, "players", 2), 1, 1)), SIDES)


@listed
def matched_mismatched_pennies(players: int = 4) -> Game:
    """A ring in which even players mismatch their predecessor and odd players match.

    Czechowski and Piliouras, section 5.1.
    """
    signs = np.where(np.arange(count(players, "players", 2)) % 2, 1.0, -1.0)
    return ring(signs[:, None, None] * MATCH, SIDES)


@listed
def torus(ratio: float = math.sqrt(2)) -> Game:
    """Two separate games of matching pennies, one `ratio` times as fast as the other.

    Czechowski and Piliouras, remark 4. From `start` the periods are in that ratio exactly.
    """
    ratio = positive(ratio, "ratio")
    matrices = np.array([1, -1, ratio, -ratio])[:, None, None] * MATCH
    game = polymatrix(4, np.arange(4), np.array([1, 0, 3, 2]), matrices, SIDES)
    return with_start(game, [0.8, 0.6, 0.8, 0.6])


@listed
def sato(tie: float = 0.5, k: float = 1) -> Game:
    """Zero-sum rock-paper-scissors in which a tie pays the row player; chaotic from its start.

    Sato, Akiyama and Farmer. `k` picks their start (0.5, 0.01 k, 0.5 - 0.01 k) for the row player.
    """
    tie, paper = real(tie, "tie"), real(k, "k") / 100
    game = bimatrix(hands(1, -1, tie), hands(1, -1, -tie), HANDS)
    return with_start(game, [[0.5, paper, 0.5 - paper], [0.5, 0.25, 0.25]])


@listed
def shapley() -> Game:
    """Shapley's 3x3 game, in which learning chases round six pure profiles."""
    payoff = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    return bimatrix(payoff, payoff, ("a", "b", "c"))


@listed
def jordan() -> Game:
    """Jordan's three-player pennies: 0 matches 1, 1 matches 2, and 2 mismatches 0."""
    return polymatrix(3, np.arange(3), np.array([1, 2, 0]), np.array([MATCH, MATCH, -MATCH]), SIDES)


@listed
def quasi_periodic() -> Game:
    """Three players with two actions each, whose replicator orbits mostly wind round nested tori.

    With p, q, r = 1 for heads and -1 for tails, tails pays nothing and heads pays the polynomials below.
    The last two players cycle quickly, and trade the size of their cycle slowly against the first player's
    strategy, as in a vortex ring. A few starts, near its axis or its rim, are chaotic or escape.
    """
    p, q, r = np.meshgrid(*[[1, -1]] * 3, indexing="ij")
    heads = -1 + 3 * q + 3 * r - 7 * q * r, 2 * p - 10 * r + 5 * p * r, 2 * p + 10 * q + 5 * p * q
    payoffs = (payoff * (own == 1) for payoff, own in zip(heads, (p, q, r)))
    return with_start(Game.normal_form(*payoffs, actions=SIDES), [0.5, 0.8, 0.8])
