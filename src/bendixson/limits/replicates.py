"""What replicates of a stochastic rule show in the long run. Nothing here is ever proved."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bendixson.dynamics.stochastic.populations import PopulationRule
from bendixson.dynamics.stochastic.runs import Runs, StochasticRule
from bendixson.engine.random import replicate_keys
from bendixson.limits.fluctuations import NEAR, SAMPLES, WATCHED, Behaviour, spread_over, watch
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.stores import Meetings

UPDATES = 4e9
"""The cell updates that all replicates of one start may use, if the budget is 1: about half a minute."""
FEWEST_REPLICATES, MOST_REPLICATES = 4, 16
FIRST_WINDOW = 50
"""In crossings from wall to wall. Each further window is twice as long."""
MOST_WINDOWS = 6
"""Longer windows would be sampled too thinly to show a period."""
CLEAR_MAJORITY = 3
"""Replicates that must show a period, for each that is too noisy to."""
SAME_PERIOD, SAME_AMPLITUDE = 1.2, 1.25
"""The largest ratios between like oscillations, and between one window's amplitude and the next's."""


def observe(
    game: Game, rule: StochasticRule, start: Floats, seed: int = 0, budget: float = 1.0, threads: int = 1
) -> LimitSet:
    """What replicates from one start agree on. `budget` multiplies the work that they may do."""
    window = SAMPLES * _spacing(game, rule) * rule.work(game)
    count = int(np.clip(UPDATES * budget // (7 * window), FEWEST_REPLICATES, MOST_REPLICATES))
    starts = np.broadcast_to(start, (count, game.size))
    return _verdict(game, rule, start, _follow(game, rule, starts, seed, budget / count, threads, 0))


def observe_each(
    game: Game,
    rule: StochasticRule,
    starts: Floats,
    seed: int = 0,
    budget: float = 1.0,
    threads: int = 1,
    first: int = 0,
) -> list[LimitSet]:
    """What one replicate from each start shows. `first` numbers the first start within a larger batch."""
    seen = _follow(game, rule, starts, seed, budget / MOST_REPLICATES, threads, first)
    return [_verdict(game, rule, start, seen[place : place + 1]) for place, start in enumerate(starts)]


def _judged_by_shares(game: Game, rule: StochasticRule) -> bool:
    """A cell that holds one individual jumps between 0 and 1, however steady the population is."""
    return isinstance(rule, PopulationRule) and isinstance(game.store, Meetings)


def _spacing(game: Game, rule: StochasticRule) -> int:
    return math.ceil(min(FIRST_WINDOW * rule.crossing(game) / SAMPLES, 1e12))


def _follow(
    game: Game, rule: StochasticRule, starts: Floats, seed: int, budget: float, threads: int, first: int
) -> list[Behaviour]:
    """Each replicate's behaviour once two windows running show the same. Empty if two cost too much."""
    spacing = _spacing(game, rule)
    windows = min(MOST_WINDOWS, int(math.log2(1 + UPDATES * budget / (SAMPLES * spacing * rule.work(game)))))
    if windows < 2:
        return []

    def follow(block: slice, runs: Runs) -> list[Behaviour]:
        count = len(starts[block])
        watched = np.tile(spread_over(np.arange(game.size), min(game.size, WATCHED)), (count, 1))
        latest: dict[int, Behaviour] = {}
        steady: dict[int, Behaviour] = {}
        for doublings in range(windows):
            window = watch(game, runs, spacing << doublings, watched, _judged_by_shares(game, rule))
            for replicate in set(range(count)) - set(steady):
                now = window.behaviour(replicate)
                if doublings and _lasts(latest[replicate], now):
                    steady[replicate] = now
                latest[replicate] = now
            if len(steady) == count:
                break
            if game.size > WATCHED:
                watched = window.loudest()
        return [steady.get(place) or latest[place]._replace(kind=Kind.UNDECIDED) for place in range(count)]

    blocks = rule.in_blocks(follow, game, starts, replicate_keys(seed, len(starts), first), threads)
    return [behaviour for block in blocks for behaviour in block]


def _within(first: float, second: float, ratio: float) -> bool:
    return max(first, second) <= ratio * min(first, second)


def _alike(first: Behaviour, second: Behaviour) -> bool:
    if first.kind != second.kind or first.kind == Kind.UNDECIDED:
        return first.kind == second.kind
    apart = abs(first.mean - second.mean).max()
    if first.kind == Kind.EQUILIBRIUM:
        return bool(apart <= NEAR)
    overlap = apart <= max(first.amplitude, second.amplitude, NEAR)
    return bool(overlap and _within(first.period, second.period, SAME_PERIOD))


def _lasts(before: Behaviour, now: Behaviour) -> bool:
    if now.kind == Kind.UNDECIDED or not _alike(before, now):
        return False
    return now.kind == Kind.EQUILIBRIUM or _within(before.amplitude, now.amplitude, SAME_AMPLITUDE)


def _groups(seen: Sequence[Behaviour]) -> list[list[Behaviour]]:
    groups: list[list[Behaviour]] = []
    for behaviour in seen:
        group = next((group for group in groups if _alike(group[0], behaviour)), [])
        if not group:
            groups.append(group)
        group.append(behaviour)
    return sorted(groups, key=len, reverse=True)


def _only_blurred(groups: Sequence[Sequence[Behaviour]]) -> bool:
    """Whether most replicates oscillate alike, and the rest are merely too noisy to show a period."""
    kinds = [group[0].kind for group in groups]
    return kinds == [Kind.PERIODIC, Kind.UNDECIDED] and len(groups[0]) >= CLEAR_MAJORITY * len(groups[1])


def _pooled(group: Sequence[Behaviour]) -> Behaviour:
    averaged = ("spread", "welfare", "period", "amplitude", "coherence", "restless")
    means = {name: float(np.mean([getattr(each, name) for each in group])) for name in averaged}
    rounds = min(each.rounds[0] for each in group), max(each.rounds[1] for each in group)
    return Behaviour(group[0].kind, np.mean([each.mean for each in group], axis=0), rounds=rounds, **means)


def _phrase(seen: Behaviour) -> str:
    if seen.kind == Kind.EQUILIBRIUM:
        point = ", ".join(f"{value:.2f}" for value in seen.mean[:8]) + (", ..." if len(seen.mean) > 8 else "")
        return f"settled near ({point}) with a standard deviation of {seen.spread:.2g}"
    if seen.kind == Kind.PERIODIC:
        return (
            f"oscillated with a period of {seen.period:.4g} rounds, an amplitude of {seen.amplitude:.2g} "
            f"and a correlation of {seen.coherence:.2f} after one period"
        )
    how = (
        f"drifting or fluctuating, by a standard deviation of up to {seen.spread:.2g}, with no steady period"
    )
    if 0 < seen.restless < 0.5:
        return f"settled in all but {100 * seen.restless:.2g}% of the probabilities, which kept {how}"
    return f"kept {how}"


def _verdict(game: Game, rule: StochasticRule, start: Floats, seen: Sequence[Behaviour]) -> LimitSet:
    if not seen:
        reason = (
            "The replicates would need more rounds than the budget allows. Raise it, or use larger steps."
        )
        return LimitSet(game, rule, Kind.UNDECIDED, reason, start=start)
    groups = _groups(seen)
    if len(groups) > 1 and not _only_blurred(groups):
        parts = [f"{len(group)} {_phrase(_pooled(group))}" for group in groups[:4]]
        others = [f"{sum(map(len, groups[4:]))} did otherwise"] if groups[4:] else []
        reason = f"The {len(seen)} replicates disagree: {'; '.join(parts + others)}."
        return LimitSet(game, rule, Kind.UNDECIDED, reason, start=start)
    common = _pooled(groups[0])
    who = f"{len(groups[0])} of {len(seen)} replicates" if len(seen) > 1 else "one replicate"
    evidence = f"In rounds {common.rounds[0]:,} to {common.rounds[1]:,}, {who} {_phrase(common)}."
    if _judged_by_shares(game, rule) and common.spread > 0:
        evidence += " Single cells keep changing: the fluctuation is that of the actions' shares."
    if isinstance(rule, PopulationRule) and rule.mutation == 0 and common.spread > 0:
        evidence += " Without mutation, chance can still remove an action for good."
    by_kind: dict[Kind, dict[str, Any]] = {
        Kind.EQUILIBRIUM: {"point": common.mean},
        Kind.PERIODIC: {"period": common.period, "amplitude": common.amplitude, "mean": common.mean},
    }
    fields = by_kind.get(common.kind, {})
    welfare = (common.welfare, common.welfare) if fields else None
    return LimitSet(game, rule, common.kind, evidence, welfare=welfare, start=start, **fields)
