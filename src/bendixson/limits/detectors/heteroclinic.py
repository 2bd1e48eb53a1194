"""Heteroclinic cycles and networks through pure profiles, as the forecast of an itinerary finds them."""

import math
from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.equations import Layout, Payment, pay
from bendixson.dynamics.paying import Panels
from bendixson.engine.structs import Fixed, Task, aligned
from bendixson.engine.threads import check_in
from bendixson.limits.detectors.widening import overshooting, planar, widening_by_roots
from bendixson.limits.forecast import CONVERGED, Forecast, forecast_all
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import REMEMBERED, Finding, Watch, grouped
from bendixson.model.arrays import Floats, Ints
from bendixson.model.kinds import Kind

_CLEARANCE = 20.0
"""At each switch, all other gaps must be this many times wider than its blur may move them by."""
_VAST = 1e8
"""The width of gaps, in clearances, from which switches may coincide."""
LENGTHENING, MANY_SWITCHES = math.log(1e6), 2**12
"""On a network, stays must grow by this logarithm in the later half of at least so many switches."""
_BRIEF = 1e-8
"""A stay this much shorter than the time before it is two switches that coincide."""
FAR_OUT, _SHARE_OF_STEPS = 1e5, 0.03
"""We give up on gaps that range over so many blurs, once a window takes this share of the steps left."""
_MOST_SWITCHES, _MOST_WORK = 2**16, 3 * 10**7


def clearance_of(watch: Watch) -> float:
    return _CLEARANCE * watch.rule.blur * (max(1.0, watch.flow.speed) if watch.flow.discrete else 1.0)


def _prepare(watch: Watch, states: Floats, vast: float, closing: bool) -> Forecast:
    game, table = watch.game, watch.flow.table
    rates = watch.rule.rates(game)
    x, v = aligned(watch.flow.features, 1), aligned(game.size, 1)
    layout = Layout(0, game.count, game.offsets, Fixed(0))
    panels = Panels.of(table, table.factors * rates / (table.scale * rates.max()), 1)
    most = min(_MOST_SWITCHES, max(_MOST_WORK // watch.flow.work, 8))
    return Forecast(
        game.offsets,
        game.count,
        np.repeat(np.arange(game.count), np.diff(game.offsets)),
        np.random.default_rng(0).normal(size=game.size),
        Task(pay, Payment(layout, panels, x, v, Fixed(1))),
        x.reshape(-1),
        v.reshape(-1),
        gaps=np.empty(game.size),
        closing=np.empty(game.size),
        leaders=np.empty(game.count, dtype=np.int64),
        marked_gaps=np.empty(game.size),
        marked_leaders=np.empty(game.count, dtype=np.int64),
        moves=np.empty(most, dtype=np.int64),
        log_stays=np.empty(most),
        most_switches=most,
        clearance=clearance_of(watch),
        vast=vast,
        overshoots=int(closing),
        scores=states[:, watch.score_rows].flatten(),
        span=np.zeros(2, dtype=np.int64),
        laps=np.zeros(3 * len(watch.x)),
    )


def _forecast(run: Forecast, watch: Watch, first: int, last: int) -> Floats:
    """The `laps` of all orbits, once those from `first` to `last` are forecast."""
    task, at_once = Task(forecast_all, run), max(1, 50 * _MOST_WORK // (run.most_switches * watch.flow.work))
    for begin in range(first, last, at_once):
        check_in()
        run.span[:] = begin, min(begin + at_once, last)
        task()
    return np.reshape(run.laps, (-1, 3))


def cycling(watch: Watch) -> Iterator[Finding]:
    if not watch.rule.scored or watch.batch.states.min() > -clearance_of(watch):
        return
    widening = overshooting(watch)
    states = np.where(widening[:, None] & watch.fading, NEVER, watch.batch.states)
    run = _prepare(watch, states, _VAST * clearance_of(watch), watch.rule.overshoots)
    laps = _forecast(run, watch, 0, len(watch.x))
    if (endless := np.flatnonzero(laps[:, 0] < 0)).size:
        reason = (
            f"by {watch.when} the orbit passes from one pure profile to another, but in the next "
            f"{run.most_switches:,} switches its itinerary neither ends nor shows stays that grow for good."
        )
        yield from _networks(watch, run, endless, laps[endless], reason)
    if len(found := np.flatnonzero((laps[:, 0] > 0) & ((laps[:, 1] > CONVERGED) | widening))):
        for _, orbits in grouped(found, laps[found][:, [0, 2]].astype(np.float32)):
            yield Finding(orbits, _cycle(watch, run, orbits[0]))


def lengthening(watch: Watch) -> Iterator[Finding]:
    """Laps of a flow that grow by a constant. On a plane, the forecast's closed lap gives the vertices."""
    if not (orbits := np.flatnonzero(widening_by_roots(watch, clearance_of(watch)))).size:
        return
    some = watch.take(orbits)
    run = _prepare(some, some.on_the_face(some.batch.states), math.inf, True)
    closes = (_forecast(run, some, 0, len(orbits))[:, 0] > 0) & planar(some)
    for i in np.flatnonzero(closes).tolist():
        yield Finding(orbits[[i]], _cycle(some, run, i))
    evidence = (
        f"up to {watch.when} the orbit passes from one rest point to another, and each lap is longer than "
        "the last by a constant, so that the gaps between scores grow like the root of the time."
    )
    if not closes.all():
        yield Finding(orbits[~closes], watch.limit(Kind.HETEROCLINIC, evidence))


def escaping(watch: Watch) -> Iterator[Finding]:
    """Orbits that keep nearing the boundary, in many steps and on no cycle that a forecast can find."""
    if watch.rule.scored and len(watch.ranges) == REMEMBERED:
        far = watch.ranges[-1] > np.maximum(FAR_OUT * watch.rule.blur, 2 * watch.ranges[0])
        if (orbits := np.flatnonzero(far & (watch.steps > _SHARE_OF_STEPS * watch.batch.fuel))).size:
            reason = (
                f"up to {watch.when} the orbit comes ever nearer to the boundary, but passes no isolated "
                "rest points at which its stays grow by a factor. It may approach a heteroclinic cycle "
                "whose laps grow more slowly, or one beside players who keep mixing or cycling."
            )
            some = watch.take(orbits)
            run = _prepare(some, some.batch.states, 0.0, False)
            yield from _networks(watch, run, orbits, _forecast(run, some, 0, len(orbits)), reason)


def _networks(watch: Watch, run: Forecast, orbits: Ints, laps: Floats, reason: str) -> Iterator[Finding]:
    """Those of these orbits whose stays grow with no lap. We give up on the others, for this reason."""
    grows = (laps[:, 0] < 0) & (laps[:, 1] > LENGTHENING) & (run.most_switches >= MANY_SWITCHES)
    if grows.any():
        yield Finding(orbits[grows], network(watch, run.most_switches))
    if not grows.all():
        yield Finding(orbits[~grows], watch.limit(Kind.UNDECIDED, reason), final=True)


def network(watch: Watch, switches: int) -> LimitSet:
    evidence = (
        f"from {watch.when} on, the orbit passes from one rest point to another. In a forecast of "
        f"{switches:,} switches its stays grow without bound, and its laps never repeat in proportion."
    )
    return watch.limit(Kind.HETEROCLINIC, evidence)


def _cycle(watch: Watch, run: Forecast, orbit: int) -> LimitSet:
    switches, log_growth, _ = _forecast(run, watch, orbit, orbit + 1)[orbit]
    vertices, leaders = np.zeros((int(switches), watch.game.size)), run.leaders.copy()
    for vertex, action in zip(vertices, run.moves):
        vertex[leaders] = 1.0
        leaders[run.owner[action]] = action
    return cycle_through(watch, vertices, run.log_stays[: len(vertices)], log_growth)


def cycle_through(watch: Watch, vertices: Floats, log_stays: Floats, log_growth: float) -> LimitSet:
    """From one lap. Each earlier lap is a copy of it, shorter by the growth."""
    welfare = watch.game.player_payoffs(vertices).sum(axis=1)
    stays = np.exp(log_stays - log_stays.max())
    past = math.exp(-log_growth) / -math.expm1(-max(log_growth, CONVERGED))
    mean, log_time = welfare @ stays / stays.sum(), log_stays.max() + math.log(stays.sum() * past + 1e-300)
    means, lasting = [], []
    for value, log_stay in zip(welfare, log_stays):
        log_time = np.logaddexp(log_time, log_stay)
        mean += (value - mean) * math.exp(log_stay - log_time)
        means.append(watch.welfare(mean))
        lasting.append(
            log_stay - (log_time if log_growth > CONVERGED else log_stays.max()) > math.log(_BRIEF)
        )
    cycle = vertices[lasting]
    length = next(n for n in range(1, len(cycle) + 1) if np.array_equal(np.roll(cycle, n, axis=0), cycle))
    first = max(range(length), key=lambda i: cycle[i].tolist())
    factor = math.exp(min(log_growth * length / len(cycle), 700))
    longer = f"{factor:.6g} times as long as" if log_growth > CONVERGED else "a fixed time longer than"
    stops = "pure profiles" if (cycle == cycle.round()).all() else "rest points, not all of them pure"
    evidence = (
        f"from {watch.when} on, the gaps between scores follow one itinerary of {stops}, and each lap "
        f"lasts {longer} the one before."
    )
    cycle = np.roll(cycle[:length], -first, axis=0)
    return watch.limit(Kind.HETEROCLINIC, evidence, cycle=cycle, welfare=(min(means), max(means)))
