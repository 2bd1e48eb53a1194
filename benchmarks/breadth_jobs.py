"""The jobs of the breadth table. Each takes a size and a folder, and returns the call to be timed."""

import io
import subprocess
import sys
from functools import partial

import networkx as nx
import numpy as np
from matplotlib import pyplot

import bendixson as bx

SEED = 2027
RULES = [
    *(bx.FoReL(each) for each in (bx.LogBarrier(), bx.Tsallis(0.3), bx.Euclidean())),
    *(
        bx.Replicator(),
        bx.Gradient(),
        bx.SmoothQ(0.1),
        bx.Logit(0.1),
        bx.BestResponse(),
        bx.Smith(),
        bx.BNN(),
    ),
    *(bx.ReplicatorMutator(0.01), bx.GradientSteps(0.1), bx.MultiplicativeWeights(0.1), bx.FictitiousPlay()),
    *(bx.RegretMatching(), bx.PHC(), bx.WoLF(), bx.SampledGradient()),
]
COMMAND = """import atexit, sys, bendixson.cli
atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read()))
bendixson.cli.main()"""
"""The command, which then reports its own peak memory."""
FIVE_RING = bx.games.asymmetric_pennies(players=5, p=2.5)


def random(*shape):
    return np.random.default_rng(SEED).normal(size=shape)


def network(players):
    return bx.games.random_potential(players=players, actions=3, seed=SEED)


def zero_sum(players):
    return bx.games.random_zero_sum(players=players, actions=3, seed=SEED)


def bimatrix(actions):
    return bx.Game.normal_form(*random(2, actions, actions))


def hubs(cells):
    return bx.games.scale_free(cells=cells, seed=SEED)


def lattice(cells):
    return bx.games.lattice(side=round(cells**0.5), seed=SEED)


def on(build, verb, *arguments, **options):
    """The verb on a game that grows."""
    return lambda size, _: partial(verb, build(size), *arguments, **options)


def by(name, verb, *arguments, **options):
    """The verb with an option that grows."""
    return lambda size, _: partial(verb, *arguments, **{name: size}, **options)


def reading(build, suffix):
    def job(size, folder):
        build(size).save(folder / f"game{suffix}")
        return partial(bx.load, folder / f"game{suffix}")

    return job


def reading_graph(write, suffix):
    def job(links, folder):
        write(nx.gnm_random_graph(links // 4, links, SEED), folder / f"graph{suffix}")
        return partial(bx.Game.social, folder / f"graph{suffix}", np.eye(2))

    return job


def drawn(draw):
    draw().figure.savefig(io.BytesIO(), format="png")
    pyplot.close("all")


def drawing(result, **options):
    return lambda size, _: partial(drawn, partial(result(size).plot, **options))


def command(build, words):
    def job(size, folder):
        build(size).save(folder / "game.json")
        verb, *options = words.format(size=size, folder=folder).split()
        line = [sys.executable, "-c", COMMAND, verb, folder / "game.json", *options]
        return partial(subprocess.run, line, check=True, capture_output=True, text=True)

    return job


def tiny_calls(count, _):
    return lambda: [bx.simulate(FIVE_RING, times=[1.0], seed=seed) for seed in range(count)]


def swept(count, _):
    values = np.linspace(0.5, 1.0, count)
    return partial(bx.sweep, lambda value: (FIVE_RING, bx.SmoothQ(value)), values, starts=16, threads=1)


def short(rule):
    return f"FoReL({rule.regularizer})" if type(rule) is bx.FoReL else type(rule).__name__


def jobs():
    """Each job's name, what its size counts, the usual size, and the job."""
    one, hawks = {"threads": 1}, bx.games.hawk_dove()
    yield "simulate, tiny calls", "calls", 100, tiny_calls
    for rule in RULES:
        until = 100 if rule.discrete else 10
        yield (
            f"simulate, {short(rule)}",
            "starts",
            200,
            by("starts", bx.simulate, zero_sum(8), rule, until=until, **one),
        )
    yield "simulate, dense", "actions", 100, on(bimatrix, bx.simulate, times=[20], **one)
    for rule in (bx.Replicator(), bx.Gradient(), bx.PHC()):
        yield (
            f"simulate, hubs, {short(rule)}",
            "cells",
            100_000,
            on(hubs, bx.simulate, rule, times=[10], **one),
        )
    yield (
        "simulate, schedule",
        "laps",
        1000,
        lambda laps, _: partial(
            bx.simulate,
            bx.Schedule(bx.Phase(hawks, 1), bx.Phase(bx.games.hawk_dove(cost=9), 1)),
            until=2 * laps,
        ),
    )
    yield "classify, potential network", "players", 200, on(network, bx.classify)
    yield "classify, zero-sum network", "players", 20, on(zero_sum, bx.classify)
    yield "classify, tissue", "cells", 10_000, on(lattice, bx.classify)
    yield "predict", "cells", 100_000, on(lattice, bx.predict)
    yield "nash, network", "players", 20, on(zero_sum, bx.nash)
    yield "minimax", "players", 100, on(network, bx.minimax)
    yield "welfare", "actions", 20, on(bimatrix, bx.welfare, budget=1)
    yield "rest_points", "players", 20, on(lambda n: bx.games.random_ring(n), bx.rest_points, budget=1)
    yield "basins, potential network", "starts", 10_000, by("starts", bx.basins, network(10), **one)
    yield "basins, five-ring", "starts", 10_000, by("starts", bx.basins, FIVE_RING, **one)
    yield "basins, Sato's game", "starts", 20, by("starts", bx.basins, bx.games.sato(), **one)
    yield "sweep", "values", 10, swept
    yield "outcomes", "games", 1000, by("samples", bx.outcomes, hawks, errors=0.5, **one)
    yield "lyapunov", "time", 10_000, by("until", bx.lyapunov, bx.games.sato(), **one)
    yield "poincare", "crossings", 1000, by("crossings", bx.poincare, bx.games.sato(), **one)
    yield "compare", "players", 20, on(network, bx.compare, **one)
    yield (
        "fixation",
        "individuals",
        1000,
        lambda size, _: partial(bx.fixation, hawks, bx.Imitation(size, 0.005)),
    )
    yield (
        "stationary",
        "individuals",
        1000,
        lambda n, _: partial(bx.stationary, hawks, bx.Imitation(n, 1, 0.01)),
    )
    yield "analyze", "cells", 10_000, on(lattice, bx.analyze, **one)
    for suffix in (".nfg", ".gam", ".csv", ".xlsx", ".json", ".toml"):
        yield (
            f"load {suffix}",
            "payoffs",
            2000 if suffix == ".xlsx" else 20_000,
            reading(lambda n: bimatrix(round((n / 2) ** 0.5)), suffix),
        )
    yield "load an edge list", "links", 20_000, reading_graph(partial(nx.write_edgelist, data=False), ".txt")
    yield "load .graphml", "links", 5000, reading_graph(nx.write_graphml, ".graphml")
    yield "load .gml", "links", 5000, reading_graph(nx.write_gml, ".gml")
    yield "plot orbits", "starts", 100, drawing(lambda n: bx.simulate(FIVE_RING, starts=n))
    yield (
        "plot a tissue",
        "cells",
        100_000,
        drawing(lambda n: bx.simulate(lattice(n), times=[1]), view="tissue"),
    )
    yield "plot basins", "starts", 10_000, drawing(lambda n: bx.basins(bx.games.stag_hunt(), starts=n))
    yield (
        "portrait",
        "starts",
        20,
        lambda n, _: partial(drawn, partial(bx.portrait, bx.games.jordan(), starts=n)),
    )
    yield "command simulate, to CSV", "players", 100, command(network, "simulate --out {folder}/run.csv")
    yield "command classify", "players", 100, command(network, "classify")
    yield "command predict", "players", 1000, command(network, "predict --json")
    yield "command nash", "players", 20, command(zero_sum, "nash")
    yield "command basins", "starts", 10_000, command(lambda _: network(10), "basins --starts {size}")
    yield "command convert", "players", 1000, command(network, "convert {folder}/game.toml")
    yield "command analyze, to HTML", "players", 20, command(network, "analyze --out {folder}/report.html")
