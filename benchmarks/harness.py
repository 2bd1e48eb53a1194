"""What every benchmark shares: a timer and a row of the table."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Seconds that bendixson and a peer took for the same job, in the same run."""

    job: str
    ours: float
    peer: str
    theirs: float
    note: str = ""

    @property
    def ratio(self):
        return self.theirs / self.ours


def seconds(job, repeats=3, clock=time.process_time):
    """The best of a few runs. Warm the job up first if it compiles; time threads by `time.perf_counter`."""
    best = float("inf")
    for _ in range(repeats):
        began = clock()
        job()
        best = min(best, clock() - began)
    return best
