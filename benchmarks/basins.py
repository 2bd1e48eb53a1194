"""`basins`, which labels each start, against heyoka, which merely integrates it to t = 1,000, on one thread.

heyoka integrates scores, at the default tolerance of `simulate` and at the coarsest that `basins` ever uses.
It gets its fastest batch size, its compilation is not counted, and it may give up on orbits that overflow.
A million starts run in a process of their own.
"""

import functools
import subprocess
import sys

import heyoka
import numpy as np
from engine import equations, to_state
from harness import Row, seconds

import bendixson as bx

STARTS, UNTIL, TRIAL = 10_000, 1000.0, 640
MILLION = """
import re, time, bendixson as bx
for starts in (1_000, 100_000, 1_000_000):
    began = time.process_time()
    bx.basins(bx.games.random_potential(), starts=starts, threads=1)
    print(time.process_time() - began)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def games():
    yield "matched-mismatched pennies", bx.games.matched_mismatched_pennies()
    yield "potential network of 20 x 2 actions", bx.games.random_potential(players=20, actions=2)
    yield "potential network of 6 x 3 actions", bx.games.random_potential(players=6, actions=3)
    yield "heteroclinic five-ring", bx.games.asymmetric_pennies(players=5, p=3)


def integrated(solver, states):
    """The final states."""
    ends, batch = np.empty_like(states), solver.batch_size
    for first in range(0, len(states), batch):
        solver.set_time(0.0)
        solver.state[:] = states[first : first + batch].T
        solver.propagate_until(UNTIL)
        ends[first : first + batch] = solver.state.T
    return ends


def fastest(game, states, tolerance):
    system, options = equations(game, "scores"), {"tol": tolerance, "fast_math": True}
    solvers = [heyoka.taylor_adaptive_batch(system, states[:n].T.copy(), **options) for n in (4, 8, 16)]
    return min(solvers, key=lambda solver: seconds(functools.partial(integrated, solver, states[:TRIAL])))


def rows():
    for name, game in games():
        label = functools.partial(bx.basins, game, starts=STARTS, threads=1)
        found = label()
        ours, states = seconds(label, 5), to_state(game, "scores", found.starts)
        for tolerance in (1e-9, 1e-4):
            solver = fastest(game, states, tolerance)
            lost = np.mean(~np.isfinite(integrated(solver, states)).all(axis=1))
            theirs = seconds(functools.partial(integrated, solver, states))
            note = f"batch {solver.batch_size}, {lost:.0%} overflow; {found.share('undecided'):.0%} undecided"
            yield Row(f"{name}, {STARTS:,} starts", ours, f"heyoka at {tolerance:.0e}", theirs, note)
    _, tenth, whole, peak = map(float, subprocess.check_output([sys.executable, "-c", MILLION]).split())
    yield Row(
        "a million starts", whole, "10 x 100,000 starts", 10 * tenth, f"{peak / 1024:.0f} MB at the peak"
    )
