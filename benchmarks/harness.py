"""What every benchmark shares: a timer and a row of the table."""

import time
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Row:
    """Seconds that bendixson and a peer took for the same job, in the same run."""

    job: str
    ours: float
    peer: str
    theirs: float
    note: str = ""
    headline: bool = False
    """Whether the row counts towards the geometric mean."""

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


def time_at(points, error):
    """From pairs of an error and seconds, on log scales. It is infinite if no run was that exact."""
    errors, times = np.log(np.array(sorted(points)) + 1e-300).T
    return float(np.exp(np.interp(np.log(error), errors, times, left=np.inf)))


def duration(seconds):
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{1e3 * seconds:.{3 if seconds >= 0.0995 else 2}g} ms"
