from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import options


def side_by_side(
    game: "bx.Game",
    rule: Annotated[
        Any,
        Option(
            "--rule",
            "--agents",
            parser=str,
            metavar="RULE",
            help="The stochastic rule, such as phc, 'sampled-gradient(0.001)' or 'moran(1000, 0.1)'.",
        ),
    ],
    model: Annotated[
        Any,
        Option(
            parser=str, metavar="RULE", help="By default gradient for agents, replicator for populations."
        ),
    ] = None,
    start: options.Start = None,
    starts: Annotated[int, Option(metavar="N", help="How many replicates.")] = 20,
    until: Annotated[float, Option(help="When to stop, in the model's time.")] = 10.0,
    times: options.Times = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> "bx.SideBySide":
    """Run a stochastic rule beside its deterministic model, and measure their distance."""
    return bx.side_by_side(
        game, rule, model, start=start, starts=starts, until=until, times=times, seed=seed, threads=threads
    )
