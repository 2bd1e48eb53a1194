"""Several threads on one huge orbit. All run the same driver, each on its own rows."""

import contextlib
import threading

from bendixson.engine.numbers import Number
from bendixson.engine.structs import NOTHING, Pointer, PythonTask, Struct, Task, inline, perform


class Team(Struct):
    member: int
    size: int
    board: Pointer
    """A number for each member."""
    meet: Task
    """Waits for all members."""


def teams(barrier: threading.Barrier | None, board: Pointer) -> list[Team]:
    """Each member's view of a team. Without a barrier the team has one member."""
    if barrier is None:
        return [Team(0, 1, board, NOTHING)]

    def wait() -> None:
        with contextlib.suppress(threading.BrokenBarrierError):  # Broken on purpose, to stop the run.
            barrier.wait()

    meet = PythonTask(wait)
    return [Team(member, barrier.parties, board, meet) for member in range(barrier.parties)]


@inline
def pooled(team: Team, mine: Number, add: bool) -> Number:
    """The sum or the largest of all members' numbers."""
    if team.size == 1:
        return mine
    team.board[team.member] = mine
    perform(team.meet)
    result = team.board[0]
    for member in range(1, team.size):
        result = result + team.board[member] if add else max(result, team.board[member])
    perform(team.meet)
    return result
