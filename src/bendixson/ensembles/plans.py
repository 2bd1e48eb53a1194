"""What a sweep varies: its parameters, their values, and the game and rule at each."""

import inspect
import itertools
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.ensembles.running import Ensemble
from bendixson.model.errors import InputError, located, real
from bendixson.model.game import Game

MOST_VALUES = 1_000_000


class Plan(NamedTuple):
    """The games and rules of a sweep."""

    build: Callable[..., Any]
    axes: dict[str, list[Any]]
    by_name: bool
    rule: Rule | None
    seed: int

    @staticmethod
    def of(build: Callable[..., Any], values: Any, rule: Rule | None, seed: int) -> "Plan":
        if not callable(build):
            raise InputError("build must be a function that makes a game from a value, as in lambda p: ....")
        return Plan(build, _axes(values, build), isinstance(values, Mapping), rule, seed)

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
