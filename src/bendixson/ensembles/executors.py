"""Running jobs on this process's threads, on a `concurrent.futures` executor, or on a Dask client."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from bendixson.engine.threads import run_all
from bendixson.model.errors import InputError

Item = TypeVar("Item")
Done = TypeVar("Done")

_PER_THREAD, _IN_FLIGHT = 16, 512
"""How many items are handed out before the first of them must be back. This bounds the memory."""


def check_executor(executor: Any) -> None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise InputError(
            f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}. "
            "For this machine's cores, use threads= instead."
        )


def on_threads(job: Callable[[Item], Done], items: Iterable[Item], threads: int) -> Iterator[Done]:
    """`job` of each item, in order."""
    remaining = iter(items)
    while wave := list(islice(remaining, _PER_THREAD * threads if threads > 1 else 1)):
        yield from run_all(job, wave, threads)


def on_executor(job: Callable[[Item], Done], items: Iterable[Item], executor: Any) -> Iterator[Done]:
    """`job` of each item, in order. If the caller stops early, what has not begun is cancelled."""
    # Dask would otherwise hash each item, to share its result with equal ones.
    options = {"pure": False} if hasattr(executor, "scheduler_info") else {}
    futures: deque[Any] = deque()
    try:
        for item in items:
            futures.append(executor.submit(job, item, **options))
            while futures and (len(futures) >= _IN_FLIGHT or futures[0].done()):
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()
    finally:
        for future in futures:
            future.cancel()
