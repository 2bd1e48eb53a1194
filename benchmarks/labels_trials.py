"""Seeded random games, rules and starts, and the rewritings of them that must not change a label."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import bendixson as bx

RULES = {
    "Replicator": (36, lambda unit: bx.Replicator()),
    "FoReL, log-barrier": (8, lambda unit: bx.FoReL(bx.LogBarrier())),
    "FoReL, Tsallis": (8, lambda unit: bx.FoReL(bx.Tsallis(0.5))),
    "FoReL, Euclidean": (8, lambda unit: bx.FoReL(bx.Euclidean())),
    "Gradient": (18, lambda unit: bx.Gradient()),
    "GradientSteps": (4, lambda unit: bx.GradientSteps(0.1 / unit)),
    "MultiplicativeWeights": (3, lambda unit: bx.MultiplicativeWeights(0.2 / unit)),
    "optimistic weights": (2, lambda unit: bx.MultiplicativeWeights(0.1 / unit, optimistic=True)),
    "ReplicatorMutator": (2, lambda unit: bx.ReplicatorMutator(0.02 * unit)),
    "SmoothQ": (2, lambda unit: bx.SmoothQ(0.1 * unit)),
    "Logit": (2, lambda unit: bx.Logit(0.1 * unit)),
    "Smith": (2, lambda unit: bx.Smith()),
    "BNN": (2, lambda unit: bx.BNN()),
    "BestResponse": (2, lambda unit: bx.BestResponse()),
    "FictitiousPlay": (0.5, lambda unit: bx.FictitiousPlay()),
    "RegretMatching": (0.5, lambda unit: bx.RegretMatching()),
}
"""Each rule's percentage of the trials, and the rule for payoffs in a given unit."""
OWN_CLOCK = bx.Logit, bx.BestResponse
"""Continuous rules whose time does not scale with the payoffs."""


class Trial(NamedTuple):
    game: bx.Game
    rule: bx.Rule
    start: np.ndarray
    form: str
    name: str
    """The rule's."""


def normal_form(random, numbers):
    players = random.choice([2, 3, 4], p=[0.65, 0.3, 0.05])
    shape = random.integers(2, {2: 6, 3: 4, 4: 3}[players], players)
    payoffs = numbers(players, *shape)
    if players == 2 and random.random() < 0.1:
        payoffs[1] = -payoffs[0]
    return bx.Game.normal_form(*payoffs)


def _meetings(random, players):
    """Each player has one or two others whom it meets."""
    others = [np.delete(np.arange(players), i) for i in range(players)]
    return [(i, int(j)) for i in range(players) for j in set(random.choice(others[i], 2))]


def network(random, numbers):
    shape = 2 + (random.random(random.integers(3, 7)) < 0.25)
    return bx.Game.network({(i, j): numbers(shape[i], shape[j]) for i, j in _meetings(random, len(shape))})


def population(random, numbers):
    return bx.Game.population(numbers(*[random.integers(2, 7)] * 2))


def social(random, numbers):
    cells, actions = random.integers(3, 11), 2 + (random.random() < 0.2)
    weights = np.zeros((cells, cells))
    for pair in _meetings(random, cells):
        weights[pair] = random.integers(1, 4)
    return bx.Game.social(weights, numbers(3, actions, actions)[random.integers(3, size=cells)])


FORMS = normal_form, network, population, social


def trial(number):
    """Half of the games have whole payoffs from -2 to 2, and so ties. A tenth of the starts lie on a face."""
    random = np.random.default_rng([0, number])
    name = random.choice(list(RULES), p=[share / 100 for share, _ in RULES.values()])
    form, whole = FORMS[number % len(FORMS)], random.random() < 0.5
    game = form(random, lambda *n: random.integers(-2, 3, n) * 1.0 if whole else random.normal(size=n))
    parts = [random.dirichlet(np.ones(count)) for count in game.shape]
    if random.random() < 0.1:
        parts[0] = np.append(0, parts[0][1:] / parts[0][1:].sum())
    return Trial(game, RULES[name][1](1.0), game.profile(parts), form.__name__.replace("_", " "), str(name))


class Rewriting(NamedTuple):
    game: bx.Game
    order: np.ndarray
    """The old place of each action."""
    unit: float = 1.0


def _edges(game):
    blocks = game.store.blocks
    return {
        (int(i), int(j)): share * blocks.block(i, edge)
        for edge, (i, j, share) in enumerate(zip(blocks.paid, blocks.against, blocks.shares))
    }


def _mapped(game, change: Callable):
    if hasattr(game.store, "tensors"):
        return bx.Game.normal_form(*change(game.store.tensors))
    if hasattr(game.store, "rewards"):
        return bx.Game.social(game.store.graph, change(game.store.rewards[game.store.reward_of]))
    return bx.Game.network({pair: change(payoff) for pair, payoff in _edges(game).items()})


def scaled(unit):
    return lambda game, _: Rewriting(_mapped(game, lambda payoff: unit * payoff), np.arange(game.size), unit)


def shifted(game, _):
    return Rewriting(_mapped(game, lambda payoff: payoff + 1000), np.arange(game.size))


def reordered(game, random):
    players, actions = random.permutation(game.count), [random.permutation(count) for count in game.shape]
    order = np.concatenate([game.offsets[i] + actions[i] for i in players])
    if hasattr(game.store, "tensors"):
        tensors = (game.store.tensors[i][np.ix_(*actions)].transpose(players) for i in players)
        return Rewriting(bx.Game.normal_form(*tensors), order)
    place = np.argsort(players).tolist()
    edges = {(place[i], place[j]): m[np.ix_(actions[i], actions[j])] for (i, j), m in _edges(game).items()}
    return Rewriting(bx.Game.network(edges), order)


def in_normal_form(game, _):
    if hasattr(game.store, "tensors") or not 1 < game.count <= 6:
        return None
    vertices = np.array([np.concatenate(v) for v in itertools.product(*map(np.eye, game.shape))])
    tensors = game.player_payoffs(vertices).T.reshape(game.count, *game.shape)
    return Rewriting(bx.Game.normal_form(*tensors), np.arange(game.size))


REWRITINGS = {
    "players and actions reordered": reordered,
    "payoffs times 1e6": scaled(1e6),
    "payoffs times 1e-6": scaled(1e-6),
    "payoffs plus 1000": shifted,
    "network in normal form": in_normal_form,
}
