"""`sweep`: the basins along one or two parameters, and where they change."""

import itertools
import os
from collections.abc import Callable
from typing import Any

from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.diagrams import Sweep
from bendixson.ensembles.matching import Branches
from bendixson.ensembles.plans import Plan
from bendixson.ensembles.running import Settings, tallies
from bendixson.ensembles.searching import search
from bendixson.model.errors import whole

MOST_BISECTIONS = 52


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
    plan, settings = Plan.of(build, values, rule, seed), Settings.of(budget, threads, executor, progress)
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
