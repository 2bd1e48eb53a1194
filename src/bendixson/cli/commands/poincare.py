from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def poincare(
    game: "bx.Game",
    rule: options.Rule = None,
    start: options.Start = None,
    starts: options.Starts = None,
    axis: Annotated[
        str | None, Option(metavar="PLAYER[:ACTION]", help="The probability that rises through the level.")
    ] = None,
    normal: Annotated[
        str | None, Option(metavar="LIST", help="In place of an axis, a weight for each action.")
    ] = None,
    level: Annotated[float | None, Option(help="By default, the mean over a short run.")] = None,
    crossings: Annotated[int, Option(help="The most to keep of each orbit.")] = 1000,
    after: Annotated[float, Option(help="The time from which crossings count.")] = 0.0,
    until: Annotated[float | None, Option(help="The time at which to stop.")] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> "bx.Section":
    """List where orbits rise through a plane."""
    from bendixson.cli.values import axis_of, flat

    return bx.poincare(
        game,
        rule,
        start=start,
        starts=starts,
        axis=axis and axis_of(axis),
        normal=normal and flat(normal),
        level=level,
        crossings=crossings,
        after=after,
        until=until,
        seed=seed,
        threads=threads,
    )
