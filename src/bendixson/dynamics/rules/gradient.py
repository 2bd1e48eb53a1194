"""Projected gradient ascent: `x'` is twice the projection of the payoffs on the simplex's tangent cone.

With two actions this is `p' = v0 - v1`, held at 0 and 1.
"""

from dataclasses import dataclass

import numpy as np

from bendixson.dynamics.choices import project
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.flows import System
from bendixson.dynamics.tissues import adams, suits
from bendixson.engine.driver import Stepper
from bendixson.engine.numbers import Number, some, where
from bendixson.engine.structs import inline
from bendixson.model.errors import positive
from bendixson.model.game import Game

EXACT_UP_TO = 1_000
"""Actions in all, up to which every wall hit is located. The cost of that grows with their square."""


@inline
def _free_mean(me: Player) -> Number:
    """The mean payoff of the actions that are not held. Their `regime` is 0, and that of the others 1."""
    total = count = 0.0 * me.v[0]
    for a in range(me.actions):
        total += (1.0 - me.regime[a]) * me.v[a]
        count += 1.0 - me.regime[a]
    return total / count


@inline
def _stop_at_walls(me: Player) -> None:
    """What an action has past its wall goes to the others, and so does its share of a tangent vector."""
    excess, count = 0.0 * me.state[0] - 1.0, 0.0 * me.state[0]
    for a in range(me.actions):
        inside = me.state[a] > 0.0
        excess += where(inside, me.state[a], 0.0)
        count += where(inside, 1.0, 0.0)
    for a in range(me.actions):
        me.state[a] = where(me.state[a] > 0.0, max(me.state[a] - excess / count, 0.0), 0.0)


@inline
def _hold(me: Player) -> None:
    """Hold each action that is at its wall and pays less than the free ones' mean, which then rises."""
    for a in range(me.actions):
        me.regime[a] = 0.0
    for _ in range(me.actions - 1):
        mean, changed = _free_mean(me), False
        for a in range(me.actions):
            held = (me.x[a] <= 0.0) & (me.v[a] < mean) & (me.regime[a] < 0.5)
            me.regime[a] = where(held, 1.0, me.regime[a])
            changed |= some(held)
        if not changed:
            break


@inline
def _climb(me: Player) -> None:
    mean = _free_mean(me)
    for a in range(me.actions):
        me.out[a] = 2.0 * (1.0 - me.regime[a]) * (me.v[a] - mean)


@inline
def _walls(me: Player) -> None:
    mean = _free_mean(me)
    for a in range(me.actions):
        me.guards[a] = where(me.regime[a] > 0.5, (mean - me.v[a]) / me.scale, me.x[a])


@inline
def _project_state(me: Player) -> None:
    project(me)
    for a in range(me.actions):
        me.state[a] = me.x[a]


@inline
def _note_walls(me: Player) -> None:
    for a in range(me.actions):
        me.guards[a] = me.x[a]


@inline
def _climb_clipped(me: Player) -> None:
    """Only the walls that were touched at the step's start hold. The others are left to the clipping.

    So the slope is continuous within a step, and the error control sees both hits and releases.
    """
    if me.actions == 2:
        gap = me.v[0]
        me.out[0] = gap = where(where(gap > 0.0, me.guards[1], me.guards[0]) > 0.0, gap, 0.0)
        me.out[1] = -gap
        return
    touched = Player(me.actions, me.state, me.guards, me.v, me.out, me.regime, *me[6:])
    _hold(touched)
    _climb(touched)


@inline
def _step_up(me: Player) -> None:
    for a in range(me.actions):
        me.out[a] = me.x[a] + 2.0 * me.parameters[0] * me.v[a]
    project(Player(me.actions, me.out, me.out, *me[3:]))


@dataclass(frozen=True)
class Gradient(Deterministic):
    """Projected gradient ascent in continuous time: the hybrid system of learning cells."""

    monotone = True

    def equation(self, game: Game) -> Equation:
        if game.size <= EXACT_UP_TO:
            return Equation(_climb, settle=_stop_at_walls, decide=_hold, guard=_walls)
        return Equation(
            _climb_clipped, choose=project, settle=_project_state, decide=_note_walls, kinked=True
        )

    def stepper(self, system: System) -> Stepper:
        return adams(system) if suits(system) else super().stepper(system)


@dataclass(frozen=True)
class GradientSteps(Deterministic):
    """Projected gradient ascent in rounds. With two actions, `p += step * (v0 - v1)`, clipped to [0, 1]."""

    step: float
    discrete = True
    monotone = True

    def __post_init__(self) -> None:
        positive(self.step, "step")

    def equation(self, game: Game) -> Equation:
        return Equation(_step_up, np.array([[self.step]]))
