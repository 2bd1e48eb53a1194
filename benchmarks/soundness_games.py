"""Random games that tend to meet each theorem's hypotheses. Half have small whole payoffs, for ties."""

import itertools

import numpy as np

import bendixson as bx


def numbers(random, *shape):
    return (
        random.integers(-2, 3, shape) * 1.0 if random.random() < 0.5 else random.integers(-64, 65, shape) / 32
    )


def _graph(random, players, density=0.6):
    return [pair for pair in itertools.combinations(range(players), 2) if random.random() < density] or [
        (0, 1)
    ]


def _actions(random, binary):
    return 2 if binary else int(random.integers(2, 4))


def _edge(random, sign):
    """A two-action edge with u of this sign and no dominant action."""
    first, second = random.integers(1, 5, 2) / 2
    return sign * np.diag([first, second]) + numbers(random, 2)


def _with_trees(random, root):
    """A ring with these edges, and up to three players who hang from it."""
    edges = {(i, (i - 1) % len(root)): edge for i, edge in enumerate(root)}
    for i in range(len(root), len(root) + random.integers(4)):
        edges[i, int(random.integers(i))] = numbers(random, 2, 2)
    return bx.Game.network(edges)


def acyclic(random, binary):
    players, actions = random.integers(2, 6), _actions(random, binary)
    edges = {(j, i): numbers(random, actions, actions) for i, j in _graph(random, players)}
    return bx.Game.network(edges, {i: numbers(random, actions) for i in range(players)})


def network(random, binary):
    players, actions = random.integers(2, 5), _actions(random, binary)
    if random.random() < 0.3:
        return bx.Game.normal_form(*(numbers(random, *[actions] * 3) + np.indices([actions] * 3)))
    pairs = [pair for link in _graph(random, players) for pair in (link, link[::-1])]
    own = {i: numbers(random, actions) for i in range(players)}
    return bx.Game.network({pair: numbers(random, actions, actions) for pair in pairs}, own)


def any_ring(random, binary):
    return _with_trees(random, [numbers(random, 2, 2) for _ in range(random.integers(1, 6))])


def mixed_ring(random, binary):
    return _with_trees(random, [_edge(random, random.choice([-1, 1])) for _ in range(random.integers(1, 6))])


def pair(random, binary):
    return _with_trees(random, [_edge(random, random.choice([-1, 1])) for _ in range(2)])


def bare_ring(random, binary):
    players = random.integers(2, 7)
    edges = [
        _edge(random, random.choice([-1, 1])) if random.random() < 0.9 else numbers(random, 2, 2)
        for _ in range(players)
    ]
    return bx.Game.network({(i, (i - 1) % players): edge for i, edge in enumerate(edges)})


def _mirrored(random, binary, sign, rest=False):
    """Weighted symmetric or skew edges. With `rest`, own payoffs make an interior profile a rest point."""
    players, actions = random.integers(2, 5), _actions(random, binary)
    weights, edges = random.integers(1, 4, players), {}
    for i, j in _graph(random, players):
        common = numbers(random, actions, actions)
        edges[i, j] = weights[i] * common + numbers(random, actions)
        edges[j, i] = sign * weights[j] * common.T + numbers(random, actions)
    own = {i: numbers(random, actions) * (not rest) for i in range(players)}
    strategies = (1 + random.multinomial(8 - actions, [1 / actions] * actions, players)) / 8
    for (i, j), payoff in edges.items():
        own[i] = own[i] - rest * payoff @ strategies[j]
    return bx.Game.network(edges, own)


def potential(random, binary):
    if random.random() < 0.3:
        common = numbers(random, *[_actions(random, binary)] * 3)
        return bx.Game.normal_form(common, 2 * common, 3 * common + common[..., :1])
    return _mirrored(random, binary, 1)


def zero_sum(random, binary):
    return _mirrored(random, binary, -1)


def centred_zero_sum(random, binary):
    return _mirrored(random, binary, -1, rest=True)


def self_limiting(random, binary):
    players, actions = random.integers(1, 4), _actions(random, binary)
    edges = {pair: numbers(random, actions, actions) for pair in np.ndindex(players, players)}
    for i in range(players):
        edges[i, i] -= random.integers(1, 4) * np.eye(actions)
    return bx.Game.network(edges)


def population(random, binary, most=5):
    return bx.Game.population(numbers(random, *[random.integers(2, most + 1)] * 2))


def planar(random, binary):
    if random.random() < 0.7:
        return population(random, binary, most=3)
    return bx.Game.network({pair: numbers(random, 2, 2) for pair in np.ndindex(2, 2)})


def balanced(random, binary):
    players = random.integers(3, 7)
    sides = random.choice([-1, 1], players)
    pairs = [pair for pair in np.ndindex(players, players) if random.random() < 0.4] or [(0, 1)]
    return bx.Game.network({(i, j): _edge(random, sides[i] * sides[j]) for i, j in pairs})
