from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import options


def fixation(
    game: "bx.Game",
    rule: options.PopulationRule = None,
    mutant: Annotated[str | None, Option(metavar="ACTION", help="By default the first action.")] = None,
    resident: Annotated[
        list[str] | None, Option(metavar="ACTION", help="Once, or once for each population.")
    ] = None,
    mutants: Annotated[int | None, Option(help="How many mutants begin. By default 1.")] = None,
    cells: Annotated[
        list[str] | None, Option(metavar="CELL", help="A cell that begins as a mutant. May be repeated.")
    ] = None,
    player: Annotated[str | None, Option(help="The population in which the mutants arise.")] = None,
    method: options.Method = None,
    replicates: Annotated[int | None, Option(help="Runs, if it is sampled. By default 10,000.")] = None,
    budget: Annotated[int | None, Option(help="Roughly the most rounds in all runs together.")] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> "bx.Fixation":
    """The probability that mutants take over a finite population."""
    residents: Any = resident[0] if resident and len(resident) == 1 else resident
    who = options.given(mutant=mutant, resident=residents, mutants=mutants, cells=cells, player=player)
    how = options.given(method=method, replicates=replicates, budget=budget)
    return bx.fixation(game, rule, **who, **how, seed=seed, threads=threads)
