import numpy as np
from numpy.testing import assert_allclose
from scipy import sparse, stats

from bendixson.engine.random import HALF, bits, fraction, neighbours, replicate_keys


def test_draws_are_those_of_splitmix64():
    state, expected = 1234567, []
    for _ in range(5):
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        expected.append(z ^ z >> 31)
    assert bits(np.array([1234567], dtype=np.uint64), np.arange(5)).tolist() == expected


def test_draws_are_uniform_and_unrelated_across_replicates_rounds_and_agents():
    draws = fraction(bits(bits(replicate_keys(0, 60)[:, None], np.arange(60))[..., None], np.arange(60)))
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 0.001
    for axis in range(3):
        assert abs(np.corrcoef(draws.ravel(), np.roll(draws, 1, axis).ravel())[0, 1]) < 4 / 60**1.5


def test_alias_tables_give_each_neighbour_its_share_of_the_weight():
    chance = np.random.default_rng(0)
    weights = np.exp(5 * chance.normal(size=(40, 40))) * (chance.random((40, 40)) < 0.4)
    graph = sparse.csr_array(weights)
    kept, aliases = neighbours(graph.indptr, graph.indices, graph.data).aliases.T
    rows, found = graph.tocoo().row, np.zeros((40, 40))
    np.add.at(found, (rows, graph.indices), kept / HALF)
    np.add.at(found, (rows, aliases), 1 - kept / HALF)
    assert_allclose(found / np.diff(graph.indptr)[:, None], weights / weights.sum(axis=1)[:, None], atol=1e-9)
