"""The loop that all finite populations share. In a round, one individual may be replaced by a copy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.census import Census
from bendixson.dynamics.stochastic.fitness import Fitness, payoff_range
from bendixson.dynamics.stochastic.on_graph import OnGraph, on_graph
from bendixson.dynamics.stochastic.runs import Launcher, StochasticRule, check_rates
from bendixson.dynamics.stochastic.well_mixed import WellMixed, well_mixed
from bendixson.engine.random import Keys, bits, fraction, halves
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, Ints
from bendixson.model.errors import InputError, not_negative, whole
from bendixson.model.game import Game
from bendixson.model.stores import Meetings

Structure = WellMixed | OnGraph

LARGEST_SIZE = 10**9
WIDEST_FITNESS = 1e9
"""The largest span of the logarithm of fitness."""
WIDEST_TREE = 1300.0
"""The same where all cells of a graph compete at once, and their fitness must fit a float."""
BLOCK = 2**14
"""Actions in all the replicates that advance together."""


@dataclass(frozen=True)
class PopulationRule(StochasticRule):
    """Base of rules for finite populations.

    On a social game each cell holds one individual; otherwise each player is a well-mixed population of
    `size`. Fitness is exp(selection * payoff), or 1 - selection + selection * payoff if it is "linear".
    With probability `mutation`, the updated individual takes an action drawn uniformly from all.

    A subclass gives `evolve`, a kernel that hands its update to `evolve_rounds`, and that update's law.
    """

    size: int = 100
    selection: float = 1.0
    mutation: float = 0.0
    fitness: Literal["exponential", "linear"] = "exponential"

    evolve: ClassVar[Callable[..., None]]
    births_first: ClassVar[bool] = False
    """Whether the parent is chosen first, among all, and may displace itself."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", whole(self.size, "size", 2))
        object.__setattr__(self, "selection", not_negative(self.selection, "selection"))
        check_rates(self, "mutation", zero=True)
        if self.size > LARGEST_SIZE:
            raise InputError(f"size must be at most {LARGEST_SIZE:,}. For more, use Replicator().")
        if self.fitness not in ("exponential", "linear"):
            raise InputError(f'fitness must be "exponential" or "linear", not {self.fitness!r}.')

    @staticmethod
    def log_flows(fitness: Floats, shares: Floats, meets: Floats) -> Floats:
        """The probability that a member of group i is replaced by a copy of one of group j.

        All are logarithms, with states along the first axis. `meets[:, i, j]` is the probability that a
        member of i, whose share of the population is `shares[:, i]`, picks one of j.
        """
        raise NotImplementedError

    def checked_fitness(self, game: Game) -> Fitness:
        fitness, (least, most) = Fitness(self.selection, self.fitness == "linear"), payoff_range(game)
        if fitness.linear and 1 - self.selection + self.selection * least <= 0:
            raise InputError(
                f"Linear fitness must be positive, but a payoff of {least:g} is possible. "
                f'Use a selection below {1 / (1 - least):g}, or fitness="exponential".'
            )
        widest = WIDEST_TREE if self.births_first and isinstance(game.store, Meetings) else WIDEST_FITNESS
        if not fitness.log(most) - fitness.log(least) <= widest:
            raise InputError(
                f"selection is too strong for payoffs from {least:g} to {most:g}. "
                f"Use at most {widest / (most - least):.3g}."
            )
        return fitness

    def individuals(self, game: Game) -> int:
        return game.count * (1 if isinstance(game.store, Meetings) else self.size)

    def launcher(self, game: Game) -> Launcher:
        fitness = self.checked_fitness(game)
        structure: Structure
        if isinstance(game.store, Meetings):
            structure = on_graph(game, game.store, fitness, self.births_first)
        else:
            structure = well_mixed(game, fitness, self.size)
        return lambda starts, keys, _: PopulationRuns(self, structure, starts, keys)

    def replicates_at_once(self, game: Game) -> int:
        return min(256, max(1, BLOCK // game.size))

    def work(self, game: Game) -> float:
        return 5 * game.size / game.count

    def crossing(self, game: Game) -> float:
        """A generation, or several if selection is weak, but no more than drift needs."""
        least, most = self.checked_fitness(game).log(np.array(payoff_range(game)))
        individuals = self.individuals(game)
        return individuals * 4 / np.clip(most - least, 1 / individuals, 1)

    def pace(self, game: Game) -> float:
        """Under weak selection a well-mixed population follows `Replicator()`."""
        return self.selection / self.individuals(game)


class Span(NamedTuple):
    """The rounds from `first` to `last`, and what to record of them."""

    first: int
    last: int
    stops: Ints
    profiles: Floats
    ages: Ints
    """The rounds that each replicate has played: it stops when it can no longer change."""
    fresh: bool
    """Whether the census is new to this game, so that its fitness is yet to be worked out."""


class PopulationRuns:
    def __init__(self, rule: PopulationRule, structure: Structure, starts: Floats, keys: Keys):
        self.rule, self.structure, self.keys = rule, structure, keys.copy()
        self.census, self.ages = structure.census_of(starts, keys), np.zeros(len(keys), dtype=np.int64)
        self.now, self.width, self.fresh = -1, starts.size, True

    def advance(self, until: int, stops: Ints) -> Floats:
        profiles = np.zeros((len(self.keys), len(stops), self.width // len(self.keys)))
        span = Span(self.now + 1, until, stops, profiles, self.ages, self.fresh)
        type(self.rule).evolve(self.structure, self.census, self.keys, self.rule.mutation, span)
        self.now, self.fresh = until, False
        return profiles

    def profiles(self) -> Floats:
        return self.advance(self.now, np.array([self.now]))[:, 0]

    def take_over(self, other: "PopulationRuns") -> None:
        self.census.counts[:], self.census.actions[:] = other.census.counts, other.census.actions
        self.ages[:], self.now, self.fresh = other.ages, other.now, True


@inline
def evolve_rounds(
    update: Any, structure: Structure, states: Census, keys: Keys, mutation: float, span: Span
) -> None:
    """`update(structure, census, key)` picks who is replaced, and by a copy of whom."""
    for replicate in range(len(keys)):
        census = Census(
            states.counts[replicate], states.actions[replicate], states.tree[replicate], states.room
        )
        if span.fresh:
            structure.prepare(census)
        now, fixed = span.ages[replicate], mutation == 0 and _uniform(structure, census)
        for stop in range(len(span.stops) + 1):
            until = span.stops[stop] if stop < len(span.stops) else span.last
            while now < until and not fixed:
                now += 1
                if _replace(update, structure, census, bits(keys[replicate], now), mutation):
                    fixed = mutation == 0 and _uniform(structure, census)
            if stop < len(span.stops):
                structure.record(census, span.profiles[replicate, stop])
        span.ages[replicate] = now


@inline
def _replace(update: Any, structure: Structure, census: Census, key: Any, mutation: float) -> bool:
    """Play one round. Says whether an action died out."""
    replaced, parent = update(structure, census, key)
    old, new = structure.action(census, replaced), structure.action(census, parent)
    if mutation > 0 and fraction(key) < mutation:
        new = structure.random_action(replaced, halves(bits(key, -2))[0])
    if new == old:
        return False
    census.counts[old] -= 1
    census.counts[new] += 1
    structure.settle(census, replaced, new)
    return census.counts[old] == 0


@inline
def _uniform(structure: Structure, census: Census) -> bool:
    present = 0
    for action in range(len(census.counts)):
        present += census.counts[action] > 0
    return present == structure.populations()
