from typing import Annotated

from typer import Option

import bendixson as bx
from bendixson.cli import options


def compare(
    game: "bx.Game",
    typed_rules: Annotated[
        list[str] | None,
        Option(
            "--rule",
            "--rules",
            metavar="RULE",
            help="Rules such as 'replicator,smooth-q(0.1)'. May be repeated. By default, those that need "
            "no parameter.",
        ),
    ] = None,
    start: options.Start = None,
    until: Annotated[float | None, Option(help="The time or round up to which to average.")] = None,
    seed: options.Seed = 0,
    budget: options.Budget = 1.0,
    threads: options.Threads = None,
) -> "bx.Comparison":
    """Set the outcome, welfare and regret of several rules side by side."""
    from bendixson.cli.rules import parse_rules

    rules = [rule for text in typed_rules or () for rule in parse_rules(text)]
    given = options.given(rules=rules or None, start=start, until=until)
    return bx.compare(game, **given, seed=seed, budget=budget, threads=threads, progress=True)
