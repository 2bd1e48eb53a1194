"""Bad games and bad options end in status 2, with one line that names the place."""

import shlex

import pytest

from bendixson.cli.app import run

EDGE = '[players]\nA = 2\nB = 2\n[[edges]]\nplayer = "A"\nagainst = "{}"\npayoff = {}'
PAIR = "source,target,weight\na,b,1\nb,a,{}"
AGREE = "--rewards 1,0;0,1"


@pytest.mark.parametrize(
    ("line", "text", "message"),
    [
        ("a.toml", EDGE.format("B", "[[1, nan], [0, 1]]"), 'edges[0]: the payoff of "A" against "B" has nan'),
        ("a.json", '{"players": {"A": 2}, "payoffs": {"A": [1, Infinity]}}', '"A" has inf at [1]'),
        ("a.toml", EDGE.format("B", "[[1], [0, 1]]"), '"A" against "B" is ragged'),
        ("a.toml", EDGE.format("C", "[[1, 0], [0, 1]]"), 'edges[0]: "C" is not one of the players'),
        ("a.toml", EDGE.format("B", "[[1, 0], [0"), "a.toml: This is not TOML"),
        ("a.json", '{"players": {"A": 2}, "pay', "a.json: line 1, column 23"),
        ("a.json", r'{"\ud800": 1}', "half of a Unicode character"),
        ("a.nfg", 'NFG 1 R "" { "A" "B" } { 2 2 } 1 2 3', "8 expected, 3 found"),
        ("a.gam", "2 2 2 1 2", "8 expected, 2 found"),
        ("a.xlsx", "PK\3\4", "a.xlsx: The file cannot be read"),
        ("a.csv", "1e308,-1e308\n0,1", "Multiply all payoffs"),
        ("a.csv", "1e-310,0\n0,1e-310", "Multiply all payoffs"),
        (f"a.csv {AGREE}", PAIR.format(-1), 'cell "b" meets cell "a"'),
        ("""a.csv --rewards '{"a": [[1]]}'""", PAIR.format(1), 'Cell "b" has no rewards'),
        ("""a.csv --rewards '{"rewards": [[1]], "actions": 1}'""", PAIR.format(1), "a list of names"),
        (f"a.csv {AGREE} --rule 'phc(alpha=2)'", PAIR.format(1), "alpha must be"),
        (f"a.csv {AGREE} --rule 'gradient-steps(0)'", PAIR.format(1), "step must be"),
    ],
)
def test_it_is_refused(line, text, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / line.split()[0]).write_text(text)
    assert run(["classify", *shlex.split(line)]) == 2
    printed, errors = capsys.readouterr()
    assert (printed, errors.count("\n")) == ("", 1) and message in errors
