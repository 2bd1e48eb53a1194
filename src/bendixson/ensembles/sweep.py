"""`sweep`: the basins along one or two parameters, and where they change."""

import inspect
import itertools
import numbers
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.diagrams import Sweep
from bendixson.ensembles.matching import Branches
from bendixson.ensembles.running import Settings, tallies
from bendixson.ensembles.searching import Plan, search
from bendixson.model.errors import InputError, real, whole

MOST_VALUES, MOST_BISECTIONS = 1_000_000, 52


def sweep(
    build: Callable[..., Any],
    values: Any,
    *,
    rule: Rule | None = None,
    starts: Any = 200,
    bisections: int = 12,
    seed: int = 0,
    budget: float = 1.0,
    threads: int | None = None,
    executor: Any = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress = None,
) -> Sweep:
    """The basins at each value of one or two parameters, and the values at which the limit sets change.

    Args:
        build: Makes a game, or a pair (game, rule), from a value of each parameter.
        values: A list of values, or two lists. A mapping of names to lists passes them to `build` by name.
        rule: The rule, where `build` gives none.
        bisections: How often the step across a change is halved.

    The other arguments are those of `basins`. Every value has the same starts.
    """
    if not callable(build):
        raise InputError("build must be a function that makes a game from a value, as in lambda p: ....")
    settings = Settings.of(budget, threads, executor, progress)
    plan = Plan(build, _axes(values, build), isinstance(values, Mapping), rule, seed)
    depth = min(whole(bisections, "bisections", 0), MOST_BISECTIONS)
    ensembles = [plan.at(point, starts) for point in itertools.product(*plan.axes.values())]
    settings = settings.keeping(checkpoint, ensembles)
    found = [
        Basins.of(*pair) for pair in zip(ensembles, tallies(ensembles, settings, "Sweeping"), strict=True)
    ]
    following = Branches()
    branches = [following.follow(basins.limits) for basins in found]
    changes = search(plan, found, branches, depth, settings)
    axes = tuple(map(tuple, plan.axes.values()))
    return Sweep(tuple(plan.axes), axes, tuple(found), tuple(branches), tuple(changes))


def _axes(values: Any, build: Callable[..., Any]) -> dict[str, list[Any]]:
    if not isinstance(values, Mapping):
        listed = _listed(values, "values")
        two = len(listed) == 2 and all(np.iterable(each) and not isinstance(each, str) for each in listed)
        values = dict(zip(_names(build, 1 + two), listed if two else [listed]))
    else:
        _bound(build, **{str(name): None for name in values})
    if len(values) not in (1, 2):
        raise InputError(f"A sweep takes one or two parameters, not {len(values)}.")
    axes = {str(name): _listed(each, f"The values of {name}") for name, each in values.items()}
    if np.prod([len(each) for each in axes.values()]) > MOST_VALUES:
        raise InputError(f"A sweep takes at most {MOST_VALUES:,} values in all. Ask for fewer.")
    return axes


def _names(build: Callable[..., Any], count: int) -> list[str]:
    """What `build` calls its first parameters."""
    names = list(_bound(build, *range(count)))
    return names if len(names) == count else ["first", "second"]


def _bound(build: Callable[..., Any], /, *values: Any, **named: Any) -> dict[str, Any]:
    try:
        return inspect.signature(build).bind(*values, **named).arguments
    except TypeError as error:
        raise InputError(f"build must take one value of each parameter of the sweep: {error}.") from None


def _listed(values: Any, what: str) -> list[Any]:
    listed = list(itertools.islice(values, MOST_VALUES + 1)) if np.iterable(values) else []
    if not listed or isinstance(values, str):
        raise InputError(f"{what} must be a list with at least one value.")
    for value in listed:
        if isinstance(value, numbers.Real):
            real(value, f"Each of {what.lower()}")
    return [value.item() if isinstance(value, np.generic) else value for value in listed]
