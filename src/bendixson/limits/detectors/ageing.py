"""Rules that weigh all past rounds alike, so that they slow down for ever and their state never recurs.

Under fictitious play the frequencies move by 1 / t a round. They come to follow a flow, in the logarithm of
the round, and share its attractors (Benaïm, Hofbauer and Sorin). Regret matching has no such flow.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.linear import velocity
from bendixson.dynamics.rules.fictitious_play import FictitiousPlay
from bendixson.dynamics.running import Batch, advance
from bendixson.limits.detectors.rest import equilibria
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import Finding, Watch
from bendixson.model.arrays import Bools, Floats, normalised
from bendixson.model.kinds import Kind

_STILL = 1e-13
"""The change of a probability in a first round that is no more than rounding."""
_ROUNDS = 50_000
"""The rounds after which fictitious play is handed to its flow."""
_SHAKE = 3.0
"""The rounds of random play, for each action, that must not lead away."""
_LOOKS, _CLOSE = np.geomspace(4, 100, 8), 0.02
"""The times of the flow at which shaken copies are compared, and how far apart they may be."""


def unmoved(watch: Watch) -> Iterator[Finding]:
    """Profiles that the rule would keep even in its first round, and that it plays again in the next."""
    if watch.batch.times.any() and isinstance(watch.rule, FictitiousPlay):
        return
    still = abs(velocity(watch.game, watch.rule, watch.x)).max(axis=1) <= _STILL
    evidence = f"at {watch.when} no player has a reason to move, and so none ever will."
    yield from equilibria(watch, np.flatnonzero(still), watch.x[still], evidence)
    if not isinstance(watch.rule, FictitiousPlay):
        reason = (
            "the strategies do not settle, and each round counts for less than the last, so they never "
            "repeat exactly. Such a rule bounds the regret of the average play: see average_x and regret of "
            "simulate."
        )
        yield Finding(np.flatnonzero(~still), watch.limit(Kind.UNDECIDED, reason))


def following(
    watch: Watch, limits_of: Callable[[Deterministic, Floats], list[LimitSet]]
) -> Iterator[Finding]:
    """The limit of the flow from the present frequencies, if a few rounds of any play cannot change it."""
    rule, rounds = watch.rule, watch.batch.times.max()
    if not isinstance(rule, FictitiousPlay) or (rounds < _ROUNDS and watch.batch.fuel.min() > rounds):
        return
    opening = f"after {rounds:,.0f} rounds the frequencies"
    firm = _firm(watch, rule.continuous, rounds)
    reason = (
        f"{opening} are where a few rounds of other play would soon lead far away. Whole rounds can lock "
        "onto such a place for ever, as when two players who wish to meet keep swapping sides."
    )
    yield Finding(np.flatnonzero(~firm), watch.limit(Kind.UNDECIDED, reason))
    for orbit, limit in zip(
        np.flatnonzero(firm), limits_of(rule.continuous, watch.x[firm]) if firm.any() else ()
    ):
        evidence = f"{opening} follow {rule.continuous}, whose time t is the logarithm of the round. There, "
        limit = replace(limit, rule=rule, evidence=evidence + limit.evidence, time=float(rounds))
        limit = replace(limit, proved=False, welfare=_welfare(limit))
        yield Finding(np.array([orbit]), limit)


def _firm(watch: Watch, rule: Deterministic, rounds: float) -> Bools:
    """Whether the flow keeps each profile close to copies that have had some rounds of random play."""
    game, flow = watch.game, rule.flow(watch.game)
    shake = np.random.default_rng(0).random(game.size)
    x = watch.x + np.array([0 * shake, shake, 1 - shake])[:, None] * _SHAKE / (rounds + 1)
    x = normalised(x, game.offsets)
    batch = Batch.of(flow, x.reshape(-1, game.size), watch.batch.fuel.max() + rounds)
    firm = np.ones(len(watch.x), dtype=bool)
    for time in _LOOKS:
        advance(flow, batch, time)
        firm &= np.ptp(batch.states.reshape(x.shape), axis=0).max(axis=1) <= _CLOSE
    return firm & (batch.times >= _LOOKS[-1]).reshape(len(x), -1).all(axis=0)


def _welfare(limit: LimitSet) -> tuple[float, float] | None:
    """A mean over rounds weighs the flow's past by exp(t), so on a cycle it swings for ever."""
    if limit.period is None or limit.sample is None:
        return limit.welfare if limit.kind == Kind.EQUILIBRIUM else None
    welfare = limit.game.player_payoffs(limit.sample).sum(axis=1)
    frequencies = 2 * np.pi * np.fft.rfftfreq(len(welfare), limit.period / len(welfare))
    means = np.fft.irfft(np.fft.rfft(welfare) / (1 + 1j * frequencies), len(welfare))
    return float(means.min()), float(means.max())
