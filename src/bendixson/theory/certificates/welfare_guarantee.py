import numpy as np

from bendixson.model.arrays import Floats, Ints, places_within
from bendixson.theory.certificates.scope import Scope, UnmetError
from bendixson.theory.certificates.theorem import LIMIT_SETS_PAPER, STEEP_RULES, Family, Finding, theorem
from bendixson.theory.structure.graph import Influence
from bendixson.theory.structure.network import Network
from bendixson.theory.structure.separable import as_single_edges


@theorem(
    "welfare guarantee",
    *STEEP_RULES,
    Family.GRADIENT,
    source=f"{LIMIT_SETS_PAPER}, Theorem 5, with a weaker condition",
    after_dominance=False,
)
def welfare_guarantee(scope: Scope) -> Finding:
    """On a ring with e0 e1 <= 0 the mixed equilibrium pays the minimax values, which regret secures.

    With a weakly dominant player instead, play converges to a Nash equilibrium.
    """
    setting = scope.setting
    scope.require_every_action()
    scope.require_everywhere(setting.counts == 2, lambda i: f"{scope.name(i)} does not have two actions")
    network = setting.network if setting.tensors is None else as_single_edges(setting.tensors)
    if network is None:
        raise UnmetError("a player's payoff depends on more than one other")
    # The welfare also counts the edges that change no gain.
    rings = Influence(network.paid, network.blocks.against, setting.game.count)
    scope.require_everywhere(
        (rings.indegrees == 1) & (rings.cycle_sizes > 1),
        lambda i: f"{scope.name(i)} is not on a directed ring",
    )
    players = np.arange(rings.count)
    entries = network.entries(players, np.arange(2)[:, None, None], np.arange(2)[:, None])
    e0, e1 = np.sign(entries[:, 0] - entries[:, 1])
    settled = np.bincount(rings.components, network.weakly_dominant)[rings.components] > 0
    scope.require_everywhere(
        settled | (e0 * e1 <= 0),
        lambda i: f"one action of its predecessor is better for {scope.name(i)} whatever it plays",
    )
    payoffs = entries * network.blocks.shares + network.own(players, np.arange(2)[:, None, None])
    bound = _worst_nash_welfare(network, payoffs, rings)
    return Finding(
        f"In the long run, the mean welfare is at least that of the worst Nash equilibrium, {bound:.6g}.",
        {"worst_nash_welfare": bound},
        bound=bound,
    )


def _worst_nash_welfare(network: Network, payoffs: Floats, rings: Influence) -> float:
    """At an extreme equilibrium each player is pure or makes its successor indifferent: three states."""
    mixed = ~network.weakly_dominant
    faced = np.stack([np.ones(rings.count), np.zeros(rings.count), np.full(rings.count, np.nan)])
    faced[2, mixed] = network.thresholds(np.flatnonzero(mixed))
    played = np.empty_like(faced)
    played[:, rings.predecessors] = faced
    drives = np.stack([*network.ends, np.zeros(rings.count)])[:, None]
    replies = ((drives >= 0) | (played == 0)) & ((drives <= 0) | (played == 1))
    first, second = (payoffs[a, 0] * faced + payoffs[a, 1] * (1 - faced) for a in (0, 1))
    gains = first[:, None] * played + second[:, None] * (1 - played)
    costs = np.where(replies & ~np.isnan(gains), gains, np.inf)
    order = rings.cycle_order(np.arange(rings.count))
    return float(np.diagonal(_chained(costs[..., order], np.bincount(rings.components))).min(axis=1).sum())


def _chained(costs: Floats, sizes: Ints) -> Floats:
    """The min-plus product of each stretch of matrices along the last axis, taken in pairs."""
    while sizes.max() > 1:
        places = places_within(sizes)
        seconds = np.flatnonzero(places % 2 == 1)
        costs[..., seconds - 1] = (costs[:, :, None, seconds - 1] + costs[None, :, :, seconds]).min(axis=1)
        costs, sizes = costs[..., places % 2 == 0], (sizes + 1) // 2
    return costs
