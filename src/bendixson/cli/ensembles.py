"""The options of the commands that label many starts."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import bendixson as bx
from bendixson.cli import options

Sobol = Annotated[bool, Option("--sobol", help="Draw the starts from a Sobol sequence.")]
Cluster = Annotated[
    str | None,
    Option(metavar="ADDRESS|local", help="Run on a Dask scheduler, or on worker processes of this machine."),
]
Checkpoint = Annotated[
    Path | None, Option(metavar="FOLDER", help="Keep finished work here, and resume from it.")
]


def starts(typed: Any, sobol: bool) -> dict[str, Any]:
    """The `starts` argument of a verb, unless it keeps its default."""
    if sobol and not isinstance(typed, int):
        raise bx.InputError("--sobol needs a count, such as --starts 1024.")
    return options.given(starts=bx.Sobol(typed) if sobol else typed)


@contextmanager
def running(threads: int | None, cluster: str | None, checkpoint: Path | None) -> Iterator[dict[str, Any]]:
    """The arguments that say where a verb runs. A cluster stays open for the length of the block."""
    from bendixson.ensembles.clusters import client_of

    with nullcontext() if cluster is None else client_of(cluster, threads) as executor:
        yield {"threads": threads, "executor": executor, "checkpoint": checkpoint, "progress": True}
