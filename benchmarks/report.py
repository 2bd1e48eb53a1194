"""Drawing a large tissue, against a Matplotlib dot for each cell."""

import io

import numpy as np
from harness import Row, seconds
from matplotlib.figure import Figure

import bendixson as bx


def saved(draw):
    ax = Figure().add_subplot()
    draw(ax)
    ax.figure.savefig(io.BytesIO(), format="png")


def rows():
    game = bx.games.lattice(side=1000)
    run = bx.simulate(game, times=[0])
    across, up = np.transpose(game.positions)
    yield Row(
        "a million cells, coloured by strategy, as PNG",
        seconds(lambda: saved(lambda ax: run.plot(ax, view="tissue"))),
        "Matplotlib's scatter",
        seconds(lambda: saved(lambda ax: ax.scatter(across, up, c=run.final[::2], s=1, lw=0)), repeats=1),
    )
