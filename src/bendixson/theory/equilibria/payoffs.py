"""Payoffs as Fractions, read so that scaling or shifting a game keeps its ties."""

import math
from fractions import Fraction

import numpy as np

from bendixson.model.arrays import Floats
from bendixson.model.stores import Blocks
from bendixson.theory.equilibria.search import ROUNDING, Numbers
from bendixson.theory.exact import DIGITS, rational, rationals

COINCIDENCE = 1e-2
"""The largest chance that a payoff lies on a lattice by accident, for the lattice to be believed."""


def intended(values: Floats) -> Numbers:
    """One player's payoffs as Fractions, with the ties that they had before any scaling and shifting.

    Short decimals and fractions stand for themselves. Other floats are moved, by rounding errors only,
    onto a coarse lattice between the least and the greatest, if they all lie on one.
    """
    distinct, places = np.unique(values, return_inverse=True)
    read = list(rationals(distinct))
    if len(read) > 2 and any(r.denominator > 10 ** (DIGITS / 2) and not _decimal(r) for r in read):
        read = _on_lattice(read) or read
    return np.array(read, dtype=object)[places].reshape(values.shape)


def _decimal(number: Fraction) -> bool:
    return Fraction(f"{float(number):.{DIGITS}g}") == number


def _on_lattice(ascending: list[Fraction]) -> list[Fraction] | None:
    low, high = ascending[0], ascending[-1]
    noise = ROUNDING * float(max(-low, high) / (high - low))
    finest = max(1, int(math.sqrt(COINCIDENCE / noise)))
    shares, common = [], 1
    for value in ascending:
        share = (value - low) / (high - low)
        shares.append(share.limit_denominator(finest))
        common = math.lcm(common, shares[-1].denominator)
        if common > finest or abs(shares[-1] - share) > noise:
            return None
    return [low + share * (high - low) for share in shares] if len(set(shares)) == len(shares) else None


def exact_payoffs(blocks: Blocks, player: int) -> tuple[dict[int, Numbers], Numbers]:
    """A player's weighted matrix against each opponent, and its own payoffs, as Fractions."""
    edges = range(blocks.indptr[player], blocks.indptr[player + 1])
    own = blocks.own[blocks.offsets[player] : blocks.offsets[player + 1]]
    parts = [blocks.block(player, edge) for edge in edges] + ([own[:, None]] if own.any() else [])
    if not parts:
        return {}, rationals(own)
    read = np.split(intended(np.hstack(parts)), np.cumsum([part.shape[1] for part in parts[:-1]]), axis=1)
    weights = [rational(blocks.weights[edge]) for edge in edges]
    total = sum(weights) if blocks.totals[player] != 1 else 1
    matrices = {int(blocks.against[e]): part * (w / total) for e, part, w in zip(edges, read, weights)}
    return matrices, read[-1][:, 0] if own.any() else rationals(own)
