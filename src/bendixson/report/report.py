"""The result of `analyze`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bendixson.dynamics.rule import Rule
from bendixson.dynamics.stochastic.stationary import Stationary
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.odds import Outcomes
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.lyapunov import Spectrum
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.report.page import Document, Page
from bendixson.report.remarks import benchmarks
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.prediction import Prediction
from bendixson.theory.welfare import Welfare


@dataclass(frozen=True, repr=False, eq=False)
class Report(Document):
    """Where learning ends up in one game. What was left out has its reason in `skipped`."""

    game: Game = field(repr=False)
    description: str
    """The game in a few sentences."""
    rule: Rule
    proved: tuple[str, ...]
    """The sentences of the verdict that rest on theorems."""
    observed: tuple[str, ...]
    """Those that rest on computed orbits."""
    prediction: Prediction | None
    """None for a schedule, as are `equilibria`, `minimax` and `welfare`."""
    limit: LimitSet
    """Of one start: the given one, or a random one."""
    lyapunov: Spectrum | None
    """Of that orbit, if it is a torus or chaotic."""
    basins: Basins | None
    outcomes: Outcomes | None
    """In games drawn round this one, if its payoffs have standard errors."""
    stationary: Stationary | None
    """Of a finite population with mutation, if it can be solved exactly."""
    phases: Mapping[str, Basins]
    """For a schedule, the basins of each phase's game if it were kept for ever."""
    equilibria: Equilibria | None
    minimax: Floats | None
    welfare: Welfare | None
    skipped: Mapping[str, str]
    version: str
    seed: int
    command: str
    """The command or call that repeats the analysis."""

    @property
    def findings(self) -> dict[str, tuple[str, ...]]:
        return {"Proved": self.proved, "Observed": self.observed}

    @property
    def _subject(self) -> str:
        return f"{self.description} Rule: {self.rule}."

    def summary(self) -> str:
        verdict = [_listed(f"{title}:", sentences) for title, sentences in self.findings.items()]
        certificates = self.prediction.certificates if self.prediction else ()
        equilibria, basins, outcomes, lyapunov = (
            "" if part is None else part.summary()
            for part in (self.equilibria, self.basins, self.outcomes, self.lyapunov)
        )
        figures = () if self.welfare is None else benchmarks(self.welfare)
        blocks = [
            self._subject,
            *verdict,
            _listed("Certificates:", [f"{c.name}: {c.claim}" for c in certificates]),
            equilibria,
            basins,
            outcomes,
            _listed("One start in detail:", self.limit.summary().splitlines()),
            lyapunov,
            _listed("Welfare, the sum of the payoffs:", [f"{title:<37}{text}" for title, text in figures]),
            _listed("Skipped:", [f"{name}: {reason}." for name, reason in self.skipped.items()]),
        ]
        return "\n\n".join(filter(None, blocks))

    def page(self) -> Page:
        from bendixson.report.sections import sections

        record = {
            "Version": f"bendixson {self.version}",
            "Rule": str(self.rule),
            "Seed": str(self.seed),
            "To repeat": self.command,
        }
        return Page("Where learning ends up", self._subject, self.findings, sections(self), record)


def _listed(title: str, lines: tuple[str, ...] | list[str]) -> str:
    return "\n  ".join([title, *lines]) if lines else ""
