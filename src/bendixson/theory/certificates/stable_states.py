from collections.abc import Iterator
from itertools import combinations

import numpy as np

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import Family, Finding, theorem
from bendixson.theory.exact import Exact
from bendixson.theory.structure.algebra import positive_on, solve

MOST_ACTIONS = 10
"""The largest population game whose supports are all tried."""


@theorem(
    "evolutionarily stable states",
    Family.ENTROPIC,
    Family.GRADIENT,
    source="near a stable state, the divergence from it is a Lyapunov function",
    after_dominance=False,
)
def stable_states(scope: Scope) -> Finding:
    """A state is stable if it is an equilibrium, and beats each other best reply against that reply."""
    setting = scope.setting
    scope.require_that(
        setting.game.count == 1 and scope.graph.hears_itself[0],
        "the game is not one population that plays itself",
    )
    count = int(setting.counts[0])
    scope.require_that(count <= MOST_ACTIONS, f"the search stops at {MOST_ACTIONS} actions")
    matrix, constant = scope.require_network().system(scope.members)
    payoff = np.zeros((count, count), dtype=object)
    payoff[:-1] = np.column_stack([matrix + constant[:, None], constant])
    states = [x for support in _subsets(count) if (x := _stable_state(payoff, support)) is not None]
    scope.require_that(bool(states), "no state is evolutionarily stable")
    return Finding(
        f"Each evolutionarily stable state attracts the starts near it. Their number is {len(states)}.",
        {"states": np.array([setting.profile([(scope.members, x[:-1].astype(float))]) for x in states])},
        starts="the starts near these states",
    )


def _subsets(count: int) -> Iterator[list[int]]:
    return (list(subset) for size in range(1, count + 1) for subset in combinations(range(count), size))


def _equalizer(matrix: Exact, support: list[int]) -> Exact | None:
    """The only mixture on `support` against which its rows pay alike, if that plays all of them."""
    rows = matrix[np.ix_(support, support)]
    equations = np.vstack([rows[1:] - rows[0], np.ones(len(support), dtype=object)])
    part = solve(equations, np.array([0] * (len(support) - 1) + [1], dtype=object))
    if part is None or min(part) <= 0:
        return None
    x = np.zeros(len(matrix), dtype=object)
    x[support] = part
    return x


def _stable_state(payoff: Exact, support: list[int]) -> Exact | None:
    x = _equalizer(payoff, support)
    if x is None or max(payoffs := payoff @ x) > payoffs[support[0]]:
        return None
    # Moves go from the first action played to other best replies. Only played ones can also shrink.
    tied = [a for a in np.flatnonzero(payoffs == max(payoffs)).tolist() if a not in support]
    identity = np.identity(len(payoff), dtype=object)
    moves = identity[[*support[1:], *tied]] - identity[support[0]]
    rest = positive_on(-moves @ (payoff + payoff.T) @ moves.T, len(support) - 1)
    return x if rest is not None and _strictly_copositive(rest) else None


def _strictly_copositive(matrix: Exact) -> bool:
    """Whether the form is positive on the simplex. Its least value is taken at some face's only equalizer."""
    points = (_equalizer(matrix, support) for support in _subsets(len(matrix)))
    return all(x @ matrix @ x > 0 for x in points if x is not None)
