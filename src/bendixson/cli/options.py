"""The options that commands share. Those named in `values.interpreted` reach a command already parsed."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Rule = Annotated[
    Any,
    Option(
        "--rule",
        parser=str,
        metavar="RULE",
        help="The learning rule, such as replicator, gradient, log-barrier, 'tsallis(0.5)' or "
        "'FoReL(Tsallis(0.5), rate=2)'. By default gradient for a social game, else replicator.",
    ),
]
PopulationRule = Annotated[
    Any,
    Option(
        "--rule",
        parser=str,
        metavar="RULE",
        help="moran (the default), death-birth or imitation, as in 'moran(size=50, selection=0.1)'.",
    ),
]
Method = Annotated[str | None, Option(metavar="auto|exact|sampled", help="By default, exact if it fits.")]
PROFILE = "Probabilities such as 0.8,0.6, or JSON, or a file; or 'game' for the start that the game offers."
Start = Annotated[
    Any, Option(parser=str, metavar="PROFILE", help=f"{PROFILE} By default it is drawn at random.")
]
Starts = Annotated[
    Any,
    Option(
        parser=str,
        metavar="N|FILE",
        help="A number of random starts, or a file or JSON with one start a row.",
    ),
]
Times = Annotated[Any, Option(parser=str, metavar="LIST|FILE", help="The output times, such as 0,1,10.")]
Seed = Annotated[int, Option(help="The seed of the random starts and of stochastic rules.")]
Budget = Annotated[float, Option(help="Multiplies the work that an orbit may take before it is undecided.")]
Seconds = Annotated[
    float | None, Option(metavar="SECONDS", help="How long a search may take. By default 10.")
]
Threads = Annotated[int | None, Option(help="The number of threads. By default, all cores.")]

Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
View = Annotated[str | None, Option(metavar="NAME", help="Which picture --out draws, such as series.")]
Out = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Write the result by suffix: .json, .csv, .xlsx, .png, .svg, .pdf; a report as .html.",
    ),
]

GameName = Annotated[str, Argument(metavar="GAME", help="A file, or the name of a built-in game.")]
Rewards = Annotated[
    str | None,
    Option(
        metavar="MATRIX|FILE",
        help="Rewards for a network file: a matrix such as '1,0;0,1', JSON by cell type, or a file.",
    ),
]
Types = Annotated[
    str | None, Option(metavar="NAME|FILE", help="The cells' types: a node attribute or a two-column table.")
]
Directed = Annotated[
    bool | None,
    Option("--directed/--undirected", help="Whether a pair in a network file meets one way only."),
]
Weight = Annotated[
    str | None, Option(metavar="NAME", help="The column or attribute with a network's weights.")
]
Unweighted = Annotated[bool, Option("--unweighted", help="Ignore a network's weights.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The worksheet with the payoff table.")]
Decimal = Annotated[str | None, Option(metavar=".|,", help="The decimal mark of a payoff table.")]


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set, so that the others keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}
