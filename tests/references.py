"""Reference cases, and the public files that lie beside the checkout on some machines."""

import json
from pathlib import Path

import pytest

PUBLIC = Path(__file__).parents[2] / "shared" / "public"
needs_public = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public files are not beside the checkout")


def cases(name, **wanted):
    """The cases of one file in `tests/cases` whose fields equal `wanted`, as pytest parameters."""
    listed = json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text())
    return [pytest.param(c, id=c["name"]) for c in listed if all(c.get(k) == v for k, v in wanted.items())]
