import json
import logging
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import openpyxl
import pandas
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.cli import output, terminal
from bendixson.cli.app import run
from bendixson.cli.commands import COMMANDS
from bendixson.cli.rules import parse_rule


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def called(line, *more):
        status = run([*line.split(), *more])
        return status, *capsys.readouterr()

    return called


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("replicator", bx.Replicator()),
        ("Gradient()", bx.Gradient()),
        ("log-barrier", bx.FoReL(bx.LogBarrier())),
        ("TSALLIS(0.25)", bx.FoReL(bx.Tsallis(0.25))),
        ("FoReL(Tsallis(0.5), rate=2)", bx.FoReL(bx.Tsallis(0.5), rate=2)),
        ("forel([entropy, euclidean], [1, 2e-1])", bx.FoReL([bx.Entropy(), bx.Euclidean()], [1, 0.2])),
        ("gradient_steps(1e-2)", bx.GradientSteps(0.01)),
        ("phc(alpha=0.1, delta=0.01, explore=0.1)", bx.PHC(alpha=0.1, delta=0.01, explore=0.1)),
    ],
)
def test_a_rule_is_typed_as_in_python_and_its_repr_reads_back(text, rule):
    assert parse_rule(text) == rule == parse_rule(repr(rule))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "rule",
        "game",
        "load('a.nfg')",
        "print(1)",
        "Tsallis.q",
        "tsallis(2**3)",
        "tsallis(p=1)",
        "(" * 999,
        "3",
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_no_rule(text):
    with pytest.raises(bx.InputError):
        parse_rule(text)


def test_games_lists_parameters(command):
    assert json.loads(command("games --json")[1])["asymmetric-pennies"]["parameters"] == {
        "players": 5,
        "p": 3,
    }
    assert "--players 5 --p 3" in command("games")[1]


def test_parameters_of_a_built_in_game_may_stand_anywhere(command):
    assert command("convert --players 3 asymmetric-pennies ring.nfg --p=-2")[0] == 0
    assert bx.load("ring.nfg").payoffs([0, 1, 1]).tolist() == [-2, 1, 0]


@pytest.mark.parametrize(("name", "separator"), [("run.csv", ","), ("run.tsv", "\t")])
def test_a_table_of_numbers_is_written_with_all_its_digits(command, name, separator):
    assert command(f"simulate sato --starts 12 --until 1 --out {name}")[0] == 0
    table = bx.simulate(bx.games.sato(), starts=12, until=1).to_pandas()
    assert list(pandas.read_csv(name, sep=separator)) == list(table)
    assert np.array_equal(np.loadtxt(name, delimiter=separator, skiprows=1), table)


@pytest.mark.parametrize("rewards", ["1,2;3,4", "[[1,2],[3,4]]", "table.csv", "types.toml --types types.csv"])
def test_a_network_with_rewards_is_a_social_game(rewards, command, tmp_path):
    (tmp_path / "net.txt").write_text("a b\n")
    (tmp_path / "table.csv").write_text(",x,y\nx,1,2\ny,3,4\n")
    (tmp_path / "types.toml").write_text("t = [[1, 2], [3, 4]]")
    (tmp_path / "types.csv").write_text("a,t\nb,t")
    _, printed, _ = command(f"convert net.txt --undirected --json --rewards {rewards}")
    assert bx.Game.from_dict(json.loads(printed)).payoffs([1, 0]).tolist() == [2, 3]


@pytest.mark.parametrize("start", ["0.5,0.2", "0.5,0.5;0.2,0.8", '{"row":0.5,"column":0.2}', "start.csv"])
def test_simulate_prints_json_alone_from_any_form_of_start(start, command, tmp_path):
    (tmp_path / "start.csv").write_text("cooperate,defect\n0.5,0.5\n0.2,0.8\n")
    status, printed, _ = command(f"simulate prisoners-dilemma --times 0,50 --json --start {start}")
    assert status == 0
    assert_allclose(json.loads(printed)["x"], [[0.5, 0.5, 0.2, 0.8], [0, 1, 0, 1]], atol=1e-9)


def test_classify_prints_the_papers_cycle(command):
    assert (
        "heteroclinic cycle through 10 vertices with mean welfare 8."
        in command("classify asymmetric-pennies")[1]
    )


def test_out_writes_a_table(command):
    assert command("simulate sato --start game --times 0 --out orbit.csv")[0] == 0
    assert pandas.read_csv("orbit.csv")["row: paper"].tolist() == pytest.approx([0.01])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert asymetric-pennies", 'Did you mean "asymmetric-pennies"'),
        ("convert missing.nfg", "missing.nfg: There is no such file"),
        ("convert asymmetric-pennies --player 3", 'Did you mean "--players"'),
        ("convert asymmetric-pennies --players many", "players must be a whole number"),
        ("convert sato --undirected", "applies to files"),
        ("convert sato nowhere/a.json", "Cannot write"),
        ("simulate chicken --start=-0.5,0.5", 'player "row" has a negative probability'),
        ("simulate chicken --start 0.5,0.4,1,0", "sum to 0.9"),
        ("simulate chicken --start half", "neither a file nor a list"),
        ("simulate chicken --start game", "offers no start"),
        ("simulate chicken --rule replicater", 'Did you mean "Replicator"'),
        ("simulate chicken --out nowhere/a.csv", "no folder"),
        ("simulate shapley --until 1e12 --out run.xslx", "must end in one of"),
        ("games --out list.png", "can be saved as .json"),
    ],
)
def test_bad_input_exits_2_with_one_message(line, message, command):
    status, printed, errors = command(line)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_names_stay_text_in_the_terminal(command):
    bx.Game.population([[1]], name="[red]\x1b[2J\u202e").save("game.json")
    assert command("convert game.json")[1].startswith(r"[red]\x1b[2J\u202e: a population game")


@dataclass
class Named:
    def to_pandas(self):
        return pandas.DataFrame({"=1+1": [-1.5], "action": ["@sum"]}, pandas.Index(["-x"], name="player"))

    def summary(self):
        return ""


class Drawn(Named):
    def plot(self):
        return Figure().subplots(1, 2)


def test_out_writes_a_picture(tmp_path):
    output.deliver(Drawn(), None, False, tmp_path / "a.PNG")
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


def test_names_stay_text_in_a_table(tmp_path):
    output.deliver(Named(), None, False, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().split() == ["player,'=1+1,action", "'-x,-1.5,'@sum"]


def test_compiling_is_announced_once(capsys):
    with terminal.notices():
        for _ in range(3):
            logging.getLogger("bendixson.compiling").info("Compiling.")
    assert capsys.readouterr() == ("", "Compiling.\n")


def test_ctrl_c_exits_130_without_a_traceback(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(bx.Game, "save", interrupt)
    status, _, errors = command("convert sato a.json")
    assert status == 130 and "Traceback" not in errors


def test_help_lists_every_command_without_importing_numba():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bendixson", "--help"], capture_output=True, text=True
    )
    assert done.returncode == 0 and all(name in done.stdout for name in COMMANDS)
    assert "typer" in done.stderr and "numba" not in done.stderr


def test_a_limit_goes_into_a_workbook(command, tmp_path):
    assert command("classify prisoners-dilemma --out limit.xlsx")[0] == 0
    heading, row = openpyxl.load_workbook(tmp_path / "limit.xlsx").active.values
    assert heading[1] == "row:defect" and row == (0, 1, 0, 1, "equilibrium")


def test_view_picks_the_picture_and_needs_one(command, tmp_path):
    assert command("simulate stag-hunt --until 1 --out a.svg --view payoffs")[0] == 0
    assert "minimax value" in (tmp_path / "a.svg").read_text()
    status, _, errors = command("simulate stag-hunt --view payoffs")
    assert status == 2 and "Add --out" in errors
