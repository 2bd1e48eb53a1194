"""The deterministic rules in vectorised NumPy. Profiles have the shape (players, actions, starts).

A map takes `pay(x, movers)`, which gives those players' payoffs, and a start. It yields each later profile.
"""

import itertools
from functools import partial

import numpy as np
from scipy.integrate import odeint, solve_ivp

import bendixson as bx

TOLERANCE, WARMTH, STEP, MUTATION = 1e-9, 0.1, 0.05, 0.01
ALL = slice(None)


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


def integrators(field, x, times):
    """Runs that give the last state. LSODA is faster for one orbit, but its Jacobian is too big for many."""

    def flat(y, _):
        return field(y.reshape(x.shape)).ravel()

    tolerances = {"rtol": TOLERANCE, "atol": TOLERANCE}
    span, kept = (0, times[-1]), times if len(times) > 1 else None
    yield (
        "DOP853",
        lambda: solve_ivp(lambda t, y: flat(y, t), span, x.ravel(), "DOP853", kept, **tolerances).y[:, -1],
    )
    if x.size < 1000:
        yield "odeint", lambda: odeint(flat, x.ravel(), [0, *times], mxstep=10**6, **tolerances)[-1]


def in_phases(schedule, laps, x, method):
    """The replicator on a schedule of population games."""
    tables = [stage.store.block(0, 0) for stage in schedule.stages]
    for a, time in laps * list(zip(tables, schedule.durations)):
        x = dict(integrators(lambda x, a=a: replicator(x, a @ x), x, [time]))[method]().reshape(x.shape)
        x /= total(x)
    return x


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


def regularized(pay, x, scores, choose, optimistic=False, alternating=False, step=STEP):
    y, x, last = scores(x), x.copy(), np.zeros(x.shape)
    while True:
        for movers in range(len(x)) if alternating else (ALL,):
            v = step * pay(x, movers)
            y[movers] += 2 * v - last[movers] if optimistic else v
            if optimistic:
                last[movers] = v
            x[movers] = choose(y[movers])
        yield x


def gradient_steps(pay, x, step):
    while True:
        yield (x := project(x + 2 * step * pay(x, ALL)))


def fictitious(pay, x, respond):
    for now in itertools.count(2):
        yield (x := x + (respond(pay(x, ALL)) - x) / now)


def matching_regrets(pay, x):
    regrets = np.zeros(x.shape)
    while True:
        v = pay(x, ALL)
        regrets += v - total(x * v)
        positive = np.maximum(regrets, 0)
        yield (x := positive / total(positive))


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
