"""The probability that mutants take over a finite population."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import special

from bendixson.dynamics.stochastic.invasions import Invasion, invasion_of
from bendixson.dynamics.stochastic.moran import Moran
from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.dynamics.stochastic.runs import LAST_ROUND, paced
from bendixson.dynamics.stochastic.transitions import chain_of, log_retreats
from bendixson.engine.chains import TooLarge, log_absorption
from bendixson.engine.random import replicate_keys
from bendixson.engine.threads import thread_count
from bendixson.model.errors import InputError, quoted, whole
from bendixson.model.game import Game, require_game
from bendixson.model.results import Result
from bendixson.model.stores import Meetings

Method = Literal["auto", "exact", "sampled"]

CONFIDENCE = 0.95
FIRST_WAVE = 4
"""Replicates in the first wave. Each wave doubles their number, so that a budget can end the sampling."""
WAVE_NUMBERS = 2**23
"""Numbers in the starts of the largest wave."""


@dataclass(frozen=True, repr=False, eq=False)
class Fixation(Result):
    """How likely it is that the mutants' action becomes the only one."""

    probability: float
    log10: float
    """Of the probability. It stays accurate where the probability is too small for a float."""
    interval: tuple[float, float]
    """A 95% confidence interval, widened by any unfinished replicates. A point, if the answer is exact."""
    neutral: float
    """The mutants' share, which is the probability for neutral mutants placed at random."""
    exact: bool
    replicates: int
    unfinished: int
    mutant: str
    resident: str
    rule: PopulationRule

    def summary(self) -> str:
        figure = f"{self.probability:.6g}"
        if self.probability < 1e-300 and math.isfinite(self.log10):
            figure = f"{10 ** (self.log10 % 1):.4g}e{math.floor(self.log10)}"
        low, high = self.interval
        sampled = f"95% interval {low:.3g} to {high:.3g}, {self.replicates:,} replicates"
        how = "exact" if self.exact else sampled
        text = (
            f"Action {quoted(self.mutant)} takes over from {quoted(self.resident)} with probability "
            f"{figure} ({how}), against a neutral {self.neutral:.3g}, under {self.rule}."
        )
        if self.unfinished:
            text += (
                f" Both actions survived in {self.unfinished:,} replicates: raise the budget to follow them."
            )
        return text


def fixation(
    game: Game,
    rule: PopulationRule | None = None,
    *,
    mutant: Any = 0,
    resident: Any = None,
    mutants: int = 1,
    cells: Any = None,
    player: Any = None,
    method: Method = "auto",
    replicates: int = 10_000,
    budget: int = 10**9,
    seed: int = 0,
    threads: int | None = None,
) -> Fixation:
    """The probability that `mutants` individuals take over, with no more mutation; by default under Moran.

    Actions are names or numbers. On a graph the mutants are placed at random, or in `cells`. Among several
    populations they arise in that of `player`, and `resident` may give an action for each population.
    A chain too large to solve is sampled by `replicates` runs, or as many as about `budget` rounds allow.
    """
    rule = dataclasses.replace(checked_rule(game, rule, method), mutation=0.0)
    invasion = invasion_of(game, rule, mutant, resident, mutants, cells, player)
    sampling = whole(replicates, "replicates"), whole(budget, "budget"), whole(seed, "seed", 0)
    threads = thread_count(threads)
    facts: Any = {"mutant": invasion.mutant, "resident": invasion.resident, "rule": rule}
    facts["neutral"] = invasion.mutants / invasion.individuals
    if method != "sampled":
        try:
            log = log_fixation(invasion, rule)
            chance = math.exp(log)
            return Fixation(
                chance, log / math.log(10), (chance, chance), exact=True, replicates=0, unfinished=0, **facts
            )
        except TooLarge:
            refuse_if_exact(method)
    fixed, unfinished, count = _sample(invasion, rule, *sampling, threads)
    interval = _lower_bound(fixed, count), 1 - _lower_bound(count - fixed - unfinished, count)
    log10 = math.log10(fixed / count) if fixed else -math.inf
    return Fixation(
        fixed / count, log10, interval, exact=False, replicates=count, unfinished=unfinished, **facts
    )


def checked_rule(game: Any, rule: Any, method: Any) -> PopulationRule:
    require_game(game)
    if method not in ("auto", "exact", "sampled"):
        raise InputError(f'method must be "auto", "exact" or "sampled", not {method!r}.')
    if not isinstance(rule, PopulationRule | None):
        raise InputError(
            f"{rule} is no rule for a finite population. Use Moran(), DeathBirth() or Imitation()."
        )
    return rule or Moran()


def refuse_if_exact(method: Method) -> None:
    if method == "exact":
        raise InputError('This population has too many states to solve. Shrink it, or use method="sampled".')


def log_fixation(invasion: Invasion, rule: PopulationRule) -> float:
    """The logarithm of the exact probability."""
    if not isinstance(invasion.game.store, Meetings):  # A walk on a line has a closed form.
        sums = np.logaddexp.accumulate(np.cumsum(np.append(0, log_retreats(invasion.game, rule))))
        return float(sums[invasion.mutants - 1] - sums[-1])
    chain = chain_of(invasion.game, rule)
    starts = chain.counts[:, 0] == invasion.mutants
    if invasion.cells is not None:
        starts &= chain.profiles[:, 2 * invasion.cells].all(axis=1)
    log_start = np.where(starts, -math.log(starts.sum()), -np.inf)
    return log_absorption(chain.moves, log_start, int(chain.counts[:, 0].argmax()))


def _sample(
    invasion: Invasion, rule: PopulationRule, replicates: int, budget: int, seed: int, threads: int
) -> tuple[int, int, int]:
    """The replicates in which mutants fixed, those in which both actions survive, and all that were run."""
    game, keys = invasion.game, replicate_keys(seed, min(replicates, budget))

    def finish(_: slice, runs: Any) -> tuple[int, int, int]:
        for _stretch in paced(runs, np.array([min(budget // FIRST_WAVE, LAST_ROUND)])):
            mutants, residents = runs.census.counts.T
        return np.sum(residents == 0), np.sum(mutants * residents > 0), runs.ages.sum()

    fixed = unfinished = spent = count = 0
    while count < len(keys) and 2 * spent <= budget:
        wave = keys[count : count + max(1, min(max(count, FIRST_WAVE), WAVE_NUMBERS // game.size))]
        won, open_, rounds = np.sum(
            rule.in_blocks(finish, game, invasion.starts(wave), wave, threads), axis=0
        )
        fixed, unfinished, count = fixed + int(won), unfinished + int(open_), count + len(wave)
        spent += int(rounds) + len(wave) * game.count
    return fixed, unfinished, count


def _lower_bound(successes: int, trials: int) -> float:
    """Clopper and Pearson's."""
    if not successes:
        return 0.0
    return float(special.betaincinv(successes, trials - successes + 1, (1 - CONFIDENCE) / 2))
