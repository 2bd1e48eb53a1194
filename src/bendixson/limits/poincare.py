"""`poincare`: where orbits rise through a plane."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from bendixson.dynamics.defaults import rule_for, start_of, starts_of
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch, advance
from bendixson.dynamics.sections import Plane, survey
from bendixson.engine.threads import thread_count
from bendixson.limits.labelling import FEWEST_STEPS, MOST_STEPS, WORK
from bendixson.model.arrays import Floats, Ints
from bendixson.model.axes import place_of, title_of
from bendixson.model.errors import InputError, finite_array, positive, real, whole
from bendixson.model.game import Game
from bendixson.model.results import Result

if TYPE_CHECKING:
    import pandas as pd

_MOST_NUMBERS = 100_000_000
_STEPS_PER_CROSSING = 200
_PATIENCE = 1e4
"""Units of time that an orbit may take for each crossing, by default."""
_PREVIEW, _PREVIEW_SAMPLES, _PREVIEWED = 500.0, 256, 16
"""The units of time, the samples and the orbits from which a default plane is chosen."""


@dataclass(frozen=True, repr=False, eq=False)
class Section(Result):
    """The profiles at which `normal @ x` rises through `level`, orbit after orbit."""

    game: Game = field(repr=False)
    rule: Rule
    normal: Floats | None
    level: float | None
    """Both are None for a discrete rule, of which every round is kept."""
    x: Floats
    """Shape (crossings, size)."""
    t: Floats
    orbit: Ints
    """For each crossing, an index into `starts`."""
    starts: Floats

    @property
    def title(self) -> str:
        """The plane in a few words."""
        if self.normal is None:
            return "every round"
        places = np.flatnonzero(self.normal)
        plain = len(places) == 1 and self.normal[places[0]] == 1
        return f"{title_of(self.game, places[0]) if plain else 'normal @ x'} rising through {self.level:.4g}"

    def summary(self) -> str:
        orbits = f"{len(self.starts):,} orbit{'s' * (len(self.starts) > 1)}"
        text = f"Poincaré section under {self.rule}, at {self.title}: {len(self.t):,} crossings by {orbits}"
        if not len(self.t):
            return f"{text}. Choose another plane, or see with classify whether the orbit comes to rest."
        return f"{text}, up to t = {self.t.max():.4g}."

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each crossing."""
        import pandas as pd

        index = pd.MultiIndex.from_arrays([self.orbit, self.t], names=["orbit", "t"])
        return pd.DataFrame(self.x, index, [title_of(self.game, place) for place in range(self.game.size)])


def poincare(
    game: Game,
    rule: Rule | None = None,
    *,
    start: Any = None,
    starts: Any = None,
    axis: Any = None,
    normal: Any = None,
    level: float | None = None,
    crossings: int = 1000,
    after: float = 0.0,
    until: float | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Section:
    """The Poincaré section of one orbit, or of many.

    Args:
        axis: The probability that rises through `level`: a player, for its first action, or (player, action).
            By default it is the one that varies most.
        normal: In place of `axis`, a weight for each action.
        level: By default the mean over a short run.
        crossings: The most to keep of each orbit.
        after, until: The times between which crossings count.
    """
    rule = rule_for(game, rule)
    if not isinstance(rule, Deterministic):
        raise InputError(f"A Poincaré section needs a deterministic rule, and {rule} is not one.")
    if start is not None and starts is not None:
        raise InputError("Give start or starts, not both.")
    x = start_of(game, start, seed)[None] if starts is None else starts_of(game, starts, seed)
    capacity, workers, flow = whole(crossings, "crossings"), thread_count(threads), rule.flow(game)
    if capacity * x.size > _MOST_NUMBERS:
        raise InputError("The crossings would not fit in memory. Ask for fewer crossings or starts.")
    began, end = _times(flow, after, until, capacity)
    weights, batch = _normal(game, axis, normal), Batch.of(flow, rule.states(game, x))
    if flow.discrete and (weights is not None or level is not None):
        raise InputError(f"{rule} moves in rounds, all of which are kept. Leave out axis, normal and level.")
    advance(flow, batch, began, threads=workers)
    plane = None if flow.discrete else _plane(flow, batch, weights, level)
    if until is None:
        batch.fuel[:] = max(_steps(flow), _STEPS_PER_CROSSING * capacity)
    seen = survey(flow, batch, end, plane, capacity, of_profiles=True, stops=True, threads=workers)
    kept = np.arange(capacity) < seen.counts[:, None]
    normal, level = (plane.normal, float(plane.level)) if plane else (None, None)
    return Section(game, rule, normal, level, seen.crossings[kept], seen.times[kept], np.nonzero(kept)[0], x)


def _steps(flow: Flow) -> float:
    return float(np.clip(WORK / flow.work, FEWEST_STEPS, MOST_STEPS))


def _times(flow: Flow, after: Any, until: Any, crossings: int) -> tuple[float, float]:
    began = whole(after, "after, in rounds,", 0) if flow.discrete else real(after, "after")
    end = began + _PATIENCE * crossings / flow.speed if until is None else positive(until, "until")
    if not 0 <= began < end:
        raise InputError(f"after must be at least 0 and less than until, not {after}.")
    return began, float(np.floor(end)) if flow.discrete else end


def _normal(game: Game, axis: Any, normal: Any) -> Floats | None:
    if normal is None:
        return None if axis is None else np.eye(1, game.size, place_of(game, axis))[0]
    weights = finite_array(normal, "normal").ravel()
    if axis is not None or len(weights) != game.size or not weights.any():
        raise InputError(f"normal takes the place of axis, and must have {game.size} numbers, not all 0.")
    return weights


def _plane(flow: Flow, batch: Batch, normal: Floats | None, level: Any) -> Plane:
    """What the user left open is chosen from a short look ahead."""
    if normal is not None and level is not None:
        return Plane(normal, real(level, "level"))
    samples = int(np.clip(_MOST_NUMBERS // (8 * _PREVIEWED * flow.game.size), 8, _PREVIEW_SAMPLES))
    # Uneven times, so that no period can alias them.
    shares = np.sort(np.random.default_rng(0).uniform(0.2, 1.0, samples))
    times = batch.times.max() + shares * _PREVIEW / flow.speed
    x = record_profiles(flow, batch.take(np.arange(min(len(batch.states), _PREVIEWED))), times)
    if normal is None:
        normal = np.eye(1, flow.game.size, int(x.std(axis=1).mean(axis=0).round(9).argmax()))[0]
    return Plane(normal, float((x @ normal).mean()) if level is None else real(level, "level"))
