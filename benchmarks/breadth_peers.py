"""The peers of the breadth table, most of them from the other benchmarks.

Each takes our call, and returns its name, its own call on the same input and, if that does only a part of the
job, the number of such parts. Both sides run at a tolerance of 1e-9 and keep the same output times. Peers
check no input and give no labels: for `basins`, heyoka only integrates each start to t = 1,000.
"""

import json
import tomllib
from functools import partial
from itertools import islice, permutations

import agents
import basins
import breadth_jobs
import heyoka
import networkx as nx
import numpy as np
import numpy_rules as plain
import pandas
import populations
import tissues
from engine import equations, to_profile, to_state
from matplotlib import pyplot
from quantecon import game_theory
from scipy.optimize import linprog
from scipy.special import expit, logit

import bendixson as bx

FEW = 5
"""Starts that stand for all, where each has kinks of its own that would shorten the steps of a stack."""


def payment(game):
    """For players with equally many actions."""
    matrix = game.store.blocks.matrix.toarray()
    return lambda x, _=None: (matrix @ x.reshape(game.size, -1)).reshape(x.shape)


def columns(run):
    return run.start.reshape(-1, run.game.count, run.game.shape[0]).transpose(1, 2, 0).copy()


def flow(field, method="DOP853", few=False):
    def peer(call):
        run = call()
        pay, x = payment(run.game), columns(run)
        parts = np.split(x[..., :FEW], FEW, axis=2) if few else [x]
        jobs = [dict(plain.integrators(partial(field, pay), part, run.t))[method] for part in parts]
        return f"SciPy, {method}", lambda: [job() for job in jobs], x.shape[2] / FEW if few else 1

    return peer


def of_payoffs(velocity):
    return lambda pay, x: velocity(x, pay(x))


def barrier(power):
    """FoReL in the probabilities, where 1 / h'' is this power."""

    def field(pay, x):
        weights, v = abs(x) ** power, pay(x)
        return weights * (v - plain.total(weights * v) / plain.total(weights))

    return field


def rounds(play):
    def peer(call):
        run = call()
        pay, x = payment(run.game), columns(run)
        return "NumPy", lambda: np.array([each.copy() for each in islice(play(pay, x), int(run.t[-1]))])

    return peer


def tiny_calls(call):
    runs, pay = call(), payment(breadth_jobs.FIVE_RING)
    field = partial(of_payoffs(plain.replicator), pay)
    jobs = [dict(plain.integrators(field, columns(run), run.t))["odeint"] for run in runs]
    return "SciPy, odeint", lambda: [job() for job in jobs]


def replicator(call):
    run = call()
    states = to_state(run.game, "scores", run.start).reshape(len(run.start) // 4, 4, -1)
    options = {"tol": plain.TOLERANCE, "fast_math": True}
    solver = heyoka.taylor_adaptive_batch(equations(run.game, "scores"), states[0].T.copy(), **options)
    grid = np.repeat(run.t[:, None], 4, axis=1)

    def four(some):
        solver.set_time(0.0)
        solver.state[:] = some.T
        return solver.propagate_grid(grid)[-1].swapaxes(1, 2).reshape(-1, some.shape[1])

    return "heyoka", lambda: to_profile(run.game, "scores", np.vstack([four(some) for some in states]))


def hubs(call):
    run = call()
    matrix, constant = tissues.field_of(run.game)
    jobs = plain.integrators(lambda gaps: matrix @ expit(gaps) + constant, logit(run.start[::2]), run.t)
    return "SciPy, DOP853", dict(jobs)["DOP853"]


def schedule(call):
    run = call()
    laps = round(run.t[-1] / run.game.period)
    return "SciPy, odeint", partial(plain.in_phases, run.game, laps // 10, run.start[:, None], "odeint"), 10


def blocks_of(game):
    """A matrix for each pair of players."""
    return game.store.blocks.matrix.toarray().reshape(2 * (game.count, game.shape[0])).swapaxes(1, 2)


def nash(call):
    blocks = blocks_of(call.args[0])
    game = game_theory.PolymatrixGame({pair: blocks[pair] for pair in permutations(range(len(blocks)), 2)})
    return "QuantEcon", partial(game_theory.polym_lcp_solver, game)


def minimax(call):
    def value(row):
        """A linear program in the player's strategy, and in the least that each edge then pays."""
        edges = row[row.any(axis=(1, 2))]
        count, actions = edges.shape[:2]
        least = np.hstack([-edges.swapaxes(1, 2).reshape(-1, actions), np.eye(count).repeat(actions, axis=0)])
        mixes = np.repeat([1.0, 0.0], [actions, count])
        bounds = [(0, 1)] * actions + [(None, None)] * count
        return -linprog(mixes - 1, least, np.zeros(len(least)), [mixes], [1], bounds).fun

    blocks = blocks_of(call.args[0])
    return "SciPy, linprog", lambda: list(map(value, blocks))


def integrating(call):
    found = call()
    states = to_state(found.game, "scores", found.starts)
    return "heyoka", partial(basins.integrated, basins.fastest(found.game, states, plain.TOLERANCE), states)


def lyapunov(call):
    found = call()
    state = to_state(found.game, "scores", found.start[None])[0]
    system = heyoka.var_ode_sys(equations(found.game, "scores"), heyoka.var_args.vars)
    solver = heyoka.taylor_adaptive(system, state, tol=plain.TOLERANCE, fast_math=True)
    first, tangents = solver.state.copy(), solver.state[len(state) :].reshape(len(state), -1)

    def spectrum():
        solver.time, solver.state[:], logs = 0.0, first, 0.0
        for time in np.linspace(0, found.times[-1], 200)[1:]:
            solver.propagate_until(time)
            tangents[:], triangle = np.linalg.qr(tangents)
            logs += np.log(abs(triangle.diagonal()))
        return logs / found.times[-1]

    return "heyoka", spectrum


def poincare(call):
    found = call()
    game = found.game
    player, action = divmod(int(found.normal.argmax()), game.shape[0])
    system, crossings = equations(game, "scores"), []
    powers = [heyoka.exp(score) for score, _ in system[player * (game.shape[0] - 1) :][: game.shape[0] - 1]]
    share = [*powers, 1.0][action] / (1.0 + heyoka.sum(powers))

    def note(solver, time, _):
        crossings.append(solver.update_d_output(time).copy())

    event = heyoka.nt_event(share - found.level, note, direction=heyoka.event_direction.positive)
    state = to_state(game, "scores", found.starts)[0]
    solver = heyoka.taylor_adaptive(system, state, tol=plain.TOLERANCE, fast_math=True, nt_events=[event])

    def section():
        solver.time, solver.state[:] = 0.0, state
        solver.propagate_until(found.t[-1])

    return "heyoka", section


def fixation(call):
    game, rule = call.args
    return "EGTtools", populations.their_fixation(game.store.block(0, 0).copy(), rule.size, rule.selection)


def stationary(call):
    game, rule = call.args
    arguments = game.store.block(0, 0).copy(), rule.size, rule.selection, rule.mutation / (2 - rule.mutation)
    return "EGTtools and SciPy", partial(populations.their_stationary, *arguments)


def reading(name, read):
    return lambda call: (name, partial(read, call.args[0]))


def pivoted(table):
    cases = table.groupby(["player", "against"])
    return [
        each.pivot(index="action", columns="other action", values="payoff").to_numpy() for _, each in cases
    ]


def document(parse):
    return lambda path: [np.array(tensor) for tensor in parse(path.read_text())["payoffs"].values()]


def graph(read):
    return reading("NetworkX", lambda path: nx.to_scipy_sparse_array(read(path)))


def dots(places, colours):
    def peer(call):
        result = call.args[0].func.__self__
        across, up = np.transpose(places(result))

        def draw():
            return pyplot.subplots()[1].scatter(across, up, c=colours(result), s=1, lw=0)

        return "Matplotlib", partial(breadth_jobs.drawn, draw)

    return peer


PEERS = {
    "simulate, tiny calls": tiny_calls,
    "simulate, FoReL(LogBarrier())": flow(barrier(2)),
    "simulate, FoReL(Tsallis(q=0.3))": flow(barrier(1.7)),
    "simulate, FoReL(Euclidean())": flow(lambda pay, y: pay(plain.project(y)), "odeint", few=True),
    "simulate, Replicator": replicator,
    "simulate, SmoothQ": flow(of_payoffs(plain.FLOWS[bx.SmoothQ(0.1)])),
    "simulate, Logit": flow(of_payoffs(plain.FLOWS[bx.Logit(0.1)])),
    "simulate, Smith": flow(of_payoffs(plain.smith), "odeint", few=True),
    "simulate, BNN": flow(of_payoffs(plain.bnn), "odeint", few=True),
    "simulate, ReplicatorMutator": flow(of_payoffs(plain.FLOWS[bx.ReplicatorMutator(0.01)])),
    "simulate, GradientSteps": rounds(partial(plain.gradient_steps, step=0.1)),
    "simulate, MultiplicativeWeights": rounds(
        partial(plain.MAPS[bx.MultiplicativeWeights(plain.STEP)], step=0.1)
    ),
    "simulate, FictitiousPlay": rounds(plain.MAPS[bx.FictitiousPlay()]),
    "simulate, RegretMatching": rounds(plain.matching_regrets),
    "simulate, dense": flow(of_payoffs(plain.replicator), "odeint"),
    "simulate, hubs, Replicator": hubs,
    "simulate, hubs, PHC": lambda call: (
        "NumPy",
        partial(agents.in_numpy, call.args[0], *call.keywords["times"]),
    ),
    "simulate, schedule": schedule,
    "nash, network": nash,
    "minimax": minimax,
    "basins, potential network": integrating,
    "basins, five-ring": integrating,
    "lyapunov": lyapunov,
    "poincare": poincare,
    "fixation": fixation,
    "stationary": stationary,
    "load .nfg": reading("NumPy", lambda path: np.array(path.read_text().rpartition("}")[2].split(), float)),
    "load .gam": reading("QuantEcon", lambda path: game_theory.GAMReader.from_file(str(path))),
    "load .csv": reading("pandas", lambda path: pivoted(pandas.read_csv(path))),
    "load .xlsx": reading("pandas", lambda path: pivoted(pandas.read_excel(path))),
    "load .json": reading("json", document(json.loads)),
    "load .toml": reading("tomllib", document(tomllib.loads)),
    "load an edge list": graph(partial(nx.read_edgelist, create_using=nx.DiGraph, nodetype=int)),
    "load .graphml": graph(nx.read_graphml),
    "load .gml": graph(nx.read_gml),
    "plot a tissue": dots(lambda run: run.game.positions, lambda run: run.final[::2]),
    "plot basins": dots(lambda found: found.starts[:, ::2], lambda found: found.labels),
}
