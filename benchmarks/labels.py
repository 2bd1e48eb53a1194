"""Hunt for wrong labels: classify random games, and hold each label against a far longer, tighter run.

Run `python benchmarks/labels.py LOG [GAMES] [STEPS]`: by default 20,000 games, whose long runs stop after
50,000 steps. Each trial adds a line to LOG, and a later run goes on from there.
`labels_trials.trial(number)` makes any trial again.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas
from labels_checks import VERDICTS, Run, difference, verdict
from labels_heyoka import ExtendedRun
from labels_trials import OWN_CLOCK, REWRITINGS, RULES, trial

import bendixson as bx

REWRITTEN, EXTENDED = 5, 29
"""One trial in so many is also rewritten, or followed by heyoka if it can be."""
STEPS_ON_APPEAL = 5_000_000


def rewritten(number, name, limit):
    """The name of one rewriting of the game, and what it changes."""
    random = np.random.default_rng([1, number])
    how = str(random.choice(list(REWRITINGS)))
    if (new := REWRITINGS[how](limit.game, random)) is None:
        return {}
    rule = RULES[name][1](new.unit)
    other = bx.classify(new.game, rule, start=limit.start[new.order])
    if (limit.kind == "undecided") != (other.kind == "undecided"):
        return {"rewriting": how, "change": "undecided"}
    pace = 1.0 if rule.discrete or isinstance(rule, OWN_CLOCK) else new.unit
    return {"rewriting": how, "change": difference(limit, other, new.order, pace) or "none"}


def outcome(number, steps):
    game, rule, start, form, name = trial(number)
    began = time.process_time()
    limit = bx.classify(game, rule, start=start)
    line = {"number": number, "rule": name, "form": form, "seconds": time.process_time() - began}
    line |= {"kind": limit.kind.value, "evidence": limit.evidence, "verdict": "undecided"}
    if limit.kind != "undecided":
        line["verdict"] = verdict(limit, Run(game, rule, start, steps))
        if line["verdict"] not in VERDICTS:  # The run may have stopped before its transient was over.
            line["verdict"] = verdict(limit, Run(game, rule, start, STEPS_ON_APPEAL), appeal=True)
        if number % EXTENDED == 0 and name == "Replicator" and start.all():
            line["heyoka"] = verdict(limit, ExtendedRun(game, rule, start))
    return line | (rewritten(number, name, limit) if number % REWRITTEN == 0 else {})


def print_table(rows, outcomes, expected, otherwise):
    """How often each outcome occurs in each row. All that are not expected count as `otherwise`."""
    columns = [*expected, otherwise]
    table = pandas.crosstab(rows, outcomes.where(outcomes.isin(expected) | outcomes.isna(), otherwise))
    table = table.reindex(columns=columns, fill_value=0)
    table.loc["all"] = table.sum()
    print(f"\n| {rows.name} | games | {' | '.join(columns)} |\n{'|---' * (len(columns) + 2)}|")
    for name, counts in table.iterrows():
        print(f"| {name} | {counts.sum():,} | {' | '.join(f'{count:,}' for count in counts)} |")
    return table[otherwise]["all"]


def main(log, count=20_000, steps=50_000):
    with Path(log).open("a+", buffering=1) as file:
        file.seek(0)
        for number in range(len(file.readlines()), int(count)):
            print(json.dumps(outcome(number, int(steps))), file=file)
    lines = pandas.read_json(log, lines=True)
    for rows in ("kind", "form", "rule"):
        faults = print_table(lines[rows], lines.verdict, [*VERDICTS, "undecided"], "contradicted")
    faults += print_table(lines.kind, lines.heyoka, VERDICTS, "contradicted by heyoka")
    faults += print_table(lines.rewriting, lines.change, ["none", "undecided"], "another limit")
    print(
        "\nSeconds for classify, by quantile:", lines.seconds.quantile([0.5, 0.9, 0.99, 1]).round(3).to_dict()
    )
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
