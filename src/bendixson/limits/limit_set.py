"""The result of `classify`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bendixson.dynamics.rule import Rule
from bendixson.model.arrays import Floats
from bendixson.model.describing import describe
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.results import Result
from bendixson.theory.listing import profile_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class LimitSet(Result):
    """Where an orbit ends up. A field that does not apply is None."""

    game: Game = field(repr=False)
    rule: Rule
    kind: Kind
    evidence: str
    """A sentence with the figures behind the label or, if it is undecided, the reason."""
    proved: bool = False
    point: Floats | None = None
    period: float | None = None
    """The minimal period."""
    cycle: Floats | None = None
    """The vertices of a heteroclinic cycle in order, as flat profiles: shape (vertices, size).

    They are pure, unless a player who meets itself mixes at one. None if the rest points have no fixed
    order, as on a network, or are not isolated.
    """
    lyapunov: float | None = None
    """The largest Lyapunov exponent."""
    welfare: tuple[float, float] | None = None
    """The limit inferior and superior of the welfare's time average."""
    amplitude: float | None = None
    """Half the widest range of one probability on a periodic orbit, a torus or a chaotic set."""
    mean: Floats | None = None
    """The time average of the profile on a periodic orbit, a torus or a chaotic set."""
    sample: Floats | None = field(default=None, repr=False)
    """Profiles spread over a periodic orbit, a torus or a chaotic set: shape (samples, size)."""
    start: Floats | None = None
    time: float | None = None
    """How long the orbit was followed."""

    def verdict(self) -> str:
        """The label in one sentence."""
        match self.kind:
            case Kind.UNDECIDED:
                return "It is undecided where the orbit ends up."
            case Kind.EQUILIBRIUM:
                text = "converges to an equilibrium"
            case Kind.PERIODIC:
                text = f"approaches a periodic orbit of period {self.period:.7g}"
            case Kind.HETEROCLINIC if self.cycle is not None:
                text = f"approaches a heteroclinic cycle through {len(self.cycle)} vertices"
            case Kind.HETEROCLINIC:
                text = "approaches a heteroclinic cycle or network"
            case Kind.TORUS:
                text = "winds round a torus"
            case Kind.CHAOTIC:
                text = f"is chaotic (Lyapunov exponent {self.lyapunov:.2g})"
        if self.welfare is not None:
            low, high = (f"{value:.6g}" for value in self.welfare)
            text += f" with mean welfare {low if low == high else f'swinging between {low} and {high}'}"
        return f"The orbit {text}."

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each profile: the point, the cycle's vertices in order, or a sample of the set."""
        point = None if self.point is None else self.point[None]
        profiles = next((list(x) for x in (point, self.cycle, self.sample) if x is not None), [])
        return profile_table(self.game, profiles, kind=self.kind.value)

    def summary(self) -> str:
        lines = [self.verdict()]
        if self.point is not None:
            lines.append(describe(self.game, self.point))
        if self.kind == Kind.UNDECIDED:
            return "\n".join([*lines, f"Under {self.rule}: {self.evidence}"])
        return "\n".join(
            [*lines, f"{'Proved' if self.proved else 'Observed'} under {self.rule}: {self.evidence}"]
        )
