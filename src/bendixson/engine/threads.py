"""Running jobs on Python threads. Kernels release the GIL, so the threads do run at once."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from bendixson.model.errors import whole

Item = TypeVar("Item")
Done = TypeVar("Done")

_local = threading.local()


class Cancelled(BaseException):
    """Another job failed, or the user pressed Ctrl-C. No `except Exception` must catch it."""


def thread_count(threads: Any) -> int:
    """The number of threads asked for; by default, the cores that this process may use."""
    if threads is not None:
        return whole(threads, "threads")
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_in() -> None:
    """Call this between kernel calls, every tenth of a second or so, so that a job can be stopped."""
    if any(stop.is_set() for stop in getattr(_local, "stops", ())):
        raise Cancelled


def run_all(job: Callable[[Item], Done], items: Iterable[Item], threads: int) -> list[Done]:
    """`job` of each item, in order. The first failure, or Ctrl-C, stops the others when they check in."""
    listed: Sequence[Item] = list(items)
    if min(threads, len(listed)) <= 1:
        return [job(item) for item in listed]
    stop = threading.Event()
    stops = (*getattr(_local, "stops", ()), stop)

    def guarded(item: Item) -> Done:
        _local.stops = stops
        check_in()
        return job(item)

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(guarded, item) for item in listed]
        try:
            for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                future.result()
        finally:
            stop.set()
    return [future.result() for future in futures]
