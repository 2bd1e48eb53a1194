"""Every verb, rule, reader and plot at a tenth of a usual size, at that size, and at ten times that.

Each run has a process of its own. Its time is CPU time, the better of two calls. Its
memory is what a call adds at its peak, imports included, or all of a command's, as Linux reports it. Growth
is the power of the size that the time follows at the upper end.
"""

import math
import re
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from breadth_jobs import jobs
from harness import duration, seconds

JOBS = list(jobs())


def clock():
    """The CPU seconds of this process and of the commands that it has run."""
    both = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in both)


def peak(status=None):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status or Path("/proc/self/status").read_text())[1])


def measure(index, size):
    with tempfile.TemporaryDirectory() as folder:
        call = JOBS[index][3](size, Path(folder))
        Path("/proc/self/clear_refs").write_text("5")  # Forget the peak of making the input.
        before, began = peak(), clock()
        status = getattr(call(), "stderr", None)
        spent, memory = clock() - began, peak(status) if status else peak() - before
        return min(spent, seconds(call, 1, clock)), memory


def apart(index, size):
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(measure, index, size).result()


def table():
    yield "| job | usual size | a tenth | usual | ten times | growth | its memory |"
    yield "|---|---|--:|--:|--:|--:|--:|"
    for index, (name, unit, usual, _) in enumerate(JOBS):
        times, memories = zip(*(apart(index, size) for size in (usual // 10, usual, usual * 10)))
        growth, memory = f"{math.log10(times[2] / times[1]):.1f}", f"{memories[2] / 1e6:,.0f} MB"
        yield f"| {' | '.join([name, f'{usual:,} {unit}', *map(duration, times), growth, memory])} |"
