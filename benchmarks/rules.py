"""Each deterministic rule on one thread, against the fastest library that has it, or else vectorised NumPy.

Libraries follow one orbit at a time, so many starts are timed against NumPy, which is then the faster peer.
The peers run at a tolerance of 1e-9, and `simulate` is timed at the error that they achieve with it.
Finite populations are in populations.py.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import nashpy
import numpy as np
from harness import Row, seconds, time_at
from numpy_rules import FLOWS, MAPS, WARMTH, from_switch_to_switch, in_phases, integrators
from open_spiel.python.algorithms.regret_matching import regret_matching
from open_spiel.python.egt import dynamics
from quantecon import game_theory
from scipy import stats

import bendixson as bx

SHAPLEY = np.roll(np.eye(3), 1, axis=1)
TABLES = {
    "Shapley's game": np.array([SHAPLEY, SHAPLEY]),
    "a 100x100 game": np.random.default_rng(0).normal(size=(2, 100, 100)),
}
"""Each player's matrix has its own actions as rows."""
JOBS = ("Shapley's game", 1, 50.0), ("Shapley's game", 256, 50.0), ("a 100x100 game", 1, 10.0)
"""The game, the number of starts, and the time that a continuous rule runs for."""
ROUNDS = 2000


def libraries(rule, table, x, until):
    """The libraries' runs of one orbit. Their smooth fictitious play samples its responses."""
    if x.shape[-1] > 1:
        return
    pair, start = (table[0], table[1].T), list(x[..., 0])
    players = game_theory.NormalFormGame([game_theory.Player(matrix) for matrix in table])
    if rule == bx.SmoothQ(WARMTH):  # Its clock runs slower by the temperature.
        field = dynamics.MultiPopulationDynamics(
            np.array(pair), partial(dynamics.boltzmannq, temperature=WARMTH)
        )
        for name, job in integrators(lambda y: field(abs(y)), x.ravel(), [until * WARMTH]):
            yield f"OpenSpiel and {name}", job
    if rule == bx.FictitiousPlay():
        yield "Nashpy", lambda: deque(nashpy.Game(*pair).fictitious_play(ROUNDS), 1)
        yield "QuantEcon", lambda: game_theory.FictitiousPlay(players).play(start, ROUNDS)
    if rule == bx.FictitiousPlay(WARMTH):
        yield "Nashpy", lambda: deque(nashpy.Game(*pair).stochastic_fictitious_play(ROUNDS, etha=WARMTH), 1)
        noisy = game_theory.StochasticFictitiousPlay(players, stats.gumbel_r(scale=WARMTH))
        yield "QuantEcon", lambda: noisy.play(start, ROUNDS)
    if rule == bx.RegretMatching():
        yield "OpenSpiel", lambda: regret_matching(list(pair), start, ROUNDS)


def race(job, ours, peers, note=""):
    ours()
    times = {name: seconds(peer, 1) for name, peer in peers.items()}
    times = {name: time if time > 1 else seconds(peers[name], 2) for name, time in times.items()}
    fastest = min(times, key=times.get)
    return Row(job, seconds(ours, 5), fastest, times[fastest], note)


def as_exact(ours, peer):
    """Our seconds at the error of the peer's run: the median, over the starts, of the largest one."""
    exact = ours(1e-13)

    def error(final):
        return np.median(abs(final - exact).max(axis=1))

    theirs, points = error(peer().reshape(exact.shape[::-1]).T), []
    for tolerance in np.logspace(-3, -12, 10):
        points.append((error(ours(tolerance)), seconds(partial(ours, tolerance))))
        if points[-1][0] < theirs:
            break
    return time_at(points, theirs), f"error {theirs:.0e}"


def rule_row(rule, name, count, until):
    table = TABLES[name]
    game = bx.Game.normal_form(table[0], table[1].T)
    starts = np.random.default_rng(0).dirichlet(np.ones(len(table[0])), (count, 2))
    x, end = starts.transpose(1, 2, 0).copy(), ROUNDS if rule.discrete else until

    def ours(tolerance=None):
        options = {"times": [end], "tolerance": tolerance, "threads": 1}
        return bx.simulate(game, rule, starts=starts.reshape(count, -1), **options).final

    def rounds():
        played = MAPS[rule](lambda x, movers: table[movers] @ x[::-1][movers], x)
        return next(islice(played, ROUNDS - 1, None))

    job, theirs = f"{rule}, {name}, {count} start{'s' * (count > 1)}", dict(libraries(rule, table, x, until))
    if rule in FLOWS:
        found = integrators(lambda x: FLOWS[rule](x, table @ x[::-1]), x, [until])
        peers = theirs or {f"NumPy and {method}": job for method, job in found}
        row = race(job, ours, peers)
        spent, note = as_exact(ours, peers[row.peer])
        return replace(row, ours=spent, note=note)
    plain = rounds if rule in MAPS else partial(from_switch_to_switch, table, x, until)
    apart = abs(ours() - plain().reshape(-1, count).T).max(axis=1)
    return race(job, ours, theirs or {"NumPy": plain}, f"median distance from NumPy {np.median(apart):.0e}")


def mutation_at_birth():
    table, times = 1 + SHAPLEY - 0.9 * SHAPLEY.T, np.linspace(0, 200, 1001)
    chances, start = 0.997 * np.eye(3) + 0.001, np.array([0.7, 0.2, 0.1])
    game, rule = bx.Game.population(table), bx.ReplicatorMutator(chances, at_birth=True)
    ours = partial(bx.simulate, game, rule, start=start, times=times)
    theirs = partial(nashpy.Game(table).replicator_dynamics, start, times, chances)
    note = f"distance {abs(ours().x - theirs()).max():.0e}"
    return race("ReplicatorMutator at birth, 3 actions, 1 start", ours, {"Nashpy": theirs}, note)


def schedule_row(count, laps=50):
    tables = np.array([[-1.0, -1.3], [4.3, 2.3]]), np.array([[2.6, 3.6], [3.1, 3.0]])
    schedule = bx.Schedule([bx.Phase(bx.Game.population(a), time) for a, time in zip(tables, (0.5, 10))])
    starts = np.random.default_rng(0).dirichlet([1, 1], count)

    def theirs(method):
        return in_phases(schedule, laps, starts.T, method).T

    ours = partial(bx.simulate, schedule, starts=starts, times=[laps * schedule.period], threads=1)
    peers = {f"NumPy and {name}": partial(theirs, name) for name, _ in integrators(None, starts, [0])}
    note = f"distance {abs(ours().final - theirs('DOP853')).max():.0e}"
    return race(f"a schedule of {laps} laps, {count} start{'s' * (count > 1)}", ours, peers, note)


def rows() -> Iterator[Row]:
    for rule in (*FLOWS, *MAPS):
        yield from (rule_row(rule, *job) for job in JOBS)
    yield from (rule_row(bx.BestResponse(), *job) for job in JOBS[:2])
    yield mutation_at_birth()
    yield from map(schedule_row, (1, 256))
