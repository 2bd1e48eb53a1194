"""Projected gradient ascent on sampled payoffs."""

from dataclasses import dataclass
from typing import Any

from bendixson.dynamics.stochastic.agents import Agent, AgentRule, play_rounds
from bendixson.dynamics.stochastic.runs import stakes
from bendixson.engine.compiling import kernel
from bendixson.engine.structs import inline
from bendixson.model.errors import positive
from bendixson.model.game import Game


@inline
def _learn(settings: tuple[float, ...], agent: Agent) -> None:
    """x = projection of (x + 2 step v) on the simplex, by Michelot's method."""
    policy, target, count = agent.policy, agent.payoffs, len(agent.actions)
    reference, top, moves = target[0], 0.0, False
    for action in agent.actions:
        moves |= target[action] != reference
        target[action] = policy[action] + 2 * settings[0] * (target[action] - reference)
        top = max(top, target[action])
    level, before = -1.0, 0.0
    for _ in range(count - 1):
        total, above = -1.0, 0.0
        for action in agent.actions:
            gap = target[action] - top
            total, above = total + (gap if gap > level else 0.0), above + (1.0 if gap > level else 0.0)
        if above == before:
            break
        level, before = total / above, above
    for action in agent.actions:
        projected, kept = max(0.0, target[action] - top - level), policy[action]
        policy[action] = projected if moves else kept


@kernel
def _play(settings: Any, arena: Any, layout: Any, crowd: Any, stint: Any) -> None:
    play_rounds(_learn, settings, arena, layout, crowd, stint)


@dataclass(frozen=True)
class SampledGradient(AgentRule):
    """Agents that see their partner's action b, and move by `step (R[0][b] - R[1][b])` within [0, 1].

    As the step shrinks they follow `Gradient()`, at a distance that falls like its square root.
    """

    step: float = 0.01

    play = _play

    def __post_init__(self) -> None:
        object.__setattr__(self, "step", positive(self.step, "step"))

    def pace(self, game: Game) -> float:
        return self.step

    def crossing(self, game: Game) -> float:
        return 1 / (self.step * stakes(game))
