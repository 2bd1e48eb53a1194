"""Single equilibria of large polymatrix games, by Lemke's method.

A pure profile is the only equilibrium once all other actions carry a large handicap. The method follows
that equilibrium while the handicap shrinks to nothing. Each action's share of the handicap has a random
part, so the path meets no tie before its end, whatever ties the game has, and so it cannot cycle.

Paths from arbitrary profiles grow exponentially with the players, and their lengths vary widely. So the
handicaps come from a rough guess at an equilibrium, and a long path is dropped for a new one with a
higher allowance.
"""

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.theory.equilibria import pivoting
from bendixson.theory.equilibria.enumeration import WORK
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.search import Budget, Found

GUESS_STEP = 0.03
"""The share of the way to a best response that each round of the guess moves."""
JITTER = 1e-4
"""The random part of a handicap, as a share of the payoffs' range."""
GROWTH = 1.05
"""The factor by which each new path may be longer than the one before."""


def some_equilibria(game: Polymatrix, budget: Budget, wanted: int, seed: int) -> Found:
    """The ends of random paths, until there are enough or time runs out."""
    found, random = Found([], "Lemke's method"), np.random.default_rng(seed)
    allowance = 4.0 * game.size
    while len(found.profiles) < wanted and not budget.spent():
        x = _path_end(game, _guess(game, random), budget, int(allowance))
        if x is not None and game.is_equilibrium(x):
            found.extend([x], wanted)
        else:
            allowance *= GROWTH
    return found


def _best(game: Polymatrix, payoffs: Floats) -> Ints:
    return np.lexsort((-payoffs, game.owner))[game.offsets[:-1]]


def _guess(game: Polymatrix, random: np.random.Generator) -> Floats:
    x = game.normalised(random.exponential(size=game.size))
    for _ in range(2 * game.size):
        best = _best(game, game.scaled @ x)
        x *= 1 - GUESS_STEP
        x[best] += GUESS_STEP
    return game.scaled @ x + JITTER * random.random(game.size)


def _path_end(game: Polymatrix, guess: Floats, budget: Budget, allowance: int) -> Floats | None:
    """Follow the path on which each action is handicapped by how little it pays in `guess`."""
    size, pure = game.size, _best(game, guess)
    table, basic, free = game.table(game.scaled, pure)
    table, free = np.vstack([table, guess[pure[game.owner]] - guess]), np.append(free, 2 * size)
    with budget.paused():
        from bendixson.theory.equilibria.compiled import follow

        follow(table, basic, free, 0, 0)
    column, status = size + 1, pivoting.ARRIVED if table[0].min() >= 0 else pivoting.RUNNING
    steps = min(allowance, max(1, 8 * WORK // size**2))
    for _ in range(0, allowance, steps):
        if status != pivoting.RUNNING or budget.spent():
            break
        column, status = follow(table, basic, free, column, steps)
    if status != pivoting.ARRIVED:
        return None
    variables = np.zeros(2 * size + 1)
    variables[basic] = np.where(table[0] > pivoting.TIE, table[0], 0)
    return game.normalised(variables[:size])
