"""`nash`: choose the method that fits the game, then verify and arrange what it finds."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Floats
from bendixson.model.errors import positive, whole
from bendixson.model.game import Game, require_game
from bendixson.model.stores import Blocks, Meetings, Tensor
from bendixson.theory.equilibria import normal_form
from bendixson.theory.equilibria.chains import chain_equilibria, is_chain
from bendixson.theory.equilibria.enumeration import enumerate_all
from bendixson.theory.equilibria.lemke import MOST_DENSE, some_equilibria
from bendixson.theory.equilibria.logit import logit_equilibrium
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.responses import discontented, repair, respond
from bendixson.theory.equilibria.results import Equilibria, Equilibrium
from bendixson.theory.equilibria.search import DEFAULT_SECONDS, SEARCHED, Budget, Found, gains, negligible
from bendixson.theory.structure.elimination import network_rounds, tensor_rounds
from bendixson.theory.structure.network import Network

MOST_PROFILES = 100_000
MOST_NUMBERS = 2**25
"""By default a list is cut off at this many profiles, or this many probabilities in all."""
QUICK_SIZE = 38
"""Up to this many actions in all, branch and bound finds a first equilibrium at once."""
MOST_BRANCHED = 400
"""Beyond this many, it has no hope of ending, and its stack of tables takes too much memory."""
SOME_PURE = 1_000
"""Pure equilibria that are added to a two-player list that branch and bound did not finish."""


def nash(
    game: Game,
    *,
    exact: bool = False,
    limit: int | None = None,
    budget: float = DEFAULT_SECONDS,
    seed: int = 0,
) -> Equilibria:
    """Nash equilibria: all the extreme ones where that is feasible, and otherwise those that can be found.

    In a population game they are the symmetric ones. `exact` adds Fractions, wherever the method lists
    the extreme equilibria. The search stops at `limit` equilibria or after `budget` seconds.

    A polymatrix game with more than 38 actions in all gets one equilibrium, unless `limit` asks for more.
    """
    require_game(game)
    most = max(1, min(MOST_PROFILES, MOST_NUMBERS // game.size)) if limit is None else whole(limit, "limit")
    allowed, seed = Budget(positive(budget, "budget"), most), whole(seed, "seed", 0)
    if game.count > 2 and is_chain(game):
        found = chain_equilibria(game, allowed, exact)
    elif isinstance(game.store, Tensor):
        found = _of_tensor(game.store, allowed, exact, seed)
    else:
        found = _of_network(game, game.store, allowed, exact, seed, limit is not None)
        if found.shortfall and len(found.profiles) <= 1:
            found = _by_dominance(game.store, found, exact)
    return _verified(game, found, exact)


def _of_tensor(store: Tensor, budget: Budget, exact: bool, seed: int) -> Found:
    """Solve the game that is left without dominated actions and without players who have no choice."""
    if len(store.tensors) <= 2 and store.offsets[-1] <= QUICK_SIZE:
        return enumerate_all(Polymatrix(store), budget, exact)
    alive = [
        np.flatnonzero(part == 0) for part in np.split(tensor_rounds(store.tensors), store.offsets[1:-1])
    ]
    choosers = [player for player, actions in enumerate(alive) if len(actions) > 1] or [0]
    shape = [len(alive[player]) for player in choosers]
    core = Tensor(store.tensors[np.ix_(np.array(choosers), *alive)].reshape(len(shape), *shape))
    found = _of_core(core, budget, exact, seed)
    kept = [start + actions for start, actions in zip(store.offsets, alive)]
    chosen = np.concatenate([kept[player] for player in choosers])
    for index, x in enumerate(found.profiles):
        found.profiles[index] = full = np.full(store.offsets[-1], x[0] * 0)
        full[np.concatenate(kept)] += 1
        full[chosen] = x
    return found


def _of_core(store: Tensor, budget: Budget, exact: bool, seed: int) -> Found:
    players, size = len(store.tensors), store.offsets[-1]
    if players <= 2 and size <= MOST_DENSE:
        found = _of_polymatrix(Polymatrix(store), budget, exact, seed, budget.count)
        if found.shortfall:
            found.extend(normal_form.pure_equilibria(store, SOME_PURE), budget.count)
        return found
    found = Found(list(normal_form.pure_equilibria(store, budget.count)), "checking every pure profile")
    found.shortfall = budget.shortfall(len(found.profiles))
    if not found.shortfall and size <= MOST_BRANCHED:
        found.method += ", the logit path and support search"
        scaled = normal_form.scaled(store)
        if (x := logit_equilibrium(scaled, budget, seed)) is not None:
            found.extend([x], budget.count)
        normal_form.search_supports(scaled, found, budget)
    found.shortfall = budget.shortfall(len(found.profiles)) or SEARCHED
    return found


def _of_network(game: Game, store: Blocks, budget: Budget, exact: bool, seed: int, limited: bool) -> Found:
    too_large = f"{game.size:,} actions in all are too many to enumerate"
    if game.size > (MOST_DENSE if limited else MOST_BRANCHED):
        if isinstance(store, Meetings) and len(store.rewards) == 1:
            alike = nash(
                Game.population(store.rewards[0]), budget=budget.seconds, limit=budget.count, seed=seed
            )
            return Found([np.tile(each.x, game.count) for each in alike], "making all cells alike", too_large)
        x = respond(game, budget, seed)
        if not discontented(game, x).any() or (
            game.size > MOST_DENSE and repair(game, store, x, budget, seed)
        ):
            return Found([x], "best responses", too_large)
        if game.size > MOST_DENSE:
            return Found([], "best responses", budget.shortfall(0) or "too many linked players kept moving")
    wanted = budget.count if limited or game.count <= 2 or game.size <= QUICK_SIZE else 1
    return _of_polymatrix(Polymatrix(store), budget, exact, seed, wanted)


def _by_dominance(store: Blocks, found: Found, exact: bool) -> Found:
    """The only equilibrium, if removing strictly dominated actions leaves one profile; or else `found`."""
    players = len(store.totals)
    if any(np.count_nonzero(x) > players for x in found.profiles):
        return found
    left = network_rounds(Network.of(store)) == 0
    if left.sum() > players:
        return found
    probabilities = np.array([Fraction(0), Fraction(1)] if exact else [0.0, 1.0])
    return Found([probabilities[1 * left]], "iterated dominance")


def _of_polymatrix(game: Polymatrix, budget: Budget, exact: bool, seed: int, wanted: int) -> Found:
    """Enumerate if that may succeed, having first made sure of one equilibrium if it may not."""
    if game.size <= QUICK_SIZE:
        return enumerate_all(game, budget, exact)
    hopeful = wanted > 1 and game.size <= MOST_BRANCHED
    some = some_equilibria(game, budget, 1 if hopeful else wanted, seed)
    if not hopeful:
        some.shortfall = budget.shortfall(len(some.profiles)) or "one was sought, and `limit` asks for more"
        return some
    found = enumerate_all(game, budget, exact)
    if found.shortfall:
        found.method += " and Lemke's method"
        found.extend(some.profiles, budget.count)
    return found


def _verified(game: Game, found: Found, exact: bool) -> Equilibria:
    """The result, sorted so that earlier actions come first, with every regret checked on the game itself."""
    x = np.array(found.profiles, dtype=float).reshape(-1, game.size)
    action_payoffs = _action_payoffs(game, x)
    regrets = gains(x, action_payoffs, game.offsets).max(axis=1)
    payoffs = np.add.reduceat(x * action_payoffs, game.offsets[:-1], axis=1)
    sound = regrets <= negligible(game)
    order = [i for i in _descending(x) if sound[i]]
    reason = found.shortfall or ("rounding spoiled a solution" if len(order) < len(x) else "")
    fractions = [tuple(p) if exact and p.dtype == object else None for p in found.profiles]
    equilibria = tuple(Equilibrium(x[i], payoffs[i], float(regrets[i]), fractions[i], game) for i in order)
    components = None if reason else _components(found.links, order)
    return Equilibria(equilibria, not reason, components, found.method, reason, game)


def _action_payoffs(game: Game, x: Floats) -> Floats:
    if isinstance(game.store, Tensor) and game.count == 2:  # Building sparse blocks outlasts a small solve.
        (row, column), cut = game.store.tensors, game.offsets[1]
        return np.hstack([x[:, cut:] @ row.T, x[:, :cut] @ column])
    return game.action_payoffs(x) if len(x) else x


def _descending(x: Floats) -> list[int]:
    # The bytes of big-endian floats that are not negative sort as the floats do.
    keys = [row.tobytes() for row in (x.round(12) + 0.0).astype(">f8")]
    return sorted(range(len(x)), key=keys.__getitem__, reverse=True)


def _components(links: list[tuple[int, int]], order: list[int]) -> tuple[tuple[int, ...], ...]:
    """The sets of places in `order` that the links join."""
    if not links:
        return tuple((place,) for place in range(len(order)))
    from scipy.sparse.csgraph import connected_components

    graph = sparse.coo_array((np.ones(len(links)), np.transpose(links)), shape=(len(order),) * 2)
    members = defaultdict(list)
    for place, label in enumerate(connected_components(graph, directed=False)[1][order]):
        members[label].append(place)
    return tuple(map(tuple, members.values()))
