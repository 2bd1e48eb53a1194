import pytest

import bendixson as bx

MATCH = [[1, -1], [-1, 1]]
EDGE = {"player": "A", "against": "B", "payoff": MATCH}
PLAYERS = {"A": ["heads", "tails"], "B": 2}


def test_a_toml_network_with_own_payoffs(tmp_path):
    (tmp_path / "game.toml").write_text(
        '[players]\nB = 3\nA = ["x", "y"]\n[own]\nB = [7, 8, 9]\n'
        '[[edges]]\nplayer = "A"\nagainst = "B"\npayoff = [[1, 2, 3], [4, 5, 6]]\n'
    )
    game = bx.load(tmp_path / "game.toml")
    assert game.players == ("B", "A")
    assert game.payoffs({"A": [0, 1], "B": [0, 0, 1]}).tolist() == [9, 6]


def test_a_graph_and_its_types_are_found_beside_the_file(tmp_path):
    (tmp_path / "contacts.csv").write_text("source,target\na,b\n")
    (tmp_path / "types.csv").write_text("type,cell\nx,a\ny,b\n")
    (tmp_path / "game.toml").write_text(
        'graph = "contacts.csv"\ntypes = "types.csv"\ndirected = false\n'
        "[rewards]\nx = [[1, 2], [3, 4]]\ny = [[5, 6], [7, 8]]\n"
    )
    assert bx.load(tmp_path / "game.toml").payoffs([1, 0]).tolist() == [2, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"edgs": []}, '"edgs" is not a known key. Did you mean "edges"'),
        ({"edges": [{"player": "A", "agianst": "B", "payoff": MATCH}]}, r'edges\[0\].*mean "against"'),
        ({"edges": [EDGE, EDGE | {"against": "C"}]}, r'edges\[1\]: "C" is not one of the players'),
        ({"edges": [EDGE, EDGE]}, "already has an edge"),
        ({"edges": [EDGE | {"payoff": [[1, 2, 3], [4, 5, 6]]}]}, 'is 2x3, but .*"B" has 2 actions'),
        ({"edges": [EDGE | {"payoff": [[1, 2], [3]]}]}, "ragged"),
        ({"edges": [EDGE | {"payoff": [[1, 2], [3, float("inf")]]}]}, r"inf at \[1, 1\]"),
        ({"edges": [EDGE], "payoffs": {}}, "no meaning beside"),
        ({"edges": [EDGE], "format": 2}, "reads format 1"),
        ({"edges": [EDGE], "errors": {"edges": []}}, "laid out like the payoffs"),
        ({"edges": [EDGE], "errors": {"edges": [EDGE]}}, "cannot be negative"),
        ({"edges": [], "players": {"A": 10**12}}, "too many actions"),
        ({"payoffs": {"A": MATCH}}, 'no entry for player "B"'),
        ({"meets": {"A": {"B": -1}}, "rewards": MATCH}, 'Cell "A" meets cell "B" with weight -1'),
        ({"meets": {"A": {"B": 1}}}, 'needs "rewards"'),
        ({}, "no payoffs"),
    ],
)
def test_a_bad_structure_is_refused_with_its_place(content, message):
    with pytest.raises(bx.InputError, match=message):
        bx.Game.from_dict({"players": PLAYERS} | content)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{"players":\n{"A": 2', "line 2"),
        ("a.json", b'{"players": {"A": 2, "A": 3}}', '"A" occurs twice'),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b"9" * 5000, "too many digits"),
        ("a.toml", b"a = " + b"[" * 100_000, "nested too deeply"),
        ("a.toml", b"a." * 100_000 + b"a = 1", "nested too deeply"),
        ("a.toml", b"\n[players\n", "line 2"),
        ("a.toml", b'\nname = "\xe9"', "line 2 is not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text_is_refused(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(bx.InputError, match=message):
        bx.load(tmp_path / name)


def test_an_edge_finds_its_player_however_the_accent_is_encoded():
    edge = {"player": "Zoe\u0308", "against": "Zo\xeb", "payoff": [[3]]}
    assert bx.Game.from_dict({"players": {"Zo\xeb": 1}, "edges": [edge]}).payoffs([1]).tolist() == [3]


def test_errors_on_a_graph_file_need_the_size_of_the_rewards(tmp_path):
    (tmp_path / "contacts.csv").write_text("source,target\na,b\n")
    content = {"graph": str(tmp_path / "contacts.csv"), "rewards": MATCH}
    with pytest.raises(bx.InputError, match="laid out like the payoffs"):
        bx.Game.from_dict(content | {"errors": {"rewards": [[0.1] * 3] * 3}})
