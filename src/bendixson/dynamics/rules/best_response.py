"""The best-response dynamics: `x' = b - x`, where b is a best response to the present profile."""

from dataclasses import dataclass

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.equations import Equation, Player
from bendixson.dynamics.pursuit import fixed_steps, from_switch_to_switch
from bendixson.dynamics.rules.gradient import EXACT_UP_TO
from bendixson.dynamics.rules.responses import TIE, best_response, onto_simplex
from bendixson.engine.structs import inline
from bendixson.model.game import Game


@inline
def _towards_best_response(me: Player) -> None:
    best_response(me.x, me.v, me.out, me.actions, TIE * me.scale)
    for a in range(me.actions):
        me.out[a] -= me.x[a]


@dataclass(frozen=True)
class BestResponse(Deterministic):
    """Each player moves towards a best response, at rate 1.

    Tied actions keep their proportions, unless that breaks the tie. Then the orbit crosses it, or slides.
    """

    monotone = True

    def equation(self, game: Game) -> Equation:
        exact = game.size <= EXACT_UP_TO
        stepper = from_switch_to_switch if exact else fixed_steps
        return Equation(_towards_best_response, settle=onto_simplex, kinked=not exact, stepper=stepper)

    def speed(self, game: Game, scale: float) -> float:
        return 1.0
