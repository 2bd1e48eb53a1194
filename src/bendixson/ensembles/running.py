"""Cutting ensembles into chunks, having them labelled, and merging the tallies in a fixed order.

The chunks depend on the inputs alone, so neither threads, workers nor a restart can change a result.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.defaults import rule_for, starts_of
from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress, reporting
from bendixson.engine.threads import thread_count
from bendixson.ensembles.checkpoints import Checkpoint
from bendixson.ensembles.chunks import Chunk, Tally, tally
from bendixson.ensembles.executors import Work, check_executor, in_order
from bendixson.ensembles.grouping import Groups
from bendixson.ensembles.slices import Grid
from bendixson.ensembles.starts import Given, Starts, Uniform, checked_count
from bendixson.model.errors import positive, whole
from bendixson.model.game import Game

_FEWEST_CHUNKS, _SHORTEST, _LONGEST = 8, 64, 4096
"""Long chunks spread the cost of Python, and several keep the cores busy."""
_MOST_NUMBERS = 2**17
_REPLICATES = 16
"""In a chunk under a stochastic rule, where each start takes far longer."""


class Ensemble(NamedTuple):
    """Checked starts of a rule on a game."""

    game: Game
    rule: Rule
    starts: Starts
    seed: int

    @staticmethod
    def of(game: Game, rule: Rule | None, starts: Any, seed: Any) -> "Ensemble":
        rule = rule_for(game, rule)
        if isinstance(starts, Grid):
            starts = starts.on(game)
        elif np.isscalar(starts):
            starts = Uniform(checked_count(starts))
        elif not isinstance(starts, Starts):
            x = starts_of(game, starts, 0)
            starts = Given(x, len(x))
        return Ensemble(game, rule, starts, whole(seed, "seed", 0))


class Settings(NamedTuple):
    """The checked options that all verbs on ensembles share."""

    budget: float
    threads: int
    executor: Any
    checkpoint: str | os.PathLike[str] | None
    progress: Progress

    @staticmethod
    def of(budget: Any, threads: Any, executor: Any, checkpoint: Any, progress: Progress) -> "Settings":
        check_executor(executor)
        return Settings(positive(budget, "budget"), thread_count(threads), executor, checkpoint, progress)


def tallies(ensembles: Sequence[Ensemble], settings: Settings, title: str) -> Iterator[Tally]:
    """The tally of each ensemble in turn."""
    fewest = -(-_FEWEST_CHUNKS // len(ensembles))
    chunks = (chunk for ensemble in ensembles for chunk in _chunks(ensemble, settings.budget, fewest))
    kept = Checkpoint.open(settings.checkpoint, (ensembles, settings.budget))
    with reporting(settings.progress, sum(each.starts.count for each in ensembles), title) as advance:

        def arrive(number: int, chunk: Chunk, done: Tally) -> Tally:
            if settings.executor is not None:
                done = _rehomed(done, chunk)
            kept.write(number, chunk, done)
            advance(len(done.labels))
            return done

        with closing(
            in_order(Work(tally, kept.read, arrive), chunks, settings.executor, settings.threads)
        ) as parts:
            for ensemble in ensembles:
                yield _merged(parts, ensemble.starts.count)


def _chunks(ensemble: Ensemble, budget: float, fewest: int) -> Iterator[Chunk]:
    game, rule, starts, seed = ensemble
    length = _REPLICATES if rule.stochastic else min(max(-(-starts.count // fewest), _SHORTEST), _LONGEST)
    length = max(1, min(length, _MOST_NUMBERS // game.size))
    for number, x in enumerate(starts.chunks(game, seed, length)):
        yield Chunk(game, rule, x, number * length, starts.sampled, seed, budget)


def _rehomed(done: Tally, chunk: Chunk) -> Tally:
    """A worker's limits refer to its own copies of the game and the rule, which need not be kept."""
    limits = (replace(group.limit, game=chunk.game, rule=chunk.rule) for group in done.groups)
    return Tally([replace(group, limit=limit) for group, limit in zip(done.groups, limits)], done.labels)


def _merged(parts: Iterator[Tally], count: int) -> Tally:
    """One tally from as many parts as hold `count` starts."""
    groups, labels, filled = Groups(), np.empty(count, dtype=np.int32), 0
    while filled < count:
        part = next(parts)
        if len(part.labels) == count:
            return part
        numbers = np.array([groups.add(group) for group in part.groups])
        labels[filled : filled + len(part.labels)] = numbers[part.labels]
        filled += len(part.labels)
    ranked, places = groups.ranked()
    return Tally(ranked, places[labels])
