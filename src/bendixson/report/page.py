"""One self-contained HTML page: no script, and nothing to fetch."""

import base64
import io
import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bendixson.model.errors import InputError
from bendixson.model.files import replacing
from bendixson.model.results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RASTER_DPI = 150


class Picture(NamedTuple):
    caption: str
    draw: Callable[["Axes"], object]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Section(NamedTuple):
    """Its parts appear in this order."""

    title: str
    paragraphs: Sequence[str] = ()
    table: Table | None = None
    pictures: Sequence[Picture] = ()
    folded: bool = False
    """Whether the reader must open it."""


class Page(NamedTuple):
    title: str
    subtitle: str
    findings: Mapping[str, Sequence[str]]
    """Sentences for the top of the page, under their headings."""
    sections: Sequence[Section]
    record: dict[str, str]
    """How the page was made."""


class Document(Result):
    """A result that is also a page."""

    def page(self) -> Page:
        raise NotImplementedError

    def to_html(self) -> str:
        """The whole page, with its pictures inside it."""
        return _rendered(self.page(), whole=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page (.html) or the data (.json)."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".html", ".htm", ".json"):
            raise InputError(f"Cannot write {path}: the name must end in .html or .json.")
        text = json.dumps(self.to_dict(), allow_nan=False) + "\n" if suffix == ".json" else self.to_html()
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8", errors="backslashreplace")

    def _repr_html_(self) -> str:
        return _rendered(self.page(), whole=False)


def _rendered(page: Page, whole: bool) -> str:
    import jinja2

    source = resources.files("bendixson.report").joinpath("page.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(source).render(page=page, whole=whole, image=_image)


def _image(picture: Picture) -> str:
    """The picture as the address of an SVG image, in which a browser runs nothing."""
    import matplotlib
    from matplotlib.figure import Figure

    from bendixson.report.plots.style import SIZE, new_axes

    figure, svg = Figure(SIZE, layout="constrained"), io.BytesIO()
    picture.draw(new_axes(figure))
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text in its own fonts.
        figure.savefig(svg, format="svg", dpi=_RASTER_DPI, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
