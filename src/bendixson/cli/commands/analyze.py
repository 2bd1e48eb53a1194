import dataclasses
from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def analyze(
    game: "bx.Game",
    typed: str,
    rule: options.Rule = None,
    start: options.Start = None,
    starts: Annotated[
        int | None, Option(help="Random starts for the basins. By default it fits the game; 0 skips them.")
    ] = None,
    seed: options.Seed = 0,
    budget: Annotated[float, Option(help="Multiplies the effort.")] = 1.0,
    threads: options.Threads = None,
) -> "bx.Report":
    """Say where learning ends up, and why. Add --out report.html for a page with pictures."""
    report = bx.analyze(
        game, rule, start=start, starts=starts, seed=seed, budget=budget, threads=threads, progress=True
    )
    return dataclasses.replace(report, command=typed)
