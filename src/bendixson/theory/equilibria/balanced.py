"""The profiles at which each player's used actions pay equally, whatever the unused ones would pay."""

import itertools

import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints, by_player
from bendixson.model.game import Game
from bendixson.model.stores import Tensor
from bendixson.theory.equilibria import faces, normal_form, pivoting
from bendixson.theory.equilibria.enumeration import LEAST_PIVOT, MARGIN
from bendixson.theory.equilibria.polymatrix import Polymatrix
from bendixson.theory.equilibria.search import CONTINUUM, SEARCHED, Budget, Exhausted, Found

SUPPORTS_AT_ONCE = 1_000


def balanced_profiles(game: Game, budget: Budget) -> Found:
    """The solutions on each face, the smaller faces first."""
    found = Found([], "solving each face")
    try:
        if isinstance(game.store, Tensor) and game.count > 2:
            _search(normal_form.scaled(game.store), found, budget)
        else:
            _solve(Polymatrix(game.store), found, budget)
        budget.enforce()
    except Exhausted:
        found.shortfall = budget.shortfall(len(found.profiles))
    return found


def _add(found: Found, profiles: Floats, budget: Budget) -> None:
    found.profiles += list(profiles[: budget.count - len(found.profiles)])
    if budget.shortfall(len(found.profiles)):
        raise Exhausted


def _search(store: Tensor, found: Found, budget: Budget) -> None:
    found.shortfall = SEARCHED
    masks = itertools.islice(normal_form.supports(store.tensors.shape[1:]), normal_form.MOST_SUPPORTS)
    for profiles in normal_form.equalised(store, masks, budget):
        found.extend(normal_form.thinned(store, profiles), budget.count)
        if len(found.profiles) >= budget.count:
            raise Exhausted


def _solve(game: Polymatrix, found: Found, budget: Budget) -> None:
    for _, masks in itertools.groupby(normal_form.supports(np.diff(game.offsets).tolist()), np.count_nonzero):
        while len(used := np.array(list(itertools.islice(masks, SUPPORTS_AT_ONCE)))):
            clear, doubtful = _in_floats(game, used)
            _add(found, clear, budget)
            for support in doubtful:
                corners = _in_fractions(game, support, budget)
                if len(corners) and (corners.max(axis=0) > 0)[support].all():
                    _add(found, corners.mean(axis=0, keepdims=True), budget)
                    found.shortfall = CONTINUUM if len(corners) > 1 else found.shortfall


def _leaders(game: Polymatrix, used: Bools) -> Ints:
    """Each player's last used action."""
    return by_player(np.maximum, used * np.arange(game.size), game.offsets)


def _in_floats(game: Polymatrix, used: Bools) -> tuple[Floats, Bools]:
    """For supports of one size, the solutions that are clearly inside, and the supports that are in doubt."""
    matrix, leaders, each = game.scaled, _leaders(game, used), np.arange(len(used))[:, None]
    x = np.zeros(used.shape)
    x[each, leaders] = 1
    others = np.nonzero(used & (x == 0))[1].reshape(len(used), -1)
    if not others.size:
        return x, used[:0]
    led = leaders[each, game.owner[others]]
    gaps = matrix[others] - matrix[led]
    system = np.take_along_axis(gaps, others[:, None], 2) - np.take_along_axis(gaps, led[:, None], 2)
    left, sizes, right = np.linalg.svd(system)
    needs, firm = -(left.mT @ gaps @ x[:, :, None])[:, :, 0], sizes > LEAST_PIVOT
    x[each, others] = shares = (right.mT @ (needs / np.where(firm, sizes, np.inf))[:, :, None])[:, :, 0]
    np.subtract.at(x, (each, led), shares)
    least, regular = np.where(used, x, 1).min(axis=1), firm.all(axis=1)
    # Probabilities are at most 1, so a direction cannot supply more than its singular value times their norm.
    impossible = (abs(needs) > sizes * np.sqrt(len(game.offsets)) + MARGIN).any(axis=1)
    inside = regular & (least > MARGIN)
    return x[inside], used[~(inside | impossible | regular & (least < -MARGIN))]


def _in_fractions(game: Polymatrix, used: Bools, budget: Budget) -> Floats:
    """The vertices of the solutions on a closed face."""
    budget.enforce()
    size = game.size
    table, basic, free = game.table(game.exact_scaled, _leaders(game, used))
    rows, columns = used, np.concatenate([[True], used & (free[1:] < size)])
    table, basic, free, width = table[columns][:, rows], basic[rows], free[columns], int(columns.sum())
    for slack in basic[basic >= size]:
        width = pivoting.hold(table, basic, free, width, slack, 0, 0)
        if width == pivoting.EMPTY:
            return np.empty((0, size))
    if table[0, basic >= size].any():  # A slack that is left is a constant.
        return np.empty((0, size))
    corners, order = faces.vertices(table[:width], budget), np.concatenate([basic, free[1:width]])
    variables = np.zeros((len(corners), 2 * size))
    variables[:, order] = np.reshape(corners, (-1, len(order)))
    return variables[:, :size]
