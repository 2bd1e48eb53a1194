import openpyxl
import pytest

import bendixson as bx

LONG = (
    "Player,Against,Action,Other action,Payoff,SE\nA,B,x,u,1,0.1\nA,B,y,u,2,0.2\nB,A,u,x,3,0.3\nB,A,u,y,4,0\n"
)


@pytest.fixture
def load(tmp_path):
    def loaded(text, **options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8", newline="")
        return bx.load(tmp_path / "table.csv", **options)

    return loaded


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("2.5,-1\n4,0.25", ("0", "1")),
        ("5/2 \N{MINUS SIGN}1\n4  1/4", ("0", "1")),
        ("\ufeff,p,r\r\np,2.5,-1\r\nr,4,0.25\r\n", ("p", "r")),
        ("p\tr\n2.5\t-1\n4\t0.25", ("p", "r")),
        ("p,2.5,-1\nr,4,0.25", ("p", "r")),
        ("p,r\np,2.5,-1\nr,4,0.25", ("p", "r")),
        (",R,P\np,-1,2.5\nr,0.25,4", ("p", "r")),
        (",1,2\n1,2.5,-1\n2,4,0.25", ("1", "2")),
        ("Growth, per day;;\n;;\ntype;p;r\np;2,5;-1\nr;4;0,25\n\nMeasured in May", ("p", "r")),
        ("Lab,Smith\n\n,,p,r,Notes\n,p,2.5,-1,checked\n,r,4,0.25,", ("p", "r")),
        (",partner,\n,p,r\n# checked\np,2.5,-1\nr,4,0.25", ("p", "r")),
        ("Own,,Partner\ntype,p,r\np,2.5,-1\nr,4,0.25", ("p", "r")),
        ("action,other action,payoff,se\np,p,2.5\np,r,-1\nr,p,4\nr,r,0.25", ("p", "r")),
    ],
)
def test_layouts_of_one_population(text, actions, load):
    game = load(text)
    assert game.store.block(0, 0).tolist() == [[2.5, -1], [4, 0.25]]
    assert game.actions == (actions,)


@pytest.mark.parametrize(
    "text",
    [
        '"3, 1","0, -2"',
        '"3,1","0,-2"',
        "3, 1\t0, -2",
        ";l;r\nu;(3, 1);(0, -2)",
        "A/B;1;2\n1;3,0, 1,0;0, -2",
    ],
)
def test_cells_with_pairs_make_two_players(text, load):
    assert load(text).store.tensors.tolist() == [[[3, 0]], [[1, -2]]]


def test_an_ambiguous_comma_needs_the_option(load):
    text = "2,5;2,4\n4,0;2,7"
    with pytest.raises(bx.InputError, match="two payoffs, or one with a decimal comma"):
        load(text)
    assert load(text, decimal=",").payoffs([1]).tolist() == [2.5]
    assert load(text, decimal=".").payoffs([1, 1]).tolist() == [2, 5]


def test_cells_may_carry_their_standard_errors(load):
    game = load(";r;p\np;-1 ± 0,5;2,5±0\nr;0,25 +/- 1;4 +- 2")
    assert game.store.block(0, 0).tolist() == [[2.5, -1], [4, 0.25]]
    assert game.errors.block(0, 0).tolist() == [[0, 0.5], [2, 1]]


def test_a_long_table_keeps_its_standard_errors(load):
    game = load(LONG)
    assert game.payoffs([[0, 1], [1]]).tolist() == [2, 4]
    assert game.errors.block(0, 0).tolist() == [[0.1], [0.2]]
    assert game.errors.block(1, 1).tolist() == [[0.3, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",p,r\np,1,\nr,3,4", "line 2, column 3: the empty cell"),
        ("1,2\n#N/A,4", "line 2, column 1: '#N/A'"),
        ("1 ± 1,2 ± 1\n3,4 ± 1", "line 2, column 1: '3' is not a payoff and its error"),
        ("kind,p,r\n,1,2\n,3,4", "line 2 has no label"),
        ("1,nan\n3,4", "line 1, column 2"),
        ("1,2,3\n4,5,6", "2 rows of 3"),
        ("1,000;2\n3;4", "decimals or thousands"),
        ('"1, 2","3, 4"\n"5, 6",7', "line 2, column 2: '7' is not a pair"),
        (",p,r\nr,1,2\ns,3,4", '"s" has no column'),
        (",p,Total\np,1,1\nTotal,1,1", "summary"),
        ('1,"2\n3,4', "quote"),
        (LONG + "A,B,x,u,5,0", "line 6 repeats the case of line 2"),
        (LONG + "A,B,z,u,5,0", 'No row has player "B", against "A", action "u", other action "z"'),
        (LONG.replace("0.2", "-1"), "line 3, column 6"),
        (LONG.replace("Against", "Foe"), 'no column is headed "against"'),
    ],
)
def test_a_bad_table_is_refused_with_its_place(text, message, load):
    with pytest.raises(bx.InputError, match=message):
        load(text)


def test_a_workbook_with_several_tables_needs_a_sheet(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Read me"])
    for name, first in [("untreated", 2.5), ("treated", -1)]:
        sheet = book.create_sheet(name)
        for row in [["Title"], [], [None, None, "p", "r"], [None, "p", first, 2], [None, "r", "4", 3]]:
            sheet.append(row)
    book.save(path)
    assert bx.load(path, sheet="treated").store.block(0, 0).tolist() == [[-1, 2], [4, 3]]
    with pytest.raises(bx.InputError, match='"untreated", "treated"'):
        bx.load(path)


def test_a_name_is_never_written_as_a_formula(tmp_path):
    game = bx.Game.population([[1]], actions=["=1+1"])
    game.save(tmp_path / "a.csv")
    game.save(tmp_path / "a.xlsx")
    assert ',"\'=1+1","\'=1+1",' in (tmp_path / "a.csv").read_text()
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["C2"].data_type == "s"
    assert bx.load(tmp_path / "a.csv").actions == bx.load(tmp_path / "a.xlsx").actions == (("=1+1",),)


@pytest.mark.parametrize(
    "text",
    [
        ",p,SE,r,SE\np,1,0.1,2,0.2\nr,3,0.3,4,0.4",
        "Mean,p,r\np,1,2\nr,3,4\n\nSEM,p,r\np,0.1,0.2\nr,0.3,0.4",
        ",p,r\np,1,2\nr,3,4\n\nStandard errors\n,r,p\np,0.2,0.1\nr,0.4,0.3",
    ],
)
def test_standard_errors_in_cells_of_their_own(text, load):
    game = load(text)
    assert game.actions == (("p", "r"),) and game.store.block(0, 0).tolist() == [[1, 2], [3, 4]]
    assert game.errors.block(0, 0).tolist() == [[0.1, 0.2], [0.3, 0.4]]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_name_that_looks_like_a_quoted_formula_comes_back(suffix, tmp_path):
    bx.Game.population([[1, 2], [3, 4]], actions=["'=", "=1"]).save(tmp_path / f"game{suffix}")
    assert bx.load(tmp_path / f"game{suffix}").actions == (("'=", "=1"),)
