"""Where a finite population with mutation spends its time."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bendixson.dynamics.stochastic.fixation import Method, checked_rule, log_fixation, refuse_if_exact
from bendixson.dynamics.stochastic.invasions import Invasion, two_actions
from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.dynamics.stochastic.runs import Runs, paced
from bendixson.dynamics.stochastic.transitions import Chain, chain_of, moves_of
from bendixson.engine.chains import TooLarge, log_stationary
from bendixson.engine.random import replicate_keys
from bendixson.engine.threads import thread_count
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError, quoted, whole
from bendixson.model.game import Game
from bendixson.model.profiles import pure
from bendixson.model.results import Result
from bendixson.model.stores import Meetings

MOST_INVASIONS = 20_000
"""Fixation probabilities that the limit of rare mutation may need."""
SAMPLES = 2_000
SAMPLED_NUMBERS = 2**22
"""A replicate is sampled less often than `SAMPLES` where its profiles would hold more numbers than this."""
MIXED = 1.1
"""The largest ratio of the spread over all replicates to that within one (Gelman and Rubin's R)."""


@dataclass(frozen=True, repr=False, eq=False)
class Stationary(Result):
    """The share of the time that a population spends in each composition."""

    counts: Ints
    """A row for each composition: how many take each action, by population or in the whole graph."""
    probabilities: Floats
    log10: Floats
    """Of the probabilities. It stays accurate where they are too small for a float."""
    errors: Floats
    """Standard errors of the probabilities: 0 if they are exact."""
    mean: Floats
    """The mean profile."""
    mean_errors: Floats
    exact: bool
    converged: bool
    """False if replicates from different starts still disagree. The errors then understate the doubt."""
    rule: PopulationRule
    game: Game = field(repr=False)

    def summary(self) -> str:
        top = self.probabilities.argmax()
        how = "exact" if self.exact else f"sampled; standard errors up to {self.mean_errors.max():.2g}"
        limit = "" if self.rule.mutation else " in the limit of rare mutation"
        with np.printoptions(precision=4, threshold=12):
            text = (
                f"Stationary distribution under {self.rule}{limit} ({how}). Mean profile {self.mean}. "
                f"Likeliest counts {self.counts[top]}, with probability {self.probabilities[top]:.4g}."
            )
        if not self.converged:
            text += " Not converged: replicates from different starts disagree. Raise until or the mutation."
        return text

    def to_pandas(self) -> Any:
        import pandas as pd

        table = pd.DataFrame(self.counts).add_prefix("count ")
        return table.assign(probability=self.probabilities, log10=self.log10, error=self.errors)


def stationary(
    game: Game,
    rule: PopulationRule | None = None,
    *,
    method: Method = "auto",
    replicates: int = 32,
    until: int = 2_000_000,
    seed: int = 0,
    threads: int | None = None,
) -> Stationary:
    """The long-run distribution of a finite population. The default rule is `Moran()`.

    A mutation of 0 stands for the limit of rare mutation. A chain too large to solve is sampled in the
    second half of `replicates` runs of `until` rounds, from pure starts.
    """
    rule, threads = checked_rule(game, rule, method), thread_count(threads)
    sampling = whole(replicates, "replicates", 2), whole(until, "until", 4), whole(seed, "seed", 0)
    social = isinstance(game.store, Meetings)
    if rule.mutation == 0:
        if social or method == "sampled":
            raise InputError("On a graph, or to be sampled, the rule needs a mutation above 0, such as 0.01.")
        return _solved(game, _rare_mutation(game, rule), rule)
    if isinstance(game.store, Meetings) and rule.births_first:
        _check_renewal(game, game.store)
    if method != "sampled":
        try:
            return _solved(game, chain_of(game, rule), rule)
        except TooLarge:
            refuse_if_exact(method)
    return _sampled(game, rule, *sampling, threads)


def _check_renewal(game: Game, store: Meetings) -> None:
    renewed = np.bincount(store.against, minlength=game.count) + (np.diff(store.indptr) == 0)
    if not renewed.all():
        raise InputError(
            f"No cell meets {quoted(game.names[int(renewed.argmin())])}, so no offspring displaces it and "
            "the long run depends on the start. Give it an edge from some cell, or use DeathBirth()."
        )


def _solved(game: Game, chain: Chain, rule: PopulationRule) -> Stationary:
    logs = log_stationary(chain.moves)
    counts, composition = np.unique(chain.counts, axis=0, return_inverse=True)
    lumped, mean = np.full(len(counts), -np.inf), np.exp(logs) @ chain.profiles
    np.logaddexp.at(lumped, composition.ravel(), logs)
    errors = np.zeros(len(counts))
    return Stationary(
        counts, np.exp(lumped), lumped / math.log(10), errors, mean, 0 * mean, True, True, rule, game
    )


def _rare_mutation(game: Game, rule: PopulationRule) -> Chain:
    """The chain of pure profiles, in which each mutant fixes or dies out before the next appears."""
    if math.prod(game.shape) * (game.size - game.count) > MOST_INVASIONS:
        raise InputError(
            "The game has too many pure profiles for the limit of rare mutation. Give a mutation."
        )
    corners, batches = np.array(list(np.ndindex(game.shape))), []
    for state, residents in enumerate(corners):
        for player, count in enumerate(game.shape):
            for mutant in np.delete(np.arange(count), residents[player]).tolist():
                invasion = Invasion(two_actions(game, residents, player, mutant), "", "", 1, rule.size)
                target = state + (mutant - residents[player]) * math.prod(game.shape[player + 1 :])
                try:
                    log = log_fixation(invasion, rule) - math.log(count)
                except TooLarge:
                    raise InputError("size is too large for the limit of rare mutation. Lower it.") from None
                batches.append((np.array([state]), np.array([target]), np.array([log])))
    profiles = pure(corners, game.offsets)
    return Chain(profiles, profiles.astype(np.int64) * rule.size, moves_of(len(corners), batches))


def _sampled(
    game: Game, rule: PopulationRule, replicates: int, until: int, seed: int, threads: int
) -> Stationary:
    samples = min(SAMPLES, max(16, SAMPLED_NUMBERS // game.size))
    rounds = np.unique(np.linspace(until // 2, until, samples).astype(np.int64))
    starts = pure(np.arange(replicates)[:, None] % np.diff(game.offsets), game.offsets)
    social, sums = isinstance(game.store, Meetings), np.zeros(starts.shape, dtype=np.int64)
    cells, unit = (game.count, 1) if social else (1, rule.size)

    def watch(block: slice, runs: Runs) -> Ints:
        counts = []
        for _, profiles in paced(runs, rounds):
            individuals = np.round(profiles * unit).astype(np.int64)  # Whole numbers add up in any order.
            sums[block] += individuals.sum(axis=1)
            counts.append(individuals.reshape(*profiles.shape[:2], cells, game.size // cells).sum(axis=2))
        return np.concatenate(counts, axis=1)

    seen = np.concatenate(rule.in_blocks(watch, game, starts, replicate_keys(seed, replicates), threads))
    counts, composition = np.unique(seen.reshape(-1, seen.shape[2]), axis=0, return_inverse=True)
    shares = np.stack(
        [np.bincount(row, minlength=len(counts)) for row in composition.reshape(replicates, -1)]
    )
    probabilities, errors = _estimate(shares / len(rounds))
    mean, mean_errors = _estimate(sums / (unit * len(rounds)))
    converged = bool((seen.var(axis=(0, 1)) <= MIXED**2 * seen.var(axis=1).mean(axis=0)).all())
    logs = np.log10(probabilities)
    return Stationary(counts, probabilities, logs, errors, mean, mean_errors, False, converged, rule, game)


def _estimate(by_replicate: Floats) -> tuple[Floats, Floats]:
    return by_replicate.mean(axis=0), by_replicate.std(axis=0, ddof=1) / math.sqrt(len(by_replicate))
