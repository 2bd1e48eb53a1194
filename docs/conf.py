"""Sphinx's settings. The API reference lists every public name, so a new one needs no edit here."""

import inspect

from sphinx.ext.napoleon import GoogleDocstring

import bendixson as bx
from bendixson.model.results import Result
from bendixson.model.version import VERSION

project = "bendixson"
author = copyright = "The bendixson developers"
release = VERSION

extensions = ["myst_parser", "sphinx.ext.autodoc"]
exclude_patterns = ["_build"]
html_theme = "furo"

myst_enable_extensions = ["dollarmath", "substitution"]
myst_heading_anchors = 3

default_role = "code"  # Docstrings quote code as Markdown does.
autodoc_member_order = "bysource"
autodoc_typehints = "none"


def entry(name):
    """The section of the reference that a public name belongs to, and its directive."""
    thing = getattr(bx, name)
    if inspect.isfunction(thing):
        return "functions", f".. autofunction:: bendixson.{name}"
    directive = f".. autoclass:: bendixson.{name}"
    if issubclass(thing, bx.Rule) or thing.__module__ == bx.Entropy.__module__:
        return "rules", directive  # Their members serve the engine.
    directive += "\n   :members:\n   :undoc-members:"
    if issubclass(thing, Result):
        return "results", directive
    return "games" if thing.__module__.startswith("bendixson.model.") else "others", directive


myst_substitutions = {}
for section, directive in (entry(name) for name in bx.__all__ if name != "games"):
    myst_substitutions[section] = myst_substitutions.get(section, "") + f"```{{eval-rst}}\n{directive}\n```\n"


def read_arguments(_app, what, _name, _thing, _options, lines):
    """Napoleon's own hook would also take an attribute's text before a colon for its type."""
    if what in ("function", "method", "class"):
        lines[:] = GoogleDocstring(lines, what=what).lines()


def setup(app):
    app.connect("autodoc-process-docstring", read_arguments)
