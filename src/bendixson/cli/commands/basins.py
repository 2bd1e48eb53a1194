from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import ensembles, options


def basins(
    game: "bx.Game",
    rule: options.Rule = None,
    starts: options.Starts = None,
    sobol: ensembles.Sobol = False,
    grid: Annotated[
        int | None, Option(metavar="POINTS", help="Start on a square grid with this many points a side.")
    ] = None,
    axes: Annotated[
        str | None, Option(metavar="PLAYER[:ACTION],PLAYER[:ACTION]", help="What varies over the grid.")
    ] = None,
    start: Annotated[
        Any, Option(parser=str, metavar="PROFILE", help="A profile that the grid passes through.")
    ] = None,
    seed: options.Seed = 0,
    budget: options.Budget = 1.0,
    threads: options.Threads = None,
    cluster: ensembles.Cluster = None,
    checkpoint: ensembles.Checkpoint = None,
) -> "bx.Basins":
    """Say what share of the starts ends up at each limit set."""
    if grid is None and axes is None and start is None:
        chosen = ensembles.starts(starts, sobol)
    elif starts is not None or sobol:
        raise bx.InputError("--grid, --axes and --start lay out a grid. Leave out --starts and --sobol.")
    else:
        chosen = options.given(starts=bx.Grid(*_axes(axes), **options.given(through=start, points=grid)))
    with ensembles.running(threads, cluster, checkpoint) as where:
        return bx.basins(game, rule, seed=seed, budget=budget, **chosen, **where)


def _axes(text: str | None) -> list[Any]:
    from bendixson.cli.values import axis_of

    axes = [axis_of(axis) for axis in text.split(",")] if text else []
    if len(axes) not in (0, 2):
        raise bx.InputError("--axes takes two players or actions, such as A,B or A:rock,A:paper.")
    return axes
