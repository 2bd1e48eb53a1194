"""Label random two-action rings and trees, with and without theory, and compare with the known results.

Run `python benchmarks/labels_rings.py [GAMES]`; the default is 1,000 games.
"""

import sys
from collections import Counter
from unittest import mock

import numpy as np

import bendixson as bx
from bendixson.theory.certificates.theorem import Family

RULES = bx.Replicator(), bx.Replicator(), bx.FoReL(bx.LogBarrier()), bx.FoReL(bx.Tsallis(0.5))


def trial(number):
    """A ring of up to seven players or a root, with up to three followers; a rule; and the kind of limit."""
    random = np.random.default_rng([2, number])
    ring, followers = random.integers(1, 8), random.integers(4)
    shape = ring + followers + 1, 2, 2
    payoffs = random.normal(size=shape) if random.random() < 0.5 else random.integers(-3, 4, shape) * 1.0
    if random.random() < 0.7:  # Few random rings would lack a dominant player.
        gaps = random.choice([-1, 1], (ring, 1)) * [1, -1] * (1 + abs(payoffs[:ring, 0]))
        payoffs[:ring, 0] = payoffs[:ring, 1] + gaps
    edges = {(i, (i - 1) % ring): payoffs[i] for i in range(ring) if ring > 1}
    edges |= {(i, int(random.integers(i))): payoffs[i] for i in range(ring, ring + followers)}
    game = bx.Game.network(edges, {0: payoffs[-1, 0]} if ring == 1 else None)
    first, second = (payoffs[:ring, 0] - payoffs[:ring, 1]).T
    cycles = ring > 1 and (first * second < 0).all() and np.prod(first - second) < 0
    kind = "equilibrium" if not cycles else "periodic" if ring == 2 else "heteroclinic"
    return game, RULES[number % len(RULES)], kind


def main(count=1000):
    tally = Counter()
    for number in range(int(count)):
        game, rule, kind = trial(number)
        tally["with theory", kind, bx.classify(game, rule, seed=number).kind.value] += 1
        with mock.patch.object(Family, "of", return_value=None):
            limit = bx.classify(game, rule, seed=number)
        tally["without", kind, limit.kind.value] += 1
        if limit.kind != kind:
            print(number, rule, kind, limit.evidence, file=sys.stderr)
    print("| | known | labelled | games |\n|---|---|---|---|")
    for row, games in sorted(tally.items()):
        print("|", " | ".join(row), f"| {games} |")
    return int(any(found not in (known, "undecided") for _, known, found in tally))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
