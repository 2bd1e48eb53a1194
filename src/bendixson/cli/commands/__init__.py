"""The commands. Each is a module here with a function of the same name, and a row in `COMMANDS`.

The function's parameters are Typer's, and `cli.options` has those that commands share. A first parameter
called `game` receives the `Game` that the user named; one called `source` receives the `cli.source.Source`
that builds it; and one called `typed` beside either receives the command line. What the function returns
is printed, and serves `--json` and `--out`. So that `--help` stays quick, reach the library as `bx.<name>`
inside the function, and quote annotations such as "bx.Game".
"""

COMMANDS = [
    "analyze",
    "classify",
    "simulate",
    "basins",
    "sweep",
    "outcomes",
    "compare",
    "lyapunov",
    "poincare",
    "floquet",
    "predict",
    "nash",
    "rest-points",
    "minimax",
    "welfare",
    "side-by-side",
    "fixation",
    "stationary",
    "convert",
    "games",
    "reproduce",
]
"""In the order of `--help`."""
