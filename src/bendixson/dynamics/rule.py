"""What every learning rule has: parameters, a description, and a way to make orbits."""

import dataclasses
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from scipy import sparse

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.results import plain


class Request(NamedTuple):
    """A checked call of `simulate`."""

    game: Game
    starts: Floats
    """Shape (orbits, size). It may be a read-only broadcast of one start."""
    times: Floats
    """Ascending. They are whole numbers for a discrete rule."""
    projection: sparse.csr_array | None
    """Shape (outputs, size): what to record in place of the whole profile."""
    tolerance: float | None
    seed: int
    threads: int
    advance: Callable[[float], None]
    """To be called with each further number of orbits that is done. It may be a fraction."""


class Orbits(NamedTuple):
    x: Floats
    """Shape (orbits, times, size or outputs)."""
    final: Floats
    """Shape (orbits, size): the whole profile at the last time."""


@dataclasses.dataclass(frozen=True)
class Rule:
    """Base of learning rules, which are frozen dataclasses of their parameters."""

    discrete: ClassVar[bool] = False
    """Whether time counts rounds."""
    stochastic: ClassVar[bool] = False

    @property
    def clock(self) -> str:
        """What a moment of a run is called."""
        return "round" if self.discrete else "time"

    def orbits(self, request: Request) -> Orbits:
        """What `simulate` records."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The rule's name and parameters, as strict JSON."""
        fields = [field.name for field in dataclasses.fields(self) if field.repr]
        return {"name": type(self).__name__, **{name: plain(getattr(self, name)) for name in fields}}


@dataclasses.dataclass(frozen=True, repr=False)
class Described(Rule):
    """Stands in a loaded result for a rule that held the user's own code, which is never saved."""

    text: str = ""
    discrete: bool = False  # type: ignore[misc]
    stochastic: bool = False  # type: ignore[misc]

    def __repr__(self) -> str:
        return self.text
