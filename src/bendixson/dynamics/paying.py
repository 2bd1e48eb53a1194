"""Turning features into payoffs, by a game's table."""

import numpy as np
from numba.extending import register_jitable

from bendixson.dynamics.panels import Table
from bendixson.engine.foreign import has_tangent
from bendixson.engine.numbers import Number
from bendixson.engine.structs import Fixed, Pointer, Struct, at, flat, gather, inline, inline_if, is_single
from bendixson.model.arrays import Floats

_TALL, _WIDE = 4, 16
"""Rows and columns from which it pays to copy a panel's features side by side."""


class Panels(Struct):
    spans: Pointer
    columns: Pointer
    begins: Pointer
    values: Pointer
    constants: Pointer
    factors: Pointer
    products: Pointer
    product_count: int
    size: int
    dense: int
    """Compiled in: 1 if there is one lane, and a large panel."""
    spare: Pointer
    """Room for the features of a large panel."""
    abreast: int
    """Compiled in: how many players lie side by side in the lanes, or 0 if orbits do. If players do, then
    a panel is a group's, its values are numbers, and a column or a product names a place for each lane."""

    @staticmethod
    def of(table: Table, factors: Floats, lanes: int) -> "Panels":
        widest = 0
        if lanes == 1 and len(table.values) >= _TALL * _WIDE:
            widths = np.diff(table.spans)
            widest = int(widths.max(where=np.diff(table.begins) >= _TALL * widths, initial=0))
        counts = len(table.products) // 2, len(table.constants)
        dense = Fixed(widest >= _WIDE), np.empty(widest)
        return Panels(*table[:5], factors, table.products, *counts, *dense, Fixed(0))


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


@inline_if("dense", 1)
def _pay_densely(
    panels: Panels, player: int, first: int, rows: int, x: Pointer, v: Pointer, stride: int, constant: bool
) -> None:
    """`pay_rows` for one orbit, with vector instructions that run along a row in place of lanes."""
    columns, width = at(panels.columns, panels.spans[player]), panels.spans[player + 1] - panels.spans[player]
    values, last, parts = at(flat(panels.values), panels.begins[player]), rows - 1, 1 + has_tangent(x)
    for part in range(parts):
        for column in range(width):
            panels.spare[column] = flat(x)[columns[column] * stride * parts + part]
        for row in range(0, rows, 4):
            upper = at(values, row * width), at(values, min(row + 1, last) * width)
            lower = at(values, min(row + 2, last) * width), at(values, min(row + 3, last) * width)
            sums = _products(upper + lower, panels.spare, width)
            for k in range(min(4, rows - row)):
                total = sums[k] + (flat(panels.constants)[first + row + k] if constant and not part else 0.0)
                flat(v)[(first + row + k) * stride * parts + part] = total * panels.factors[player]


@inline
def _feature(panels: Panels, column: int, x: Pointer, stride: int) -> Number:
    if panels.abreast:
        return gather(x, at(panels.columns, column * panels.abreast))
    return x[panels.columns[column] * stride]


@inline
def pay_rows(
    panels: Panels, player: int, first: int, rows: int, x: Pointer, v: Pointer, stride: int, constant: bool
) -> None:
    """The payoffs of a player's actions from `first` on. Feature f is `x[f * stride]`, and likewise `v`."""
    begin, width = panels.spans[player], panels.spans[player + 1] - panels.spans[player]
    values, factor = at(panels.values, panels.begins[player]), panels.factors[player]
    if panels.dense and rows >= _TALL and width >= _WIDE:
        _pay_densely(panels, player, first, rows, x, v, stride, constant)
        return
    # Rows share their loads of the features, as many at a time as fit the registers.
    while is_single(x) and rows >= 4 and not constant:
        one = two = three = four = 0.0
        for column in range(width):
            feature = _feature(panels, begin + column, x, stride)
            one += values[column] * feature
            two += values[width + column] * feature
            three += values[2 * width + column] * feature
            four += values[3 * width + column] * feature
        v[first * stride], v[(first + 1) * stride] = one * factor, two * factor
        v[(first + 2) * stride], v[(first + 3) * stride] = three * factor, four * factor
        first, rows, values = first + 4, rows - 4, at(values, 4 * width)
    for row in range(first, first + rows - 1, 2):
        upper: Number = panels.constants[row] if constant else 0.0
        lower: Number = panels.constants[row + 1] if constant else 0.0
        for column in range(width):
            feature = _feature(panels, begin + column, x, stride)
            upper += values[column] * feature
            lower += values[width + column] * feature
        v[row * stride], v[(row + 1) * stride] = upper * factor, lower * factor
        values = at(values, 2 * width)
    if rows % 2:
        row = first + rows - 1
        total: Number = panels.constants[row] if constant else 0.0
        for column in range(width):
            total += values[column] * _feature(panels, begin + column, x, stride)
        v[row * stride] = total if is_single(x) else total * factor


class Packing(Struct):
    x: Pointer
    firsts: Pointer
    players: int


def pack(packing: Packing) -> None:
    """Copy the features of a two-action game side by side, so that they take half the cache."""
    for player in range(packing.players):
        packing.firsts[player] = packing.x[2 * player]
