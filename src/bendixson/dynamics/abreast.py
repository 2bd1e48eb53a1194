"""One orbit of the replicator, with its players side by side in the lanes.

Four players make a group, which the Taylor stepper takes for one player of four orbits. Only payoffs reach
across lanes, and all lanes agree on the step.
"""

import numpy as np

from bendixson.dynamics.equations import Layout
from bendixson.dynamics.flows import System
from bendixson.dynamics.panels import Table
from bendixson.dynamics.paying import Panels
from bendixson.dynamics.series import ROW
from bendixson.dynamics.taylor import taylor
from bendixson.engine.driver import ARRIVAL, CLOCK_ROWS, END, OFFSET, STEP, TIME, Lanes, Stepper
from bendixson.engine.structs import Fixed, Pointer, Struct, Task, aligned, flat, perform
from bendixson.model.arrays import Floats, Ints, offsets_of, places_within

_GROUP = 4
_MOST_ACTIONS = 6
"""With more, vector instructions do better along the rows of a panel."""


class Abreast(Struct):
    outer: Lanes
    inner: Lanes
    outer_point: Pointer
    inner_point: Pointer
    homes: Pointer
    """Where each outer row lies among the inner rows' lanes."""
    attempt: Task
    sample: Task


def _attempt(run: Abreast) -> None:
    outer, inner = flat(run.outer.clock), run.inner.clock
    inner[TIME], inner[END] = outer[TIME], outer[END]
    for row in range(run.outer.bottom):
        flat(run.inner.state)[run.homes[row]] = flat(run.outer.state)[row]
    perform(run.attempt)
    outer[STEP], outer[ARRIVAL] = flat(inner)[STEP * _GROUP], flat(inner)[ARRIVAL * _GROUP]
    for row in range(run.outer.bottom):
        flat(run.outer.ahead)[row] = flat(run.inner.ahead)[run.homes[row]]


def _sample(run: Abreast) -> None:
    outer = flat(run.outer.clock)
    within = outer[OFFSET] < outer[STEP]
    if within:
        run.inner.clock[OFFSET] = outer[OFFSET]
        perform(run.sample)
    for row in range(run.outer.bottom):
        sampled, last = flat(run.inner_point)[run.homes[row]], flat(run.outer.ahead)[row]
        flat(run.outer_point)[row] = sampled if within else last


def suits_abreast(system: System) -> bool:
    game = system.flow.game
    alike = game.binary or (game.count > 1 and min(game.shape) == max(game.shape) <= _MOST_ACTIONS)
    return system.width == 1 and alike


def _seat_products(products: Ints, homes: list[int], rows: int) -> list[int]:
    """The factors of each group of products, as features. A group ends before a product that needs it.

    Each group takes two rows after the given ones, and `homes` grows to tell where the products lie.
    """
    factors: list[int] = []
    lane = first = _GROUP
    for pair in products.reshape(-1, 2).tolist():
        if lane == _GROUP or max(pair) >= first:
            lane, first = 0, len(homes)
            factors += [0] * (2 * _GROUP)
        factors[lane - 2 * _GROUP], factors[lane - _GROUP] = pair
        homes.append(rows * _GROUP + len(factors) - 2 * _GROUP + lane)
        lane += 1
    return factors


def _grouped(table: Table, factors: Floats, homes: Ints, groups: int) -> Panels:
    """Each group's panel is as wide as its widest player's, and is padded with zeros."""
    actions, every = len(homes) // len(factors), homes.tolist()
    products = _seat_products(table.products, every, groups * actions)
    rows, lanes = np.divmod(every, _GROUP)
    places = (rows * ROW * _GROUP + lanes).astype(np.int32)
    widths = np.diff(table.spans)
    widest = np.maximum.reduceat(widths, np.arange(0, len(widths), _GROUP))
    spans = offsets_of(widest)
    columns = np.zeros((spans[-1], _GROUP), np.int32)
    group, lane = np.divmod(np.repeat(np.arange(len(widths)), widths), _GROUP)
    column = places_within(widths)
    columns[spans[group] + column, lane] = places[table.columns]
    values, first = aligned(spans[-1] * (actions - 1), _GROUP), np.repeat(table.begins[:-1], widths) + column
    for row in range(actions - 1):
        entries = table.values[first + row * widths[group * _GROUP + lane]]
        values[spans[group] * (actions - 1) + row * widest[group] + column, lane] = entries
    constants, scales = aligned(groups * actions, _GROUP), aligned(groups, _GROUP)
    constants.flat[homes], scales.flat[: len(factors)] = table.constants, factors
    parts = spans, columns.ravel(), spans * (actions - 1), values, constants, scales, places[products]
    return Panels(*parts, len(products) // (2 * _GROUP), len(constants), Fixed(0), np.empty(0), Fixed(_GROUP))


def abreast(system: System, factors: Floats) -> Stepper:
    """The Taylor stepper, for a system that `suits_abreast`."""
    game, outer = system.flow.game, system.lanes
    actions, groups = game.size // game.count, -(-game.count // _GROUP)
    size = groups * actions
    homes = np.arange(size * _GROUP).reshape(groups, actions, _GROUP).swapaxes(1, 2).ravel()[: game.size]
    room = aligned(3 * size + CLOCK_ROWS, _GROUP)
    inner, point = Lanes(room[3 * size :], room, room[size:], outer.orbit, 0, size), room[2 * size :]
    layout = Layout(0, groups, actions * np.arange(groups + 1), system.layout.actions)
    stepper = taylor(system.flow, inner, point, layout, _grouped(system.flow.table, factors, homes, groups))
    run = Abreast(outer, inner, system.buffers.point, point, homes, *stepper)
    return Stepper(Task(_attempt, run), Task(_sample, run))
