import json

import networkx as nx
import numpy as np
import pytest
from references import PUBLIC, needs_public

import bendixson as bx


@pytest.fixture
def social(tmp_path):
    def built(name, text, **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return bx.Game.social(tmp_path / name, np.eye(2), **options)

    return built


@needs_public
@pytest.mark.parametrize(
    ("name", "ways", "weight"),
    [
        ("aconnectome_white_1986_whole.csv", 1, 8914),
        ("dolphin_lusseau_social.graphml", 2, 318),
        ("hartford_drug.edgelist", 1, 337),
    ],
)
def test_public_networks_load_untouched(name, ways, weight):
    expected = json.loads((PUBLIC / "expected.json").read_text())[f"networks/{name}"]
    game = bx.Game.social(PUBLIC / "networks" / name, np.eye(2))
    assert (game.count, game.store.graph.nnz) == (expected["nodes"], ways * expected["edges"])
    assert game.store.weights.sum() == weight


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.edgelist", '# a "comment\na b 1\n#b a 9\nb  c 0.5\na\tb 1\n'),
        ("a.edgelist", "a b {'weight': 2, 'kind': 'gap'}\nb c {'weight': 0.5}\n"),
        ("a.csv", "a,b,2\nb,c,0.5"),
        ("a.csv", "source,target,weight,remarks\na,b,2,x;y\nb,c,0.5,x|y;z"),
        ("a.csv", "pre\tpost\ttype\tsynapses\na\tb\tgap\t2\nb\tc\tgap\t0.5"),
        ("a.csv", "Contacts\n\nId;Target;Source;Length;Weight\n1;b;a;7;2\n2;c;b;7;0,5"),
        ("a.csv", ",first,second,hours\n0,a,b,2\n1,b,c,0.5"),
        ("a.csv", ",a,b,c\na,0,2,0\nb,0,0,0.5\nc,0,0,0"),
        ("a.csv", "cell,C,B,A,Notes\na,0,2,0,checked\nb,0.5,0,0\nc,0,0,0"),
        ("a.csv", "a,b,c\n0,2,0\n0,0,0.5\n0,0,0"),
        ("a.csv", "Cells,,Contact\nsource,target,weight\na,b,2\nb,c,0.5"),
        (
            "a.gml",
            'graph [ directed 1 node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "c" ]'
            + " edge [ source 0 target 1 value 1 ]" * 2
            + " edge [ source 1 target 2 value 0.5 ] ]",
        ),
    ],
)
def test_layouts_of_one_network(name, text, social):
    assert social(name, text).to_dict()["meets"] == {"a": {"b": 2}, "b": {"c": 0.5}, "c": {}}


@pytest.mark.parametrize("cells", [3, 4, 250])
def test_a_matrix_needs_no_labels(cells, tmp_path):
    weights = np.random.default_rng(0).integers(0, 3, (cells, cells)) * (1 - np.eye(cells))
    np.savetxt(tmp_path / "a.txt", weights, fmt="%d")
    assert (bx.Game.social(tmp_path / "a.txt", np.eye(2)).store.graph.toarray() == weights).all()


@pytest.mark.parametrize(
    "text", ["0 1 5\n1 2 5\n2 0 5", "from,to,weight,time\n0,1,5,1\n1,2,5,2\n2,0,2,3\n2,0,3,4"]
)
def test_a_list_of_pairs_that_happens_to_be_square_is_no_matrix(text, social):
    assert social("a.txt", text).store.graph.toarray().tolist() == [[0, 5, 0], [0, 0, 5], [5, 0, 0]]


def test_graphml_keeps_direction_weights_and_types(tmp_path):
    graph = nx.Graph([("10", "2", {"Weight": 3.0})])
    nx.set_node_attributes(graph, {"10": "x", "2": "y"}, "kind")
    nx.write_graphml(graph, tmp_path / "a.graphml")
    game = bx.Game.social(tmp_path / "a.graphml", {"x": [[1]], "y": [[2]]})
    assert game.players == (2, 10)
    assert game.store.graph.toarray().tolist() == [[0, 3], [3, 0]]
    assert game.payoffs([1, 1]).tolist() == [2, 1]


def test_options_and_the_summary_say_how_pairs_are_read(social):
    text = "from,to,hours,calls\n10,2,3,4\n"
    game = social("a.csv", text, weight="calls", directed=False)
    assert game.players == (2, 10) and game.store.weights.tolist() == [4, 4]
    assert 'undirected, with weights from the column "calls"' in game.summary()
    assert social("a.csv", text, weight=False).store.graph.toarray().tolist() == [[0, 0], [1, 0]]


def test_names_are_kept_as_typed_but_for_their_unicode_form(social):
    assert social("a.txt", "007 7\nNA e\u0301\n\xe9 7").players == ("007", "7", "NA", "\xe9")
    assert "look alike" in social("a.txt", "Ada Bo\nBo ADA").summary()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "source,target,weight\na,b,1\nb,c,-1", 'line 3.*cell "b" meets cell "c"'),
        ("a.csv", "source,target,hours,calls\na,b,1,2", '"hours" and "calls"'),
        ("a.csv", "source,target\n", "no pairs"),
        ("a.csv", "target,weight\na,2\nb,0.5", "two cells besides its weight"),
        ("a.csv", "c,b,a,cell\n0,2,0,a\n1,0,0,b\n0,0,1,c", "line 2, column 4"),
        ("a.txt", "1 2\n2 3\n3", "line 3"),
        ("a.graphml", "<graphml><graph>", "GraphML"),
        ("a.gml", "graph [ node [", "GML"),
    ],
)
def test_a_bad_network_is_refused_with_its_place(name, text, message, social):
    with pytest.raises(bx.InputError, match=message):
        social(name, text)
