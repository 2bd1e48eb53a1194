"""The job behind `outcomes`: label some starts in each of a chunk of sampled games."""

import itertools
import math
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.rule import Rule
from bendixson.ensembles import sinks
from bendixson.ensembles.chunks import Chunk, limits_of
from bendixson.ensembles.grouping import FIGURES, centre, is_pooled, least_played, signature
from bendixson.ensembles.variants import Variants
from bendixson.limits.fluctuations import NEAR
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import TIE, grouped
from bendixson.model.arrays import Bools, Floats, Ints, is_highest, playerwise
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.pooling import pooled

_MOST_CORNERS = 64
"""The pure profiles up to which each is tested for being a strict equilibrium."""
_STRICT = "it is a strict equilibrium, which attracts every start near it."


class Trial(NamedTuple):
    game: Game
    rule: Rule
    places: Ints
    shifts: Floats
    starts: Floats
    """Shape (games, starts, size)."""
    first: int
    """The place of the first start among those of all games."""
    sampled: bool
    seed: int
    budget: float

    def chunk(self, game: Game, picked: Ints) -> Chunk:
        """Some starts of one sampled game, by their places among those of all games."""
        x = self.starts.reshape(-1, game.size)[picked]
        return Chunk(game, self.rule, x, self.first + picked[0], self.sampled, self.seed, self.budget)


class Seen(NamedTuple):
    examples: list[LimitSet]
    """One of each outcome, in the game where it was first seen."""
    labels: Ints
    """The place of each start's outcome: shape (games, starts)."""
    figures: Floats
    """For each start, the limit's centre, both ends of its welfare, and its `FIGURES`, or NaN for none."""
    strict: Ints
    """Pairs of a game and the place of one of its strict equilibria, which no start need have reached."""

    def rehomed(self, trial: Trial) -> "Seen":
        return self._replace(examples=[replace(limit, rule=trial.rule) for limit in self.examples])


def _pattern(game: Game, rule: Rule, x: Floats) -> Bools:
    """The actions that are played or, under a rule that never quite drops one, the likeliest ones."""
    if is_pooled(game):
        return pooled(game, x) > (least_played(rule) or NEAR)
    if (least := least_played(rule)) is not None:
        return x > least
    likeliest = is_highest(x, game.offsets)
    return np.concatenate([likeliest, x > NEAR], axis=-1) if rule.stochastic else likeliest


def outcome(limit: LimitSet) -> Hashable:
    """What limits in different games must share to count as the same."""
    if limit.point is None:
        return limit.kind if is_pooled(limit.game) else signature(limit)
    return limit.kind, _pattern(limit.game, limit.rule, limit.point).tobytes()


class Examples:
    """The first limit of each outcome."""

    def __init__(self) -> None:
        self.limits: list[LimitSet] = []
        self._places: dict[Hashable, int] = {}

    def place(self, limit: LimitSet) -> int:
        place = self._places.setdefault(outcome(limit), len(self.limits))
        if place == len(self.limits):
            self.limits.append(limit)
        return place


def run(trial: Trial) -> Seen:
    game, rule, variants = trial.game, trial.rule, Variants(trial.game, trial.places, trial.shifts)
    (games, each, size), examples = trial.starts.shape, Examples()
    x, numbers = trial.starts.reshape(-1, size), np.repeat(np.arange(games), each)
    labels, figures = np.full(len(x), -1, dtype=np.int32), np.full((len(x), size + 2 + len(FIGURES)), np.nan)

    def equilibria(points: Floats, where: Ints, starts: Floats, evidence: str) -> tuple[Ints, Floats]:
        welfare = (points * variants.action_payoffs(points, where)).sum(axis=1)
        places = np.empty(len(points), dtype=np.int32)
        for i, alike in grouped(np.arange(len(points)), _pattern(game, rule, points)) if len(points) else ():
            fields = {
                "point": points[i].copy(),
                "start": starts[i].copy(),
                "welfare": (float(welfare[i]),) * 2,
            }
            limit = LimitSet(variants[where[i]], rule, Kind.EQUILIBRIUM, evidence, **fields)
            places[alike] = examples.place(limit)
        return places, np.column_stack([points, welfare, welfare])

    if isinstance(rule, Deterministic) and (flow := variants.flow(rule, sinks.TOLERANCE)):
        points = sinks.sinks(flow, rule, x, variants.panels[numbers])
        found = np.flatnonzero(~np.isnan(points[:, 0]))
        labels[found], figures[found, : size + 2] = equilibria(
            points[found], numbers[found], x[found], sinks.EVIDENCE
        )
    for number in np.unique(numbers[labels < 0]).tolist():
        rest = number * each + np.flatnonzero(labels[number * each :][:each] < 0)
        limits, index = limits_of(trial.chunk(variants[number], rest))
        for place, example in zip(*np.unique(index, return_index=True)):
            limit, alike = replace(limits[place], start=x[rest[example]].copy()), rest[index == place]
            labels[alike], figures[alike] = examples.place(limit), _figures(limit)
    if is_pooled(game):
        figures[:, :size] = np.tile(pooled(game, figures[:, :size]), game.count)
    where, corners = _strict(trial, variants)
    places = equilibria(corners, where, corners, _STRICT)[0] if len(where) else where
    strict = np.column_stack([where, places])
    return Seen(examples.limits, labels.reshape(games, each), figures, strict)


def _figures(limit: LimitSet) -> Floats:
    x, others = centre(limit), [*(limit.welfare or (None, None)), *(getattr(limit, name) for name in FIGURES)]
    return np.append(np.full(limit.game.size, np.nan) if x is None else x, np.array(others, dtype=float))


def _strict(trial: Trial, variants: Variants) -> tuple[Ints, Floats]:
    """The games and profiles of strict equilibria. A few random starts would miss those with small basins."""
    game, rule = trial.game, trial.rule
    attract = isinstance(rule, Deterministic) and rule.monotone and rule.builtin and len(game.stages) == 1
    if not (attract and trial.sampled) or math.prod(game.shape[:_MOST_CORNERS]) > _MOST_CORNERS:
        return np.empty(0, dtype=int), np.empty((0, game.size))
    pure = np.array([np.concatenate(rows) for rows in itertools.product(*map(np.eye, game.shape))])
    games = len(trial.shifts)
    numbers, corners = np.repeat(np.arange(games), len(pure)), np.tile(pure, (games, 1))
    payoffs = variants.action_payoffs(corners, numbers)
    leads = playerwise(np.add, corners * payoffs, game.offsets) - payoffs
    strict = ((leads > TIE * abs(payoffs).max()) | (corners > 0)).all(axis=1)
    return numbers[strict], corners[strict]
