"""Each witness is checked against its definition, and each counterexample gets no certificate."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from references import cases
from scipy import sparse
from scipy.linalg import expm

import bendixson as bx

MATCH = np.array([[1, -1], [-1, 1]])
CELLS = {case.id: case.values[0]["game"] for case in cases("cells")}


def certified(game, name, rule=None):
    certificate = bx.predict(game, rule).certificate(name)
    return None if certificate is None or certificate.after_dominance else certificate


def ring(*matrices, **options):
    return bx.Game.network({(i, (i - 1) % len(matrices)): m for i, m in enumerate(matrices)}, **options)


def linear_system(game):
    """A and c of p' = A p + c, by evaluating the payoffs at the corners."""

    def drive(p):
        return -np.diff(game.action_payoffs(game.profile(p)).reshape(-1, 2))[:, 0]

    constant = drive(np.zeros(game.count))
    return np.column_stack([drive(corner) - constant for corner in np.eye(game.count)]), constant


@pytest.mark.parametrize("seed", range(5))
def test_the_acyclic_order_puts_every_player_after_those_it_hears(seed):
    random = np.random.default_rng(seed)
    order = random.permutation(30).tolist()
    edges = {(i, j): MATCH for j, i in itertools.combinations(order, 2) if random.random() < 0.15}
    found = list(certified(bx.Game.network(edges), "acyclic").witness["order"])
    assert all(found.index(heard) < found.index(listener) for listener, heard in edges)


def test_influence_is_decided_on_the_decimals_that_were_typed():
    additive = [[0.3, 0.5], [0.1, 0.3]]
    assert 0.3 - 0.1 != 0.5 - 0.3
    assert certified(ring(additive, MATCH, MATCH), "acyclic")
    assert not certified(ring([[1e20, 1e20], [1, 2]], MATCH, MATCH), "acyclic")


def test_a_tie_with_own_payoffs_is_weak_dominance_and_a_near_tie_is_not():
    def game(own):
        return ring([[0.1, 1], [0.3, 0]], MATCH, own={0: [own, 0]})

    assert bx.predict(game(0.2)).possible == {"equilibrium"}
    assert "periodic" in bx.predict(game(np.nextafter(0.2, 0))).possible


@pytest.mark.parametrize("seed", range(20))
def test_dominance_removes_what_a_search_of_all_profiles_removes(seed):
    random = np.random.default_rng(seed)
    shape = random.integers(2, 4, 2 + seed % 2)
    payoffs = [random.integers(0, 4, shape) + axis for axis in np.indices(shape)]
    left = [list(range(count)) for count in shape]
    for _, i in itertools.product(range(sum(shape)), range(len(shape))):
        rows = np.moveaxis(payoffs[i][np.ix_(*left)], i, 0)
        left[i] = [a for a, row in zip(left[i], rows) if not any((other > row).all() for other in rows)]
    game = bx.Game.normal_form(*payoffs)
    certificate = certified(game, "iterated dominance")
    rounds = certificate.witness["rounds"] if certificate else np.zeros(game.size)
    assert [np.flatnonzero(part == 0).tolist() for part in game.split(rounds)] == left


@pytest.mark.parametrize("shape", [(3, 4), (2, 3, 2)])
def test_the_weighted_potential_gives_every_gain(shape):
    random = np.random.default_rng(1)
    common = random.integers(-9, 9, shape)
    payoffs = [
        (common * (i + 2) + random.integers(-9, 9, shape).take([0], axis=i)) / 10 for i in range(len(shape))
    ]
    witness = certified(bx.Game.normal_form(*payoffs), "potential").witness
    for i, weight in enumerate(witness["weights"]):
        assert np.diff(witness["potential"], axis=i) == pytest.approx(weight * np.diff(payoffs[i], axis=i))
    payoffs[0].flat[0] += 1e-11
    assert not certified(bx.Game.normal_form(*payoffs), "potential")


def test_weights_round_a_loop_must_multiply_out_exactly():
    def game(last):
        return bx.Game.social(np.array([[0, 0.1, 0.3], [0.2, 0, 0.7], [0.6, last, 0]]), MATCH)

    assert Fraction("0.1") * Fraction("0.7") * Fraction("0.6") == Fraction("0.3") * Fraction(
        "0.2"
    ) * Fraction("0.7")
    hessian = certified(game(0.7), "potential").witness["hessian"]
    assert hessian == pytest.approx(hessian.T)
    assert not certified(game(np.nextafter(0.7, 1)), "potential")


def test_a_potential_does_not_cover_a_step_that_overshoots():
    game = bx.Game.social(np.ones((3, 3)) - np.eye(3), -MATCH)  # The lowest eigenvalue is -4.
    assert certified(game, "potential", bx.GradientSteps(0.49))
    assert "periodic" in bx.predict(game, bx.GradientSteps(0.5)).possible
    game = bx.Game.social(np.ones((3, 3)) - np.eye(3), MATCH)  # Here it is -2, and the highest is 4.
    assert certified(game, "potential", bx.GradientSteps(0.9))


@pytest.mark.parametrize(
    "name",
    ["theorem-3-hurwitz-clamped-cycle", "positive-ring-6-pulse", "proposition-1-fails-off-the-ring"],
)
def test_counterexamples_to_convergence_are_not_said_to_converge(name):
    prediction = bx.predict(bx.Game.from_dict(CELLS[name]))
    assert "periodic" in prediction.possible
    assert all("periodic" in certificate.allows for certificate in prediction.certificates)


def test_the_contraction_weights_make_a_negative_definite_matrix():
    matrix = np.array([[-1, 9, 0], [0, -1, 9], [-0.005, 0, -1]])
    game = bx.Game.network({(i, j): [[matrix[i, j], 0], [0, 0]] for i in range(3) for j in range(3)})
    weighted = certified(game, "contraction").witness["components"][0]["weights"][:, None] * matrix
    assert np.linalg.eigvalsh(matrix + matrix.T).max() > 0 > np.linalg.eigvalsh(weighted + weighted.T).max()


def test_a_large_graph_with_strong_self_meetings_contracts():
    graph = sparse.eye_array(500, k=1) + sparse.eye_array(500, k=-499) + 2 * sparse.eye_array(500)
    assert bx.predict(bx.Game.social(graph, -MATCH)).possible == {"equilibrium"}


@pytest.mark.parametrize(
    "game",
    [
        bx.games.sato(),
        bx.Game.normal_form([[3, 0], [1, 2]], [[4, 10], [8, 6]]),
        bx.Game.normal_form([[1, 1, -50], [-1, -1, 50]], [[-1, -1, 50], [1, 1, -50]]),
        bx.Game.population([[0, -1, 2], [1, 0, -3], [-2, 3, 0]]),
        bx.Game.network({(i, (i + s) % 100): s * MATCH for i in range(100) for s in (1, -1)}),
    ],
)
def test_the_recurrence_witness_is_an_interior_equilibrium(game):
    x = certified(game, "recurrence").witness["equilibrium"]
    assert x.min() > 0
    assert all(np.ptp(payoffs) < 1e-12 for payoffs in game.split(game.action_payoffs(x)))


def test_a_zero_sum_game_with_no_interior_equilibrium_is_not_recurrent():
    payoff = np.array([[0, 1], [-1, 5]])
    prediction = bx.predict(bx.Game.normal_form(payoff, 7 - payoff))
    assert prediction.certificate("zero-sum")
    assert not prediction.certificate("recurrence")


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (bx.games.experiment_1(), "centre"),
        (bx.Game.from_dict(CELLS["theorem-6-ring-4"]), "centre"),
        (bx.Game.from_dict(CELLS["theorem-6-ring-4"]), "ring centre"),
        (bx.Game.from_dict(CELLS["theorem-6-ring-2"]), "ring centre"),
        (ring(*[[[k + 1, 0], [0, 2]] for k in range(5)], -MATCH), "ring centre"),
    ],
)
def test_the_cycling_start_returns_after_its_period_without_touching_a_wall(game, name):
    witness = certified(game, name, bx.Gradient()).witness
    matrix, constant = linear_system(game)
    flow = np.vstack([np.column_stack([matrix, constant]), np.zeros(game.count + 1)])
    start = np.append(witness["start"][::2], 1)
    orbit = np.array([(expm(flow * t) @ start)[:-1] for t in np.linspace(0, witness["period"], 21)])
    assert orbit[-1] == pytest.approx(orbit[0], abs=1e-9)
    assert 0 < orbit.min() < orbit.max() < 1
    assert abs(orbit[10] - orbit[0]).max() > 0.05


@pytest.mark.parametrize(("players", "sign"), list(itertools.product(range(2, 11), (1, -1))))
def test_rings_have_a_centre_exactly_when_an_eigenvalue_is_imaginary(players, sign):
    prediction = bx.predict(ring(*[MATCH] * (players - 1), sign * MATCH), bx.Gradient())
    expected = 1j**players == sign
    assert bool(prediction.certificate("ring centre")) == bool(prediction.certificate("centre")) == expected
    assert bool(prediction.certificate("sign balance")) == (sign > 0)


def test_eigenvalues_just_off_the_axis_make_no_centre():
    game = bx.Game.network({(0, 1): MATCH, (1, 0): -MATCH, (0, 0): 1e-12 * MATCH})
    assert not certified(game, "centre", bx.Gradient())


@pytest.mark.parametrize(
    ("payoff", "states"),
    [
        ([[-1, 4], [0, 2]], [[2 / 3, 1 / 3]]),
        ([[2, 0], [0, 1]], [[1, 0], [0, 1]]),
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], []),
        ([[0, -1, 2], [2, 0, -1], [-1, 2, 0]], [[1 / 3] * 3]),
        ([[0, 0, 0], [0, -1, -5], [0, 0, -1]], [[1, 0, 0]]),  # Stable, though not negative definite.
        ([[0, 0, 0], [0, -1, 2], [0, 0, -1]], []),  # Each rival fails alone, but their mixture is neutral.
    ],
)
def test_evolutionarily_stable_states(payoff, states):
    certificate = certified(bx.Game.population(payoff), "evolutionarily stable states")
    assert (certificate.witness["states"] if certificate else np.zeros(0)) == pytest.approx(np.array(states))


@pytest.mark.parametrize("seed", range(40))
def test_the_welfare_bound_is_the_worst_nash_welfare(seed):
    random = np.random.default_rng(seed)
    payoffs = random.integers(0, 3, (2 + seed % 4, 2, 2)) * np.array([[1, 0], [0, 1]])
    payoffs = np.where(random.random((len(payoffs), 1, 1)) < 0.5, payoffs, -payoffs)
    game = ring(*payoffs, own={0: random.integers(0, 2, 2)})
    worst = min(equilibrium.payoffs.sum() for equilibrium in bx.nash(game))
    assert certified(game, "welfare guarantee").bound == pytest.approx(worst)


def test_the_welfare_guarantee_needs_the_condition_on_the_columns():
    assert certified(bx.games.asymmetric_pennies(5, 3), "welfare guarantee").bound == pytest.approx(5 * 3 / 4)
    assert not certified(ring(*[[[-10, 1], [-2, 0]]] * 3), "welfare guarantee")


def test_the_welfare_guarantee_counts_payoffs_that_change_no_gain():
    edges = {(0, 2): -MATCH, (1, 0): -MATCH, (2, 1): -MATCH, (0, 1): [[0, 9], [0, 9]]}
    assert not certified(bx.Game.network(edges), "welfare guarantee")


def test_the_minimax_guarantee_is_against_correlated_opponents_and_needs_no_self_play():
    a, b, c = np.indices((2, 2, 2))
    loses = -1.0 * ((b == c) & (a != b))  # Independent opponents can hold the first player only to -1/4.
    certificate = certified(bx.Game.normal_form(loses, 0 * a, 0 * a), "minimax guarantee")
    assert certificate.bound == pytest.approx(-1 / 2)
    assert not certified(bx.games.hawk_dove(), "minimax guarantee")
