"""`compare`: several rules on one game, from one start."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, replace
from typing import Any

import numpy as np

from bendixson.dynamics.defaults import rule_for, start_of
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.best_response import BestResponse
from bendixson.dynamics.rules.custom import CustomRule
from bendixson.dynamics.rules.fictitious_play import FictitiousPlay
from bendixson.dynamics.rules.forel import Replicator
from bendixson.dynamics.rules.gradient import Gradient
from bendixson.dynamics.rules.regret_matching import RegretMatching
from bendixson.dynamics.rules.revision import BNN, Smith
from bendixson.dynamics.simulate import simulate
from bendixson.engine.progress import Progress, reporting
from bendixson.engine.threads import run_all, thread_count
from bendixson.limits.classify import classify
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, located, positive, whole
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.schedule import Schedule
from bendixson.report.comparison import Comparison, Contender
from bendixson.report.timing import LARGE, NUMBERS, SHORT, crossing, times_for

USUAL_RULES = Replicator(), Gradient(), BestResponse(), Smith(), BNN(), FictitiousPlay(), RegretMatching()
"""Those that need no parameter."""
CROSSINGS, FEWEST_ROUNDS, LAPS = 1000, 10_000, 10
"""By default a run lasts this long, in units of `crossing`, in rounds and in laps of a schedule, at least."""
_SAMPLES = 1000
_ROUNDING = 1e-9


def compare(
    game: Game,
    rules: Iterable[Rule] | Mapping[str, Rule] = USUAL_RULES,
    *,
    start: Any = None,
    until: float | None = None,
    seed: int = 0,
    budget: float = 1.0,
    threads: int | None = None,
    progress: Progress = None,
) -> Comparison:
    """The outcome, welfare and regret of several rules, all from the same start.

    Args:
        rules: A list, or a mapping from the names to show. By default, the rules that need no parameter.
        until: The time or round up to which welfare and regret are averaged. By default it suits each rule.
        budget: Multiplies the work that each outcome may take before it is `undecided`.
    """
    named, seed, budget = _named(game, rules), whole(seed, "seed", 0), positive(budget, "budget")
    x, until = start_of(game, start, seed), None if until is None else positive(until, "until")
    with reporting(progress, len(named), "Comparing rules") as advance:

        def contender(name: str) -> Contender:
            with located(name):
                found = _contender(game, name, named[name], x, until, seed, budget)
            advance(1)
            return found

        return Comparison(game, tuple(run_all(contender, named, thread_count(threads))), x, seed)


def _named(game: Game, rules: Any) -> dict[str, Rule]:
    if isinstance(rules, str) or not isinstance(rules, Iterable):
        raise InputError(f"rules must be a list such as [Replicator(), Smith()], not {rules!r}.")
    named: dict[str, Rule] = {}
    for key, given in rules.items() if isinstance(rules, Mapping) else ((None, rule) for rule in rules):
        rule = rule_for(game, given)
        name = _title(rule) if key is None else str(key)
        named[f"{name} ({len(named) + 1})" if name in named else name] = rule
    if not named:
        raise InputError("rules is empty. Give at least one, as in [Replicator(), Smith()].")
    return named


def _title(rule: Rule) -> str:
    """The rule as it is written, less the parameters that have their default."""
    if isinstance(rule, CustomRule):
        return str(rule)
    values = [(each, getattr(rule, each.name)) for each in fields(rule) if each.repr]
    given = [
        repr(value) if each.default is MISSING else f"{each.name}={value!r}"
        for each, value in values
        if value != each.default
    ]
    return type(rule).__name__ + f"({', '.join(given)})" * bool(given)


def _horizon(game: Game, rule: Rule) -> float:
    """A round number."""
    small = game.size <= LARGE
    end = (CROSSINGS if small and not rule.stochastic else SHORT) * crossing(game.stages[0], rule)
    if isinstance(game, Schedule):
        end = max(end, LAPS * game.durations[np.isfinite(game.durations)].sum())
    return float(f"{max(end, FEWEST_ROUNDS * (small and rule.discrete)):.1g}")


def _contender(
    game: Game, name: str, rule: Rule, x: Floats, until: float | None, seed: int, budget: float
) -> Contender:
    if rule.stochastic and isinstance(game, Schedule):
        limit = LimitSet(game, rule, Kind.UNDECIDED, "random runs on a schedule are not labelled.", start=x)
    else:
        limit = classify(game, rule, start=x, seed=seed, budget=budget)
    end, half = until or _horizon(game, rule), int(np.clip(NUMBERS // game.size, 4, _SAMPLES)) // 2
    times = np.union1d(np.geomspace(end / _SAMPLES, end, half), np.linspace(0, end, half + 1)[1:])
    run = simulate(game, rule, start=x, times=times_for(rule, times), seed=seed, threads=1)
    noise = _ROUNDING * abs(run.payoffs).max()
    welfares, regrets = (
        np.where(abs(v) > noise, v, 0.0) for v in (run.average_welfare, run.regret.max(axis=1))
    )
    if limit.welfare is not None and np.abs(limit.welfare).max() <= noise:
        limit = replace(limit, welfare=(0.0, 0.0))
    figures = float(run.t[-1]), float(welfares[-1]), float(regrets[-1])
    return Contender(name, rule, limit, *figures, run.t, welfares, regrets)
