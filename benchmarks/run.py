"""Print the tables of the performance page. Name topics to run only those. Run nothing else meanwhile."""

import importlib
import os
import statistics
import sys

os.environ.update(OPENBLAS_NUM_THREADS="1", MPLBACKEND="Agg")  # Before NumPy is imported.

from harness import duration

TOPICS = [
    "engine",
    "tissues",
    "agents",
    "rules",
    "populations",
    "nash",
    "basins",
    "reading",
    "report",
    "breadth",
]


def table(rows):
    yield "| job | bendixson | peer | its time | ratio |"
    yield "|---|--:|---|--:|--:|"
    headline = []
    for row in rows:
        peer = f"{row.peer} ({row.note})" if row.note else row.peer
        ratio = f"{row.ratio:,.{1 if row.ratio < 20 else 0}f}"
        yield f"| {row.job} | {duration(row.ours)} | {peer} | {duration(row.theirs)} | {ratio} |"
        if row.headline:
            headline.append(row.ratio)
    if headline:
        yield f"| geometric mean of the ensembles | | heyoka | | {statistics.geometric_mean(headline):.2f} |"


if __name__ == "__main__":
    for topic in sys.argv[1:] or TOPICS:
        module = importlib.import_module(topic)
        print(f"\n## {topic}\n")
        for line in module.table() if topic == "breadth" else table(module.rows()):
            print(line, flush=True)
