"""Heteroclinic limits beyond cycles of pure profiles."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.limits.labelling import label

PAIRED = np.array([[0, 1, -3, 1], [1, 0, -3, 0], [0, 3, 0, -2], [-2, -1, 1, 0]])
"""Each action is invaded by the next, but the first two come to rest half and half."""


@pytest.mark.parametrize("rule", [bx.Replicator(), bx.FoReL(bx.Euclidean())], ids=str)
def test_a_cycle_passes_a_mixed_rest_point(rule):
    """Gaps close at the rate 1. A stay of 1 at the third action makes the next ones 3, 3, 6 and 6 + 12."""
    limit = bx.classify(bx.Game.population(PAIRED), rule, start=[0.3, 0.2, 0.1, 0.4])
    assert_allclose(limit.cycle, [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    assert "lasts 18 times" in limit.evidence


def test_two_cycles_with_unrelated_growth_make_a_network():
    """Their laps grow by 2^3 and 3^3, and no power of one is a power of the other."""
    rock_paper_scissors = [np.array([[0, -loss, 1], [1, 0, -loss], [-loss, 1, 0]]) for loss in (2, 3)]
    game = bx.Game.network({(i, i): payoff for i, payoff in enumerate(rock_paper_scissors)})
    limit = bx.classify(game)
    assert (limit.kind, limit.cycle) == ("heteroclinic", None) and "network" in limit.verdict()
    assert "network" in bx.basins(game, starts=4).summary()


def test_a_closed_orbit_beside_the_boundary_is_no_network():
    """With a loss of 1 the product of the shares is conserved, so stays never grow."""
    game = bx.Game.network(
        {(i, i): np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) * 2 ** (i / 2) for i in (0, 1)}
    )
    states = np.array([[0, -3e10, -1e10, 0, -2e10, -1e10]])
    rule, x = bx.Replicator(), np.array([[1.0, 0, 0, 1, 0, 0]])
    assert label(game, rule, x, budget=0.01, resumed=(rule.flow(game), states)).each()[0].kind == "undecided"


def stirred_pennies(damping):
    """With the means u and w of ±1, the gaps follow w + u / 2 and -(u + (1 / 2 + damping) w) / 4.

    So the energy of pennies changes by (u^2 - w^2) / 2 - damping w^2. Far out the first term counts only at
    switches, where w is the slower to turn, so it adds a constant to each lap. The second takes off a share.
    """
    match = np.array([[1, -1], [-1, 1]]) / 2
    edges = {(0, 0): match / 2, (0, 1): match, (1, 0): -match / 4, (1, 1): -(0.5 + damping) * match / 4}
    return bx.classify(bx.Game.network(edges), start=[0.7, 0.6])


def test_laps_that_grow_by_a_constant_near_the_cycle():
    limit = stirred_pennies(0.0)
    assert limit.kind == "heteroclinic"
    assert_allclose(limit.cycle[:, ::2], [[1, 1], [1, 0], [0, 0], [0, 1]])


def test_a_slight_damping_stops_their_growth():
    assert stirred_pennies(1e-6).kind in ("periodic", "undecided")
