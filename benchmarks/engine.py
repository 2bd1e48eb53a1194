"""`simulate` against heyoka's Taylor integrators and SciPy, one thread each, at equal achieved error.

Each side runs at several tolerances, and its time is read off at the error in the job's name: the 90th
percentile, over the starts, of the largest error in a final probability. heyoka gets the best of its
forms, modes and batch sizes, and its compilation is not counted.
"""

import itertools
import time
from functools import partial

import heyoka
import numpy as np
from harness import Row, seconds, time_at
from scipy.integrate import solve_ivp

import bendixson as bx

ERRORS = (1e-6, 1e-10)
OUTPUTS = 101
"""The times that `simulate` keeps of a large ensemble by default."""
MOST_UNROLLED = 200
"""Payoff entries up to which heyoka's unrolled mode is tried in every form and batch size.

Past that most compile for many minutes, so only the fastest on smaller games is: scores, in one register.
"""


def random_network(players, actions, seed):
    """Zero-sum along a ring with chords, with the uniform profile as an equilibrium."""
    rng, edges = np.random.default_rng(seed), {}
    pairs = {tuple(sorted((i, (i + step) % players))) for i in range(players) for step in (1, 3)}
    for i, j in sorted(pairs):
        payoff = rng.normal(size=(actions, actions))
        payoff -= payoff.mean(axis=0)
        payoff -= payoff.mean(axis=1, keepdims=True)
        edges[i, j], edges[j, i] = payoff, -payoff.T
    return bx.Game.network(edges)


def games(seed=0):
    """Each game's name, the game, its number of starts and its horizon."""
    tensors = np.random.default_rng(seed).normal(size=(3, 3, 3, 3))
    yield "five-ring", bx.games.asymmetric_pennies(players=5, p=3), 1024, 100.0
    yield "zero-sum network of 20", random_network(20, 2, seed), 512, 30.0
    yield "zero-sum network of 200", random_network(200, 2, seed), 128, 20.0
    yield "2 players x 3 actions", bx.games.sato(), 1024, 50.0
    yield "2 players x 30 actions", random_network(2, 30, seed), 256, 20.0
    yield "10 players x 5 actions", random_network(10, 5, seed), 256, 10.0
    yield "3-player tensor game", bx.Game.normal_form(*tensors), 1024, 20.0


def affine(weights, terms, constant=0.0):
    return heyoka.sum(
        [float(w) * term for w, term in zip(weights, terms) if w] + [heyoka.expression(constant)]
    )


def gap_expressions(game, strategies):
    """Each action's payoff less its player's last one. A last probability is 1 less the others."""

    def contracted(tensor, others):
        if not others:
            return heyoka.expression(float(tensor))
        if len(others) == 1:
            return affine(tensor[:-1] - tensor[-1], others[0], float(tensor[-1]))
        parts = [x * contracted(part - tensor[-1], others[1:]) for x, part in zip(others[0], tensor[:-1])]
        return heyoka.sum([*parts, contracted(tensor[-1], others[1:])])

    if game.store.blocks is None:
        own_first = [np.moveaxis(tensor, i, 0) for i, tensor in enumerate(game.store.tensors)]
        others = [strategies[:i] + strategies[i + 1 :] for i in range(game.count)]
        return [[contracted(row - t[-1], rest) for row in t[:-1]] for t, rest in zip(own_first, others)]
    matrix, lasts = game.store.blocks.matrix.toarray(), np.repeat(game.offsets[1:] - 1, game.shape)
    gaps = matrix - matrix[lasts]
    weights, constants = gaps - gaps[:, lasts], gaps[:, game.offsets[1:] - 1].sum(axis=1)
    flat = [x for strategy in strategies for x in (*strategy, None)]
    return [
        [affine(weights[a], flat, constants[a]) for a in rows[:-1]] for rows in game.split(range(game.size))
    ]


def equations(game, form):
    """The replicator in scores relative to the last action, or in probabilities without the last."""
    variables = [[heyoka.expression(f"y{i}_{a}") for a in range(m - 1)] for i, m in enumerate(game.shape)]
    if form == "scores":
        powers = [[heyoka.exp(y) for y in scores] for scores in variables]
        strategies = [[power / (1.0 + heyoka.sum(own)) for power in own] for own in powers]
        if game.binary:
            strategies = [[heyoka.sigmoid(y)] for (y,) in variables]
        slopes = gap_expressions(game, strategies)
    else:
        slopes = []
        for x, v in zip(variables, gap_expressions(game, variables)):
            earned = [share * payoff for share, payoff in zip(x, v)]
            slopes.append([own - share * heyoka.sum(earned) for share, own in zip(x, earned)])
            if len(x) > 1:
                slopes[-1] = [share * (payoff - heyoka.sum(earned)) for share, payoff in zip(x, v)]
    return list(zip(itertools.chain(*variables), itertools.chain(*slopes)))


def to_state(game, form, x):
    return np.hstack(
        [np.log(s[:, :-1] / s[:, -1:]) if form == "scores" else s[:, :-1] for s in game.split(x)]
    )


def to_profile(game, form, state):
    strategies = []
    for part in np.split(state, np.cumsum(np.array(game.shape) - 1)[:-1], axis=1):
        if form == "scores":
            scores = np.pad(part, ((0, 0), (0, 1)))
            powers = np.exp(scores - scores.max(axis=1, keepdims=True))
            strategies.append(powers / powers.sum(axis=1, keepdims=True))
        else:
            strategies.append(np.hstack([part, 1 - part.sum(axis=1, keepdims=True)]))
    return np.hstack(strategies)


def heyoka_run(game, starts, until, tolerance, form, compact, batch, outputs=1):
    """The seconds and the final profiles. A batch of 1 is the scalar integrator.

    With more outputs it keeps its own variables at each, and is not asked to turn them into profiles.
    """
    states, options = (
        to_state(game, form, starts),
        {"tol": tolerance, "compact_mode": compact, "fast_math": True},
    )
    if batch == 1:
        solver = heyoka.taylor_adaptive(equations(game, form), states[0].copy(), **options)
    else:
        solver = heyoka.taylor_adaptive_batch(equations(game, form), states[:batch].T.copy(), **options)
    ends, kept = np.empty_like(states), np.empty((len(states), outputs, states.shape[1]))
    grid = np.linspace(0, until, outputs)[:, None].repeat(batch, axis=1)

    def run():
        for first in range(0, len(states), batch):
            if batch == 1:
                solver.time = 0.0
            else:
                solver.set_time(0.0)
            solver.state[:] = states[first : first + batch].T.squeeze()
            if outputs == 1:
                solver.propagate_until(until)
            else:
                kept[first : first + batch] = solver.propagate_grid(grid)[-1].transpose(2, 0, 1)
            ends[first : first + batch] = solver.state.T

    return seconds(run, 5), to_profile(game, form, ends)


def our_run(game, starts, until, tolerance, outputs=1):
    times = np.linspace(until, 0, outputs)[::-1]

    def run():
        return bx.simulate(game, starts=starts, times=times, tolerance=tolerance, threads=1).final

    ends = run()
    return seconds(run, 5), ends


def scipy_run(game, starts, until, tolerance):
    """DOP853 on the scores, with all starts stacked into one system."""

    def profile(scores):
        powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (powers / powers.sum(axis=-1, keepdims=True)).reshape(len(starts), -1)

    shape = len(starts), game.count, -1
    dense = game.store.blocks.matrix.toarray().T if game.store.blocks and game.size < 100 else None

    def slope(_, scores):
        x = profile(scores.reshape(shape))
        return (game.action_payoffs(x) if dense is None else x @ dense).ravel()

    began = time.process_time()
    run = solve_ivp(slope, (0, until), np.log(starts).ravel(), "DOP853", [until], rtol=1e-13, atol=tolerance)
    return time.process_time() - began, profile(run.y.reshape(shape))


def curve(run, exact, tolerances):
    """The error and the seconds at each tolerance."""
    runs = [run(tolerance) for tolerance in tolerances]
    return [(np.quantile(np.nan_to_num(abs(x - exact), nan=1).max(axis=1), 0.9), spent) for spent, x in runs]


def heyoka_settings(game, starts, until, batches):
    """For each form, its fastest mode and batch size."""
    entries = game.store.blocks.matrix.nnz if game.store.blocks else game.store.tensors.size
    for form in ("scores", "probabilities"):
        unrolled = batches if entries <= MOST_UNROLLED else batches[: form == "scores"]
        settings = [*((True, batch) for batch in batches), *((False, batch) for batch in unrolled)]
        tried = {each: heyoka_run(game, starts, until, 1e-10, form, *each)[0] for each in settings}
        yield form, *min(tried, key=tried.get)


def compared(name, game, starts, until, batches):
    exact = heyoka_run(game, starts, until, 1e-18, "scores", True, batches[0])[1]
    settings, many = list(heyoka_settings(game, starts, until, batches)), len(starts) > 1
    tolerances = (1e-5, 1e-7, 1e-10, 1e-13) + (1e-15,) * (not many)
    for outputs in (OUTPUTS, 1) if many else (1,):
        ours = curve(partial(our_run, game, starts, until, outputs=outputs), exact, np.logspace(-3, -16, 14))
        peers = {
            f"{form}, {'compact' if compact else 'unrolled'}, batch {batch}": curve(
                partial(
                    heyoka_run, game, starts, until, form=form, compact=compact, batch=batch, outputs=outputs
                ),
                exact,
                tolerances,
            )
            for form, compact, batch in settings
        }
        for error in ERRORS if outputs == 1 else ERRORS[:1]:
            theirs, note = min((time_at(points, error), note) for note, points in peers.items())
            job = f"{name}, error {error:.0e}" + f", {outputs} times" * (outputs > 1)
            yield Row(job, time_at(ours, error), "heyoka", theirs, note, headline=many and outputs == 1)
    plain = curve(
        lambda tolerance: scipy_run(game, starts, until, tolerance), exact, (1e-5, 1e-7, 1e-9, 1e-11, 1e-13)
    )
    if (theirs := time_at(plain, 1e-6)) < np.inf:
        yield Row(f"{name}, error 1e-06", time_at(ours, 1e-6), "SciPy", theirs, "DOP853, starts stacked")


def first_answer():
    """One orbit of a game that neither side has seen. heyoka compiles in its quicker mode."""
    game = random_network(5, 3, time.time_ns())
    start = np.random.default_rng(0).dirichlet(np.ones(3), 5).reshape(1, -1)

    def theirs():
        state = to_state(game, "scores", start)[0]
        heyoka.taylor_adaptive(equations(game, "scores"), state, tol=1e-9, compact_mode=True).propagate_until(
            100.0
        )

    ours = seconds(lambda: bx.simulate(game, start=start[0], times=[100.0]), 1)
    return Row("first orbit of a new game", ours, "heyoka", seconds(theirs, 1), "with its compilation")


def three_players():
    """Two play matching pennies, and the third guesses whether they agree. So payoffs need products."""
    agree = np.fromfunction(lambda a, b, _: (-1) ** (a + b), (2, 2, 2))
    game = bx.Game.normal_form(agree, -agree, agree * [1, -1])
    start = game.profile([0.8, 0.6, 0.3])[None]
    against_all = compared("one orbit of a 3-player tensor game", game, start, 2e4, (1,))
    yield from itertools.islice(against_all, len(ERRORS))  # SciPy's row would take minutes.


def rows():
    for name, game, count, until in games():
        starts = bx.simulate(game, starts=count, until=0).start
        yield from compared(f"{name}, {count:,} starts", game, starts, until, (4, 8, 16))
    pennies = bx.games.matching_pennies()
    yield from compared("one orbit of matching pennies", pennies, np.array([[0.8, 0.2, 0.6, 0.4]]), 2e4, (1,))
    start = np.array([[0.5, 0.3, 0.2, 0.4, 0.25, 0.35]])
    yield from compared("one orbit of 2 players x 3 actions", bx.games.sato(), start, 2e4, (1,))
    yield from three_players()
    yield first_answer()
    game = random_network(20, 2, 0)
    one, two = (
        seconds(lambda n=n: bx.simulate(game, starts=8192, times=[30.0], threads=n), 5, time.perf_counter)
        for n in (1, 2)
    )
    yield Row("zero-sum network of 20, 8,192 starts, two threads", two, "one thread", one)
