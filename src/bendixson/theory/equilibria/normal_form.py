"""Equilibria of payoff tensors: all the pure ones, and mixed ones by Newton's method on each support."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from bendixson.model.arrays import Bools, Floats, normalised, owners_of
from bendixson.model.profiles import pure
from bendixson.model.stores import Tensor
from bendixson.theory.equilibria.search import REGRET_SLACK, Budget, Found, gains

BATCH = 2**21
"""Entries of tensors or Jacobians that a batch of Newton's method may hold."""
NEWTON_STEPS = 25
DAMPING = 1e-12
"""Added to the normal equations, so that a support with a continuum of solutions still gives one."""
SOLVED = 1e-13
"""The largest error in scaled payoffs at which Newton's method has converged."""
LEAST_USED = 1e-5
"""A solution that gives an action of its support less than this belongs to a smaller support."""
MOST_SUPPORTS = 20_000
STARTS = 2_000
"""Starts are added, up to `MOST_STARTS_EACH` for each support, while there are fewer than this in all."""
MOST_STARTS_EACH = 8


def pure_equilibria(store: Tensor, most: int) -> Floats:
    """The first `most` pure equilibria."""
    stable = np.ones(store.tensors.shape[1:], dtype=bool)
    for player, tensor in enumerate(store.tensors):
        stable &= tensor == tensor.max(axis=player, keepdims=True)
    actions = np.transpose(np.unravel_index(np.flatnonzero(stable)[:most], stable.shape))
    return pure(actions, store.offsets)


def scaled(store: Tensor) -> Tensor:
    """The same equilibria, with each player's payoffs between 0 and 1."""
    tensors = [tensor - tensor.min(axis=player, keepdims=True) for player, tensor in enumerate(store.tensors)]
    return Tensor(np.stack([tensor / (tensor.max() or 1) for tensor in tensors]))


def slopes(store: Tensor, x: Floats) -> tuple[Floats, Floats]:
    """The actions' payoffs at profiles of shape (profiles, size), and their derivatives by the profile."""
    offsets, players = store.offsets, len(store.tensors)
    spans = [slice(*pair) for pair in itertools.pairwise(offsets)]
    jacobian = np.zeros((len(x), offsets[-1], offsets[-1]))
    if players == 1:
        return store.action_payoffs(x), jacobian
    for i, j in itertools.combinations(range(players), 2):
        others = np.ones((len(x), 1))
        for k in sorted(set(range(players)) - {i, j}):
            others = (others[:, :, None] * x[:, None, spans[k]]).reshape(len(x), -1)
        for paid, against in (i, j), (j, i):
            table = np.moveaxis(store.tensors[paid], (paid, against), (-2, -1))
            block = others @ table.reshape(others.shape[1], -1)
            jacobian[:, spans[paid], spans[against]] = block.reshape(len(x), *table.shape[-2:])
    return (jacobian @ x[:, :, None])[:, :, 0] / (players - 1), jacobian


def _imbalance(store: Tensor, x: Floats, used: Bools) -> tuple[Floats, Floats, Floats]:
    """The used actions' payoffs less their means, the derivative of that, and the projection on the face."""
    owner = owners_of(store.offsets)
    together = (owner[:, None] == owner) & used[:, None, :]
    centre = used[:, :, None] * (np.eye(len(owner)) - together / together.sum(axis=2, keepdims=True))
    payoffs, jacobian = slopes(store, x)
    return centre @ payoffs[:, :, None], centre @ jacobian @ centre, centre


def equalise(store: Tensor, x: Floats, used: Bools) -> Floats:
    """Newton's method from each profile, for the solutions where all its used actions pay the same."""
    solutions = [x[:0]]
    for _ in range(NEWTON_STEPS):
        if not len(x):
            break
        error, jacobian, centre = _imbalance(store, x, used)
        solved = abs(error).max(axis=(1, 2)) < SOLVED
        solutions.append(x[solved & ((x > LEAST_USED) == used).all(axis=1)])
        normal = jacobian.mT @ jacobian
        normal += DAMPING * (1e-6 + normal.max(axis=(1, 2), keepdims=True)) * np.eye(x.shape[1])
        step = (centre @ np.linalg.solve(normal, jacobian.mT @ error))[:, :, 0]
        going = ~solved & (abs(x - step).max(axis=1) < 4) & (abs(step).max(axis=1) > SOLVED / 100)
        x, used = (x - step)[going], used[going]
    return np.concatenate(solutions)


def thinned(store: Tensor, x: Floats) -> Floats:
    """The isolated solutions, and one for each support of those that may lie in a continuum."""
    if not len(x):
        return x
    freedom = np.count_nonzero(x, axis=1) - len(store.tensors)
    isolated = np.linalg.matrix_rank(_imbalance(store, x, x > 0)[1], tol=LEAST_USED) == freedom
    loose = x[~isolated]
    return np.concatenate([x[isolated], loose[np.unique(loose > 0, axis=0, return_index=True)[1]]])


def supports(counts: Sequence[int], least: int = 0) -> Iterator[Bools]:
    """Every choice of one action for each player and `least` or more others, as masks, smallest first."""
    for extra in range(least, sum(counts) - len(counts) + 1):
        for sizes in _shares(extra, counts):
            choices = [itertools.combinations(range(count), size) for count, size in zip(counts, sizes)]
            for chosen in itertools.product(*(itertools.islice(c, MOST_SUPPORTS) for c in choices)):
                yield np.array([a in some for count, some in zip(counts, chosen) for a in range(count)])


def _shares(extra: int, counts: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The ways to give each player one action and to share out `extra` more."""
    if not counts:
        yield ()
        return
    room = sum(counts[1:]) - len(counts[1:])
    for more in range(max(0, extra - room), min(extra, counts[0] - 1) + 1):
        for rest in _shares(extra - more, counts[1:]):
            yield (1 + more, *rest)


def equalised(store: Tensor, masks: Iterator[Bools], budget: Budget) -> Iterator[Floats]:
    """Batches of the profiles that `equalise` finds on these supports, from a few starts on each."""
    counts, random = store.tensors.shape[1:], np.random.default_rng(0)
    starts = min(MOST_STARTS_EACH, 1 + STARTS // math.prod(2**count - 1 for count in counts))
    batch = max(1, BATCH // 8 // starts // (store.tensors.size + sum(counts) ** 2))
    while not budget.spent() and (chosen := list(itertools.islice(masks, batch))):
        used = np.repeat(chosen, starts, axis=0)
        x = used * random.gamma(3, size=used.shape)
        yield equalise(store, normalised(x, store.offsets), used)


def is_equilibrium(store: Tensor, x: Floats) -> Bools:
    """For each profile of a scaled game, whether it is an equilibrium."""
    return gains(x, store.action_payoffs(x), store.offsets).max(axis=1) <= REGRET_SLACK


def search_supports(store: Tensor, found: Found, budget: Budget) -> None:
    """Add the mixed equilibria of a scaled game that turn up."""
    masks = itertools.islice(supports(store.tensors.shape[1:], least=1), MOST_SUPPORTS)
    for profiles in equalised(store, masks, budget):
        if len(profiles):
            found.extend(thinned(store, profiles[is_equilibrium(store, profiles)]), budget.count)
        if len(found.profiles) >= budget.count:
            break
