"""Every verb, rule, reader and plot at a tenth of a usual size, at that size, and at ten times that.

Each run has a process of its own. Its time is the CPU time of a second call, and its memory is how far the
calls raised the process's peak. Growth is the power of the size that the time follows at the upper end.
"""

import math
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from breadth_jobs import jobs
from harness import duration, seconds

JOBS = list(jobs())


def usage():
    """CPU seconds, and peak bytes, of this process or of the commands that it has run."""
    both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(each.ru_utime + each.ru_stime for each in both), [1024 * each.ru_maxrss for each in both]


def measure(index, size):
    with tempfile.TemporaryDirectory() as folder:
        call = JOBS[index][3](size, Path(folder))
        Path("/proc/self/clear_refs").write_text("5")  # Forget the peak of making the input. Linux only.
        before = usage()[1][0]
        call()
        spent, (own, commands) = seconds(call, 1, lambda: usage()[0]), usage()[1]
    return spent, commands or own - before


def apart(index, size):
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(measure, index, size).result()


def table():
    yield "| job | usual size | a tenth | usual | ten times | growth | its memory |"
    yield "|---|---|--:|--:|--:|--:|--:|"
    for index, (name, unit, usual, _) in enumerate(JOBS):
        measure(index, usual // 10)  # What it imports and loads is then there for all three sizes.
        times, memories = zip(*(apart(index, size) for size in (usual // 10, usual, usual * 10)))
        figures = map(duration, times)
        growth = math.log10(times[2] / times[1])
        memory = f"{memories[2] / 1e6:,.0f} MB"
        yield f"| {name} | {usual:,} {unit} | {' | '.join(figures)} | {growth:.1f} | {memory} |"
