import json
import pickle
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from references import cases
from scipy import sparse

import bendixson as bx
from bendixson.dynamics.rule import Rule
from bendixson.theory.predict import possible_kinds

ANY = {"equilibrium", "periodic", "heteroclinic", "torus", "chaotic"}
MATCH = np.array([[1, -1], [-1, 1]])
REGULARIZERS = {"entropy": bx.Entropy(), "log-barrier": bx.LogBarrier(), "euclidean": bx.Euclidean()}


def regularizer(name):
    if isinstance(name, list):
        return [regularizer(each) for each in name]
    return bx.Tsallis(name["tsallis"]) if isinstance(name, dict) else REGULARIZERS[name]


def names(prediction):
    return {certificate.name for certificate in prediction.certificates}


def reason(prediction, name):
    return next(unmet.reason for unmet in prediction.unmet if unmet.name == name)


def in_normal_form(game):
    profiles = np.array(list(np.ndindex(game.shape)))
    x = np.hstack([np.eye(count)[column] for count, column in zip(game.shape, profiles.T)])
    return bx.Game.normal_form(*game.player_payoffs(x).T.reshape(game.count, *game.shape))


def random_network(random, players, actions=2, density=0.35):
    pairs = [(i, j) for i in range(players) for j in range(players) if i != j and random.random() < density]
    edges = {pair: random.integers(-2, 3, (actions, actions)) for pair in pairs}
    return edges, {i: random.integers(-1, 2, actions) for i in range(players)}


@pytest.mark.parametrize(
    "case", [c for c in cases("forel") + cases("cells") if "kind" in c.values[0]["truth"]]
)
def test_the_true_kind_of_a_reference_orbit_is_possible(case):
    game, kind = bx.Game.from_dict(case["game"]), case["truth"]["kind"]
    rule = bx.Gradient() if "meets" in case["game"] else bx.FoReL(regularizer(case["rule"]["regularizer"]))
    start = game.profile(case["start"])
    possible = bx.predict(game, rule, start=start).possible
    assert kind in possible
    assert possible <= possible_kinds(game, rule, start)[0] <= ANY
    if start.all():
        assert possible <= bx.predict(game, rule).possible


def test_a_ring_has_no_chaos_and_the_gap_in_the_proof_is_stated():
    game = bx.games.asymmetric_pennies(5)
    prediction = bx.predict(game)
    certificate = prediction.certificate("Poincaré-Bendixson")
    assert prediction.possible == {"equilibrium", "periodic", "heteroclinic"}
    assert "bounded" in certificate.gap
    assert list(certificate.witness["root_cycle"]) == [0, 1, 2, 3, 4]
    assert possible_kinds(game, bx.Replicator(), None) == (ANY, ())


def test_a_failed_hypothesis_is_named_with_its_place():
    edges = {("A", "C"): MATCH, ("B", "A"): MATCH, ("C", "A"): -MATCH, ("C", "B"): MATCH}
    assert '"C" has two predecessors' in reason(bx.predict(bx.Game.network(edges)), "Poincaré-Bendixson")
    assert "3 actions" in reason(bx.predict(bx.games.shapley()), "Poincaré-Bendixson")


@pytest.mark.parametrize("rule", [bx.Replicator(), bx.FoReL(bx.LogBarrier()), bx.Gradient()])
def test_pennies_rest_only_at_the_centre(rule):
    game = bx.games.matching_pennies()
    assert bx.predict(game, rule).possible == {"equilibrium", "periodic"}
    assert bx.predict(game, rule, start=[0.50001, 0.5]).possible == {"periodic"}
    assert "equilibrium" in bx.predict(game, rule, start=[0.5, 0.5]).possible


def test_two_periodic_components_may_make_a_torus_but_one_may_not():
    game = bx.games.torus()
    assert bx.predict(game, start=[0.8, 0.6, 0.8, 0.6]).possible == {"periodic", "torus"}
    assert bx.predict(game, start=[0.8, 0.6, 1, 0.6]).possible == {"periodic"}


def test_a_pure_player_splits_the_game_only_under_a_steep_rule():
    game, start = bx.games.asymmetric_pennies(3), [1, 0.7, 0.2]
    prediction = bx.predict(game, start=start)
    assert prediction.possible == {"equilibrium"}
    assert list(prediction.certificate("invariant face").witness["pure_players"]) == [0]
    assert not names(prediction) & {"welfare guarantee", "minimax guarantee"}
    assert "periodic" in bx.predict(game, bx.Gradient(), start=start).possible


def test_a_dominant_action_that_is_never_played_does_not_settle_the_game():
    rows = np.array([[1, -1], [-1, 1], [5, 5]])
    game, start = bx.Game.normal_form(rows, -rows * [[1], [1], [0]]), [[0.8, 0.2, 0], [0.6, 0.4]]
    assert bx.predict(game).possible == {"equilibrium"}
    assert bx.predict(game, start=start).possible == {"periodic"}
    assert "periodic" in bx.predict(game, bx.FoReL([bx.Entropy(), bx.Euclidean()]), start=start).possible


def test_the_game_left_by_dominance_is_used_only_if_dominated_actions_die_fast():
    rows = np.array([[1, -1], [-1, 1], [-5, -3]])
    game = bx.Game.normal_form(rows, [[-1, 1], [1, -1], [0, 7]])
    assert bx.predict(game).possible == {"equilibrium", "periodic"}
    assert bx.predict(game, bx.FoReL(bx.LogBarrier())).possible == ANY
    assert "iterated dominance" not in names(bx.predict(game, bx.Gradient()))


def test_rules_that_no_theorem_lists_get_no_certificate():
    @dataclass(frozen=True)
    class Damped(bx.Replicator):
        pass

    for rule in Rule(), Damped():
        assert possible_kinds(bx.games.prisoners_dilemma(), rule, None) == (ANY, ())
    prediction = bx.predict(bx.games.prisoners_dilemma(), Damped())
    assert (prediction.possible, prediction.certificates) == (ANY, ())
    assert bx.predict(bx.games.asymmetric_pennies(), bx.FoReL(bx.Euclidean())).certificates == ()


@pytest.mark.parametrize("seed", range(25))
def test_a_network_in_normal_form_gets_the_same_answer(seed):
    random = np.random.default_rng(seed)
    game = bx.Game.network(*random_network(random, 3 + seed % 2, 2 + (seed % 5 == 0)))
    for rule in bx.Replicator(), bx.Gradient():
        network, tensor = bx.predict(game, rule), bx.predict(in_normal_form(game), rule)
        assert network.possible == tensor.possible
        assert names(network) - {"welfare guarantee"} == names(tensor) - {"welfare guarantee"}


@pytest.mark.parametrize("seed", range(15))
def test_scaling_and_shifting_payoffs_changes_no_certificate(seed):
    edges, own = random_network(np.random.default_rng(seed), 3, density=0.6)

    def changed(change):
        parts = ({key: change(value) for key, value in part.items()} for part in (edges, own))
        prediction = bx.predict(bx.Game.network(*parts))
        return prediction.possible, names(prediction)

    expected = changed(lambda p: p)
    for change in lambda p: p * 1e6, lambda p: p / 1e6, lambda p: p + 1e9, lambda p: (p + 3) / 10:
        assert changed(change) == expected


def test_a_game_of_many_components_is_settled_by_its_graph():
    cells = np.arange(20_000)
    graph = sparse.csr_array((np.ones(len(cells)), (cells, cells ^ 1)))
    rewards = np.random.default_rng(0).uniform(1, 2, (len(cells), 1, 1)) * MATCH
    assert bx.predict(bx.Game.social(graph, rewards)).possible == {"equilibrium"}
    rewards[-1] *= -1
    assert bx.predict(bx.Game.social(graph, rewards)).possible == {"equilibrium", "periodic"}
    rewards[0] *= -1
    assert bx.predict(bx.Game.social(graph, rewards)).possible == {"equilibrium", "periodic", "torus"}


@pytest.mark.parametrize("shape", [(1,), (3,), (1, 1), (1, 3), (1, 1, 1), (2, 1, 2)])
def test_games_in_which_nothing_matters_converge(shape):
    game = bx.Game.normal_form(*np.zeros((len(shape), *shape)))
    for rule in bx.Replicator(), bx.Gradient(), bx.GradientSteps(0.1):
        assert bx.predict(game, rule).possible == {"equilibrium"}


def test_a_prediction_is_strict_json_and_survives_pickling():
    prediction = bx.predict(bx.games.experiment_1())
    fields = json.loads(json.dumps(prediction.to_dict(), allow_nan=False))
    assert fields["possible"] == ["equilibrium", "periodic", "torus"]
    assert fields["rule"]["name"] == "Gradient"
    assert all(c["claim"] and c["starts"] and c["source"] and c["witness"] for c in fields["certificates"])
    assert pickle.loads(pickle.dumps(prediction)).to_dict() == prediction.to_dict()
    assert prediction.to_pandas()["holds"].sum() == len(prediction.certificates)


def test_a_bad_start_or_rule_is_refused():
    with pytest.raises(bx.InputError, match="3 regularizers for 2 players"):
        bx.predict(bx.games.matching_pennies(), bx.FoReL([bx.Entropy()] * 3))
    with pytest.raises(bx.InputError, match="start"):
        bx.predict(bx.games.matching_pennies(), start=[0.2, 0.3, 0.4])


def test_the_command_prints_the_prediction():
    command = [
        sys.executable,
        "-m",
        "bendixson",
        "predict",
        "matching_pennies",
        "--start",
        "0.8,0.6",
        "--json",
    ]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    assert json.loads(printed)["possible"] == ["periodic"]


@pytest.mark.parametrize(
    "own",
    [
        lambda: bx.FoReL(bx.Separable(lambda x: np.log(x))),
        lambda: bx.FoReL([bx.Entropy(), bx.Separable(lambda x: np.log(x))]),
        lambda: bx.CustomRule(lambda x, v: x * (v - x @ v)),
    ],
    ids=["regularizer", "one regularizer of two", "rule"],
)
def test_a_users_own_code_gets_no_certificate_even_if_it_is_the_replicator(own):
    rule = own()
    for game in (bx.games.prisoners_dilemma(), bx.games.matching_pennies()):
        assert bx.predict(game, bx.Replicator()).certificates
        prediction = bx.predict(game, rule)
        assert not prediction.certificates and len(prediction.possible) == 5
    limit = bx.classify(bx.games.prisoners_dilemma(), rule)
    assert (limit.kind, limit.proved) == ("equilibrium", False)
