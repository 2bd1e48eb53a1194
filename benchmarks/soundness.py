"""Try to contradict each certificate by simulating random games that have it.

Run `python benchmarks/soundness.py [GAMES] [NAME ...]`. The default is 1,000 games for every certificate.
Each game gets one of the rules that the certificate covers and one random start.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from unittest import mock

import numpy as np
import soundness_games as games

import bendixson as bx
from bendixson.theory.certificates import THEOREMS
from bendixson.theory.certificates.theorem import GRADIENT_RULES, Family

SLACK = 1e-6
"""The error allowed in a quantity that a theorem says is monotone or constant."""
SETTLED = 0.01
"""The movement over the last nine tenths of a run, and the regret at its end, that count as at rest."""
MEAN_SLACK = 0.05
"""How far a time average may still be from its limit, for payoffs of about 1."""
HORIZONS = 1e2, 1e3, 1e4, 1e5, 1e6
"""A claim about the limit is tried on longer and longer runs until it shows."""
RULES = {
    Family.ENTROPIC: [bx.Replicator(), bx.FoReL(bx.Entropy(), rate=2)],
    Family.STEEP: [bx.FoReL(bx.LogBarrier()), bx.FoReL(bx.Tsallis(0.5))],
    Family.EUCLIDEAN: [bx.FoReL(bx.Euclidean())],
    Family.GRADIENT: [bx.Gradient()],
    Family.STEPS: [bx.GradientSteps(0.05)],
}


@dataclass
class Trial:
    game: bx.Game
    rule: object
    start: np.ndarray
    certificate: bx.Certificate

    @property
    def witness(self):
        return self.certificate.witness

    def orbit(self, times, start=None):
        times = np.unique(np.ceil(times)) if self.rule.discrete else times
        return bx.simulate(self.game, self.rule, start=self.start if start is None else start, times=times).x

    def late(self, horizon, start=None):
        return self.orbit(np.linspace(horizon / 10, horizon, 40), start)

    def runs(self):
        return (bx.simulate(self.game, self.rule, start=self.start, times=[0, end]) for end in HORIZONS)

    def regrets(self, x):
        best = [part.max() for part in self.game.split(self.game.action_payoffs(x))]
        return best - self.game.player_payoffs(x)

    def weighted(self, values):
        """The sum over all actions of values weighted as their players are in the witness."""
        return values @ np.repeat(self.witness["weights"], self.game.shape)


def converges(trial):
    """At a tie the log-barrier converges like 1 / log t. An orbit still creeping one way is undecided."""
    for horizon in HORIZONS:
        x = trial.late(horizon)
        regret = trial.regrets(x[-1]).max()
        if np.ptp(x, axis=0).max() < SETTLED and regret < SETTLED:
            return True
    reversal = abs(np.diff(x, axis=0)).sum(axis=0) - abs(x[-1] - x[0])
    return None if max(reversal.max(), regret) < SETTLED else False


def has_an_allowed_kind(trial):
    with mock.patch.object(Family, "of", return_value=None):  # No theorem covers the rule now.
        kind = bx.classify(trial.game, trial.rule, start=trial.start).kind
    return (
        None
        if kind == "undecided"
        else kind in bx.predict(trial.game, trial.rule, start=trial.start).possible
    )


def stays_on_its_face(trial):
    return not trial.late(30)[:, ~trial.witness["played"]].any()


def dominated_actions_die(trial):
    return any(trial.late(horizon)[:, trial.witness["rounds"] > 0].max() < SETTLED for horizon in HORIZONS)


def climbs_the_potential(trial):
    x = trial.orbit(np.arange(30))
    if "potential" in trial.witness:
        values = np.tensordot(x[:, : trial.game.shape[0]], trial.witness["potential"], 1)
        for strategy in trial.game.split(x)[1:]:
            values = np.einsum("ta,ta...->t...", strategy, values)
    else:
        z = np.delete(x, trial.game.offsets[1:] - 1, axis=1)
        values = np.sum(z @ trial.witness["hessian"] * z, axis=1) / 2 + z @ trial.witness["gradient"]
    return np.diff(values).min() > -SLACK and converges(trial)


def contracts(trial):
    uniform = np.repeat(1 / np.array(trial.game.shape), trial.game.shape)
    together = (
        abs(trial.late(horizon) - trial.late(horizon, uniform)).max() < SETTLED for horizon in HORIZONS
    )
    return converges(trial) and any(together)


def never_stretches(trial):
    times = np.linspace(0, 20, 50)
    other = np.concatenate([part[::-1] for part in trial.game.split(trial.start)])
    return np.diff(trial.weighted((trial.orbit(times) - trial.orbit(times, other)) ** 2)).max() < SLACK


def conserves_the_divergence(trial):
    x, rest = trial.orbit(np.linspace(0, 20, 50)), trial.witness["equilibrium"]
    match trial.rule.regularizer:
        case bx.LogBarrier():
            terms = rest / x + np.log(x)
        case bx.Tsallis(q=q):
            terms = x**q / q + rest * x ** (q - 1) / (1 - q)
        case _:
            terms = -rest * np.log(x)
    divergences = trial.weighted(terms)
    return np.ptp(divergences) < 10 * SLACK * abs(divergences).max()


def mean_profile_is_nash(trial):
    return any(trial.regrets(run.average_x[-1]).max() < MEAN_SLACK for run in trial.runs())


def is_bracketed(trial):
    times, corners = np.linspace(0, 20, 50), trial.witness["corners"]
    x, high, low = (
        trial.orbit(times, start)[:, ::2] * (2 * corners[0] - 1) for start in (trial.start, *corners)
    )
    return (
        min((high - x).min(), (x - low).min(), np.diff(low, axis=0).min(), -np.diff(high, axis=0).max())
        > -SLACK
    )


def cycles(trial):
    x = trial.orbit(np.linspace(0, trial.witness["period"], 5), trial.witness["start"])
    if "root_cycle" in trial.witness:
        x = x[:, ::2][:, [trial.game.players.index(name) for name in trial.witness["root_cycle"]]]
    return abs(x[4] - x[0]).max() < 1e-3 * abs(x[2] - x[0]).max()


def attracts_its_neighbours(trial):
    def attracts(state):
        near = state + 1e-3 * (trial.start - state)
        distances = (abs(trial.orbit([0, end], near)[-1] - state).max() for end in (2, 10, *HORIZONS))
        return any(distance < abs(near - state).max() / 2 for distance in distances)

    return all(map(attracts, trial.witness["states"]))


def secures_the_welfare(trial):
    return any(run.average_welfare[-1] > trial.certificate.bound - MEAN_SLACK for run in trial.runs())


def secures_the_minimax(trial):
    return any(
        (run.average_payoffs[-1] > trial.witness["minimax"] - MEAN_SLACK).all() for run in trial.runs()
    )


CHECKS = {
    "invariant face": (games.network, stays_on_its_face),
    "acyclic": (games.acyclic, converges),
    "ring with a dominant player": (games.any_ring, converges),
    "agreeing pair": (games.mixed_ring, converges),
    "opposed pair": (games.pair, has_an_allowed_kind),
    "potential": (games.potential, climbs_the_potential),
    "contraction": (games.self_limiting, contracts),
    "iterated dominance": (games.network, dominated_actions_die),
    "skew": (games.zero_sum, never_stretches),
    "recurrence": (games.centred_zero_sum, conserves_the_divergence),
    "planar": (games.planar, has_an_allowed_kind),
    "Poincaré-Bendixson": (games.mixed_ring, has_an_allowed_kind),
    "zero-sum": (games.zero_sum, mean_profile_is_nash),
    "sign balance": (games.balanced, is_bracketed),
    "ring centre": (games.mixed_ring, cycles),
    "centre": (games.centred_zero_sum, cycles),
    "evolutionarily stable states": (games.population, attracts_its_neighbours),
    "welfare guarantee": (games.bare_ring, secures_the_welfare),
    "minimax guarantee": (games.network, secures_the_minimax),
}
"""For each certificate, where its games come from and what their orbits must show."""


def trials(theorem):
    """Endless random games that have the theorem's certificate for all their players."""
    random = np.random.default_rng(list(theorem.name.encode()))
    while True:
        family = random.choice(theorem.covers)
        rule = random.choice(RULES[family])
        game = CHECKS[theorem.name][0](random, binary=family in GRADIENT_RULES and random.random() < 0.7)
        parts = [random.dirichlet(np.ones(count)) for count in game.shape]
        if theorem.name == "invariant face":
            parts[0] = np.append(0, parts[0][1:] / parts[0][1:].sum())
        start = game.profile(parts)
        certificate = bx.predict(game, rule, start=start).certificate(theorem.name)
        if certificate and certificate.players is None and not certificate.after_dominance:
            yield Trial(game, rule, start, certificate)


def outcomes(theorem, count):
    """How many of `count` trials confirm the certificate, contradict it, or end undecided."""
    tally = Counter()
    for _, trial in zip(range(count), trials(theorem)):
        held = CHECKS[theorem.name][1](trial)
        tally["undecided" if held is None else "confirmed" if held else "contradicted"] += 1
        if held is not None and not held:
            print(theorem.name, trial.rule, trial.game.to_dict(), trial.start.tolist(), file=sys.stderr)
    return tally


def main(count=1000, *names):
    print("| certificate | confirmed | undecided | contradicted |\n|---|---|---|---|")
    contradictions = 0
    for theorem in THEOREMS:
        if not names or theorem.name in names:
            tally = outcomes(theorem, int(count))
            row = theorem.name, tally["confirmed"], tally["undecided"], tally["contradicted"]
            print("|", " | ".join(map(str, row)), "|", flush=True)
            contradictions += tally["contradicted"]
    return int(contradictions > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
