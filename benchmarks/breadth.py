"""Every verb, rule, reader and plot at a tenth of a usual size, at that size, and at ten times that.

Each run has a process of its own. Its time is CPU time, the better of two calls. Its
memory is what a call adds at its peak, imports included, or all of a command's, as Linux reports it.
Growth is the power of the size that the time follows at the upper end. The ratio is a peer's time over ours,
at the usual size: see breadth_peers.py.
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
LONG = 3.0
"""Seconds, past which a peer's call is not repeated."""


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


def measure_peers():
    """The name and seconds of each job's peer. Their libraries stay out of the processes that time ours."""
    from breadth_peers import PEERS

    found = {}
    for name, _, usual, job in JOBS:
        if name in PEERS:
            with tempfile.TemporaryDirectory() as folder:
                peer, call, *parts = PEERS[name](job(usual, Path(folder)))
                spent = seconds(call, 1)
                found[name] = (
                    peer,
                    math.prod(parts) * (spent if spent > LONG else min(spent, seconds(call, 2))),
                )
    return found


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def times_as_long(ratio):
    return f"{ratio:,.{1 if ratio < 20 else 0}f}"


def table():
    yield "| job | usual size | a tenth | usual | ten times | growth | its memory | peer | ratio |"
    yield "|---|---|--:|--:|--:|--:|--:|---|--:|"
    peers = apart(measure_peers)
    for index, (name, unit, usual, _) in enumerate(JOBS):
        times, memories = zip(*(apart(measure, index, size) for size in (usual // 10, usual, usual * 10)))
        growth, memory = f"{math.log10(times[2] / times[1]):.1f}", f"{memories[2] / 1e6:,.0f} MB"
        peer = (peers[name][0], times_as_long(peers[name][1] / times[1])) if name in peers else ("", "")
        yield f"| {' | '.join([name, f'{usual:,} {unit}', *map(duration, times), growth, memory, *peer])} |"
