"""Policy hill-climbing (Bowling and Veloso, 2002)."""

from dataclasses import dataclass
from typing import Any

from bendixson.dynamics.stochastic.agents import Agent, AgentRule, play_rounds
from bendixson.dynamics.stochastic.runs import check_rates
from bendixson.engine.compiling import kernel
from bendixson.engine.structs import inline
from bendixson.model.game import Game

VANISHED = 1e-300
"""A Q-value that has decayed this far is 0. Subnormal numbers would slow some processors a hundredfold."""


@inline
def update_value(agent: Agent, alpha: float) -> None:
    """Q[a] += alpha (r - Q[a]), for the action played."""
    for action in agent.actions:
        rate = alpha if action == agent.played else 0.0
        value = agent.values[action] + rate * (agent.payoffs[action] - agent.values[action])
        agent.values[action] = value if abs(value) > VANISHED else 0.0


@inline
def climb(agent: Agent, delta: float) -> None:
    """Each action that lags in Q gives up to delta / (actions - 1), and the leaders share it."""
    policy, values, count = agent.policy, agent.values, len(agent.actions)
    best, leaders, spare = values[0], 0.0, 0.0
    for action in agent.actions:
        best = max(best, values[action])
    for action in agent.actions:
        lags = values[action] < best
        policy[action] = max(0.0, policy[action] - (delta / (count - 1) if lags else 0.0))
        leaders += 0.0 if lags else 1.0
        spare -= policy[action]
    gain = max(0.0, spare + 1) / leaders if leaders < count else 0.0
    for action in agent.actions:
        policy[action] += 0.0 if values[action] < best else gain


@inline
def _learn(settings: tuple[float, ...], agent: Agent) -> None:
    alpha, delta, _ = settings
    update_value(agent, alpha)
    climb(agent, delta)


@kernel
def _play(settings: Any, arena: Any, layout: Any, crowd: Any, stint: Any) -> None:
    play_rounds(_learn, settings, arena, layout, crowd, stint)


@dataclass(frozen=True)
class PHC(AgentRule):
    """Agents that learn Q-values at rate `alpha`, and move their policy by `delta` towards the largest.

    They play a uniformly random action with probability `explore`; the reported strategy leaves that out.
    """

    alpha: float = 0.1
    delta: float = 0.01
    explore: float = 0.1

    play = _play

    def __post_init__(self) -> None:
        check_rates(self, "alpha", "delta")
        check_rates(self, "explore", zero=True)

    def pace(self, game: Game) -> float:
        return self.delta

    def crossing(self, game: Game) -> float:
        return 1 / min(self.alpha, self.delta)
