from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import ensembles, options


def outcomes(
    game: "bx.Game",
    rule: options.Rule = None,
    errors: Annotated[
        str | None,
        Option(
            metavar="NUMBER|MATRIX",
            help="Standard errors, such as 0.1 or '0.1,0.2;0.3,0.1'. By default those in the file.",
        ),
    ] = None,
    samples: Annotated[int, Option(help="How many games to draw.")] = 1000,
    start: options.Start = None,
    starts: options.Starts = None,
    seed: options.Seed = 0,
    budget: options.Budget = 1.0,
    threads: options.Threads = None,
    cluster: ensembles.Cluster = None,
    checkpoint: ensembles.Checkpoint = None,
) -> "bx.Outcomes":
    """Give the probability of each outcome when the payoffs are uncertain."""
    chosen = {"errors": errors and _errors(errors), "samples": samples, "start": start, "starts": starts}
    with ensembles.running(threads, cluster, checkpoint) as where:
        return bx.outcomes(game, rule, seed=seed, budget=budget, **chosen, **where)


def _errors(text: str) -> Any:
    from bendixson.cli.values import rows
    from bendixson.model.errors import located

    with located("--errors"):
        match rows(text):
            case [[float() as alone]]:
                return alone
            case several:
                return several
