"""A rule's linear approximation at a rest point.

On the point's face, FoReL and gradient ascent both follow `x' = (G - g g' / sum g) v` for each player, where
G is the diagonal matrix of mobilities g: `rate / h''(x)` for FoReL and 2 for gradient ascent. Across the
face, an unused action grows or shrinks by the sign of its excess payoff. That is an eigenvalue only under
the entropy: steeper regularizers give 0, and walls are reached in a finite time.
"""

import numpy as np

from bendixson.dynamics.regularizers import Entropy
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.forel import FoReL
from bendixson.dynamics.rules.forel_steps import FoReLSteps
from bendixson.dynamics.rules.gradient import GradientSteps
from bendixson.model.arrays import Bools, Floats, Ints, by_action, by_player, owners_of
from bendixson.model.game import Game
from bendixson.model.stores import Tensor
from bendixson.theory import stability
from bendixson.theory.equilibria.normal_form import slopes
from bendixson.theory.stability import Linear

MOST_MIXED = 1_500
"""Actions of the players who mix, beyond which eigenvalues are not computed."""
NUDGE = 1e-5
"""The relative step of the central difference that gives h''."""


def _for_players(game: Game, values: list[bool]) -> Bools:
    return np.broadcast_to(values, game.count)


def steep_players(game: Game, rule: Rule) -> Bools:
    """Whether each player is known never to take up an unused action."""
    if not isinstance(rule, FoReL):
        return np.zeros(game.count, dtype=bool)
    rule.equation(game)  # This checks that the rule's lists fit the game.
    return _for_players(game, [regularizer.steep for regularizer in rule.regularizers])


def linearised(game: Game, rule: Rule, x: Floats, tie: float) -> Linear:
    """For FoReL and gradient ascent, continuous or in simultaneous rounds. Payoffs within `tie` are equal."""
    given, rule = rule, rule.continuous if isinstance(rule, FoReLSteps) else rule
    owner, used = owners_of(game.offsets), x > 0
    mixed = np.flatnonzero(used & (by_player(np.add, 1 * used, game.offsets) > 1)[owner])
    if len(mixed) > MOST_MIXED:
        return Linear(None, stability.NOT_COMPUTED)
    payoffs = game.action_payoffs(x)
    excess = payoffs - by_player(np.add, x * payoffs, game.offsets)[owner]
    excess *= abs(excess) > tie
    mobility = _mobilities(game, rule, x)[mixed]
    along = stability.spectrum(
        _on_face(game, x, mixed, owner[mixed], mobility), tie * mobility.max(initial=0)
    )
    growth, across = along.real, np.empty(0)
    if isinstance(given, GradientSteps | FoReLSteps):
        along = _multipliers(given, along)
        growth = stability.beyond_unit_circle(along)
    steep = steep_players(game, rule)[owner]
    if isinstance(rule, FoReL):
        entropic = _for_players(game, [isinstance(each, Entropy) for each in rule.regularizers])
        across = (excess * (rule.rates(game) * entropic)[owner])[steep & ~used]
        across = np.exp(np.minimum(across, 700.0)) if given.discrete else across
    word = stability.word(growth, along.imag != 0, excess[~used])
    if (~steep & ~used & (excess == 0)).any():  # A wall that barely holds makes the flow piecewise linear.
        word = stability.UNDECIDED
    return Linear(stability.ranked(np.append(along, across), given.discrete), word)


def _multipliers(rule: GradientSteps | FoReLSteps, eigenvalues: stability.Complexes) -> stability.Complexes:
    """An optimist's directions have two each: `y[t + 1] = y[t] + eigenvalue * (2 y[t] - y[t - 1])`."""
    if isinstance(rule, GradientSteps):
        return 1 + rule.step * eigenvalues
    if not rule.optimistic:
        return 1 + eigenvalues
    root = np.sqrt(0.25 + eigenvalues**2)
    return np.append(0.5 + eigenvalues + root, 0.5 + eigenvalues - root)


def _mobilities(game: Game, rule: Rule, x: Floats) -> Floats:
    if not isinstance(rule, FoReL):
        return np.full(game.size, 2.0)
    x, regularizers = np.where((x > 0) & (x < 1), x, 0.5), rule.regularizers
    step = NUDGE * np.minimum(x, 1 - x)
    ends = np.array([x + step, x - step])
    parts = game.split(ends) if len(regularizers) > 1 else [ends]
    above, below = np.hstack([each.gradient(part) for each, part in zip(regularizers, parts)])
    return by_action(rule.rates(game), game.offsets) * (ends[0] - ends[1]) / (above - below)


def _on_face(game: Game, x: Floats, mixed: Ints, owner: Ints, mobility: Floats) -> Floats:
    """The Jacobian in the probabilities of the mixed actions, without each player's last."""
    if not len(mixed):
        return np.empty((0, 0))
    if isinstance(game.store, Tensor):
        payoffs = slopes(game.store, x[None])[1][0][np.ix_(mixed, mixed)]
    else:
        payoffs = game.store.matrix[mixed][:, mixed].toarray()
    last = np.searchsorted(owner, owner, side="right") - 1
    gaps, weights = payoffs - payoffs[last], (owner[:, None] == owner) * mobility
    jacobian = mobility[:, None] * (gaps - weights @ gaps / weights.sum(axis=1, keepdims=True))
    kept = last != np.arange(len(last))
    return (jacobian - jacobian[:, last])[np.ix_(kept, kept)]
