"""Refusing a job whose arrays cannot be held, before any work is spent on it."""

from contextlib import suppress

import numpy as np

from bendixson.model.errors import InputError

MOST_NUMBERS = 1_000_000_000
"""In the starts or in the output of one call: 8 GB."""


def require_room(numbers: int, what: str, cure: str) -> None:
    """Refuse an array of so many floats if it is past the limit, or the system would not grant it."""
    if numbers > MOST_NUMBERS:
        raise InputError(f"{what} would take over {8e-9 * MOST_NUMBERS:g} GB of memory, the limit. {cure}")
    with suppress(MemoryError):
        np.empty(numbers)  # No page is touched, so asking costs nothing.
        return
    raise InputError(f"{what} would take {8e-9 * numbers:.1f} GB, which is more than is free. {cure}")
