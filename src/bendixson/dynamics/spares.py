"""The last few assemblies of small games, kept because making one takes longer than a short run.

Any lane may take any orbit at any step, so an assembly carries nothing from one run into the next.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bendixson.dynamics.flows import Buffers, Flow, System
from bendixson.engine.structs import aligned
from bendixson.engine.teams import teams

MOST_WORK = 20_000
"""Multiplications per evaluation, up to which an assembly is kept. It excludes a tissue's Adams method,
which does remember steps."""
_KEPT = 4


class _Shelf(threading.local):
    def __init__(self) -> None:
        self.systems: dict[tuple[int, tuple[int, ...], int], System] = {}


_shelf = _Shelf()


@contextmanager
def borrowed(flow: Flow, number: tuple[int, ...], notes: int) -> Iterator[System]:
    """A system for a whole game on one thread. It is kept only if its run ends, with every lane idle."""
    systems, key = _shelf.systems, (id(flow), number, notes)  # The system holds the flow, and so its id.
    system = systems.pop(key, None)
    if system is None:
        (team,) = teams(None, aligned(1, number[-1]))
        system = System(flow, Buffers.of(flow, number), team, (0, flow.game.count), notes)
    yield system
    if flow.work <= MOST_WORK:
        systems[key] = system
        if len(systems) > _KEPT:
            del systems[next(iter(systems))]
