"""Cutting ensembles into chunks, having them labelled, and merging the tallies in a fixed order.

The chunks depend on the inputs alone, so neither threads, workers nor a restart can change a result.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.defaults import rule_for, starts_of
from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress, reporting
from bendixson.engine.threads import thread_count
from bendixson.ensembles.chunks import Chunk, Tally, tally
from bendixson.ensembles.executors import check_executor, on_executor, on_threads
from bendixson.ensembles.grouping import Groups
from bendixson.ensembles.slices import Grid
from bendixson.ensembles.starts import Given, Starts, Uniform, checked_count
from bendixson.model.errors import positive, whole
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.theory.predict import possible_kinds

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

    @staticmethod
    def of(game: Game, rule: Rule | None, starts: Any) -> "Ensemble":
        rule = rule_for(game, rule)
        if isinstance(starts, Grid):
            starts = starts.on(game)
        elif np.isscalar(starts):
            starts = Uniform(checked_count(starts))
        elif not isinstance(starts, Starts):
            x = starts_of(game, starts, 0)
            starts = Given(x, len(x))
        return Ensemble(game, rule, starts)


class Settings(NamedTuple):
    """The checked options that all verbs on ensembles share."""

    seed: int
    budget: float
    threads: int
    executor: Any
    progress: Progress
    checkpoint: Any

    @staticmethod
    def of(
        seed: Any, budget: Any, threads: Any, executor: Any, progress: Progress, checkpoint: Any
    ) -> "Settings":
        check_executor(executor)
        checked = whole(seed, "seed", 0), positive(budget, "budget"), thread_count(threads)
        return Settings(*checked, executor, progress, checkpoint)


def tallies(ensembles: Sequence[Ensemble], settings: Settings, title: str) -> Iterator[Tally]:
    """The tally of each ensemble in turn."""
    fewest = -(-_FEWEST_CHUNKS // len(ensembles))
    chunks = (chunk for ensemble in ensembles for chunk in _chunks(ensemble, settings, fewest))
    with reporting(settings.progress, sum(each.starts.count for each in ensembles), title) as advance:
        parts = _labelled(chunks, settings, advance)
        for ensemble in ensembles:
            yield _merged(parts, ensemble.starts.count)


def _chunks(ensemble: Ensemble, settings: Settings, fewest: int) -> Iterator[Chunk]:
    game, rule, starts = ensemble
    length = _REPLICATES if rule.stochastic else int(np.clip(-(-starts.count // fewest), _SHORTEST, _LONGEST))
    length = max(1, min(length, _MOST_NUMBERS // game.size))
    possible = possible_kinds(game, rule, None)[0] if starts.sampled else frozenset(Kind)
    for number, x in enumerate(starts.chunks(game, settings.seed, length)):
        yield Chunk(game, rule, x, number * length, starts.sampled, possible, settings.seed, settings.budget)


def _labelled(
    chunks: Iterator[Chunk], settings: Settings, advance: Callable[[float], None]
) -> Iterator[Tally]:
    def noted(done: Tally) -> Tally:
        advance(len(done.labels))
        return done

    if settings.executor is None:
        return on_threads(lambda chunk: noted(tally(chunk)), chunks, settings.threads)
    return map(noted, on_executor(tally, chunks, settings.executor))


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
