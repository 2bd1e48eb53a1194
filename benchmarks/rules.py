"""Each deterministic rule on one thread, against the fastest library that has it, or else vectorised NumPy.

Libraries follow one orbit at a time, so many starts are timed against NumPy, which is then the faster peer.
Finite populations are in populations.py.
"""

from collections import deque
from collections.abc import Iterator
from functools import partial

import nashpy
import numpy as np
from harness import Row, seconds
from open_spiel.python.algorithms.regret_matching import regret_matching
from open_spiel.python.egt import dynamics
from quantecon import game_theory
from scipy import stats
from scipy.integrate import odeint, solve_ivp

import bendixson as bx

SHAPLEY = np.roll(np.eye(3), 1, axis=1)
TABLES = {
    "Shapley's game": np.array([SHAPLEY, SHAPLEY]),
    "a 100x100 game": np.random.default_rng(0).normal(size=(2, 100, 100)),
}
"""Each player's matrix has its own actions as rows. Profiles have shape (2, actions, starts)."""
JOBS = ("Shapley's game", 1, 50.0), ("Shapley's game", 256, 50.0), ("a 100x100 game", 1, 10.0)
"""The game, the number of starts, and the time that a continuous rule runs for."""
ROUNDS, TOLERANCE = 2000, 1e-9
WARMTH, STEP, MUTATION = 0.1, 0.05, 0.01


def total(x):
    return x.sum(axis=-2, keepdims=True)


def softmax(y):
    weights = np.exp(y - y.max(axis=-2, keepdims=True))
    return weights / total(weights)


def project(y):
    ranks = np.arange(1, y.shape[-2] + 1)[:, None]
    sums = np.sort(y, axis=-2)[..., ::-1, :].cumsum(axis=-2)
    return np.maximum(y - ((sums - 1) / ranks).max(axis=-2, keepdims=True), 0)


def best(v):
    return 1.0 * (np.arange(v.shape[-2])[:, None] == v.argmax(axis=-2, keepdims=True))


def replicator(x, v):
    return x * (v - total(x * v))


def smith(x, v):
    gains = np.maximum(v[:, :, None] - v[:, None], 0)
    return np.einsum("pabn,pbn->pan", gains, x) - x * gains.sum(axis=1)


def bnn(x, v):
    excess = np.maximum(v - total(x * v), 0)
    return excess - x * total(excess)


def own_rule(x, v):
    felt = np.tanh(v)
    return x * (felt - x @ felt)


FLOWS = {
    bx.SmoothQ(WARMTH): lambda x, v: replicator(x, v - WARMTH * np.log(abs(x))),
    bx.Logit(WARMTH): lambda x, v: softmax(v / WARMTH) - x,
    bx.Smith(): smith,
    bx.BNN(): bnn,
    bx.ReplicatorMutator(MUTATION): lambda x, v: replicator(x, v) + MUTATION * (1 / x.shape[1] - x),
    bx.CustomRule(own_rule): lambda x, v: replicator(x, np.tanh(v)),
}


def integrators(field, x, until):
    """LSODA is the faster for one orbit, but its Jacobian is too large for many."""

    def flat(y, _):
        return field(y.reshape(x.shape)).ravel()

    tolerances = {"rtol": TOLERANCE, "atol": TOLERANCE}
    yield (
        "DOP853",
        lambda: solve_ivp(lambda t, y: flat(y, t), (0, until), x.ravel(), "DOP853", **tolerances).y[:, -1],
    )
    if x.size < 1000:
        yield "odeint", lambda: odeint(flat, x.ravel(), [0, until], mxstep=10**6, **tolerances)[-1]


def from_switch_to_switch(table, x, until):
    """The best-response dynamics, exactly, for as long as no tie holds an orbit."""
    left, x = np.full(x.shape[-1], until), x.copy()
    while left.any():
        v = table @ x[::-1]
        target = best(v)
        lead, final = (w - total(target * w) for w in (v, table @ target[::-1]))
        shares = np.divide(1e-12 - lead, final - lead, out=np.ones(v.shape), where=final > 1e-12)
        step = np.minimum(-np.log1p(-np.minimum(shares.min(axis=(0, 1)), 0.999)), left)
        x, left = target + (x - target) * np.exp(-step), left - step
    return x


def regularized(table, x, scores, choose, optimistic=False, alternating=False):
    y, x, last = scores(x), x.copy(), np.zeros(x.shape)
    for _ in range(ROUNDS):
        for movers in (0, 1) if alternating else (slice(None),):
            v = STEP * (table[movers] @ x[::-1][movers])
            y[movers] += 2 * v - last[movers] if optimistic else v
            if optimistic:
                last[movers] = v
            x[movers] = choose(y[movers])
    return x


def fictitious(table, x, respond):
    for now in range(2, ROUNDS + 2):
        x = x + (respond(table @ x[::-1]) - x) / now
    return x


def matching_regrets(table, x):
    regrets = np.zeros(x.shape)
    for _ in range(ROUNDS):
        v = table @ x[::-1]
        regrets += v - total(x * v)
        positive = np.maximum(regrets, 0)
        x = positive / total(positive)
    return x


MAPS = {
    bx.MultiplicativeWeights(STEP): partial(regularized, scores=np.log, choose=softmax),
    bx.MultiplicativeWeights(STEP, True): partial(
        regularized, scores=np.log, choose=softmax, optimistic=True
    ),
    bx.MultiplicativeWeights(STEP, False, True): partial(
        regularized, scores=np.log, choose=softmax, alternating=True
    ),
    bx.FoReLSteps(bx.Euclidean(), STEP): partial(regularized, scores=np.copy, choose=project),
    bx.FictitiousPlay(): partial(fictitious, respond=best),
    bx.FictitiousPlay(WARMTH): partial(fictitious, respond=lambda v: softmax(v / WARMTH)),
    bx.RegretMatching(): matching_regrets,
}


def libraries(rule, table, x, until):
    """The libraries' runs of one orbit. Their smooth fictitious play samples its responses."""
    pair, start = (table[0], table[1].T), list(x[..., 0])
    players = game_theory.NormalFormGame([game_theory.Player(matrix) for matrix in table])
    if rule == bx.SmoothQ(WARMTH):  # Its clock runs slower by the temperature.
        field = dynamics.MultiPopulationDynamics(
            np.array(pair), partial(dynamics.boltzmannq, temperature=WARMTH)
        )
        for name, job in integrators(lambda y: field(abs(y)), x.ravel(), until * WARMTH):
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


def rule_row(rule, name, count, until):
    table = TABLES[name]
    game = bx.Game.normal_form(table[0], table[1].T)
    starts = np.random.default_rng(0).dirichlet(np.ones(len(table[0])), (count, 2))
    x, end = starts.transpose(1, 2, 0).copy(), ROUNDS if rule.discrete else until
    if rule in FLOWS:
        found = integrators(lambda x: FLOWS[rule](x, table @ x[::-1]), x, until)
        peers = {f"NumPy and {method}": job for method, job in found}
    else:
        peers = {"NumPy": partial(MAPS.get(rule, partial(from_switch_to_switch, until=until)), table, x)}

    def ours():
        return bx.simulate(game, rule, starts=starts.reshape(count, -1), times=[end], threads=1).final

    apart = abs(ours() - next(iter(peers.values()))().reshape(-1, count).T).max(axis=1)
    peers = dict(libraries(rule, table, x, until) if count == 1 else ()) or peers
    job = f"{rule}, {name}, {count} start{'s' * (count > 1)}"
    return race(job, ours, peers, f"median distance from NumPy {np.median(apart):.0e}")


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
        x = starts.T
        for a, time in laps * list(zip(tables, schedule.durations)):
            x = dict(integrators(lambda x, a=a: replicator(x, a @ x), x, time))[method]().reshape(x.shape)
            x /= total(x)
        return x.T

    ours = partial(bx.simulate, schedule, starts=starts, times=[laps * schedule.period], threads=1)
    peers = {f"NumPy and {name}": partial(theirs, name) for name, _ in integrators(None, starts, 0)}
    note = f"distance {abs(ours().final - theirs('DOP853')).max():.0e}"
    return race(f"a schedule of {laps} laps, {count} start{'s' * (count > 1)}", ours, peers, note)


def rows() -> Iterator[Row]:
    for rule in (*FLOWS, *MAPS):
        yield from (rule_row(rule, *job) for job in JOBS)
    yield from (rule_row(bx.BestResponse(), *job) for job in JOBS[:2])
    yield mutation_at_birth()
    yield from map(schedule_row, (1, 256))
