"""Opening a Dask cluster by name."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from bendixson.engine.threads import thread_count
from bendixson.model.errors import InputError, quoted

_PATIENCE, _NOTICE = 10, 0.4
"""Seconds to wait for a scheduler, and for a worker to leave."""


@contextmanager
def client_of(address: str, workers: int | None = None) -> Iterator[Any]:
    """A client of the scheduler at an address or, for "local", of new worker processes on loopback."""
    try:
        import distributed
    except ImportError:
        raise InputError('A cluster needs Dask. Install it with: pip install "bendixson[cluster]"') from None
    with ExitStack() as stack:
        scheduler: Any = address
        if address == "local":
            # Dask runs whatever code reaches its ports, so all of them, the web pages' too, stay on loopback.
            scheduler = stack.enter_context(
                distributed.LocalCluster(
                    n_workers=thread_count(workers),
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                    silence_logs=logging.CRITICAL,
                )
            )
            stack.callback(scheduler.sync, _dismiss, list(scheduler.workers.values()))
        try:
            client = distributed.Client(scheduler, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"There is no Dask scheduler at {quoted(address)} ({error}). "
                'Give an address such as tcp://127.0.0.1:8786, or "local".'
            ) from None
        yield stack.enter_context(client)


async def _dismiss(workers: list[Any]) -> None:
    """After Ctrl-C, Dask would wait some seconds for chunks that no one wants."""
    await asyncio.gather(*(worker.close(timeout=_NOTICE) for worker in workers), return_exceptions=True)
