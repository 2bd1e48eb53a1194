import base64
import json
import pickle
import re
import shlex
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from references import PUBLIC, needs_public

import bendixson as bx
from bendixson.cli.app import run

NAMES = ["<script>", "$x_$", "[red]", "=1+1"]


class Parsed(HTMLParser):
    """A page's tags, its text, and the text inside its pictures."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.text, self.drawn = set(), "", []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            svg = ElementTree.fromstring(base64.b64decode(dict(attributes)["src"].partition(",")[2]))
            self.drawn += ["".join(node.itertext()) for node in svg.findall(".//{*}text")]

    def handle_data(self, data):
        self.text += data


def test_the_ring_of_five_keeps_theorems_apart_from_orbits():
    report = bx.analyze(bx.games.asymmetric_pennies(5, 3))
    proved, observed = " ".join(report.proved), " ".join(report.observed)
    assert "never in a torus or chaos" in proved and "gap" in proved and "at least 3.75" in proved
    assert "10 vertices" in observed and "welfare is 8" in observed and "vertices" not in proved
    assert report.summary().index(report.observed[0]) < report.summary().index("Certificates")
    assert not report.skipped


def test_two_strict_equilibria_share_the_starts_by_their_threshold():
    report = bx.analyze(bx.Game.population([[4, 0], [0, 1]], actions=["stag", "hare"]))
    assert "From every interior start, learning ends in an equilibrium." in report.proved
    stags, hares = map(
        int, re.search(r"(\d+) end in .*stag.* and (\d+) in .*hare", report.observed[0]).groups()
    )
    assert stags + hares == 1000 and abs(stags - 800) < 40


def test_a_given_start_is_followed_and_the_recorded_call_repeats_the_report():
    game = bx.games.stag_hunt()
    report = bx.analyze(game, start=[0.95, 0.95], starts=0, seed=3)
    assert report.limit.point.tolist() == [1, 0, 1, 0] and report.skipped == {"basins": "starts is 0"}
    assert report.observed == (
        "From the given start, the orbit converges to the equilibrium (stag | stag) with mean welfare 8.",
    )
    again = eval(report.command, {"analyze": bx.analyze, "Replicator": bx.Replicator, "game": game})
    assert json.dumps(again.to_dict(), allow_nan=False) == json.dumps(report.to_dict())
    assert pickle.loads(pickle.dumps(report)).summary() == report.summary()


def test_the_recorded_command_repeats_the_page(tmp_path):
    page = tmp_path / "a report.html"
    assert run(["analyze", "hawk-dove", "--cost", "4", "--seed", "7", "--out", str(page)]) == 0
    first = page.read_text("utf-8")
    text = Parsed(first).text
    assert "hawk 0.5" in text and "Replicator()" in text and "Seed7" in text
    page.unlink()
    assert run(shlex.split(re.search("To repeatbendixson (.*)", text)[1])) == 0
    assert page.read_text("utf-8") == first


def test_a_large_tissue_says_what_it_skipped():
    report = bx.analyze(bx.games.lattice(side=40, rewards=[[3, 0], [5, 1]]))
    assert report.limit.point[1::2].tolist() == [1] * 1600
    assert report.basins is None and '0.0% for "0" and 100.0% for "1"' in report.observed[-1]
    page = Parsed(report.to_html())
    assert report.skipped["basins"] in page.text and "coloured by strategy" in page.text


def test_standard_errors_give_the_probability_of_each_outcome(tmp_path):
    (tmp_path / "assay.csv").write_text(",a,b\na,0 ± 0,1.5 ± 0.3\nb,1 ± 0,1 ± 0.4\n", encoding="utf-8")
    report = bx.analyze(bx.load(tmp_path / "assay.csv"))
    # The two coexist if a does better among b, by a margin that is normal with mean 0.5 and deviation 0.5.
    assert report.outcomes.probabilities == pytest.approx([0.8413, 0.1587], abs=0.04)
    assert "standard errors" in report.observed[-1] and "exact" in report.proved[-1]
    assert any("equilibrium (b)" in label for label in Parsed(report.to_html()).drawn)


def test_a_population_with_mutation_gets_its_stationary_distribution():
    report = bx.analyze(
        bx.games.hawk_dove(), bx.Moran(size=8, selection=0, mutation=0.2), starts=0, budget=0.01
    )
    assert "hawk: 0.5, dove: 0.5" in report.proved[-1]


def test_a_schedule_is_analyzed_without_theorems_and_each_phase_on_its_own():
    drug, rest = bx.games.lung_cancer("alectinib"), bx.games.lung_cancer("fibroblasts")
    down, up = bx.Phase(drug, action="parental", below=0.2), bx.Phase(rest, action="parental", above=0.5)
    report = bx.analyze(bx.Schedule(down, up), starts=20)
    assert report.basins.share("periodic") == 1 and report.prediction is None
    # Parental cells lose under the drug, and settle where the payoffs tie without it.
    assert [held.limits[0].point[0] for held in report.phases.values()] == pytest.approx(
        [0, 6 / 11], abs=5e-3
    )
    assert "payoffs that stay fixed" in Parsed(report.to_html()).text
    json.dumps(report.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    "game",
    [
        bx.Game.normal_form([[1]], [[2]]),
        bx.Game.normal_form([1, 2]),
        bx.Game.normal_form(np.zeros((2, 2)), np.zeros((2, 2))),
        bx.Game.normal_form([[1, 0]], [[0, 1]]),
    ],
    ids=["no choice", "one player", "no payoffs", "one chooser"],
)
def test_degenerate_games_get_a_page(game):
    report = bx.analyze(game, starts=4)
    assert report.basins.share("equilibrium") == 1
    assert report.observed[0] in Parsed(report.to_html()).text


@needs_public
@pytest.mark.parametrize("name", ["nfg/perfect3.nfg", "nfg/sww1.nfg", "gam/bos.gam"])
def test_public_games_with_odd_players_get_a_page(name, tmp_path):
    assert run(["analyze", str(PUBLIC / name), "--starts", "4", "--out", str(tmp_path / "page.html")]) == 0
    assert "img" in Parsed((tmp_path / "page.html").read_text("utf-8")).tags


def test_names_stay_plain_text_in_the_page_its_pictures_the_terminal_and_a_table(tmp_path, capsys):
    edges = {(NAMES[i], NAMES[i - 1]): [[0, 1], [3, 0]] for i in range(4)}
    bx.Game.network(edges, name="<script>alert(1)</script>").save(file := tmp_path / "ring.json")
    assert run(["analyze", str(file), "--out", str(tmp_path / "page.html")]) == 0
    assert run(["simulate", str(file), "--until", "1", "--out", str(tmp_path / "run.csv")]) == 0
    page, terminal = Parsed((tmp_path / "page.html").read_text("utf-8")), capsys.readouterr().out
    columns = pd.read_csv(tmp_path / "run.csv").columns
    assert "script" not in page.tags and not any(column.startswith("=") for column in columns)
    for name in NAMES:
        assert f"{name} plays" in page.text and f"{name} plays" in terminal and name in page.drawn
        assert f"payoff of {name}" in columns


def test_a_report_is_saved_as_a_page_or_as_json_only(tmp_path):
    report = bx.analyze(bx.games.prisoners_dilemma(), starts=0)
    report.save(tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["limit"]["point"] == [0, 1, 0, 1]
    assert "<html" not in report._repr_html_() and "img" in Parsed(report._repr_html_()).tags
    with pytest.raises(bx.InputError, match=r"\.html or \.json"):
        report.save(tmp_path / "report.docx")


def test_no_part_of_a_report_can_be_changed_even_after_pickling():
    report = pickle.loads(pickle.dumps(bx.analyze(bx.games.stag_hunt(), starts=0)))
    with pytest.raises(TypeError):
        report.skipped["basins"] = ""
    with pytest.raises(ValueError, match="read-only"):
        report.welfare.attained["optimum"][0] = 0
