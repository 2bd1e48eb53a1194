import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from PIL import Image

import bendixson as bx

NAMES = ["<script>", "$x_$", "[red]", "=1+1"]


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure(layout="constrained")).figure.add_subplot()


def keyed(ax):
    """Each label of the legend, with its mark."""
    legend = ax.get_legend()
    return {text.get_text(): mark for text, mark in zip(legend.get_texts(), legend.legend_handles)}


def marked(ax, label):
    """The points that are drawn with the mark of one label."""

    def look(line):
        return line.get_marker(), line.get_markerfacecolor(), line.get_fillstyle()

    (line,) = (line for line in ax.lines if look(line) == look(keyed(ax)[label]))
    return sorted(map(tuple, line.get_xydata().round(6).tolist()))


def colour_at(ax, x, y):
    ax.figure.canvas.draw()
    pixels, (column, row) = np.asarray(ax.figure.canvas.buffer_rgba()), ax.transData.transform((x, y))
    return pixels[len(pixels) - round(row), round(column), :3] / 255


def shows(ax, label, x, y):
    return np.allclose(colour_at(ax, x, y), to_rgb(keyed(ax)[label].get_facecolor()), atol=0.01)


def levels(ax, style):
    return sorted(line.get_ydata()[0] for line in ax.lines if line.get_linestyle() == style)


def test_the_line_shows_the_replicator_field_and_its_rest_points(ax):
    assert bx.portrait(bx.games.hawk_dove(value=2, cost=3), ax=ax) is ax
    x, rate = max(ax.lines, key=lambda line: len(line.get_xdata())).get_data()
    assert_allclose(rate, x * (1 - x) * (2 - 3 * x) / 2, atol=1e-12)
    assert marked(ax, "stable") == [(0.666667, 0)]
    assert marked(ax, "unstable") == [(0, 0), (1, 0)]


def test_the_square_marks_stability_and_points_its_arrows_along_the_flow(ax):
    bx.portrait(bx.Game.normal_form(np.diag([1, 3]), np.diag([1, 3])), ax=ax)
    assert marked(ax, "stable") == [(0, 0), (1, 1)]
    assert marked(ax, "saddle") == [(0.75, 0.75)]
    (arrows,) = ax.collections
    assert (np.sign(arrows.U) == np.sign(arrows.Y - 0.75)).all()


def test_the_triangle_names_its_corners_and_has_the_centre_in_its_middle(ax):
    bx.portrait(bx.games.rock_paper_scissors(), ax=ax)
    assert {"rock", "paper", "scissors"} <= {text.get_text() for text in ax.texts}
    assert_allclose(marked(ax, "centre"), [np.mean(marked(ax, "saddle"), axis=0)], atol=1e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("projection", [None, "3d"])
@pytest.mark.parametrize(("game", "edges"), [(bx.games.jordan(), 12), (bx.Game.population(np.eye(4)), 6)])
def test_a_cube_and_a_tetrahedron_are_drawn_on_flat_and_on_solid_axes(game, edges, projection):
    ax = Figure(layout="constrained").add_subplot(projection=projection)
    bx.portrait(game, ax=ax, starts=1).figure.savefig(io.BytesIO())
    outline = [line for line in ax.lines if len(line.get_xdata()) == 2 and line.get_linestyle() == "-"]
    assert len(outline) == (0 if projection and edges == 12 else edges)


def test_a_heteroclinic_cycle_has_a_logarithmic_clock_and_beats_the_nash_line(ax):
    limit = bx.classify(bx.games.asymmetric_pennies(5, 3))
    limit.plot(ax, view="welfare")
    assert ax.get_xscale() == "log"
    assert ax.lines[0].get_ydata()[-1] == pytest.approx(8, abs=0.01)
    assert levels(ax, "--") == levels(ax, ":") == pytest.approx([5 * 3 / 4])


def test_the_rounding_of_a_constant_welfare_is_not_magnified(ax):
    bx.simulate(bx.games.sato(), until=20).plot(ax, view="welfare")
    assert np.ptp(ax.get_ylim()) > 0.01


def test_a_basin_map_changes_colour_at_the_threshold(ax):
    game = bx.Game.population(np.diag([1, 2, 3]), actions=["a", "b", "c"])
    bx.basins(game, starts=bx.Grid(("population", "a"), ("population", "b"), points=40)).plot(ax)
    # Along the side from a to b, the payoffs tie at a third of the way.
    assert shows(ax, "equilibrium (a)", 0.29, 0.04) and shows(ax, "equilibrium (b)", 0.39, 0.04)
    assert shows(ax, "equilibrium (c)", 0.5, 0.6)


def test_a_bifurcation_diagram_follows_the_hawks_and_marks_the_change(ax):
    bx.sweep(bx.games.hawk_dove, {"cost": [5, 1, 4, 1.5, 3]}, starts=16).plot(ax)
    drawn = np.vstack([line.get_xydata() for line in ax.lines if line.get_marker() == "o"])
    costs, hawks = drawn[np.isfinite(drawn[:, 1])].T
    assert sorted(costs) == [1, 1.5, 3, 4, 5]
    assert_allclose(hawks, np.minimum(1, 2 / costs), atol=1e-6)
    changes = {round(line.get_xdata()[0], 1) for line in ax.lines if line.get_linestyle() == ":"}
    assert changes == {2}


def test_the_map_of_two_parameters_has_the_four_dilemmas(ax):
    def dilemma(sucker, temptation):
        return bx.Game.population([[1, sucker], [temptation, 0]], actions=["C", "D"])

    values = {"sucker": [0.5, -0.5], "temptation": [0.5, 1.5, 2]}
    sweep = bx.sweep(dilemma, values, starts=32, bisections=0)
    sweep.plot(ax)
    assert shows(ax, "(C)", 0.5, 0.5) and shows(ax, "(D)", -0.5, 1.5)
    assert shows(ax, "(C) or (D)", -0.5, 0.5) and shows(ax, "interior equilibrium", 0.5, 2)
    with pytest.raises(bx.InputError, match="one parameter"):
        sweep.plot(ax, view="shares")


def test_the_shares_of_a_sweep_are_stacked_at_the_threshold(ax):
    def hunt(prize):
        return bx.Game.population([[prize, 0], [0, 1]], actions=["stag", "hare"])

    bx.sweep(hunt, {"prize": [1, 4]}, starts=bx.Sobol(256)).plot(ax, view="shares")
    assert shows(ax, "(stag)", 4, 0.77) and shows(ax, "(hare)", 4, 0.83)


def test_only_the_ring_is_the_root_cycle_and_it_is_not_twisted(ax):
    predecessors = {0: 3, 1: 0, 2: 1, 3: 2, 4: 0}
    bx.interaction_graph(bx.Game.network({pair: [[0, 1], [3, 0]] for pair in predecessors.items()}), ax=ax)
    (dots,) = ax.collections
    root = to_rgb(keyed(ax)["root cycle"].get_color())
    assert [tuple(fill[:3]) == root for fill in dots.get_facecolors()] == [True] * 4 + [False]
    sides = np.diff(dots.get_offsets()[[0, 1, 2, 3, 0, 1]], axis=0)
    assert len({np.sign(np.linalg.det(sides[i : i + 2])) for i in range(4)}) == 1


def test_a_tissue_puts_each_cell_at_its_place_and_its_animation_moves(ax, tmp_path):
    game = bx.games.lattice(side=6, rewards=[[1, 1], [0, 0]])
    start = game.positions[:, 0] / 10
    run = bx.simulate(game, start=start, times=[0, 0.2, 0.4])
    movie = bx.animate(run, ax=ax)
    assert_allclose(ax.images[0].get_array(), np.tile(np.arange(6) / 10, (6, 1)))
    movie.save(tmp_path / "tissue.gif", writer="pillow", dpi=30)
    assert Image.open(tmp_path / "tissue.gif").n_frames == 3
    assert_allclose(ax.images[0].get_array(), np.tile(np.arange(6) / 10 + 0.4, (6, 1)))


def test_the_phases_of_a_schedule_are_shaded(ax):
    drug, rest = bx.games.lung_cancer("alectinib"), bx.games.lung_cancer("fibroblasts")
    schedule = bx.Schedule(bx.Phase(drug, 2, name="drug"), bx.Phase(rest, 3, name="rest"))
    bx.simulate(schedule, start=[0.2, 0.8], until=10).plot(ax)
    assert [shows(ax, "drug", t, 0.5) for t in (1.9, 2.1, 4.9, 5.1)] == [True, False, False, True]


def test_a_neutral_population_is_spread_evenly_under_its_actions_name(ax):
    # With mutation 2 / (size + 2), the beta-binomial law of the neutral Moran process is uniform.
    bx.stationary(bx.games.hawk_dove(), bx.Moran(size=8, selection=0, mutation=0.2)).plot(ax)
    assert list(keyed(ax)) == ["hawk"]
    assert_allclose(ax.patches[0].get_data().values, np.full(9, 1 / 9))


@pytest.mark.parametrize("view", ["series", "lanes", "orbit", "payoffs", "graph"])
def test_names_stay_plain_text(view, ax):
    game = bx.Game.network({(NAMES[i], NAMES[i - 1]): [[0, 1], [3, 0]] for i in range(4)})
    if view == "graph":
        bx.interaction_graph(game, ax=ax)
    else:
        bx.simulate(game, until=5).plot(ax, view=view)
    svg = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg, format="svg")
    texts = [node.text for node in ElementTree.fromstring(svg.getvalue()).findall(".//{*}text")]
    for name in game.players[:3]:
        assert any(text.startswith(name) for text in texts)


def test_a_title_clears_the_legend_and_the_figure_saves_and_pickles(ax, tmp_path):
    title = bx.simulate(bx.games.sato(), until=5).plot(ax).set_title("A title")
    ax.figure.canvas.draw()
    assert title.get_window_extent().y0 >= ax.get_legend().get_window_extent().y1 - 1
    for suffix, opening in {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}.items():
        pickle.loads(pickle.dumps(ax.figure)).savefig(tmp_path / f"figure.{suffix}")
        assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(opening)


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"view": "serie"}, "series"),
        ({"colour": "red"}, "It takes log"),
        ({"view": "orbit", "coordinates": ["row"]}, "two or three"),
        ({"view": "orbit", "coordinates": ["row", "colum"]}, "column"),
        ({"ax": "series"}, "Matplotlib axes"),
    ],
)
def test_a_wrong_option_names_its_cure(options, cure, ax):
    with pytest.raises(bx.InputError, match=cure):
        bx.simulate(bx.games.sato(), until=1).plot(**{"ax": ax, **options})
