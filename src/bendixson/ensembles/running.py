"""Cutting ensembles into chunks, having them labelled, and merging the tallies in a fixed order.

The chunks depend on the inputs alone, so neither threads, workers nor a restart can change a result.
"""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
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

FEWEST_CHUNKS, _SHORTEST, _LONGEST = 8, 64, 4096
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
    progress: Progress
    checkpoint: Checkpoint = Checkpoint(None)

    @staticmethod
    def of(budget: Any, threads: Any, executor: Any, progress: Progress) -> "Settings":
        check_executor(executor)
        return Settings(positive(budget, "budget"), thread_count(threads), executor, progress)

    def keeping(self, folder: str | os.PathLike[str] | None, inputs: Any) -> "Settings":
        """With a checkpoint, if a folder is given, which serves these inputs only."""
        return self._replace(checkpoint=Checkpoint.open(folder, (inputs, self.budget)))


def performed(
    job: Callable[[Any], Any], kind: Any, chunks: Iterable[Any], settings: Settings, starts: int, title: str
) -> Generator[Any, None, None]:
    """The job's result for each chunk in turn. It is a `kind` of named tuple, with `labels` and `rehomed`."""
    kept = settings.checkpoint
    with reporting(settings.progress, starts, title) as advance:

        def recall(number: int, chunk: Any) -> Any:
            fields = kept.read(number, (chunk.game, chunk.rule))
            return fields and kind(*fields)

        def arrive(number: int, chunk: Any, done: Any) -> Any:
            if settings.executor is not None:
                done = done.rehomed(chunk)
            kept.write(number, tuple(done), (chunk.game, chunk.rule))
            advance(done.labels.size)
            return done

        yield from in_order(Work(job, recall, arrive), chunks, settings.executor, settings.threads)


def tallies(ensembles: Sequence[Ensemble], settings: Settings, title: str) -> list[Tally]:
    """The tally of each ensemble."""
    fewest, starts = -(-FEWEST_CHUNKS // len(ensembles)), sum(each.starts.count for each in ensembles)
    chunks = (chunk for ensemble in ensembles for chunk in _chunks(ensemble, settings.budget, fewest))
    with closing(performed(tally, Tally, chunks, settings, starts, title)) as parts:
        return [_merged(parts, ensemble.starts.count) for ensemble in ensembles]


def chunk_length(game: Game, rule: Rule, starts: int, fewest: int = FEWEST_CHUNKS) -> int:
    """How many starts go into one chunk."""
    length = _REPLICATES if rule.stochastic else min(max(-(-starts // fewest), _SHORTEST), _LONGEST)
    return max(1, min(length, _MOST_NUMBERS // game.size))


def _chunks(ensemble: Ensemble, budget: float, fewest: int) -> Iterator[Chunk]:
    game, rule, starts, seed = ensemble
    length = chunk_length(game, rule, starts.count, fewest)
    for number, x in enumerate(starts.chunks(game, seed, length)):
        yield Chunk(game, rule, x, number * length, starts.sampled, seed, budget)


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
