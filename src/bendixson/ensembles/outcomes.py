"""`outcomes`: the probability of each limit set when the payoffs are uncertain."""

import os
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress
from bendixson.ensembles import trials
from bendixson.ensembles.entries import entries_of, measured_stages
from bendixson.ensembles.odds import Outcomes
from bendixson.ensembles.running import Ensemble, Settings, chunk_length, performed
from bendixson.ensembles.starts import Uniform
from bendixson.model.arrays import Floats, playerwise
from bendixson.model.building import dimensions
from bendixson.model.errors import InputError, finite_array, whole
from bendixson.model.game import Game
from bendixson.model.stores import Meetings, Tensor, laid_out_alike

_USUAL_STARTS = 16
_MOST_NUMBERS, _MOST_SHIFTS = 100_000_000, 2**20


def outcomes(
    game: Game,
    rule: Rule | None = None,
    *,
    errors: Any = None,
    samples: int = 1000,
    start: Any = None,
    starts: Any = None,
    seed: int = 0,
    budget: float = 1.0,
    threads: int | None = None,
    executor: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress = None,
) -> Outcomes:
    """Draw games round a measured one, and give the probability of each outcome.

    Each payoff is drawn on its own, from the normal distribution with its standard error.

    Args:
        errors: The standard errors, by default `game.errors`: one number for all, an array shaped like the
            payoffs, or a game of the same form that has them for payoffs.
        samples: How many games to draw.
        start: The one start of every game.
        starts: In its place, how many random starts each game gets (16 by default), or the profiles.

    The other arguments are those of `basins`.
    """
    if start is not None and starts is not None:
        raise InputError("Give start or starts, not both.")
    ensemble = Ensemble.of(game, rule, _USUAL_STARTS if starts is None else starts, seed)
    if start is not None:
        ensemble = Ensemble.of(game, rule, game.profile(start, "the start")[None], seed)
    deviations, games = _deviations(game, errors), whole(samples, "samples")
    total = games * ensemble.starts.count
    if total * (game.size + 5) > _MOST_NUMBERS:
        raise InputError(
            f"The limits of {total:,} starts do not fit in memory. Ask for fewer samples or starts."
        )
    inputs = ensemble, deviations, games
    settings = Settings.of(budget, threads, executor, progress).keeping(checkpoint, inputs)
    chunks = _trials(ensemble, deviations, games, settings.budget)
    with closing(performed(trials.run, trials.Seen, chunks, settings, total, "Sampling games")) as parts:
        return Outcomes.of(game, ensemble.rule, parts, ensemble.seed)


def _trials(ensemble: Ensemble, deviations: Floats, games: int, budget: float) -> Iterator[trials.Trial]:
    (game, rule, starts, seed), places = ensemble, np.flatnonzero(deviations)
    each, generator = starts.count, np.random.default_rng([seed, 1])
    length = max(1, min(chunk_length(game, rule, games * each) // each, _MOST_SHIFTS // max(len(places), 1)))
    fresh = Uniform(games * each).chunks(game, seed, length * each) if isinstance(starts, Uniform) else None
    same = next(starts.chunks(game, seed, each))
    for first in range(0, games, length):
        count = min(length, games - first)
        shifts = generator.normal(size=(count, len(places))) * deviations[places]
        x = np.tile(same, (count, 1, 1)) if fresh is None else next(fresh).reshape(count, each, -1)
        yield trials.Trial(game, rule, places, shifts, x, first * each, starts.sampled, seed, budget)


def _deviations(game: Game, errors: Any) -> Floats:
    """The standard error of each entry of the game's `measured_stages`."""
    if errors is None and not game.uncertain:
        raise InputError(
            "This game has no standard errors. Give errors, such as 0.1 for every payoff, or load a table "
            'with a column headed "standard error".'
        )
    return np.concatenate([_of_stage(stage, errors) for stage in measured_stages(game)])


def _of_stage(game: Game, errors: Any) -> Floats:
    store = game.store
    if errors is None and game.errors is None:
        return np.zeros_like(entries_of(store))
    if errors is None or isinstance(errors, Game):
        other = game.errors if errors is None else errors.store
        if other is None or not laid_out_alike(store, other):
            raise InputError("errors must be a game with the same players, actions and edges as this one.")
        deviations = entries_of(other)
    else:
        deviations = _spread(game, finite_array(errors, "errors"))
    if (deviations < 0).any():
        raise InputError("A standard error cannot be negative.")
    return deviations


def _spread(game: Game, errors: Floats) -> Floats:
    """One number or an array, as errors of the entries. Own payoffs are exact unless the player has some."""
    store = game.store
    if isinstance(store, Tensor | Meetings):
        shape = store.tensors.shape if isinstance(store, Tensor) else store.rewards.shape
        if errors.shape in ((), shape, shape[1:]):
            return np.broadcast_to(errors, shape).flatten()
    elif not errors.ndim:
        has_own = playerwise(np.maximum, abs(store.own), game.offsets) > 0
        return errors * np.append(np.ones(len(store.entries)), has_own)
    elif game.count > 1 or not len(store.against):
        raise InputError("In a network, errors is one number, or a game with the same edges.")
    elif errors.shape == (shape := (game.size,) * 2):
        return np.append(errors, np.zeros(game.size))
    raise InputError(f"errors is {dimensions(errors.shape)}, but the payoffs are {dimensions(shape)}.")
