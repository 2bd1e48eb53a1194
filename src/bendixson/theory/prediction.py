"""What `predict` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from bendixson.dynamics.rule import Rule
from bendixson.model.arrays import Floats, Ints, frozen
from bendixson.model.kinds import Kind
from bendixson.model.results import Result

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Certificate(Result):
    """A theorem whose hypotheses were checked on this game."""

    name: str
    claim: str
    starts: str
    rules: tuple[str, ...]
    source: str
    allows: frozenset[Kind]
    """The kinds that it leaves to each component that it covers."""
    players: Ints | None
    """The indices of the players in those components, or None for all."""
    witness: Mapping[str, Any]
    after_dominance: bool = False
    """Whether the claim and the witness are about the game that iterated dominance leaves."""
    bound: float | None = None
    """For a guarantee, the number that the mean welfare cannot stay below."""
    gap: str | None = None
    """What the published proof leaves open."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for value in self.witness.values():
            if isinstance(value, np.ndarray):
                frozen(value)

    def summary(self) -> str:
        part = "" if self.players is None else f" (for {len(self.players):,} of the players)"
        part += ", in the game that dominance leaves" if self.after_dominance else ""
        gap = f" {self.gap}" if self.gap else ""
        return f"{self.name}{part}: {self.claim} Covers {self.starts}.{gap}"


@dataclass(frozen=True, repr=False, eq=False)
class Unmet(Result):
    """The first hypothesis of a theorem that fails, and where."""

    name: str
    reason: str

    def summary(self) -> str:
        return f"{self.name}: {self.reason}."


@dataclass(frozen=True, repr=False, eq=False)
class Prediction(Result):
    """What theory allows."""

    rule: Rule
    start: Floats | None
    possible: frozenset[Kind]
    """The kinds that no theorem excludes, for `start` or else for all interior starts."""
    certificates: tuple[Certificate, ...]
    unmet: tuple[Unmet, ...]
    """Why each theorem that covers the rule fails, on the whole game or on some of its components."""

    def certificate(self, name: str) -> Certificate | None:
        """The certificate of this name, if there is one."""
        return next((certificate for certificate in self.certificates if certificate.name == name), None)

    def verdict(self) -> str:
        """The kinds that are possible and excluded, in a sentence or two."""
        possible = ", ".join(kind for kind in Kind if kind in self.possible)
        excluded = ", ".join(kind for kind in Kind if kind not in {*self.possible, Kind.UNDECIDED})
        where = f"Under {self.rule!r}, from {'interior starts' if self.start is None else 'this start'}"
        if not excluded:
            return f"{where}, no theorem excludes any kind of limit set."
        return f"{where}, possible: {possible}. Excluded: {excluded}."

    def summary(self) -> str:
        lines = [self.verdict()]
        for title, entries in ("Certificates:", self.certificates), ("Hypotheses that fail:", self.unmet):
            lines += [title, *(f"  {entry.summary()}" for entry in entries)] if entries else []
        if len(lines) == 1:
            lines.append("No theorem covers this rule.")
        return "\n".join(lines)

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each certificate and for each failed hypothesis."""
        import pandas as pd

        rows = [(c.name, True, c.claim, c.starts, c.source) for c in self.certificates]
        failures = [(unmet.name, False, unmet.reason, None, None) for unmet in self.unmet]
        return pd.DataFrame([*rows, *failures], columns=["name", "holds", "statement", "starts", "source"])
