"""Sphinx's settings."""

from bendixson.model.version import VERSION

project = "bendixson"
author = "The bendixson developers"
copyright = "The bendixson developers"
release = VERSION

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
html_theme = "furo"

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

default_role = "code"  # Docstrings quote code as Markdown does.
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
