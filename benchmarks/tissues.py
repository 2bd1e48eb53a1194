"""`Gradient()` on a million cells, against a clipped Runge-Kutta on SciPy's sparse matrices at equal error.

The error is the root mean square over the cells at the end, against a run with far shorter steps. SciPy's
side gets the best of Heun's, Kutta's and the classical method, each with every stage clipped.
"""

import time

import numpy as np
from agents import tissue
from harness import Row, seconds, time_at
from scipy import sparse
from scipy.integrate import solve_ivp
from scipy.special import expit, logit

import bendixson as bx

UNTIL, ERRORS = 3.0, (1e-4, 2e-5)
METHODS = {
    "Heun": [[1.0], [1 / 2, 1 / 2]],
    "Kutta": [[1 / 2], [-1.0, 2.0], [1 / 6, 2 / 3, 1 / 6]],
    "RK4": [[1 / 2], [0, 1 / 2], [0, 0, 1.0], [1 / 6, 1 / 3, 1 / 3, 1 / 6]],
}


def field_of(game):
    """The matrix and the constant of `p' = matrix @ p + constant`."""
    store = game.store
    gaps = (store.rewards[:, 0] - store.rewards[:, 1])[store.reward_of]
    matrix = sparse.csr_array(sparse.diags_array((gaps[:, 0] - gaps[:, 1]) / store.totals) @ store.graph)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix.sorted_indices(), gaps[:, 1].copy()


def in_scipy(matrix, constant, p, method, steps):
    for _ in range(steps):
        point, slopes = p, []
        for weights in method:
            slopes.append(matrix @ point)
            slopes[-1] += constant
            point = p.copy()
            for weight, slope in zip(weights, slopes):
                if weight:
                    point += (weight * UNTIL / steps) * slope
            np.clip(point, 0, 1, out=point)
        p = point
    return p


def ours(game, start, tolerance, threads=1):
    return bx.simulate(game, start=start, times=[UNTIL], tolerance=tolerance, threads=threads).final[::2]


def point(run, exact):
    """The error of a run, and its seconds."""
    began = time.process_time()
    end = run()
    return np.sqrt(np.mean((end - exact) ** 2)), time.process_time() - began


def compared(name, game):
    start, field = np.random.default_rng(1).random(game.count), field_of(game)
    exact = in_scipy(*field, start, METHODS["Kutta"], 150)
    ours(game, start, 1e-2)
    mine = [point(lambda t=t: ours(game, start, t), exact) for t in (1e-3, 1e-4, 2e-5, 4e-6)]
    peers = {
        label: [point(lambda m=method, n=n: in_scipy(*field, start, m, n), exact) for n in (15, 45, 100)]
        for label, method in METHODS.items()
    }
    for error in ERRORS:
        best = min(peers, key=lambda label, error=error: time_at(peers[label], error))
        job = f"Gradient, {name}, error {error:.0e}"
        yield Row(job, time_at(mine, error), "SciPy", time_at(peers[best], error), f"clipped {best}")


def replicator(game):
    """SciPy's DOP853 on the gaps in scores. At these tolerances the two sides agree to about 1e-10."""
    start, (matrix, constant) = np.random.default_rng(1).random(game.count), field_of(game)

    def theirs():
        def slope(_, gaps):
            return matrix @ expit(gaps) + constant

        solve_ivp(slope, (0, UNTIL), logit(start), "DOP853", [UNTIL], rtol=1e-13, atol=1e-10)

    mine = seconds(lambda: bx.simulate(game, bx.Replicator(), start=start, times=[UNTIL], threads=1), 2)
    return Row(f"Replicator, one orbit of {game.count:,} cells", mine, "SciPy", seconds(theirs, 2), "DOP853")


def rows():
    game = tissue(10**6)
    yield from compared("1,000,000 cells that meet at random", game)
    yield from compared("1,000 x 1,000 lattice", bx.games.lattice(side=1000))
    start = np.random.default_rng(1).random(game.count)
    one, two = (seconds(lambda n=n: ours(game, start, None, n), 2, time.perf_counter) for n in (1, 2))
    yield Row("Gradient, 1,000,000 cells, two threads", two, "one thread", one)
    yield replicator(game)
