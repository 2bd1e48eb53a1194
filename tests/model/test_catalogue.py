import inspect
import itertools
import math

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import odeint

import bendixson as bx


def test_every_builder_is_public_under_its_name():
    for name, build in bx.games.CATALOGUE.items():
        assert getattr(bx.games, name.replace("-", "_")) is build
        assert build().name == name


@pytest.mark.parametrize("build", bx.games.CATALOGUE.values(), ids=bx.games.CATALOGUE)
def test_a_bad_parameter_is_an_input_error(build):
    for parameter, value in itertools.product(inspect.signature(build).parameters, ["x", math.nan, [1]]):
        with pytest.raises(bx.InputError):
            build(**{parameter: value})


def test_a_game_past_the_limit_is_refused():
    with pytest.raises(bx.InputError, match="smaller"):
        bx.games.lattice(side=10**6)


def test_asymmetric_pennies_follow_the_corrected_equation():
    game, x = bx.games.asymmetric_pennies(players=7, p=2), np.linspace(0.1, 0.7, 7)
    v = game.action_payoffs(game.profile(x))
    assert_allclose(v[::2] - v[1::2], 1 - 3 * np.roll(x, 1), atol=1e-15)


def test_matched_mismatched_pennies_pay_everyone_at_their_pure_equilibria():
    game = bx.games.matched_mismatched_pennies()
    assert game.payoffs([1, 1, 0, 0]).tolist() == game.payoffs([0, 0, 1, 1]).tolist() == [1, 1, 1, 1]


def test_experiment_1_has_the_papers_eigenvalues():
    game = bx.games.experiment_1()
    gaps = np.array([np.diff(game.action_payoffs(game.profile(x)))[::2] for x in np.eye(5, 4)])
    assert_allclose(sorted(np.linalg.eigvals(gaps[:4] - gaps[4]).imag), [-2, 0, 0, 2], atol=1e-7)
    assert_allclose(game.start[::2], 0.55)


def test_random_networks_have_the_structure_in_their_names():
    zero_sum, potential = bx.games.random_zero_sum(20), bx.games.random_potential(20)
    assert_allclose((zero_sum.store.matrix + zero_sum.store.matrix.T).toarray(), 0)
    assert_allclose((potential.store.matrix - potential.store.matrix.T).toarray(), 0)
    assert nx.is_strongly_connected(nx.DiGraph(zero_sum.store.influence))
    assert nx.is_arborescence(nx.DiGraph(bx.games.random_tree(30).store.influence.T))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_neighbours_on_a_lattice_are_one_step_apart(dimensions):
    game = bx.games.lattice(5, dimensions, mismatchers=0.4)
    steps = abs(game.positions[game.store.paid] - game.positions[game.store.against])
    assert (np.minimum(steps, 5 - steps).sum(axis=1) == 1).all()
    assert (np.diff(game.store.indptr) == 2 * dimensions).all()
    assert game.store.reward_of.mean() == 0.4


def test_degrees_of_a_scale_free_tissue_follow_barabasi_and_albert():
    degrees = bx.games.scale_free(50_000, links=2).store.totals
    assert_allclose([np.mean(degrees >= k) for k in (3, 10)], [6 / (3 * 4), 6 / (10 * 11)], rtol=0.05)


def test_a_small_world_without_rewiring_is_a_circulant_graph():
    graph = bx.games.small_world(9, reach=2, rewire=0).store.graph
    assert (graph.toarray() == nx.to_numpy_array(nx.circulant_graph(9, [1, 2]), range(9))).all()


def test_the_quasi_periodic_game_winds_round_a_torus():
    game = bx.games.quasi_periodic()
    a, b, c = (-np.diff(tensor, axis=i).squeeze(i) for i, tensor in enumerate(game.store.tensors))

    def field(z, _):
        x, y, w = 0.5 + 0.5 * np.multiply.outer(np.tanh(z / 2), [1, -1])
        return y @ a @ w, x @ b @ w, x @ c @ y

    z = odeint(field, np.log(game.start[::2] / game.start[1::2]), np.linspace(0, 600, 12_001), rtol=1e-8)[1:]
    u = (np.arange(6000) + 0.5) / 6000
    first, second = np.average((z**2).sum(axis=1).reshape(2, -1), axis=1, weights=np.exp(-1 / (u * (1 - u))))
    assert_allclose(first, second, rtol=1e-2)
    section = z[:-1][(z[:-1, 1] < 0) & (z[1:, 1] >= 0), 0]
    assert np.diff(np.sort(section)).max() < 0.05 * np.ptp(section), "the section is a curve, not some points"
