"""`reproduce`: the papers' figures on one page, with a table of claimed against computed values."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bendixson.model.version import VERSION
from bendixson.report.page import Document, Page, Section, Table
from bendixson.report.papers import cells, chaos, limit_sets
from bendixson.report.papers.exhibits import Claim, Exhibit

if TYPE_CHECKING:
    import pandas as pd

EXHIBITS = (
    limit_sets.figure_1,
    limit_sets.figure_2,
    limit_sets.figure_3,
    limit_sets.figure_4,
    limit_sets.figure_5,
    cells.experiment_1,
    cells.experiment_2,
    chaos.exponents,
)
_PAPERS = (
    'Limit sets: Czechowski and Piliouras, "Poincaré-Bendixson Limit Sets in Multi-Agent Learning".',
    'Cells: "Dynamically analyzing cell interactions in biological environments using multiagent social '
    'learning framework".',
    'Chaos: Sato, Akiyama and Farmer, "Chaos in learning a simple two-person game".',
)


@dataclass(frozen=True, repr=False, eq=False)
class Reproduction(Document):
    """The papers' claims beside what this library computes."""

    claims: tuple[Claim, ...]
    version: str
    exhibits: tuple[Exhibit, ...] = field(repr=False)

    @property
    def _tally(self) -> str:
        return f"{sum(claim.agrees for claim in self.claims)} of {len(self.claims)} claims are reproduced."

    def summary(self) -> str:
        return "\n".join([self._tally, *(claim.summary() for claim in self.claims)])

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each claim."""
        import pandas as pd

        return pd.DataFrame([claim.to_dict() for claim in self.claims])

    def page(self) -> Page:
        differing = [c.summary() for c in self.claims if not c.agrees]
        rows = [
            (c.source, c.quantity, c.claimed, c.computed, "yes" if c.agrees else "NO") for c in self.claims
        ]
        table = Table(("Source", "Quantity", "Claimed", "Computed", "Agrees"), rows)
        sections = [
            Section(exhibit.title, [exhibit.note], pictures=exhibit.pictures) for exhibit in self.exhibits
        ]
        return Page(
            "The papers, reproduced",
            "Each figure and number on this page was computed when the page was made.",
            {"Result": [self._tally, *differing], "Papers": _PAPERS},
            [Section("Claimed against computed", table=table), *sections],
            {
                "Version": f"bendixson {self.version}",
                "Seed": "0",
                "To repeat": "bendixson reproduce --out papers.html",
            },
        )


def reproduce() -> Reproduction:
    """Compute the figures and claims of the papers that this library builds on."""
    exhibits = tuple(exhibit() for exhibit in EXHIBITS)
    return Reproduction(tuple(claim for exhibit in exhibits for claim in exhibit.claims), VERSION, exhibits)
