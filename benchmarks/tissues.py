"""`Gradient()` on a million cells, against a clipped Runge-Kutta on SciPy's sparse matrices at equal error.

The error is the root mean square over the cells at the end, against a run with far shorter steps. SciPy's
side gets the best of Heun's, Kutta's and the classical method, each with every stage clipped.
"""

import time

import numpy as np
from agents import tissue
from harness import Row, seconds, time_at
from scipy import sparse

import bendixson as bx

UNTIL, ERROR = 3.0, 1e-4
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
    mine = [point(lambda t=t: ours(game, start, t), exact) for t in (1e-2, 1e-3, 1e-4, 1e-5)]
    peers = {
        label: [point(lambda m=method, n=n: in_scipy(*field, start, m, n), exact) for n in (15, 45)]
        for label, method in METHODS.items()
    }
    best = min(peers, key=lambda label: time_at(peers[label], ERROR))
    job = f"Gradient, {name}, error {ERROR:.0e}"
    yield Row(job, time_at(mine, ERROR), "SciPy", time_at(peers[best], ERROR), f"clipped {best}")


def rows():
    yield from compared("1,000,000 cells that meet at random", tissue(10**6))
    yield from compared("1,000 x 1,000 lattice", bx.games.lattice(side=1000))
