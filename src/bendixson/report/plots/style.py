"""What all plots share: colours, axes, legends, and names that stay plain text."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import BboxBase

from bendixson.model.errors import InputError
from bendixson.model.kinds import Kind
from bendixson.model.wording import action_title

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
LONGEST_NAME, LONGEST_LABEL = 24, 44
NAMED = 6
"""Outcomes with a colour of their own. The rest share one."""
_LETTERS_PER_INCH, _HANDLE_LETTERS = 15, 6
"""In a legend: what an inch holds, and what an entry's mark and spacing take."""


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def plain_text(name: object, longest: int = LONGEST_NAME) -> str:
    """A name, shortened if need be, that Matplotlib will not read as mathematics."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name)[: longest + 1])
    return (text if len(text) <= longest else f"{text[: longest - 1]}…").replace("$", r"\$")


def action_label(player: object, action: str, alone: bool = False) -> str:
    """Such as "Row: heads". A player who is `alone` in the game goes unnamed."""
    action = action_title(action)
    player = player if isinstance(player, str) else f"player {player}"
    return plain_text(action) if alone else f"{plain_text(player)}: {plain_text(action)}"


def key(names: Sequence[str], longest: int = LONGEST_LABEL) -> list[tuple[str, str, list[int]]]:
    """The label, colour and places in `names` of each entry of a legend of outcomes."""
    decided = [place for place, name in enumerate(names) if name != Kind.UNDECIDED]
    named, rest = decided[:NAMED], decided[NAMED:]
    entries = [(plain_text(names[place], longest), shade, [place]) for place, shade in zip(named, PALETTE)]
    if rest:
        entries.append((f"{len(rest):,} more", GREY, rest))
    if Kind.UNDECIDED in names:
        entries.append((Kind.UNDECIDED.value, PALE, [names.index(Kind.UNDECIDED)]))
    return entries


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
    """A legend between the axes and their title, where it hides no data, in as many columns as fit."""
    if not (listed := list(entries)):
        return
    handles, labels = zip(*listed)
    box = ax.legend(
        handles,
        labels,
        loc="lower center",
        bbox_to_anchor=(0.5, 1.0),
        ncols=_columns(ax, [len(label) for label in labels]),
        frameon=False,
        fontsize="small",
        handlelength=1.6,
        handletextpad=0.5,
        columnspacing=1.2,
    )
    # Matplotlib lifts a title over child axes, though not over a legend.
    spacer = ax.inset_axes((0, 1, 1, 0.01), frame_on=False, xticks=[], yticks=[], navigate=False)
    spacer.set(axes_locator=functools.partial(_place_of, box), in_layout=False)


def _columns(ax: Axes, lengths: list[int]) -> int:
    """The most columns that fit, made as even as their rows allow."""
    room = _LETTERS_PER_INCH * ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi
    for rows in range(1, len(lengths)):
        columns = np.array_split(lengths, -(-len(lengths) // rows))
        if sum(column.max() + _HANDLE_LETTERS for column in columns) <= room + 2 * _HANDLE_LETTERS:
            return len(columns)
    return 1


def _place_of(box: Artist, spacer: Axes, renderer: Any) -> BboxBase:
    return box.get_window_extent(renderer).transformed(spacer.figure.transSubfigure.inverted())
