"""The command line: argument parsing and printing only."""

import gc
import signal
import sys

_GC_ALLOCATIONS = 100_000
"""Between collections. Imports make many objects and little garbage, so the default wastes start-up time."""


def main() -> None:
    """Run the command in `sys.argv`, and exit."""
    gc.set_threshold(_GC_ALLOCATIONS)
    try:
        from bendixson.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    gc.freeze()  # The process is ending: do not walk Numba's objects once more.
    sys.exit(status)
