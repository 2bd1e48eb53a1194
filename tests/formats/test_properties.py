"""Any game survives a round trip, and any damage to a file ends in a game or an InputError."""

import copy
import json
import os
import random
import re
import zipfile
from contextlib import suppress
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import bendixson as bx

DAMAGES = int(os.environ.get("BENDIXSON_FUZZ", 200))
TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), min_size=1, max_size=4)
CELL = st.text("ab7=+-@'\",;|#% é", min_size=1, max_size=4).filter(lambda name: name == name.strip())
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


def names(text, least=1, most=3):
    return st.lists(text, min_size=least, max_size=most, unique=True)


@st.composite
def normal_forms(draw):
    players = draw(names(TEXT))
    actions = [draw(names(TEXT)) for _ in players]
    payoffs = draw(arrays(float, (len(players), *map(len, actions)), elements=NUMBERS))
    return bx.Game.normal_form(*payoffs, players=players, actions=actions, name=draw(TEXT))


@st.composite
def networks(draw, text):
    actions = {name: draw(names(text)) for name in draw(names(text))}
    pairs = draw(st.sets(st.tuples(*[st.sampled_from(list(actions))] * 2)))

    def game(numbers):
        def array(*players):
            return draw(arrays(float, [len(actions[player]) for player in players], elements=numbers))

        edges, own = {pair: array(*pair) for pair in sorted(pairs)}, {name: array(name) for name in actions}
        return bx.Game.network(edges, own, players=actions, actions=actions)

    return replace(game(st.integers(-999, 999).map(lambda n: n / 8)), errors=game(st.integers(0, 9)).store)


def again(game, folder, suffix):
    path = folder.getbasetemp() / f"again{suffix}"
    game.save(path)
    return bx.load(path)


@pytest.mark.parametrize("suffix", [".toml", ".json", ".nfg", ".gam"])
@given(game=normal_forms())
def test_a_normal_form_comes_back_exactly(suffix, tmp_path_factory, game):
    back = again(game, tmp_path_factory, suffix)
    assert_array_equal(back.store.tensors, game.store.tensors)
    assert suffix == ".gam" or (back.players, back.actions, back.name) == (
        game.players,
        game.actions,
        game.name,
    )


@pytest.mark.parametrize("suffix", [".toml", ".json", ".csv", ".tsv", ".xlsx"])
@given(data=st.data())
def test_a_network_comes_back_with_its_errors(suffix, tmp_path_factory, data):
    game = data.draw(networks(TEXT if suffix in (".toml", ".json") else CELL))
    back = again(game, tmp_path_factory, suffix)
    assert (tuple(map(str, back.players)), back.actions) == (game.players, game.actions)
    for ours, theirs in [(game.store, back.store), (game.errors, back.errors)]:
        assert_array_equal(ours.matrix.toarray(), theirs.matrix.toarray())
        assert_array_equal(ours.own, theirs.own)


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_the_catalogue_comes_back_with_starts_positions_and_types(suffix, tmp_path_factory):
    for build in bx.games.CATALOGUE.values():
        game = build()
        back = again(game, tmp_path_factory, suffix)
        assert back.players == game.players and type(back.store) is type(game.store)
        assert_array_equal(back.positions, game.positions)
        assert json.dumps(back.to_dict()) == json.dumps(game.to_dict())


@pytest.mark.parametrize("suffix", [".nfg", ".gam"])
@pytest.mark.parametrize(
    "game", [bx.games.random_tree(4, 3), bx.games.experiment_1()], ids=["tree", "social"]
)
def test_a_network_written_as_a_normal_form_pays_the_same(game, suffix, tmp_path_factory):
    profile = np.random.default_rng(0).dirichlet(np.ones(game.shape[0]), game.count)
    assert_allclose(again(game, tmp_path_factory, suffix).payoffs(profile), game.payoffs(profile))


GRAPH = nx.DiGraph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 0.5})])
GAMES = [
    (".nfg", 'NFG 1 R "t" { "A" "B" } { { "a" "b" } { "c" } } "" { { "" 1/2, 3 } { "x" 4 5 } }\n1 2'),
    (".nfg", 'NFG 1 D "t" { "A" "B" } { 2 1 }\n1 2 3e1 4'),
    (".gam", "2\n2 1\n1 2 3 4"),
    (".csv", "Title\n\n,p,r,notes\np,1.5,2,x\nr,3,4\n\nEnd"),
    (".csv", "a,,b\nk,p,r\np,1 ± 2,2 +/- 1\nr,3±0,4±1"),
    (".csv", ";l;r\nu;1,5, 2;3, 4\n"),
    (".csv", "player,against,action,other action,payoff,se\nA,A,x,x,1,0\nA,,x,,2,1\n"),
    (".toml", 'name = "n"\n[players]\nA = 1\n[[edges]]\nplayer = "A"\nagainst = "A"\npayoff = [[1]]'),
    (".json", json.dumps(bx.games.directed_ring(2).to_dict())),
]
NETWORKS = [
    (".csv", ",source,target,weight\n0,a,b,1\n1,b,c,2"),
    (".csv", ",a,b\na,0,1\nb,2,0"),
    (".txt", "0 1 2\n1 0 0\n3 1 0"),
    (".txt", "# c\n1 2\n2 3\n"),
    (".txt", "\n".join(nx.generate_edgelist(GRAPH))),
    (".gml", "\n".join(nx.generate_gml(GRAPH))),
    (".graphml", "\n".join(nx.generate_graphml(GRAPH))),
]
JUNK = [*'{}[]"\\,;#=\n\t /-.', "", "", "0", "nan", "1e999", "9" * 30, "\0", "\\ud800", "null", "x", "²"]


def damaged(text, choose):
    words = re.findall(r"\w+|\W", text)
    for _ in range(choose.randint(1, 3)):
        at = choose.randrange(len(words) + 1)
        words[at : at + choose.choice([0, 1, 1, 5, 1000])] = [choose.choice(choose.choice([JUNK, words]))]
    return "".join(words)


@pytest.mark.parametrize("sample", GAMES + NETWORKS, ids=lambda sample: sample[0])
def test_damaged_text_raises_only_input_errors(sample, tmp_path):
    (suffix, text), choose = sample, random.Random(0)
    read = bx.load if sample in GAMES else lambda path: bx.Game.social(path, np.eye(2))
    path, refused = tmp_path / f"damaged{suffix}", 0
    for damage in range(DAMAGES):
        path.write_text(damaged(text, choose) if damage else text, encoding="utf-8")
        try:
            game = read(path)
        except bx.InputError as error:
            assert damage and path.name in str(error)
            refused += 1
        else:
            assert game.size >= game.count > 0
    assert 0 < refused < DAMAGES


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", ["sato", "torus", "directed-ring"])
def test_a_damaged_structure_raises_only_input_errors(name):
    whole, choose, built = bx.games.CATALOGUE[name]().to_dict(), random.Random(0), 0
    junk = [None, True, -1, 2.5, 10**400, "", "0", "a.csv", [], [[]], [1, [2]], {}, {"0": 1}, {"edges": []}]
    keys = ["errors", "types", "own", "start", "positions", "actions", "graph", "directed", "rewards"]
    for _ in range(2 * DAMAGES):
        content = copy.deepcopy(whole)
        parent, key = choose.choice([choose.choice(list(places(content))), (content, choose.choice(keys))])
        parent[key] = choose.choice(junk)
        with suppress(bx.InputError):
            built += bx.Game.from_dict(content).count > 0
    assert 0 < built < 2 * DAMAGES


def test_a_damaged_workbook_raises_only_input_errors(tmp_path):
    path, choose, refused = tmp_path / "damaged.xlsx", random.Random(0), 0
    bx.games.chicken().save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist() if "theme" not in name}
    for _ in range(DAMAGES // 5):
        hit = choose.choice([name for name in parts if name.startswith("xl/")])
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in parts.items():
                archive.writestr(name, damaged(text, choose) if name == hit else text)
        try:
            bx.load(path)
        except bx.InputError:
            refused += 1
    assert refused
