"""Progress of long runs."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = bool | Callable[[float], object] | None
"""True for a bar on stderr, if that is a terminal; or a function that gets the share that is done."""


@contextmanager
def reporting(progress: Progress, total: float, title: str) -> Iterator[Callable[[float], None]]:
    """A function to call, from any thread, with each further amount of `total` that is done."""
    if progress is True and sys.stderr.isatty():
        import rich.console
        import rich.progress

        with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task(title, total=total)
            yield lambda amount: bar.advance(task, amount)
        return
    done, lock = 0.0, threading.Lock()

    def advance(amount: float) -> None:
        nonlocal done
        if callable(progress):
            with lock:
                done += amount
                progress(min(done / total, 1.0) if total else 1.0)

    yield advance
