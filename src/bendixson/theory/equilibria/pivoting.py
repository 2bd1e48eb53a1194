"""Pivoting on a table of floats or of Fractions, written so that it runs compiled or not.

With N actions, variable a is the probability of action a, and variable N + a its slack: how much less
it pays than its player's value. An equilibrium has no negative variable, and a zero in each such pair.

Basic variable `basic[i]` equals `table[0, i]` plus the sum of `table[j, i]` times `free[j]`, over
1 <= j < width. Payoffs are scaled so that no variable exceeds 1 at an equilibrium.
"""

from typing import Any, NamedTuple

from bendixson.model.arrays import Floats, Ints
from bendixson.theory.equilibria.search import Numbers

OPEN, ZERO, NEGLIGIBLE = 0, 1, 2
"""What is known of a variable in a branch: nothing, that it is held at zero, or that it stays near it."""
RUNNING, ARRIVED, FAILED = 0, 1, 2
EMPTY = 0
"""The width of a branch that holds no equilibrium."""
TIE = 1e-11
"""Lemke's method ends when the handicap reaches zero this close, relatively, to another variable."""


class Stack(NamedTuple):
    """The branches that wait to be searched, one for each index of the first axis."""

    tables: Numbers
    basic: Ints
    free: Ints
    states: Ints
    widths: Ints
    due: Ints
    """The variable that the branch has yet to set to zero, or -1."""
    values: Numbers
    """Room for the value of each variable, which all branches share."""


def pivot(table: Numbers, basic: Ints, free: Ints, width: int, row: int, column: int) -> None:
    """Exchange a basic variable and a free one."""
    entering = table[column]
    inverse = 1 / entering[row]
    for i in range(len(basic)):
        entering[i] *= inverse
    entering[row] = inverse
    for j in range(width):
        other = table[j]
        factor = other[row]
        if j != column and factor != 0:
            other[row] -= factor
            for i in range(len(basic)):
                other[i] -= factor * entering[i]
    basic[row], free[column] = free[column], basic[row]


def place(variables: Ints, count: int, variable: int) -> int:
    for index in range(count):
        if variables[index] == variable:
            return index
    return -1


def lowest(table: Numbers) -> int:
    """The row of the least basic variable."""
    row = 0
    for i in range(table.shape[1]):
        if table[0, i] < table[0, row]:
            row = i
    return row


def steepest(table: Numbers, width: int, row: int, sign: int) -> tuple[int, Any]:
    """The column that moves `sign` times a basic variable up fastest, and the most that this can be."""
    best, reach = 0, sign * table[0, row]
    for j in range(1, width):
        slope = sign * table[j, row]
        if slope > 0:
            reach += slope
            if best == 0 or slope > sign * table[best, row]:
                best = j
    return best, reach


def largest(table: Numbers, width: int, row: int) -> int:
    """The column of a row's largest coefficient, or 0 if there are no free variables."""
    best = 0
    for j in range(1, width):
        if best == 0 or abs(table[j, row]) > abs(table[best, row]):
            best = j
    return best


def hold(table: Numbers, basic: Ints, free: Ints, width: int, variable: int, margin: Any, least: Any) -> int:
    """Set a variable to zero for good, and return the new width.

    A coefficient of at most `least` is no pivot. Leaving the variable loose then only widens the branch.
    """
    column = place(free, width, variable)
    if column < 0:
        row = place(basic, len(basic), variable)
        if steepest(table, width, row, -1)[1] < -margin:
            return EMPTY
        column = largest(table, width, row)
        if column == 0 or abs(table[column, row]) <= least:
            return width
        pivot(table, basic, free, width, row, column)
    for i in range(len(basic)):
        table[column, i] = table[width - 1, i]
    free[column] = free[width - 1]
    return width - 1


def refuted(table: Numbers, basic: Ints, free: Ints, width: int, margin: Any, least: Any) -> bool:
    """Whether some variable must be negative. This gives up, rather than cycle, after N pivots."""
    for _ in range(len(basic)):
        row = lowest(table)
        if table[0, row] >= -margin:
            break
        column, reach = steepest(table, width, row, 1)
        if reach < -margin:
            return True
        if table[column, row] <= least:
            break
        pivot(table, basic, free, width, row, column)
    return False


def neglect(states: Ints, variable: int) -> None:
    if states[variable] == OPEN:
        states[variable] = NEGLIGIBLE


def open_action(stack: Stack, top: int, margin: Any, least: Any) -> int:
    """The undecided action that is furthest from having a zero in its pair, or -1 if none is left.

    A variable that cannot rise from zero decides its pair, and so do the free ones that would lower it.
    """
    table, basic, states, values = stack.tables[top], stack.basic[top], stack.states[top], stack.values
    size, width = len(basic), stack.widths[top]
    for variable in range(2 * size):
        values[variable] = 0
    for i in range(size):
        values[basic[i]] = table[0, i]
        if abs(table[0, i]) <= margin and steepest(table, width, i, 1)[1] <= least:
            for j in range(1, width):
                if table[j, i] < -least:
                    neglect(states, stack.free[top, j])
            neglect(states, basic[i])
    best = -1
    for a in range(size):
        undecided = states[a] == OPEN and states[size + a] == OPEN
        if undecided and (best < 0 or values[a] * values[size + a] > values[best] * values[size + best]):
            best = a
    return best


def fork(stack: Stack, top: int, action: int) -> None:
    """Split the top branch: either the action is unused, or it is a best response."""
    size = stack.basic.shape[1]
    for j in range(stack.widths[top]):
        stack.free[top + 1, j] = stack.free[top, j]
        for i in range(size):
            stack.tables[top + 1, j, i] = stack.tables[top, j, i]
    for i in range(size):
        stack.basic[top + 1, i] = stack.basic[top, i]
    for variable in range(2 * size):
        stack.states[top + 1, variable] = stack.states[top, variable]
    stack.widths[top + 1] = stack.widths[top]
    stack.due[top], stack.due[top + 1] = action, size + action


def descend(
    stack: Stack, top: int, steps: int, points: Floats, margin: Any, least: Any
) -> tuple[int, int, bool]:
    """Search depth first for some steps, and drop branches that miss a constraint by more than `margin`.

    A leaf that is one point, clear of all ties, goes to a zeroed row of `points`, if there are any rows.
    Return the top of the stack, the rows filled, and whether the top is a leaf of another kind.
    """
    filled = 0
    for _ in range(steps):
        if top < 0 or filled == max(1, len(points)):
            break
        table, basic, free, width = stack.tables[top], stack.basic[top], stack.free[top], stack.widths[top]
        if stack.due[top] >= 0:
            stack.states[top, stack.due[top]] = ZERO
            width = stack.widths[top] = hold(table, basic, free, width, stack.due[top], margin, least)
        if width == EMPTY or refuted(table, basic, free, width, margin, least):
            top -= 1
            continue
        action = open_action(stack, top, margin, least)
        if action >= 0:
            fork(stack, top, action)
            top += 1
        elif len(points) > 0 and width == 1 and table[0, lowest(table)] > margin:
            for i in range(len(basic)):
                points[filled, basic[i]] = table[0, i]
            top, filled = top - 1, filled + 1
        else:
            return top, filled, True
    return top, filled, False


def follow(table: Numbers, basic: Ints, free: Ints, column: int, steps: int) -> tuple[int, int]:
    """Take steps of Lemke's method, in which variable 2N is the handicap. Return the column and status."""
    size = len(basic)
    for _ in range(steps):
        row, nearest = -1, 0.0
        sign = 1 if free[column] == 2 * size else -1  # The handicap comes down from infinity.
        for i in range(size):
            if sign * table[column, i] > TIE:
                distance = table[0, i] / (sign * table[column, i])
                if basic[i] == 2 * size:
                    distance -= TIE * (1 + distance)
                if row < 0 or distance < nearest:
                    row, nearest = i, distance
        if row < 0:
            return column, FAILED
        leaving = basic[row]
        pivot(table, basic, free, len(free), row, column)
        if leaving == 2 * size:
            return column, ARRIVED
        column = place(free, len(free), (leaving + size) % (2 * size))
    return column, RUNNING
