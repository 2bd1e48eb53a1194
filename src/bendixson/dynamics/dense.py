"""Payoffs of one orbit from wide panels, where vector instructions run along a row in place of lanes."""

from numba.extending import register_jitable

from bendixson.dynamics.equations import Payment, multiply_features, stretch
from bendixson.dynamics.panels import Table
from bendixson.engine.foreign import has_tangent
from bendixson.engine.structs import Pointer, Struct, at, flat, inline

_WIDE, _TALL = 16, 4
"""The fewest features of a player, and rows for a feature, on average, that repay gathering the features."""


def is_dense(table: Table) -> bool:
    return len(table.values) >= _TALL * len(table.columns) >= _TALL * _WIDE * len(table.factors)


class Dense(Struct):
    payment: Payment
    features: Pointer
    """Room for those of one player."""


@register_jitable(fastmath={"reassoc", "contract"}, _nrt=False, error_model="numpy")
def _products(rows: tuple[Pointer, ...], features: Pointer, width: int) -> tuple[float, ...]:
    """Four rows share their loads of the features. The compiler may add the terms in any order."""
    first = second = third = fourth = 0.0
    for column in range(width):
        first += rows[0][column] * features[column]
        second += rows[1][column] * features[column]
        third += rows[2][column] * features[column]
        fourth += rows[3][column] * features[column]
    return first, second, third, fourth


@inline
def pay_player(dense: Dense, player: int) -> None:
    payment, panels = dense.payment, dense.payment.panels
    (first, actions), parts = stretch(payment.layout, player), 1 + has_tangent(payment.x)
    columns, width = at(panels.columns, panels.spans[player]), panels.spans[player + 1] - panels.spans[player]
    values, last = at(panels.values, panels.begins[player]), actions - payment.dropped - 1
    for part in range(parts):
        x, v = at(flat(payment.x), part), at(flat(payment.v), part)
        for column in range(width):
            dense.features[column] = x[columns[column] * parts]
        for row in range(0, last + 1, 4):
            upper = at(values, row * width), at(values, min(row + 1, last) * width)
            lower = at(values, min(row + 2, last) * width), at(values, min(row + 3, last) * width)
            sums = _products(upper + lower, dense.features, width)
            for k in range(min(4, last + 1 - row)):
                constant = 0.0 if part else panels.constants[first + row + k]
                v[(first + row + k) * parts] = (constant + sums[k]) * panels.factors[player]


def pay_densely(dense: Dense) -> None:
    payment = dense.payment
    multiply_features(payment.panels, payment.x)
    for player in range(payment.layout.first, payment.layout.last):
        pay_player(dense, player)
