"""Every example in the README and the manual runs: ```python blocks, and the commands in ```sh blocks."""

import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

from bendixson.cli.app import run

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.mark.filterwarnings("ignore:More than 20 figures")
@pytest.mark.parametrize(
    "page",
    [page for page in [ROOT / "README.md", *PAGES] if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.stem,
)
def test_the_examples_run_in_order_in_an_empty_folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "python":
            lines_before = "\n" * text.count("\n", 0, block.start(2))  # So that tracebacks show the page.
            exec(compile(lines_before + code, page, "exec"), namespace)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("bendixson "):
                assert run(shlex.split(line, comments=True)[1:]) == 0, line
    pyplot.close("all")
