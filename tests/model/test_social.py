import pickle

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import bendixson as bx

AGREE, DIFFER = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
WEIGHTS = np.array([[0, 1, 3], [2, 2, 0], [0, 0, 0]])


@pytest.mark.parametrize(
    "form",
    [np.array, np.ndarray.tolist, sparse.csr_matrix, sparse.coo_array, sparse.lil_array, nx.DiGraph],
)
def test_a_cell_is_paid_by_the_weighted_mean_of_its_neighbours(form):
    game = bx.Game.social(form(WEIGHTS), AGREE)
    met = [0.25 * 0.5 + 0.75 * 0.1, 0.5 * 1 + 0.5 * 0.5]
    assert_allclose(game.payoffs([1, 0.5, 0.1]), [met[0], 0.5, 0])
    assert_allclose(game.action_payoffs(game.profile([1, 0.5, 0.1]))[2], met[1])
    assert_array_equal(game.store.graph.toarray(), WEIGHTS)
    assert "keep their strategy: 1" in game.summary()


def test_repeated_pairs_add_up_and_a_loop_counts_once():
    graph = nx.MultiGraph([(2, 1), (1, 2), (1, 1, {"weight": 5})])
    game = bx.Game.social(graph, AGREE)
    assert game.players == (1, 2)
    assert game.store.graph.toarray().tolist() == [[5, 2], [2, 0]]


def test_the_users_matrix_is_left_alone():
    matrix = sparse.csr_array(([1.0, 0.0, 2.0], [1, 0, 1], [0, 3, 3]), shape=(2, 2))
    game = bx.Game.social(matrix, AGREE)
    assert game.store.weights.tolist() == [3]
    assert matrix.data.tolist() == [1, 0, 2] and matrix.data.flags.writeable


def test_every_way_to_give_rewards_makes_the_same_payoffs():
    graph = nx.path_graph("abc")
    kinds = dict(zip("abc", "xyx"))
    nx.set_node_attributes(graph, kinds, "tissue")
    by_type = {"x": AGREE, "y": DIFFER, "unused": AGREE}
    for rewards, types in [
        ([AGREE, DIFFER, AGREE], None),
        ({"c": AGREE, "b": DIFFER, "a": AGREE}, None),
        (by_type, None),
        (by_type, "tissue"),
        (by_type, kinds),
        (by_type, list("xyx")),
    ]:
        game = pickle.loads(pickle.dumps(bx.Game.social(graph, rewards, types=types)))
        assert_allclose(game.payoffs([1, 1, 0]), [1, 0.5, 0])


@pytest.mark.parametrize(
    ("graph", "rewards", "options", "message"),
    [
        ([[0, 1], [-2, 0]], AGREE, {}, "Cell 1 meets cell 0 with weight -2"),
        (sparse.coo_array(([3, -1], ([0, 0], [1, 1])), (2, 2)), AGREE, {}, "weight -1"),
        ([[0, np.nan], [1, 0]], AGREE, {}, "weight nan"),
        ([[1e308, 1e308], [1, 0]], AGREE, {}, "overflow"),
        (nx.Graph([("a", "b", {"weight": "x"})]), AGREE, {}, 'Cell "a" meets cell "b"'),
        (nx.Graph(), AGREE, {}, "no cells"),
        (nx.path_graph(2), AGREE, {"weight": "size"}, 'attribute "size"'),
        (np.ones((3, 2)), AGREE, {}, "square matrix"),
        (None, AGREE, {}, "NetworkX graph"),
        (WEIGHTS, {"x": AGREE}, {"types": list("xxy")}, 'Cell 2 has type "y", which has no rewards'),
        (WEIGHTS, {"x": AGREE}, {"types": {0: "x"}}, "Cell 1 has no type"),
        (WEIGHTS, {"x": AGREE}, {"types": [["x"], "x", "x"]}, "one entry for each"),
        (WEIGHTS, {0: AGREE, 1: AGREE}, {}, "Cell 2 has no rewards"),
        (WEIGHTS, {0: AGREE, 1: AGREE, 2: np.eye(3)}, {}, "cell 2 is 3x3"),
        (WEIGHTS, [[1, 2, 3], [4, 5, 6]], {}, "rewards is 2x3"),
        (WEIGHTS, [AGREE, AGREE], {}, "2 matrices for 3 cells"),
        (WEIGHTS, AGREE, {"actions": list("abc")}, "3 actions"),
    ],
)
def test_bad_input_names_the_cell(graph, rewards, options, message):
    with pytest.raises(bx.InputError, match=message):
        bx.Game.social(graph, rewards, **options)
