"""Games of one shape that differ in their payoffs, and a flow in which each lane plays its own."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow, System, general_stepper
from bendixson.dynamics.panels import table_of
from bendixson.engine.driver import Stepper
from bendixson.ensembles.entries import entries_of, shifted, with_entries
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.schedule import Schedule

_MOST_PLACES, _MOST_WORK = 256, 5_000
"""The varied entries and the multiplications past which a game alone keeps the lanes busy enough."""


@dataclass(frozen=True, eq=False)
class Variants:
    """Variant i is `game`, with `shifts[i]` added to these `places` of its entries."""

    game: Game
    places: Ints
    shifts: Floats

    def __getitem__(self, number: int) -> Game:
        return shifted(self.game, self.places, self.shifts[number])

    @cached_property
    def _units(self) -> list[Game]:
        """For each place, the game that pays 1 there and 0 elsewhere. Payoffs are linear in the entries."""
        length = len(entries_of(self.game.store))
        return [with_entries(self.game, np.eye(1, length, place)[0]) for place in self.places]

    def action_payoffs(self, x: Floats, numbers: Ints) -> Floats:
        """The payoff of every action against each of the profiles `x`, in the variant with its number."""
        payoffs = self.game.action_payoffs(x)
        for unit, shifts in zip(self._units, self.shifts.T):
            payoffs += shifts[numbers, None] * unit.action_payoffs(x)
        return payoffs

    @cached_property
    def panels(self) -> Floats:
        """For each variant, its table's constants and values, which are an orbit's notes in `flow`."""
        tables = map(table_of, [self.game, *self._units])
        rows = np.array([np.append(table.constants, table.values) for table in tables])
        return rows[0] + self.shifts @ rows[1:]

    def flow(self, rule: Deterministic, tolerance: float) -> Flow | None:
        """The flow that serves all variants at once, or None if they are better run one by one."""
        if len(self.places) > _MOST_PLACES or not share_lanes(self.game, rule):
            return None
        flow = rule.flow(self.game, tolerance)
        table = flow.table
        scale = float(abs(self.panels).max() * table.factors.max()) or table.scale
        speed = float(rule.speed(self.game, scale))
        return flow._replace(table=table._replace(scale=scale), speed=speed, stepper=_with_own_payoffs)


def share_lanes(game: Game, rule: Deterministic) -> bool:
    """Whether variants of the game can run side by side under this rule."""
    if rule.ageing or isinstance(game, Schedule):
        return False
    flow = rule.flow(game)
    equation = flow.equation
    return not (flow.work > _MOST_WORK or equation.whole or equation.alternating or equation.stepper)


def _with_own_payoffs(system: System) -> Stepper:
    constants, values = np.split(system.notes, [system.flow.game.size])
    table = system.flow.table._replace(constants=constants, values=values)
    system.field = replace(system.field, pay=system.payment(table, gaps=True))
    return general_stepper(system)
