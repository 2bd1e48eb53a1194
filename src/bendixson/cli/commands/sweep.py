from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import ensembles, options


def sweep(
    source: Any,
    vary: Annotated[
        list[str],
        Option(
            metavar="NAME=VALUES",
            help="A parameter of the built-in game or of the rule, or an entry such as "
            "'payoff[A,B,heads,tails]', with values such as 1,2,5 or FROM:TO or FROM:TO:COUNT. "
            "Give the option once or twice.",
        ),
    ],
    typed_rule: Annotated[
        str | None,
        Option(
            "--rule", metavar="RULE", help="The learning rule. It may leave out the parameter that varies."
        ),
    ] = None,
    starts: options.Starts = None,
    sobol: ensembles.Sobol = False,
    bisections: Annotated[int, Option(help="How often to halve the step across a change.")] = 12,
    seed: options.Seed = 0,
    budget: options.Budget = 1.0,
    threads: options.Threads = None,
    cluster: ensembles.Cluster = None,
    checkpoint: ensembles.Checkpoint = None,
) -> "bx.Sweep":
    """Follow the basins along one or two parameters, and locate their changes."""
    from bendixson.cli.sweeps import builder, values_of

    values, chosen = values_of(vary), ensembles.starts(starts, sobol)
    build = builder(source, typed_rule, values)
    with ensembles.running(threads, cluster, checkpoint) as where:
        return bx.sweep(build, values, bisections=bisections, seed=seed, budget=budget, **chosen, **where)
