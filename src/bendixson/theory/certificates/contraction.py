import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.theory.certificates.scope import Scope, UnmetError
from bendixson.theory.certificates.theorem import CELLS_PAPER, CONVERGES, Family, Finding, theorem
from bendixson.theory.exact import rationals
from bendixson.theory.structure.algebra import positive_on
from bendixson.theory.structure.network import Network
from bendixson.theory.structure.signs import ROUNDING

SEARCH_STEPS = 300


@theorem(
    "contraction",
    Family.ENTROPIC,
    Family.GRADIENT,
    source=f"a Lyapunov function, in place of Theorem 3 of {CELLS_PAPER}",
    allows=CONVERGES,
)
def contraction(scope: Scope) -> Finding:
    """If DA + A'D is negative definite for a positive diagonal D, the divergence from equilibrium falls."""
    scope.require_interaction()
    scope.require(scope.graph.hears_itself, lambda i: f"{scope.name(i)} does not play against itself")
    network = scope.require_network()
    dominant = ~scope.graph.with_any(~_diagonally_dominant(network))
    found = scope.require_each(lambda players: (players, _weights(network, players)), spared=dominant)
    return Finding(
        "Any move lowers its own weighted payoff, so play converges to the only equilibrium.",
        {
            "diagonally_dominant": scope.setting.names(np.flatnonzero(dominant & scope.players)),
            "components": [{"players": scope.setting.names(players), "weights": d} for players, d in found],
        },
    )


def _diagonally_dominant(network: Network) -> Bools:
    """The two-action players whose entry on A's diagonal is negative and outweighs the rest of its row.

    A matrix of such rows always has a D.
    """
    couplings, count = network.couplings, len(network.counts)
    terms = np.where(couplings.paid == couplings.against, couplings.crosses, abs(couplings.crosses))
    sizes = np.bincount(couplings.paid, couplings.weights * abs(couplings.corners).sum(axis=0), count)
    margins = (np.diff(network.blocks.indptr) + 4) * ROUNDING * sizes
    return (np.bincount(couplings.paid, couplings.weights * terms, count) < -margins) & (network.counts == 2)


def _weights(network: Network, players: Ints) -> Floats:
    """Search for D in floats, and confirm it in rationals."""
    matrix = network.system(players)[0]
    owners = np.repeat(np.arange(len(players)), network.counts[players] - 1)
    weights = _search(matrix.astype(float), owners)
    if weights is not None:
        weighted = rationals(weights)[owners, None] * matrix
        if positive_on(-(weighted + weighted.T), len(matrix)) is not None:
            return weights
    raise UnmetError("no weights were found that make DA + A'D negative definite")


def _search(matrix: Floats, owners: Ints) -> Floats | None:
    """Descend the top eigenvalue of DA + A'D, which is convex in D."""
    if np.diag(matrix).max() >= 0 or np.linalg.eigvals(matrix).real.max() >= 0:
        return None
    weights = 1 / np.bincount(owners, -np.diag(matrix))
    for step in range(1, SEARCH_STEPS if len(weights) > 1 else 2):
        weighted = weights[owners, None] * matrix
        scales = np.sqrt(-np.diag(weighted))  # A congruence keeps the signs and evens out the sizes.
        values, vectors = np.linalg.eigh((weighted + weighted.T) / np.outer(scales, scales))
        if values[-1] < 0:
            return weights / weights.max()
        top = vectors[:, -1] / scales
        slopes = np.bincount(owners, top * (weighted @ top) - values[-1] / 2 * vectors[:, -1] ** 2)
        weights = weights * np.exp(-slopes / max(abs(slopes).max(), ROUNDING) / np.sqrt(step))
    return None
