"""The Taylor series of the replicator, which need one exponential for each action.

With w the rate of the scores, `x' = x w` if w is taken relative to the mean payoff. With two actions and
the gap z, `x' = s z'`, where `s = x (1 - x)`. Row r begins at `r * ROW`, with the terms of x and,
from `RATE` on, those of w. Both are constants, so that one pointer serves a player.

Loads bound a product of series, so terms come in pairs. The pass for an even k reads the earlier terms once,
and leaves most of the next sum in that term's place. The pass for k + 1 only completes it.
"""

import math

from bendixson.dynamics.equations import Layout, stretch
from bendixson.dynamics.paying import Panels, pay_rows
from bendixson.engine.numbers import Number, across_lanes, where
from bendixson.engine.structs import Pointer, Struct, at, gather, inline, inline_if

MOST_TERMS = 21
RATE = MOST_TERMS + 2
ROW = 2 * RATE
_FAR = 44.0
"""A gap in scores past which a probability, below 1e-19, counts as 0. Steps can then grow without bound."""


class Series(Struct):
    scores: Pointer
    layout: Layout
    panels: Panels
    order: int
    """The number of terms, which is odd."""
    rows: Pointer
    """One for each feature. With two actions, s takes the place of the second probability."""
    inverses: Pointer
    """1 / (k + 1)."""


@inline
def _product_terms(a: Pointer, b: Pointer, k: int) -> tuple[Number, Number]:
    """Term k of the product of two series, and term k + 1 without the parts that need theirs.

    The newest terms come last, so that the rest of the sum need not wait for them.
    """
    if k == 0:
        return a[0] * b[0], 0.0 * a[0]
    factor = a[k - 1]
    this, following = factor * b[1], 0.0
    for j in range(2, k):
        following += factor * b[j]
        factor = a[k - j]
        this += factor * b[j]
    return this + a[k] * b[0] + a[0] * b[k], following + a[k] * b[1] + factor * b[k]


@inline
def _probabilities(series: Series, first: int, actions: int) -> None:
    """Term 0 of one player."""
    scores, x = at(series.scores, first), at(series.rows, first * ROW)
    if series.layout.actions == 2:
        gap = scores[0] - scores[1]
        odds = where(abs(gap) < _FAR, math.exp(-abs(gap)), 0.0)
        larger = 1.0 / (1.0 + odds)
        x[0], x[ROW] = where(gap < 0.0, odds * larger, larger), odds * larger * larger
        scores[0], scores[1] = min(gap, 0.0), min(-gap, 0.0)
        return
    best, total = scores[0], 0.0
    for a in range(1, actions):
        best = max(best, scores[a])
    for a in range(actions):
        scores[a] -= best
        x[a * ROW] = where(scores[a] > -_FAR, math.exp(scores[a]), 0.0)
        total += x[a * ROW]
    inverse = 1.0 / total
    for a in range(actions):
        x[a * ROW] *= inverse


@inline_if("layout.actions", 2)
def _even_of_two(series: Series, x: Pointer, k: int) -> None:
    w, s = at(x, RATE), at(x, ROW)
    slope, squares = 1.0 - 2.0 * x[0], 0.0
    if k > 0:
        factor = x[k]
        this = following = 0.0
        for j in range(1, k >> 1):
            following += factor * x[j]
            factor = x[k - j]
            this += factor * x[j]
        middle = x[k >> 1]
        s[k] = slope * x[k] - 2.0 * this - middle * middle
        squares = following + factor * middle
    this, following = _product_terms(s, w, k)
    x[k + 1] = this = this * series.inverses[k]
    s[k + 1] = spread = slope * this - 2.0 * squares
    x[k + 2] = following + spread * w[0]


@inline_if("layout.actions", 2)
def _odd_of_two(series: Series, x: Pointer, k: int) -> None:
    x[k + 1] = (x[k + 1] + x[ROW] * x[RATE + k]) * series.inverses[k]


@inline_if("layout.actions", 0)
def _even_of_many(series: Series, rows: Pointer, first: int, actions: int, k: int) -> None:
    """The mean payoff's term k is whatever keeps the sum of the probabilities at 1."""
    if k == 0:  # Measured from the leader's payoff, the mean keeps its precision near a vertex.
        lead = rows[RATE]
        for a in range(1, actions):
            lead = where(series.scores[first + a] < 0.0, lead, rows[a * ROW + RATE])
        for a in range(actions):
            rows[a * ROW + RATE] -= lead
    mean, inverse = 0.0, series.inverses[k]
    for a in range(actions):
        x = at(rows, a * ROW)
        this, x[k + 2] = _product_terms(x, at(x, RATE), k)
        x[k + 1] = this
        mean += this
    for a in range(actions):
        x = at(rows, a * ROW)
        x[RATE + k] -= mean
        x[k + 1] = this = (x[k + 1] - x[0] * mean) * inverse
        following = x[k + 2] + this * x[RATE]
        x[k + 2] = following - x[1] * mean if k > 0 else following


@inline_if("layout.actions", 0)
def _odd_of_many(series: Series, rows: Pointer, actions: int, k: int) -> None:
    mean, inverse = 0.0, series.inverses[k]
    for a in range(actions):
        x = at(rows, a * ROW)
        mean += x[k + 1] + x[0] * x[RATE + k]
    for a in range(actions):
        x = at(rows, a * ROW)
        x[RATE + k] = rate = x[RATE + k] - mean
        x[k + 1] = (x[k + 1] + x[0] * rate) * inverse


@inline
def _multiply(series: Series, k: int, odd: bool) -> None:
    """Term k of the products that a tensor game needs."""
    panels = series.panels
    for product in range(panels.product_count):
        if panels.abreast:  # The factors come from other lanes, so the product keeps copies of their series.
            x, places = (
                at(series.rows, (panels.size + 2 * product) * ROW),
                at(panels.products, 2 * product * panels.abreast),
            )
            a, b, terms = at(x, RATE), at(x, ROW), at(series.rows, k)
            a[k], b[k] = gather(terms, places), gather(terms, at(places, panels.abreast))
        else:
            a = at(series.rows, panels.products[2 * product] * ROW)
            b = at(series.rows, panels.products[2 * product + 1] * ROW)
            x = at(series.rows, (panels.size + product) * ROW)
        if odd:
            x[k] += a[0] * b[k] + a[k] * b[0]
        else:
            x[k], x[k + 1] = _product_terms(a, b, k)


@inline
def _player_terms(series: Series, player: int, first: int, actions: int, k: int, odd: bool) -> None:
    """Term k of a player's rates, and from it the next term of its probabilities."""
    x, rows = at(series.rows, k), at(series.rows, first * ROW)
    pay_rows(series.panels, player, first, actions - 1, x, at(x, RATE), ROW, not odd and k == 0)
    if series.layout.actions == 2:
        if odd:
            _odd_of_two(series, rows, k)
        elif k + 1 < series.order:
            _even_of_two(series, rows, k)
        return
    rows[(actions - 1) * ROW + RATE + k] = 0.0
    if odd:
        _odd_of_many(series, rows, actions, k)
    elif k + 1 < series.order:
        _even_of_many(series, rows, first, actions, k)


@inline
def _terms(series: Series, k: int, odd: bool) -> None:
    _multiply(series, k, odd)
    for player in range(series.layout.last):
        first, actions = stretch(series.layout, player)
        if actions == 3:  # With a known count the compiler unrolls the loops over actions.
            _player_terms(series, player, first, 3, k, odd)
        else:
            _player_terms(series, player, first, actions, k, odd)


@inline
def expand(series: Series) -> None:
    """Fill the rates, and turn the scores into gaps to the leader."""
    for player in range(series.layout.last):
        _probabilities(series, *stretch(series.layout, player))
    extend(series, 0)


@inline
def extend(series: Series, even: int) -> None:
    """Fill the rates from this term on, given the terms before it and that of x."""
    while True:
        _terms(series, even, False)
        if even + 1 == series.order:
            return
        _terms(series, even + 1, True)
        even += 2


@inline
def rates_of(series: Series, row: int) -> Pointer:
    return at(series.rows, row * ROW + RATE)


@inline
def every(series: Series) -> int:
    """The distance between the rows of `w` that are in use."""
    return 2 if series.layout.actions == 2 else 1


@inline
def agreed(series: Series, number: Number) -> Number:
    """The largest over the lanes that belong to one orbit."""
    return across_lanes(number) if series.panels.abreast else number


@inline
def extremes(series: Series) -> tuple[Number, Number, Number]:
    """The largest size of the last term, and of the one before; and the square of the frequency.

    In a rotation that square is -6 w3 / w1. The first size is NaN if any term is not finite.
    """
    last = previous = swing = pull = poison = 0.0 * series.rows[0]
    for row in range(0, series.panels.size, every(series)):
        w = rates_of(series, row)
        ends = abs(w[series.order - 1]), abs(w[series.order - 2])
        last, previous, poison = max(last, ends[0]), max(previous, ends[1]), poison + (ends[0] + ends[1])
        swing, pull = max(swing, w[1] * w[1]), min(pull, w[1] * w[3])
    last, previous = agreed(series, last + 0.0 * poison), agreed(series, previous)
    swing, pull = agreed(series, swing), agreed(series, -pull)
    return last, previous, where(swing > 0.0, 6.0 * pull / swing, 0.0)


@inline
def summed(series: Series, row: int, powers: Pointer, odd: int) -> Number:
    """The sum of a row's terms from an odd one on, each times its power."""
    w = rates_of(series, row)
    odds = evens = 0.0
    while odd < series.order:
        odds += powers[odd] * w[odd]
        evens += powers[odd + 1] * w[odd + 1]
        odd += 2
    return odds + evens
