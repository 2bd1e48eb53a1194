"""Nash equilibria, against QuantEcon. Each game is new to both solvers, and both are warm."""

import itertools
from collections.abc import Iterator

import numpy as np
from harness import Row, seconds
from quantecon import game_theory

import bendixson as bx

PEER_PIVOTS = 20_000
"""QuantEcon's paths can take hours. Stopping them here counts in its favour."""


def each(solve, build, inputs, repeats):
    """The answers, and the seconds per game. Building the games is not timed."""
    best, answers = float("inf"), []
    solve(build(inputs[0]))
    for _ in range(repeats):
        games, answers = [build(data) for data in inputs], []
        best = min(best, seconds(lambda g=games, a=answers: a.extend(map(solve, g)), repeats=1))
    return answers, best / len(inputs)


def all_equilibria(actions, count):
    inputs = np.random.default_rng(actions).random((count, 2, actions, actions))
    found, ours = each(bx.nash, lambda pair: bx.Game.normal_form(*pair), inputs, 3)
    listed, theirs = each(
        game_theory.vertex_enumeration, lambda pair: game_theory.NormalFormGame(np.dstack(pair)), inputs, 3
    )
    assert all(a.complete and len(a) == len(b) for a, b in zip(found, listed))
    note = f"mean of {count} uniform random games; the counts of equilibria agree"
    return Row(f"all equilibria, {actions}x{actions}", ours, "QuantEcon vertex_enumeration", theirs, note)


def one_equilibrium(players, actions, count):
    random, pairs = np.random.default_rng(players), list(itertools.permutations(range(players), 2))
    inputs = [{pair: random.random((actions, actions)) for pair in pairs} for _ in range(count)]
    found, ours = each(bx.nash, bx.Game.network, inputs, 3)
    limits = itertools.chain([1], itertools.repeat(PEER_PIVOTS))  # One pivot warms it up.
    results, theirs = each(
        lambda game: game_theory.polym_lcp_solver(game, max_iter=next(limits), full_output=True)[1],
        game_theory.PolymatrixGame,
        inputs,
        1,
    )
    assert all(found)
    stopped = sum(not result.converged for result in results)
    note = (
        f"mean of {count} uniform random games; the peer was stopped at {PEER_PIVOTS:,} pivots in {stopped}"
    )
    job = f"one equilibrium, polymatrix, {players} players with {actions} actions"
    return Row(job, ours, "QuantEcon polym_lcp_solver", theirs, note)


def rows() -> Iterator[Row]:
    for actions, count in (8, 100), (10, 30), (12, 10):
        yield all_equilibria(actions, count)
    for players, actions, count in (20, 2, 20), (20, 3, 20), (50, 2, 10), (50, 3, 5):
        yield one_equilibrium(players, actions, count)
