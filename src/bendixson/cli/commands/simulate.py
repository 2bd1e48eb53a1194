from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def simulate(
    game: "bx.Game",
    rule: options.Rule = None,
    start: options.Start = None,
    starts: options.Starts = None,
    until: Annotated[float | None, Option(help="When to stop: by default time 100, or 1,000 rounds.")] = None,
    times: options.Times = None,
    tolerance: Annotated[float | None, Option(help="The error allowed in each step.")] = None,
    record: Annotated[
        str | None, Option(help="Keep less than whole profiles: mean, types, or players such as A,B.")
    ] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> "bx.Trajectory":
    """Follow a learning rule from one start, or from many."""
    return bx.simulate(
        game,
        rule,
        start=start,
        starts=starts,
        until=until,
        times=times,
        tolerance=tolerance,
        record=record if record in (None, "mean", "types") else _players(str(record), game),
        seed=seed,
        threads=threads,
        progress=True,
    )


def _players(text: str, game: "bx.Game") -> list[object]:
    by_text = {str(name): name for name in game.names}
    return [by_text.get(name.strip(), name) for name in text.split(",")]
