"""Standard errors that a square table keeps in cells of their own: beside each payoff, or below them all."""

from bendixson.formats.rows import Row, simplified

HEADINGS = {
    "standarderror",
    "standarderrors",
    "stderror",
    "stderr",
    "se",
    "sem",
    "error",
    "errors",
    "payoffse",
}
_WITH_ACTIONS = HEADINGS - {"error", "errors"}
"""Those that no action would be named."""


def parted(rows: list[Row]) -> tuple[list[Row], list[Row]] | None:
    """The payoffs and their errors as two tables, or None if no heading names errors."""
    return _side_by_side(rows) or _stacked(rows)


def _side_by_side(rows: list[Row]) -> tuple[list[Row], list[Row]] | None:
    top = rows[0][1]
    marked = [column for column, cell in enumerate(top) if simplified(cell) in _WITH_ACTIONS]
    if len(marked) < 2 or marked != list(range(max(marked[0], 1), len(top), 2)):
        return None
    first = marked[0] - 1
    payoffs = [(line, cells[:first] + cells[first::2]) for line, cells in rows]
    errors = [(line, cells[:first] + cells[first + 1 :: 2]) for line, cells in rows[1:]]
    return payoffs, [payoffs[0], *errors]


def _stacked(rows: list[Row]) -> tuple[list[Row], list[Row]] | None:
    for place, (_, cells) in enumerate(rows[2:-2], 2):
        filled = list(filter(None, cells))
        if simplified(filled[0]) in _WITH_ACTIONS:
            return rows[:place], rows[place + (len(filled) == 1) :]
    return None
