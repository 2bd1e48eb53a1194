"""The sizes past which a file is refused, before any memory is spent on it."""

import math
from collections.abc import Sequence

from bendixson.model.errors import InputError

MAX_FILE_BYTES = 2**30
MAX_WORKBOOK_BYTES = 2**28
"""Once unpacked."""
MAX_SHEET_CELLS = 10_000_000
MAX_PAYOFFS = 50_000_000
"""Numbers in a normal form: 400 MB as floats."""
MAX_TENSOR_PLAYERS = 31
"""Each takes one axis of an array."""
MAX_ACTIONS = 100_000
"""Of one player."""
MAX_TOTAL_ACTIONS = 20_000_000


def check_normal_form(shape: Sequence[int]) -> None:
    """Refuse a normal form with these numbers of actions if it is too large to hold."""
    cure = "Write a game of this size as a network of two-player games, in TOML or JSON."
    if len(shape) > MAX_TENSOR_PLAYERS:
        raise InputError(
            f"A normal form has at most {MAX_TENSOR_PLAYERS} players, not {len(shape):,}. {cure}"
        )
    if len(shape) * math.prod(shape) > MAX_PAYOFFS:
        raise InputError(
            f"A normal form of about 10^{math.log10(math.prod(shape)):.0f} profiles is past the limit of "
            f"{MAX_PAYOFFS:,} payoffs. {cure}"
        )
