"""What all plots share: colours, axes, legends, and names that stay plain text."""

from collections.abc import Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bendixson.model.errors import InputError
from bendixson.model.kinds import Kind

BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PINK, SKY, YELLOW = "#cc79a7", "#56b4e9", "#f0e442"
INK, GREY, PALE = "#222222", "#8c8c8c", "#d4d4d4"
PALETTE = BLUE, ORANGE, GREEN, RED, PINK, SKY, INK, YELLOW
"""Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness."""
KIND_COLOURS = {
    Kind.EQUILIBRIUM: BLUE,
    Kind.PERIODIC: ORANGE,
    Kind.HETEROCLINIC: GREEN,
    Kind.TORUS: PINK,
    Kind.CHAOTIC: RED,
    Kind.UNDECIDED: PALE,
}
SIZE = 5.2, 3.9
"""Of a new figure, in inches."""
LONGEST_NAME = 24


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def plain_text(name: object, longest: int = LONGEST_NAME) -> str:
    """A name, shortened if need be, that Matplotlib will not read as mathematics."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name)[: longest + 1])
    return (text if len(text) <= longest else f"{text[: longest - 1]}…").replace("$", r"\$")


def action_label(player: object, action: str, alone: bool = False) -> str:
    """Such as "Row: heads". A player who is `alone` in the game goes unnamed."""
    action = f"action {action}" if action.isdigit() else action
    player = player if isinstance(player, str) else f"player {player}"
    return plain_text(action) if alone else f"{plain_text(player)}: {plain_text(action)}"


def new_axes(figure: Figure) -> Axes:
    ax = figure.add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def axes_or_new(ax: Any) -> Axes:
    """The given axes, or those of a new pyplot figure, which a notebook or `show` displays."""
    if ax is None:
        from matplotlib import pyplot

        return new_axes(pyplot.figure(figsize=SIZE, layout="constrained"))
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be Matplotlib axes, such as pyplot.gca(), not {type(ax).__name__}.")
    return ax


def legend(ax: Axes, entries: Iterable[tuple[Artist, str]]) -> None:
    """A legend above the axes, where it hides no data, in as many columns as fit."""
    if not (listed := list(entries)):
        return
    handles, labels = zip(*listed)
    letters = 14 * ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi + 12
    ax.legend(
        handles,
        labels,
        loc="lower center",
        bbox_to_anchor=(0.5, 1.0),
        ncols=max(1, int(letters // (max(map(len, labels)) + 6))),
        frameon=False,
        fontsize="small",
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.2,
    )
