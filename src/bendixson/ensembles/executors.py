"""Running jobs on this process's threads, on a `concurrent.futures` executor, or on a Dask client."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from bendixson.engine.threads import check_in, run_all
from bendixson.model.errors import InputError

Item = TypeVar("Item")
Done = TypeVar("Done")

_PER_THREAD, _IN_FLIGHT = 16, 512
"""How many items are handed out before the first of them must be back. This bounds the memory."""
_SPELL = 0.2
"""Seconds."""


class Work(NamedTuple, Generic[Item, Done]):
    """A job, and what happens round it in this process. Items are known by their numbers."""

    job: Callable[[Item], Done]
    recall: Callable[[int, Item], Done | None]
    """The result, if it is known without the job."""
    arrive: Callable[[int, Item, Done], Done]
    """Sees each result, from any thread, and returns it."""


class _Waiting(NamedTuple):
    number: int
    item: Any
    known: Any
    future: Any
    """None if the result is `known`."""

    def is_ready(self) -> bool:
        return self.future is None or self.future.done()


def check_executor(executor: Any) -> None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise InputError(
            f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}. "
            "For this machine's cores, use threads= instead."
        )


def in_order(
    work: Work[Item, Done], items: Iterable[Item], executor: Any, threads: int
) -> Generator[Done, None, None]:
    """The result of each item. If the caller stops early, what has not begun is cancelled."""
    numbered = enumerate(items)
    if executor is None:
        return _on_threads(work, numbered, threads)
    return _on_executor(work, numbered, executor)


def _on_threads(
    work: Work[Item, Done], numbered: Iterator[tuple[int, Item]], threads: int
) -> Generator[Done, None, None]:
    def do(entry: tuple[int, Item]) -> Done:
        return work.arrive(*entry, work.recall(*entry) or work.job(entry[1]))

    while wave := list(islice(numbered, _PER_THREAD * threads if threads > 1 else 1)):
        yield from run_all(do, wave, threads)


def _on_executor(
    work: Work[Item, Done], numbered: Iterator[tuple[int, Item]], executor: Any
) -> Generator[Done, None, None]:
    # Dask would otherwise hash each item, to share its result with equal ones.
    options = {"pure": False} if hasattr(executor, "scheduler_info") else {}
    waiting: deque[_Waiting] = deque()

    def oldest() -> Done:
        number, item, known, future = waiting[0]
        done = work.arrive(number, item, known or _awaited(future))
        waiting.popleft()
        return done

    try:
        for number, item in numbered:
            known = work.recall(number, item)
            future = None if known else executor.submit(work.job, item, **options)
            waiting.append(_Waiting(number, item, known, future))
            while waiting and (len(waiting) >= _IN_FLIGHT or waiting[0].is_ready()):
                yield oldest()
        while waiting:
            yield oldest()
    finally:
        for *_, future in waiting:
            if future is not None:
                future.cancel()


def _awaited(future: Any) -> Any:
    """The future's result. The wait is in short spells, so that this thread can be stopped."""
    while not future.done():
        check_in()
        with suppress(TimeoutError):
            return future.result(timeout=_SPELL)
    return future.result()
