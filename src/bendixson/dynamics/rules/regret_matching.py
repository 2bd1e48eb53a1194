"""Regret matching: play each action in proportion to the positive part of its summed regret."""

from dataclasses import dataclass

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.rules.responses import TIE, mean
from bendixson.dynamics.rules.scores import with_memory
from bendixson.engine.numbers import where
from bendixson.engine.structs import at, inline
from bendixson.model.arrays import Floats
from bendixson.model.game import Game


@inline
def _match_regrets(me: Player) -> None:
    """The state is the strategy, then the regrets in units of the game's scale."""
    before, regrets = at(me.state, me.actions), at(me.out, me.actions)
    average, unit, total = mean(me.x, me.v, me.actions), 1.0 / me.scale, 0.0 * me.x[0]
    for a in range(me.actions):
        regret = (me.v[a] - average) * unit
        regrets[a] = before[a] + where(abs(regret) > TIE, regret, 0.0)
        total += max(regrets[a], 0.0)
    inverse = 1.0 / total
    for a in range(me.actions):
        me.out[a] = where(total > 0.0, max(regrets[a], 0.0) * inverse, me.x[a])


@dataclass(frozen=True)
class RegretMatching(Deterministic):
    """Hart and Mas-Colell's rule, on expected payoffs. A player who regrets nothing keeps its strategy."""

    discrete = True
    ageing = True

    def equation(self, game: Game) -> Equation:
        return Equation(_match_regrets, depth=2)

    def states(self, game: Game, starts: Floats) -> Floats:
        return with_memory(game, starts)
