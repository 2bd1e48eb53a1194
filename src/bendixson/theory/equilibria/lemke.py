"""Single equilibria of large polymatrix games, by Lemke's method.

A pure profile is the only equilibrium once all other actions carry a large handicap. The method follows
that equilibrium while the handicap shrinks to nothing. Each action's share of the handicap has a random
part, so the path meets no tie before its end, whatever ties the game has, and so it cannot cycle.

Paths from arbitrary profiles grow exponentially with the players, and their lengths vary widely. So the
handicaps come from a rough guess at an equilibrium, and a long path is dropped for a new one with a
higher allowance.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Floats, by_player, is_highest, normalised
from bendixson.theory.equilibria import pivoting
from bendixson.theory.equilibria.enumeration import WORK
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.search import Budget, Found

MOST_DENSE = 4_000
"""Actions in all beyond which the table takes too much memory."""
GUESS_STEP = 0.1
"""The share of the way to a best response that each round of guessing moves."""
FORESIGHT = 3.0
"""The rounds by which a guess extrapolates the payoffs, which damps their rotation."""
GUESSES_AT_ONCE = 8
MOST_ROUNDS = 3_000
SPARSE = 0.05
"""The density below which a sparse product is the faster."""
JITTER = 1e-5
"""The random part of a handicap, as a share of the payoffs' range."""
GROWTH = 1.03
"""The factor by which each new path may be longer than the one before."""


def some_equilibria(game: Polymatrix, budget: Budget, wanted: int, seed: int) -> Found:
    """The ends of random paths, until there are enough or time runs out."""
    found, random = Found([], "Lemke's method"), np.random.default_rng(seed)
    allowance = 3.0 * game.size
    for guess in _guesses(game, budget, random):
        x = _path_end(game, guess + JITTER * random.random(game.size), budget, int(allowance))
        if x is not None and game.is_equilibrium(x):
            found.extend([x], wanted)
        else:
            allowance *= GROWTH
        if len(found.profiles) >= wanted or budget.spent():
            break
    return found


def _guesses(game: Polymatrix, budget: Budget, random: np.random.Generator) -> Iterator[Floats]:
    """The actions' payoffs at the profiles of least regret that damped best responses pass, best first."""
    offsets, matrix = game.offsets, game.scaled.T.astype(np.float32)
    if np.count_nonzero(matrix) < matrix.size * SPARSE:
        matrix = sparse.csr_array(matrix)
    while True:
        x = game.normalised(random.exponential(size=(GUESSES_AT_ONCE, game.size))).astype(np.float32)
        before, least = x @ matrix, np.full(len(x), np.inf)
        guesses = before.copy()
        for _ in range(min(MOST_ROUNDS, game.size * (game.size - 32) // 110)):
            if budget.spent():
                break
            payoffs = x @ matrix
            regret = by_player(np.maximum, payoffs, offsets).sum(axis=1) - np.vecdot(x, payoffs)
            guesses[regret < least], least = payoffs[regret < least], np.minimum(regret, least)
            ahead, before = payoffs + FORESIGHT * (payoffs - before), payoffs
            best = is_highest(ahead, offsets).astype(np.float32)
            x += GUESS_STEP * (normalised(best, offsets) - x)
        yield from guesses[least.argsort()]


def _path_end(game: Polymatrix, guess: Floats, budget: Budget, allowance: int) -> Floats | None:
    """Follow the path on which each action is handicapped by how little it pays in `guess`."""
    size, pure = game.size, np.lexsort((-guess, game.owner))[game.offsets[:-1]]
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
