"""Policy hill-climbing that wins or learns fast (Bowling and Veloso, 2002)."""

from dataclasses import dataclass
from typing import Any

from bendixson.dynamics.stochastic.agents import Agent, AgentRule, play_rounds
from bendixson.dynamics.stochastic.phc import climb, update_value
from bendixson.dynamics.stochastic.runs import check_rates
from bendixson.engine.compiling import kernel
from bendixson.engine.structs import inline
from bendixson.model.game import Game


@inline
def _learn(settings: tuple[float, ...], agent: Agent) -> None:
    alpha, win, lose, _ = settings
    update_value(agent, alpha)
    advantage = 0.0
    for action in agent.actions:
        agent.mean_policy[action] += (agent.policy[action] - agent.mean_policy[action]) * (1 / agent.round)
        advantage += (agent.policy[action] - agent.mean_policy[action]) * agent.values[action]
    climb(agent, win if advantage > 0 else lose)


@kernel
def _play(settings: Any, arena: Any, layout: Any, crowd: Any, stint: Any) -> None:
    play_rounds(_learn, settings, arena, layout, crowd, stint)


@dataclass(frozen=True)
class WoLF(AgentRule):
    """`PHC` agents that move by `win` while they beat their running mean policy, and by `lose` otherwise."""

    alpha: float = 0.1
    win: float = 0.01
    lose: float = 0.04
    explore: float = 0.1

    play = _play

    def __post_init__(self) -> None:
        check_rates(self, "alpha", "win", "lose")
        check_rates(self, "explore", zero=True)

    def pace(self, game: Game) -> float:
        return self.win

    def crossing(self, game: Game) -> float:
        return 1 / min(self.alpha, self.win, self.lose)
