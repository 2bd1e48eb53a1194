"""Runs by SciPy's implicit methods, for limits that the engine cannot near. They use none of its code.

Each goes on from where a `Run` stands, and returns one of `VERDICTS`, or else a complaint.
"""

import itertools

import numpy as np
from labels_checks import NEAR
from scipy.integrate import LSODA
from scipy.optimize import brentq

import bendixson as bx

LAST_LOG_TIME, MOST_STEPS = 1e7, 3_000
LAPS, LONG_STAY, MOST_STEPS_ON_TOUR = 3, 1e3, 50_000
"""A step of `LONG_STAY` units of time or more is taken at rest."""


def _polynomials(game, vertex):
    """The powers of the shares in each monomial, and its coefficient in each action's payoff."""
    owners, unit = np.repeat(np.arange(game.count), game.shape), np.eye(game.size)
    moves = unit - vertex * (owners[:, None] == owners)
    degrees = range(game.count if hasattr(game.store, "tensors") else 2)
    others = np.flatnonzero(vertex == 0)
    monomials = [list(m) for degree in degrees for m in itertools.combinations(others, degree)]
    monomials = [m for m in monomials if len(set(owners[m])) == len(m)]

    def coefficient(monomial):
        corners = np.array(list(itertools.product([0, 1], repeat=len(monomial))))
        signs = (-1.0) ** (len(monomial) - corners.sum(axis=1))
        return signs @ game.action_payoffs(vertex + corners @ moves[monomial])

    return np.array([unit[m].sum(axis=0) for m in monomials]), np.array(list(map(coefficient, monomials)))


def verdict_after_ages(limit, run):
    """In log t: BNN, or the log-barrier's `x[a]' = x[a]^2 sum_b x[b]^2 (v[a] - v[b]) / sum_b x[b]^2`.

    Each difference of payoffs is a polynomial round a vertex, so that a tie is a coefficient of exactly 0.
    Each term is formed from logarithms, so that nothing underflows.
    """
    game, x = limit.game, run.at(0)[0]
    owners, live = np.repeat(np.arange(game.count), game.shape), x > 0
    vertex = np.concatenate([np.eye(len(part))[part.argmax()] for part in game.split(x)])
    powers, coefficients = _polynomials(game, vertex)
    differences = coefficients[:, :, None] - coefficients[:, None, :]
    matters = (abs(differences) > 1e-12) & (owners[:, None] == owners) & live[:, None] & live
    term, a, b = np.nonzero(matters & (powers @ ~live == 0)[:, None, None])

    def log_shares(state):
        return state - np.log(np.bincount(owners, live * np.exp(state)))[owners]

    def log_barrier(log_time, state):
        logs = log_shares(np.minimum(state, 1.0))
        log_weights = 2 * logs - np.log(np.bincount(owners, live * np.exp(2 * logs)))[owners]
        sizes = np.exp(np.minimum(log_time + logs[a] + log_weights[b] + (powers @ logs)[term], 200.0))
        return np.bincount(a, differences[term, a, b] * sizes, game.size)

    def bnn(log_time, state):
        logs, peaks = log_shares(np.minimum(state, 1.0)), np.full(game.size, -np.inf)
        np.maximum.at(peaks, a, sizes := log_time + logs[b] + (powers @ logs)[term])
        excess = np.bincount(a, differences[term, a, b] * np.exp(sizes - peaks[a]), game.size).clip(0)
        gains, inflows = (excess * np.exp(np.minimum(sizes, 200.0)) for sizes in (peaks - logs, peaks))
        return gains - np.bincount(owners, inflows)[owners]

    slope = bnn if limit.rule == bx.BNN() else log_barrier
    first = np.log(np.where(live, x, 1.0))
    solver, distances = LSODA(slope, np.log(run.now), first, LAST_LOG_TIME, rtol=1e-12, atol=1e-9), []
    while solver.status == "running" and len(distances) < MOST_STEPS:
        solver.step()
        distances.append((solver.t, abs(live * np.exp(log_shares(solver.y)) - limit.point).max()))
    before, now = next((d for t, d in reversed(distances) if t < solver.t / 2), np.inf), distances[-1][1]
    if now < NEAR:
        return "confirmed"
    if solver.status != "finished" or now < 0.9 * before:
        return "open"
    return f"at log t = {solver.t:.3g} it is {now:.2g} from the point, and hardly nearer than before"


def _choice(regularizer, gaps):
    """The strategy of scores that trail the best by `gaps`."""
    if isinstance(regularizer, bx.Entropy):
        return np.exp(-gaps) / np.exp(-gaps).sum()

    def shares(level):
        if isinstance(regularizer, bx.Euclidean):
            return np.maximum(1 / level - gaps, 0.0)
        power = 1 - getattr(regularizer, "q", 0.0)
        return (level + power * gaps) ** (-1 / power)

    return shares(brentq(lambda level: shares(level).sum() - 1, 0.5, 2.0 * len(gaps), xtol=1e-15))


def _rests(limit, run):
    """The profiles at which one population's orbit rests, in turn. Each stay restarts the clock."""
    game, regularizer = limit.game, limit.rule.regularizer
    scores = run.batch.states[0].copy()

    def slope(_, scores):
        x = _choice(regularizer, scores.max() - scores)
        payoffs = game.action_payoffs(x)
        return payoffs - x @ payoffs

    solver = None
    for _ in range(MOST_STEPS_ON_TOUR):
        if solver is None or solver.t > 1e6 * solver.step_size:
            solver = LSODA(slope, 0.0, scores - scores.max(), 1e30 * run.unit, rtol=1e-10, atol=1e-8)
        solver.step()
        if solver.status != "running" or solver.y.min(where=solver.y > -1e299, initial=0.0) < -1e25:
            return
        scores = solver.y
        gaps = scores.max() - scores
        if solver.step_size > LONG_STAY * run.unit and ((gaps < LONG_STAY) | (gaps > 1e4)).all():
            yield _choice(regularizer, gaps)


def verdict_on_tour(limit, run):
    """The orbit must come to rest at the points of the cycle in their order, lap after lap."""
    cycle, seen = limit.cycle, []
    for x in _rests(limit, run):
        if (distances := abs(cycle - x).max(axis=1)).min() > 10 / LONG_STAY:
            return f"it rests at {x.round(3).tolist()}, which is off the cycle"
        if not seen or seen[-1] != cycle[distances.argmin()].tolist():
            seen.append(cycle[distances.argmin()].tolist())
        if seen[-LAPS * len(cycle) :] == LAPS * cycle.tolist():
            return "confirmed"
        if len(seen) > 10 * LAPS * len(cycle):  # At first some stays are too short to be seen.
            break
    return "open" if len(seen) < 2 * LAPS * len(cycle) else "it passes the rest points in another order"
