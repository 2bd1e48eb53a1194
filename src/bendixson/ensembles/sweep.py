"""`sweep`: the basins along one or two parameters, and where they change."""

import itertools
import numbers
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.engine.progress import Progress, reporting
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.changes import Change, Line, View
from bendixson.ensembles.chunks import Chunk, tally
from bendixson.ensembles.diagrams import Sweep
from bendixson.ensembles.matching import Branches
from bendixson.ensembles.running import Ensemble, Settings, tallies
from bendixson.ensembles.starts import Given
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError, located, real, whole
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

MOST_VALUES, MOST_BISECTIONS = 1_000_000, 52
TRACKED = 16
"""The branches, largest first, whose changes are located."""
_FREE_PROBES = 8
_BESIDE = 1e-5
"""How far a probe lies from its limit, as a share of the way back to the limit's start."""


class _Plan(NamedTuple):
    """The games and rules of a sweep."""

    build: Callable[..., Any]
    axes: dict[str, list[Any]]
    by_name: bool
    rule: Rule | None
    seed: int

    def at(self, point: Sequence[Any], starts: Any) -> Ensemble:
        with located(", ".join(f"{name} = {value}" for name, value in zip(self.axes, point))):
            built = self.build(**dict(zip(self.axes, point))) if self.by_name else self.build(*point)
            game, rule = built if isinstance(built, tuple) and len(built) == 2 else (built, self.rule)
            if not isinstance(game, Game):
                raise InputError(
                    f"build must return a Game or a pair (game, rule), not {type(game).__name__}."
                )
            return Ensemble.of(game, rule, starts, self.seed)

    def is_whole(self, axis: int) -> bool:
        """Whether a parameter was given as whole numbers, and `build` takes no others."""
        point, values = [values[0] for values in self.axes.values()], list(self.axes.values())[axis]
        if not all(isinstance(value, int) for value in values):
            return False
        try:
            self.at([*point[:axis], min(values) + 0.5, *point[axis + 1 :]], 1)
        except (TypeError, ValueError, LookupError):
            return True
        return False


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
    settings = Settings.of(budget, threads, executor, checkpoint, progress)
    plan = _Plan(build, _axes(values), isinstance(values, Mapping), rule, seed)
    depth = min(whole(bisections, "bisections", 0), MOST_BISECTIONS)
    ensembles = [plan.at(point, starts) for point in itertools.product(*plan.axes.values())]
    found = [
        Basins.of(*pair) for pair in zip(ensembles, tallies(ensembles, settings, "Sweeping"), strict=True)
    ]
    following = Branches()
    branches = [following.follow(basins.limits) for basins in found]
    search, count = _Search(plan, found, _probes(found, branches), settings.budget), len(plan.axes)
    with reporting(progress is True, count * len(found), "Locating changes") as advance:
        changes = [change for axis in range(count) for change in search.along(axis, depth, advance)]
    axes = tuple(map(tuple, plan.axes.values()))
    return Sweep(tuple(plan.axes), axes, tuple(found), tuple(branches), tuple(changes))


def _axes(values: Any) -> dict[str, list[Any]]:
    if not isinstance(values, Mapping):
        listed = _listed(values, "values")
        two = len(listed) == 2 and all(np.iterable(each) and not isinstance(each, str) for each in listed)
        values = {"first": listed[0], "second": listed[1]} if two else {"value": listed}
    if len(values) not in (1, 2):
        raise InputError(f"A sweep takes one or two parameters, not {len(values)}.")
    axes = {str(name): _listed(each, f"The values of {name}") for name, each in values.items()}
    if np.prod([len(each) for each in axes.values()]) > MOST_VALUES:
        raise InputError(f"A sweep takes at most {MOST_VALUES:,} values in all. Ask for fewer.")
    return axes


def _listed(values: Any, what: str) -> list[Any]:
    listed = list(itertools.islice(values, MOST_VALUES + 1)) if np.iterable(values) else []
    if not listed or isinstance(values, str):
        raise InputError(f"{what} must be a list with at least one value.")
    for value in listed:
        if isinstance(value, numbers.Real):
            real(value, f"Each of {what.lower()}")
    return [value.item() if isinstance(value, np.generic) else value for value in listed]


def _probes(found: list[Basins], branches: list[Ints]) -> Floats | None:
    """Starts that reach each branch for as long as it attracts, however small its basin has become."""
    if len({basins.game.shape for basins in found}) > 1:
        return None
    ends: dict[int, list[LimitSet]] = {}
    peaks: dict[int, float] = {}
    for basins, numbers_here in zip(found, branches):
        for limit, share, branch in zip(basins.limits, basins.shares, numbers_here):
            if limit.kind != Kind.UNDECIDED:
                ends[branch] = [ends.get(branch, [limit])[0], limit]
                peaks[branch] = max(peaks.get(branch, 0.0), share)
    tracked = sorted(peaks, key=lambda branch: -peaks[branch])[:TRACKED]
    free = next(found[0].sampling.chunks(found[0].game, found[0].seed, _FREE_PROBES))
    return np.vstack([free, *(_beside(limit) for branch in tracked for limit in ends[branch])])


def _beside(limit: LimitSet) -> Floats:
    assert limit.start is not None
    on = (
        limit.sample[0].clip(0, 1)
        if limit.kind == Kind.PERIODIC and limit.sample is not None
        else limit.point
    )
    return limit.start if on is None or limit.rule.stochastic else on + _BESIDE * (limit.start - on)


class _Search:
    """The search for changes, which compares where the same probes end up at different values.

    Games of different shapes share no probes, so their own basins are compared, without bisection.
    """

    def __init__(self, plan: _Plan, found: list[Basins], probes: Floats | None, budget: float) -> None:
        self.plan, self.probes, self.budget = plan, probes, budget
        self.places = np.arange(len(found)).reshape([len(values) for values in plan.axes.values()])
        self.seen: dict[int, Basins] = dict(enumerate(found)) if probes is None else {}

    def probe(self, point: dict[str, Any]) -> Basins:
        assert self.probes is not None
        ensemble = self.plan.at(
            [point[name] for name in self.plan.axes], Given(self.probes, len(self.probes))
        )
        game, rule, _, seed = ensemble
        return Basins.of(ensemble, tally(Chunk(game, rule, self.probes, 0, True, seed, self.budget)))

    def along(self, axis: int, bisections: int, advance: Callable[[float], None]) -> Iterator[Change]:
        """The changes on each line of the grid that runs along one axis."""
        name, values = list(self.plan.axes.items())[axis]
        if self.probes is None or not all(type(value) in (int, float) for value in values):
            bisections = 0
        only_whole = bisections > 0 and self.plan.is_whole(axis)
        others = [
            {other: value} for other, listed in self.plan.axes.items() if other != name for value in listed
        ]
        for fixed, row in zip(others or [{}], np.moveaxis(self.places, axis, -1).reshape(-1, len(values))):
            for place, value in zip(row, values):
                if place not in self.seen:
                    self.seen[place] = self.probe({name: value, **fixed})
                advance(1)
            views = [View.of(value, self.seen[place]) for place, value in zip(row, values)]
            yield from Line(name, fixed, self.probe, only_whole, bisections).changes(views)
