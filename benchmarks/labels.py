"""Hunt for wrong labels: classify random games, and hold each label against a far longer, tighter run.

Run `python benchmarks/labels.py LOG [GAMES] [FIRST]`: by default 20,000 games from number 0, on all cores.
Each trial adds a line to LOG, and a later run goes on from there. `outcome(number)` does any trial again.
"""

import json
import multiprocessing
import sys
import time
from pathlib import Path

import numpy as np
import pandas
from labels_checks import VERDICTS, Run, difference, verdict
from labels_heyoka import ExtendedRun
from labels_scipy import verdict_after_ages, verdict_on_tour
from labels_trials import OWN_CLOCK, REWRITINGS, RULES, trial

import bendixson as bx

REWRITTEN, EXTENDED = 5, 29
"""One trial in so many is also rewritten, or followed by heyoka if it can be."""
STEPS, STEPS_ON_NETWORK, STEPS_ON_TORUS = 50_000, 1_000_000, 3_000_000
STEPS_ON_APPEAL, STEPS_IN_CHAOS = 5_000_000, 50_000_000
ROUNDS_PER_STEP = 20
"""A step of a flow costs about as much as this many rounds."""
APPEALS = {"heteroclinic": (1e18, 1e80)}
"""How much further a run goes while it disagrees. A forecast cycle may be joined only after many laps."""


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


def mixes(limit):
    """Whether it is a cycle through mixed rest points, where an explicit method is slow."""
    return limit.cycle is not None and (limit.cycle != limit.cycle.round()).any()


def judged(number, limit):
    game, rule, start = limit.game, limit.rule, limit.start
    if mixes(limit):
        run = Run(game, rule, start, STEPS)
        run.reach(100 * limit.time)
        return verdict_on_tour(limit, run)
    steps = {"torus": STEPS_ON_TORUS, "chaotic": STEPS_IN_CHAOS}
    steps["heteroclinic"] = STEPS_ON_NETWORK if limit.cycle is None else STEPS
    steps = steps.get(limit.kind, STEPS) * (ROUNDS_PER_STEP if rule.discrete and not rule.ageing else 1)
    found = verdict(limit, Run(game, rule, start, steps))
    for further in APPEALS.get(limit.kind, (1.0,)):  # The run may have stopped within a transient.
        if found not in VERDICTS:
            found = verdict(limit, Run(game, rule, start, max(steps, STEPS_ON_APPEAL)), further)
    if found != "confirmed" and limit.point is not None and rule in (bx.FoReL(bx.LogBarrier()), bx.BNN()):
        run = Run(game, rule, start, STEPS)
        run.reach(1e6 * run.unit)
        if (later := verdict_after_ages(limit, run)) != "open":
            return later
    return found


def outcome(number):
    game, rule, start, form, name = trial(number)
    began = time.process_time()
    limit = bx.classify(game, rule, start=start)
    line = {"number": number, "rule": name, "form": form, "seconds": time.process_time() - began}
    line |= {"kind": limit.kind.value, "evidence": limit.evidence, "verdict": "undecided"}
    if limit.kind != "undecided":
        line["verdict"] = judged(number, limit)
        beyond_heyoka = limit.kind == "heteroclinic" and (limit.cycle is None or mixes(limit))
        if number % EXTENDED == 0 and name == "Replicator" and start.all() and not beyond_heyoka:
            line["heyoka"] = verdict(limit, ExtendedRun(game, rule, start))
    line |= rewritten(number, name, limit) if number % REWRITTEN == 0 else {}
    return line | {"all seconds": time.process_time() - began}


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


def main(log, count=20_000, first=0):
    with Path(log).open("a+", buffering=1) as file, multiprocessing.Pool() as pool:
        file.seek(0)
        done = {json.loads(line)["number"] for line in file}
        numbers = [number for number in range(int(first), int(first) + int(count)) if number not in done]
        for line in pool.imap_unordered(outcome, numbers):
            print(json.dumps(line), file=file)
    lines = pandas.read_json(log, lines=True)
    for rows in ("form", "kind", "rule"):
        faults = print_table(lines[rows], lines.verdict, [*VERDICTS, "undecided"], "contradicted")
    print(f"\n{(lines.kind == 'undecided').mean():.2%} are undecided.")
    faults += print_table(lines.kind, lines.heyoka, VERDICTS, "contradicted by heyoka")
    faults += print_table(lines.rewriting, lines.change, ["none", "undecided"], "another limit")
    for column in ("verdict", "heyoka", "change"):
        for _, line in lines[~lines[column].fillna("none").isin([*VERDICTS, "undecided", "none"])].iterrows():
            print(f"Game {line.number} ({line.kind}), {column}: {line[column]}")
    quantiles = lines.seconds.quantile([0.5, 0.9, 0.99, 1]).round(3).to_dict()
    print(f"\nSeconds for classify, by quantile: {quantiles}")
    print(f"CPU minutes in all: {lines['all seconds'].sum() / 60:.0f}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
