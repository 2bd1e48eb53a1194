"""`nash` against reference answers, closed forms, and a brute-force search of the supports."""

import itertools
import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references import PUBLIC, cases, needs_public
from scipy import sparse

import bendixson as bx
from bendixson.theory.equilibria.enumeration import enumerate_all
from bendixson.theory.equilibria.logit import logit_equilibrium
from bendixson.theory.equilibria.normal_form import scaled
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.search import Budget

CHANGES = [(1, 0), (1e6, 0), (1e-6, 0), (1, 1e3), (1, -3.1), (np.pi, np.e)]


def assert_same_set(found, expected, atol=1e-8):
    found, expected = np.array([getattr(e, "x", e) for e in found], float), np.array(expected, float)
    assert found.shape == expected.shape
    assert abs(found[:, None] - expected).max(axis=2).min(axis=0).max() < atol


def assert_equilibria(game, found):
    """No pure deviation pays, by `Game.payoffs` alone."""
    assert len(found) > 0
    for x in [game.split(equilibrium.x) for equilibrium in found[:10]]:
        for player, count in enumerate(game.shape):
            deviations = [game.payoffs([*x[:player], pure, *x[player + 1 :]]) for pure in np.eye(count)]
            assert np.max(deviations, axis=0)[player] <= game.payoffs(x)[player] + 1e-8


def by_supports(game):
    """The equilibria of a polymatrix game that has no ties, from one linear system for each support."""
    matrix, owner = game.store.blocks.matrix.toarray(), np.repeat(np.eye(game.count), game.shape, axis=0)
    choices = [[s for s in itertools.product([False, True], repeat=n) if any(s)] for n in game.shape]
    for used in map(np.concatenate, itertools.product(*choices)):
        system = np.block([[matrix[used][:, used], -owner[used]], [owner[used].T, 0 * np.eye(game.count)]])
        if np.linalg.matrix_rank(system) == len(system):
            x = np.zeros(game.size)
            x[used], values = np.split(
                np.linalg.solve(system, np.arange(len(system)) >= used.sum()), [used.sum()]
            )
            if x[used].min() > 1e-9 and (matrix @ x <= owner @ values + 1e-9).all():
                yield x


def random_network(random, players, actions, draw=None):
    pairs = itertools.permutations(range(players), 2)
    return bx.Game.network({pair: (draw or random.random)((actions, actions)) for pair in pairs})


def check_reference(game, expected, scale, shift):
    found = bx.nash(bx.Game.normal_form(*(game.store.tensors * scale + shift)))
    assert found.complete
    assert_same_set(found, [np.concatenate(profile) for profile in expected])


@pytest.mark.parametrize(("scale", "shift"), CHANGES)
@pytest.mark.parametrize("case", cases("reports", task="nash"))
def test_reported_games_give_exactly_their_extreme_equilibria(case, scale, shift):
    check_reference(bx.Game.from_dict(case["game"]), case["expect"]["equilibria"], scale, shift)


@needs_public
@pytest.mark.parametrize(("scale", "shift"), CHANGES)
def test_public_two_player_games_give_exactly_their_extreme_equilibria(scale, shift):
    for name, facts in json.loads((PUBLIC / "expected.json").read_text()).items():
        if "equilibria" in facts:
            check_reference(bx.load(PUBLIC / name), facts["equilibria"], scale, shift)


@needs_public
def test_public_games_of_more_players_give_every_pure_equilibrium_and_at_least_one():
    for name, facts in json.loads((PUBLIC / "expected.json").read_text()).items():
        if len(facts.get("shape", ())) > 2:
            game = bx.load(PUBLIC / name)
            found = bx.nash(game, limit=facts["pure_equilibria"] + 1 if game.size > 10 else None)
            assert sum(set(e.x) <= {0, 1} for e in found) == facts["pure_equilibria"], name
            assert_equilibria(game, found)


@pytest.mark.parametrize("shape", [(3, 5), (6, 6), (7, 6)])
def test_random_two_player_games_agree_with_brute_force(shape):
    game = bx.Game.normal_form(*np.random.default_rng(1).random((2, *shape)))
    assert_same_set(bx.nash(game), list(by_supports(game)))


@pytest.mark.parametrize(("players", "actions"), [(3, 3), (4, 3), (7, 2)])
def test_small_networks_agree_with_brute_force(players, actions):
    game = random_network(np.random.default_rng(players), players, actions)
    found = bx.nash(game)
    assert found.complete
    assert_same_set(found, list(by_supports(game)))


def test_a_coordination_game_has_an_equilibrium_on_every_support():
    found = bx.nash(bx.Game.normal_form(np.eye(8), np.eye(8)))
    assert (len(found), found.complete, found.isolated) == (2**8 - 1, True, True)


def test_a_game_without_payoffs_is_one_component_of_all_pure_profiles():
    found = bx.nash(bx.Game.normal_form(np.zeros((7, 9)), np.zeros((7, 9))))
    assert found.components == (tuple(range(63)),)


def test_components_separate_a_segment_from_a_point():
    # Against the first column the row player is indifferent, and that column is best while p >= 1/3.
    game = bx.Game.normal_form([[1, 0], [1, 1]], [[2, 0], [0, 1]])
    found = bx.nash(game, exact=True)
    assert [e.exact for e in found] == [(1, 0, 1, 0), (Fraction(1, 3), Fraction(2, 3), 1, 0), (0, 1, 0, 1)]
    assert found.components == ((0, 1), (2,))


def test_a_difference_of_one_part_in_a_trillion_is_not_a_tie():
    found = bx.nash(bx.Game.normal_form([[1e12 + 1, 0], [1e12, 0]], [[1, 0], [1, 0]]))
    assert_same_set(found, [[1, 0, 1, 0]])


def test_a_very_rectangular_game_is_solved_completely():
    # The columns are tangents to a parabola, so none is dominated.
    slopes = np.linspace(-1, 1, 120)
    losses = np.array([slopes - slopes**2 / 2, -slopes - slopes**2 / 2])
    found = bx.nash(bx.Game.normal_form(-losses, losses))
    assert found.complete
    assert_allclose([e.x[:2] for e in found], [[0.5, 0.5]])


def test_a_population_has_only_its_symmetric_equilibria():
    hawk_dove = bx.nash(bx.Game.population([[-1, 2], [0, 1]]))
    assert hawk_dove.complete
    assert_same_set(hawk_dove, [[0.5, 0.5]])
    assert len(bx.nash(bx.Game.population(np.eye(4)))) == 2**4 - 1


def test_chains_agree_with_branch_and_bound_on_games_full_of_ties():
    random = np.random.default_rng(0)
    for _ in range(80):
        edges = {(i, int(random.integers(4))): random.integers(-1, 3, (2, 2)) for i in range(4)}
        game = bx.Game.network(edges)
        found, other = bx.nash(game, exact=True), enumerate_all(Polymatrix(game.store), Budget(60, 999), True)
        assert sorted(e.exact for e in found) == sorted(map(tuple, other.profiles))
        component = {found[i].exact: c for c, members in enumerate(found.components) for i in members}
        joined = {frozenset([i]) for i in range(len(found))}
        for link in other.links:
            assert len({component[tuple(other.profiles[i])] for i in link}) == 1
            touched = {part for part in joined if part & set(link)}
            joined = joined - touched | {frozenset().union(*touched)}
        assert len(joined) == len(found.components)


@pytest.mark.parametrize(("cells", "count"), [(5, 1), (6, 3), (20_001, 1), (20_000, 3)])
def test_a_ring_of_contrarians_alternates_only_if_it_is_even(cells, count):
    ring = sparse.csr_array((np.ones(cells), (np.arange(cells), np.roll(np.arange(cells), 1))))
    found = bx.nash(bx.Game.social(ring, [[0, 1], [3, 0]]))
    assert (len(found), found.complete, found.isolated) == (count, True, True)
    assert_allclose(found[count // 2].x[::2], 0.25)


def test_three_players_in_normal_form_have_the_irrational_equilibrium_that_algebra_gives():
    # Each is indifferent when the product of the other two probabilities is 1/2, and otherwise contrary.
    tensors = np.zeros((3, 2, 2, 2))
    for player in range(3):
        np.moveaxis(tensors[player], player, 0)[0] = [[-1, 1], [1, 1]]
    found = bx.nash(bx.Game.normal_form(*tensors))
    assert not found.complete
    assert min(abs(e.x[::2] - 0.5**0.5).max() for e in found) < 1e-12


@pytest.mark.parametrize("shape", [(3, 3, 3), (2, 2, 2, 2, 2), (6, 6, 6)])
def test_the_logit_path_alone_reaches_an_equilibrium(shape):
    for seed in range(3):
        game = bx.Game.normal_form(*np.random.default_rng(seed).random((len(shape), *shape)))
        x = logit_equilibrium(scaled(game.store), Budget(60, 1), seed)
        assert_equilibria(game, [bx.Equilibrium(x, None, None, None, game)])


def test_dominance_makes_a_three_player_answer_complete():
    contributions = 1 - np.indices((2, 2, 2))
    found = bx.nash(bx.Game.normal_form(*(contributions.sum(axis=0) ** 2 - 6 * contributions)))
    assert found.complete
    assert_same_set(found, [[0, 1] * 3])


@pytest.mark.parametrize(("players", "actions", "ties"), [(20, 3, False), (30, 3, True), (200, 2, False)])
def test_a_large_network_gets_an_equilibrium_and_no_claim_of_completeness(players, actions, ties):
    random = np.random.default_rng(0)
    game = random_network(random, players, actions, (lambda s: random.integers(2, size=s)) if ties else None)
    found = bx.nash(game, budget=120)
    assert not found.complete
    payoffs = np.reshape(game.store.matrix @ found[0].x, (players, actions))
    assert_allclose(payoffs.max(axis=1), found[0].payoffs, atol=1e-8)


def test_a_spent_budget_and_a_limit_are_both_reported():
    game = bx.Game.normal_form(np.eye(30), np.eye(30))
    for options, reason in [({"budget": 0.2}, "budget of 0.2 s"), ({"limit": 5}, "cut off at 5")]:
        found = bx.nash(game, **options)
        assert (found.complete, found.components) == (False, None)
        assert reason in found.reason
        assert_equilibria(game, found)
    assert len(found) == 5


def test_results_survive_pickling_and_are_strict_json():
    found = pickle.loads(pickle.dumps(bx.nash(bx.Game.population([[0, 1], [2, 0]]), exact=True)))
    assert json.loads(json.dumps(found.to_dict()))["equilibria"][0]["exact"] == ["1/3", "2/3"]
    assert_allclose(found.to_pandas()["welfare"], [2 / 3])
    assert not found[0].x.flags.writeable


@pytest.mark.parametrize("options", [{"budget": 0}, {"limit": 0}, {"seed": -1}])
def test_bad_options_are_named(options):
    with pytest.raises(bx.InputError, match=next(iter(options))):
        bx.nash(bx.Game.population([[1]]), **options)


def test_dominance_makes_a_large_network_complete():
    found = bx.nash(bx.Game.social(np.ones((300, 300)) - np.eye(300), [[3, 0], [5, 1]]))
    assert found.complete
    assert_same_set(found, [[0, 1] * 300])


def test_games_full_of_ties_agree_with_the_vertices_of_their_best_response_polytopes():
    def corners(payoff):
        """Each vertex but 0 of {z >= 0, payoff @ z <= 1}, with which of z and of the slacks vanish."""
        size = payoff.shape[1]
        normals, bounds = np.vstack([-np.eye(size), payoff]), np.arange(sum(payoff.shape)) >= size
        for tight in map(list, itertools.combinations(range(len(bounds)), size)):
            if abs(np.linalg.det(normals[tight])) > 0.5:
                z = np.linalg.solve(normals[tight], bounds[tight])
                if z.sum() > 1e-9 and (slack := bounds - normals @ z).min() > -1e-9:
                    yield tuple((z / z.sum()).round(10)), tuple(slack < 1e-9)

    for seed, (rows, columns) in enumerate([(4, 4)] * 8 + [(5, 5), (4, 9), (7, 6)]):
        a, b = np.random.default_rng(seed).integers(1, 4, (2, rows, columns))
        expected = [
            x + y
            for (x, first), (y, second) in itertools.product(set(corners(b.T)), set(corners(a)))
            if (np.array(first) | np.roll(second, rows)).all()
        ]
        assert_same_set(bx.nash(bx.Game.normal_form(a, b), budget=60), expected)


@pytest.mark.parametrize("alike", [True, False])
def test_a_network_too_large_for_one_table_gets_a_mixed_equilibrium(alike):
    random, cells = np.random.default_rng(0), 2_500
    meetings = np.repeat(np.arange(cells), 3), random.integers(cells, size=3 * cells)
    rewards = random.normal(size=(cells, 2, 2))
    meetings[1][:6], rewards[:2] = [1, 1, 1, 0, 0, 0], [np.eye(2), -np.eye(2)]  # These two must mix.
    graph = sparse.csr_array((np.ones(3 * cells), meetings))
    game = bx.Game.social(graph, [[0, 1], [2, 0]] if alike else rewards)
    (found,) = bx.nash(game, budget=120)
    assert 0 < found.x[found.x > 0].min() < 1
    assert_allclose(np.reshape(game.store.matrix @ found.x, (cells, 2)).max(axis=1), found.payoffs, atol=1e-8)
