from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def lyapunov(
    game: "bx.Game",
    rule: options.Rule = None,
    start: options.Start = None,
    count: Annotated[
        str | None, Option(metavar="N|all", help="How many. By default all, if there are at most 16.")
    ] = None,
    until: Annotated[float | None, Option(help="The length of the run.")] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> "bx.Spectrum":
    """Measure the Lyapunov exponents of one orbit."""
    wanted = int(count) if count and count.isdecimal() else count
    return bx.lyapunov(
        game, rule, start=start, count=wanted, until=until, seed=seed, threads=threads, progress=True
    )
