"""One equilibrium of a payoff tensor, at the end of the path of logit equilibria.

On the path each action's probability is proportional to exp(precision * payoff). It leads from the uniform
profile, at precision 0, to a Nash equilibrium. A point of it is the arcsinh of the log-probabilities, then
log(1 + precision), and it is followed by arc length, since the precision may turn back on the way.
"""

import numpy as np

from bendixson.model.arrays import Floats, by_action, by_player, normalised, owners_of, playerwise
from bendixson.model.stores import Tensor
from bendixson.theory.equilibria import normal_form
from bendixson.theory.equilibria.search import Budget

LAST_LEVEL = 23.0
"""The log of the highest precision, for payoffs between 0 and 1. Rounding blurs the path beyond it."""
TILT = 1e-3
"""A random bias in the log-probabilities, which keeps the path of a symmetric game from forking."""
ON_PATH = 1e-7
LONGEST_STEP, SHORTEST_STEP = 0.5, 1e-9
LEAST_COSINE = 0.95
"""A step that turns the path's direction by more is retaken shorter, lest it jump to another branch."""


def logit_equilibrium(store: Tensor, budget: Budget, seed: int) -> Floats | None:
    """The equilibrium at the end of the path of a scaled game, or None if the path is lost."""
    offsets = store.offsets
    bias = TILT * np.random.default_rng(seed).random(offsets[-1])
    point = np.zeros(offsets[-1] + 1)
    point[:-1] = np.arcsinh(_log_shares(store, bias))
    direction, step, checked = np.eye(len(point))[-1], 0.01, 2.0
    direction = _tangent(_equations(store, bias, point)[1], direction)
    while point[-1] < LAST_LEVEL and point[-1] > -1 and step > SHORTEST_STEP and not budget.spent():
        moved = _correct(store, bias, point + step * direction, direction, step)
        if moved is None or moved[1] @ direction < LEAST_COSINE:
            step /= 2
            continue
        (point, direction), step = moved, min(LONGEST_STEP, 1.5 * step)
        if point[-1] > checked:
            checked = point[-1] + 0.5
            if (x := _polished(store, np.exp(np.sinh(point[:-1])))) is not None:
                return x
    return None


def _log_shares(store: Tensor, scores: Floats) -> Floats:
    scores = scores - playerwise(np.maximum, scores, store.offsets)
    return scores - by_action(np.log(by_player(np.add, np.exp(scores), store.offsets)), store.offsets)


def _equations(store: Tensor, bias: Floats, point: Floats) -> tuple[Floats, Floats]:
    """How far a point is from the path, and the derivatives of that."""
    logs, precision = np.sinh(point[:-1]), np.expm1(point[-1])
    x = np.exp(_log_shares(store, logs))
    (payoffs,), (jacobian,) = normal_form.slopes(store, x[None])
    target = _log_shares(store, precision * payoffs + bias)
    owner = owners_of(store.offsets)
    teammates, identity = owner[:, None] == owner, np.eye(len(x))
    by_scores = identity - teammates * np.exp(target)
    by_logs = precision * by_scores @ (jacobian * x) @ (identity - teammates * x) - identity
    derivatives = np.column_stack([by_logs * np.cosh(point[:-1]), by_scores @ payoffs * (1 + precision)])
    return target - logs, derivatives


def _tangent(derivatives: Floats, before: Floats) -> Floats:
    tangent = np.linalg.solve(np.vstack([derivatives, before]), np.eye(len(before))[-1])
    return tangent / np.linalg.norm(tangent)


def _correct(
    store: Tensor, bias: Floats, point: Floats, direction: Floats, step: float
) -> tuple[Floats, Floats] | None:
    """The point of the path abreast of a predicted one, with its tangent, if Newton's method contracts."""
    allowed = step / 3
    for _ in range(8):
        error, derivatives = _equations(store, bias, point)
        try:
            change = np.linalg.solve(np.vstack([derivatives, direction]), np.append(error, 0))
        except np.linalg.LinAlgError:
            return None
        point, moved = point - change, float(np.linalg.norm(change))
        if moved < ON_PATH:
            return point, _tangent(derivatives, direction)
        if not moved < allowed:
            return None
        allowed = moved / 2
    return None


def _polished(store: Tensor, x: Floats) -> Floats | None:
    """An equilibrium on one of the supports that `x` suggests."""
    used = x >= np.array([[1e-4], [1e-2], [1e-1]]) * playerwise(np.maximum, x, store.offsets)
    starts = normalised(x * used, store.offsets)
    candidates = normal_form.equalise(store, starts, used)
    near = [c for c in candidates if abs(c - x).max() < 0.05 and normal_form.is_equilibrium(store, c[None])]
    return near[0] if near else None
