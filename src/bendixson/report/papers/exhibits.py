"""A published figure or experiment, and its claims beside what we compute."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bendixson.model.results import Result
from bendixson.report.page import Picture

CLOSE = 1e-6
"""The relative difference up to which a computed number agrees with an exact claim."""


@dataclass(frozen=True, repr=False, eq=False)
class Claim(Result):
    """What a paper says of one quantity, and what comes out here."""

    source: str
    quantity: str
    claimed: str
    computed: str
    agrees: bool

    def summary(self) -> str:
        opening = f"{'Agrees' if self.agrees else 'DIFFERS'}: {self.source}, {self.quantity}."
        return f"{opening} Claimed: {self.claimed}. Computed: {self.computed}."


class Exhibit(NamedTuple):
    title: str
    note: str
    claims: Sequence[Claim]
    pictures: Sequence[Picture]


def number(source: str, quantity: str, claimed: float, computed: float | None) -> Claim:
    if computed is None:
        return Claim(source, quantity, f"{claimed:.7g}", "undecided", False)
    return Claim(
        source, quantity, f"{claimed:.7g}", f"{computed:.7g}", math.isclose(claimed, computed, rel_tol=CLOSE)
    )


def words(source: str, quantity: str, claimed: str, computed: str) -> Claim:
    return Claim(source, quantity, claimed, str(computed), claimed == computed)
