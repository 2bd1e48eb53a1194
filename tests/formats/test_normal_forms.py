import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references import PUBLIC, cases, needs_public

import bendixson as bx


def loaded(tmp_path, suffix, text):
    path = tmp_path / f"game{suffix}"
    path.write_text(text, encoding="utf-8")
    return bx.load(path)


def uniform_payoffs(game):
    return game.payoffs([np.ones(count) / count for count in game.shape])


@needs_public
def test_public_games_have_the_expected_payoffs():
    games = {k: v for k, v in json.loads((PUBLIC / "expected.json").read_text()).items() if "shape" in v}
    assert len(games) > 60
    for name, expected in games.items():
        game = bx.load(PUBLIC / name)
        pure = [np.eye(count)[action] for count, action in zip(game.shape, expected["probe"]["profile"])]
        assert list(game.shape) == expected["shape"]
        assert_allclose(uniform_payoffs(game), expected["uniform_payoffs"], atol=1e-9)
        assert_allclose(game.payoffs(pure), expected["probe"]["payoffs"], atol=1e-9)


@pytest.mark.parametrize("case", cases("reports", task="read"))
def test_files_that_broke_other_readers(case, tmp_path):
    if "error" in case["expect"]:
        with pytest.raises(bx.InputError, match="8 expected, 6 found"):
            loaded(tmp_path, **case["file"])
    else:
        assert_allclose(uniform_payoffs(loaded(tmp_path, **case["file"])), case["expect"]["uniform_payoffs"])


@pytest.mark.parametrize("header", ["{ 2 1 }", '{ { "a" "b" } { "c" } } "a {comment}"'])
@pytest.mark.parametrize("body", ["0 0, 1/4 -2e1", '{ { "x" 9, 9 } { "\\"}" 1/4 -2e1 } } 0 2'])
def test_any_nfg_header_goes_with_any_body(header, body, tmp_path):
    game = loaded(tmp_path, ".nfg", f'NFG 1 R "say \\"hi\\"" {{ "A" "B" }} {header}\n{body}')
    assert game.name == 'say "hi"'
    assert game.store.tensors.tolist() == [[[0], [0.25]], [[0], [-20]]]


def test_the_first_players_action_varies_fastest(tmp_path):
    assert loaded(tmp_path, ".gam", "2 2 2 1 2 3 4 5 6 7 8").payoffs([0, 1]).tolist() == [2, 6]
    assert loaded(tmp_path, ".nfg", 'NFG 1 R ""{"" ""}{2 2}1 2 3 4 5 6 7 8').payoffs([0, 1]).tolist() == [
        3,
        4,
    ]


def test_empty_and_repeated_labels_become_unique(tmp_path):
    game = loaded(tmp_path, ".nfg", 'NFG 1 R "" { "" "Player 1" } { { "a" "a" "a (2)" } { "" } } 1 2 3 4 5 6')
    assert game.players[1] == "Player 1" != game.players[0]
    assert len(set(game.actions[0])) == 3 and game.actions[1] != ("",)


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".nfg", 'NFG 1 R "" { "A" } { 2 }\n1\nnan', "game.nfg: line 3: 'nan' is not a finite number"),
        (".nfg", 'NFG 1 R "" { "A" } { 2 } 1 1/0', "'1/0'"),
        (".nfg", 'NFG 1 R "" { "A" } { 2 } 1 2 3', "2 expected, 3 found"),
        (".nfg", 'NFG 1 R "" { "A" } { 2 } { { "" 1 } } 1 2', "Profile 2 has outcome 2"),
        (".nfg", 'NFG 1 R "" { "A" } { 2 } {\n{ "" 1 2 } } 1 1', "line 2: an outcome has 2 payoffs"),
        (".nfg", 'NFG 1 R "" { "A" "B" } { 2 } 1 2', "names 2 players"),
        (".nfg", 'NFG 1 R "" {\n"A', "line 2: expected the name of a player"),
        (".nfg", 'NFG 1 R "" { "A" "B" } { 1000000 1000000 } 1', r"10\^12 profiles"),
        (".gam", "2 1000000 1000000", r"10\^12 profiles"),
        (".gam", "40" + " 1" * 80, "at most 31 players"),
        (".gam", "2 2 0", "actions of player 2"),
        (".gam", "1e18 2", "ends after"),
        (".efg", "", "ends in one of"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(suffix, text, message, tmp_path):
    with pytest.raises(bx.InputError, match=message):
        loaded(tmp_path, suffix, text)


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "ring.nfg").touch()
    with pytest.raises(bx.InputError, match='Did you mean "ring'):
        bx.load(tmp_path / "rings.nfg")


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "game.nfg"
    path.write_text("earlier")
    with pytest.raises(bx.InputError, match="plays against itself"):
        bx.games.hawk_dove().save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"


def test_normal_forms_and_the_catalogue_need_no_heavy_library(tmp_path):
    script = (
        "import sys, bendixson as bx\n"
        "games = [build() for build in bx.games.CATALOGUE.values()]\n"
        "for path in sys.argv[1:]: bx.games.sato().save(path); bx.load(path)\n"
        "assert not {'pandas', 'networkx', 'pydantic', 'numba'} & sys.modules.keys()"
    )
    assert subprocess.call([sys.executable, "-c", script, tmp_path / "a.nfg", tmp_path / "a.gam"]) == 0
