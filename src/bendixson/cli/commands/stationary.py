from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def stationary(
    game: "bx.Game",
    rule: options.PopulationRule = None,
    method: options.Method = None,
    replicates: Annotated[int | None, Option(help="Runs, if it is sampled. By default 32.")] = None,
    until: Annotated[int | None, Option(help="Rounds in each run, if it is sampled.")] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> "bx.Stationary":
    """Where a finite population with mutation spends its time."""
    how = options.given(method=method, replicates=replicates, until=until)
    return bx.stationary(game, rule, **how, seed=seed, threads=threads)
