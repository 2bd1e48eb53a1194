"""The Taylor series of the replicator, which need one exponential for each action.

With w the rate of the scores, `x' = x w` if w is taken relative to the mean payoff. With two actions and
the gap z, `x' = s z'`, where `s = x (1 - x)`. Term k of row r lies at `r * order + k`.

Loads bound a product of series, so terms come in pairs. The pass for an even k reads the earlier terms once,
and leaves most of the next sum in that term's place. The pass for k + 1 only completes it.
"""

import math

from bendixson.dynamics.equations import Layout, stretch
from bendixson.dynamics.paying import Panels, pay_rows
from bendixson.engine.numbers import Number, where
from bendixson.engine.structs import Pointer, Struct, after, at, inline, inline_if

_FAR = 44.0
"""A gap in scores past which a probability, below 1e-19, counts as 0. Steps can then grow without bound."""


class Series(Struct):
    scores: Pointer
    layout: Layout
    panels: Panels
    order: int
    """The number of terms, which is odd."""
    x: Pointer
    """The series of the features. With two actions, s takes the place of the second probability."""
    w: Pointer
    inverses: Pointer
    """1 / (k + 1)."""


@inline
def _product_terms(a: Pointer, b: Pointer, k: int) -> tuple[Number, Number]:
    """Term k of the product of two series, and term k + 1 without the parts that need theirs."""
    factor = a[k]
    this, following = factor * b[0], 0.0
    j = 0
    while j < k:
        j = after(j)
        following += factor * b[j]
        factor = a[k - j]
        this += factor * b[j]
    return this, following


@inline
def _probabilities(series: Series, first: int, actions: int) -> None:
    """Term 0 of one player."""
    scores, x, order = at(series.scores, first), at(series.x, first * series.order), series.order
    if series.layout.actions == 2:
        gap = scores[0] - scores[1]
        odds = where(abs(gap) < _FAR, math.exp(-abs(gap)), 0.0)
        larger = 1.0 / (1.0 + odds)
        x[0], x[order] = where(gap < 0.0, odds * larger, larger), odds * larger * larger
        scores[0], scores[1] = min(gap, 0.0), min(-gap, 0.0)
        return
    best, total = scores[0], 0.0
    for a in range(1, actions):
        best = max(best, scores[a])
    for a in range(actions):
        scores[a] -= best
        x[a * order] = where(scores[a] > -_FAR, math.exp(scores[a]), 0.0)
        total += x[a * order]
    inverse = 1.0 / total
    for a in range(actions):
        x[a * order] *= inverse


@inline_if("layout.actions", 2)
def _even_of_two(series: Series, first: int, k: int) -> None:
    x, w = at(series.x, first * series.order), at(series.w, first * series.order)
    s = at(x, series.order)
    if k > 0:
        factor = x[k]
        this = following = 0.0
        j = 1
        while j < k // 2:
            following += factor * x[j]
            factor = x[k - j]
            this += factor * x[j]
            j = after(j)
        middle = x[k // 2]
        s[k] = (1.0 - 2.0 * x[0]) * x[k] - 2.0 * this - middle * middle
        s[k + 1] = following + factor * middle
    else:
        s[1] = 0.0
    this, following = _product_terms(s, w, k)
    x[k + 1] = this = this * series.inverses[k]
    s[k + 1] = spread = (1.0 - 2.0 * x[0]) * this - 2.0 * s[k + 1]
    x[k + 2] = following + spread * w[0]


@inline_if("layout.actions", 2)
def _odd_of_two(series: Series, first: int, k: int) -> None:
    x, w = at(series.x, first * series.order), at(series.w, first * series.order)
    x[k + 1] = (x[k + 1] + x[series.order] * w[k]) * series.inverses[k]


@inline_if("layout.actions", 0)
def _even_of_many(series: Series, first: int, actions: int, k: int) -> None:
    """The mean payoff's term k is whatever keeps the sum of the probabilities at 1."""
    order = series.order
    x, w = at(series.x, first * order), at(series.w, first * order)
    if k == 0:  # Measured from the leader's payoff, the mean keeps its precision near a vertex.
        lead = w[0]
        for a in range(1, actions):
            lead = where(series.scores[first + a] < 0.0, lead, w[a * order])
        for a in range(actions):
            w[a * order] -= lead
    mean = 0.0
    for row in range(0, actions * order, order):
        this, x[row + k + 2] = _product_terms(at(x, row), at(w, row), k)
        x[row + k + 1] = this
        mean += this
    for row in range(0, actions * order, order):
        w[row + k] -= mean
        x[row + k + 1] = this = (x[row + k + 1] - x[row] * mean) * series.inverses[k]
        following = x[row + k + 2] + this * w[row]
        x[row + k + 2] = following - x[row + 1] * mean if k > 0 else following


@inline_if("layout.actions", 0)
def _odd_of_many(series: Series, first: int, actions: int, k: int) -> None:
    order = series.order
    x, w = at(series.x, first * order), at(series.w, first * order)
    mean = 0.0
    for row in range(0, actions * order, order):
        mean += x[row + k + 1] + x[row] * w[row + k]
    for row in range(0, actions * order, order):
        w[row + k] = rate = w[row + k] - mean
        x[row + k + 1] = (x[row + k + 1] + x[row] * rate) * series.inverses[k]


@inline
def _multiply(series: Series, k: int) -> None:
    """Term k of the products that a tensor game needs."""
    panels, order = series.panels, series.order
    for product in range(panels.product_count):
        a = at(series.x, panels.products[2 * product] * order)
        b = at(series.x, panels.products[2 * product + 1] * order)
        x = at(series.x, (panels.size + product) * order)
        if k % 2:
            x[k] += a[0] * b[k] + a[k] * b[0]
        else:
            x[k], following = _product_terms(a, b, k)
            if k + 1 < order:
                x[k + 1] = following


@inline
def _pay(series: Series, player: int, k: int) -> tuple[int, int]:
    first, actions = stretch(series.layout, player)
    x, w = at(series.x, k), at(series.w, k)
    pay_rows(series.panels, player, first, actions - 1, x, w, series.order, k == 0)
    if series.layout.actions != 2:
        w[(first + actions - 1) * series.order] = 0.0
    return first, actions


@inline
def expand(series: Series) -> None:
    """Fill `w`, and turn the scores into gaps to the leader."""
    for player in range(series.layout.last):
        _probabilities(series, *stretch(series.layout, player))
    extend(series, 0)


@inline
def extend(series: Series, even: int) -> None:
    """Fill `w` from this term on, given the terms before it and that of `x`."""
    players, binary = series.layout.last, series.layout.actions == 2
    for k in range(even, series.order, 2):
        _multiply(series, k)
        for player in range(players):
            first, actions = _pay(series, player, k)
            if k + 1 == series.order:
                continue
            if binary:
                _even_of_two(series, first, k)
            else:
                _even_of_many(series, first, actions, k)
        if k + 1 == series.order:
            return
        _multiply(series, k + 1)
        for player in range(players):
            first, actions = _pay(series, player, k + 1)
            if binary:
                _odd_of_two(series, first, k + 1)
            else:
                _odd_of_many(series, first, actions, k + 1)


@inline
def every(series: Series) -> int:
    """The distance between the rows of `w` that are in use."""
    return 2 if series.layout.actions == 2 else 1


@inline
def extremes(series: Series) -> tuple[Number, Number, Number]:
    """The largest size of the last term, and of the one before; and the square of the frequency.

    In a rotation that square is -6 w3 / w1. The first size is NaN if any term is not finite.
    """
    last = previous = swing = pull = poison = 0.0 * series.x[0]
    for row in range(0, series.panels.size, every(series)):
        w = at(series.w, row * series.order)
        ends = abs(w[series.order - 1]), abs(w[series.order - 2])
        last, previous, poison = max(last, ends[0]), max(previous, ends[1]), poison + (ends[0] + ends[1])
        swing, pull = max(swing, w[1] * w[1]), min(pull, w[1] * w[3])
    return last + 0.0 * poison, previous, where(swing > 0.0, -6.0 * pull / swing, 0.0)


@inline
def summed(series: Series, row: int, powers: Pointer, odd: int) -> Number:
    """The sum of a row's terms from an odd one on, each times its power."""
    w = at(series.w, row * series.order)
    odds = evens = 0.0
    while odd < series.order:
        odds += powers[odd] * w[odd]
        evens += powers[odd + 1] * w[odd + 1]
        odd = after(odd + 1)
    return odds + evens
