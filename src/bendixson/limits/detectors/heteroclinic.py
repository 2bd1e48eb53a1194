"""Heteroclinic cycles through pure profiles.

Far out, the gaps between scores move in straight lines, and turn when a gap closes and its action takes
the lead. We follow that flow from the present gaps. A lap of it is a matrix, so if the gaps come back
in the same proportions and larger, they have converged to its leading eigenvector, whose eigenvalue is
real and above 1, and all their iterates stay in the itinerary's cone.
"""

import math
from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.equations import Layout, Payment, pay
from bendixson.dynamics.panels import Panels
from bendixson.engine.structs import Fixed, Pointer, Struct, Task, aligned, at, inline, perform
from bendixson.engine.threads import check_in
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import REMEMBERED, TIE, Finding, Watch, grouped
from bendixson.model.arrays import Bools, Floats
from bendixson.model.kinds import Kind

_CLEARANCE = 20.0
"""At each switch, all other gaps must be this many times wider than its blur may move them by."""
_VAST = 1e8
"""Gaps this many clearances wide have shown their pattern for so long that switches may coincide."""
_CONVERGED = 1e-10
_LEAST_GROWTH = 1 + 1e-6
_SCATTER = 0.2
"""Where laps grow only by overshooting, gaps grow like the root of the time, to within this in a window."""
_BRIEF = 1e-8
"""A stay this much shorter than the time before it is two switches that coincide."""
_MOST_SWITCHES, _MOST_WORK = 2**16, 3 * 10**7


class Forecast(Struct):
    """Payoffs are rates of scores, in units of the speed. `gaps` are in units of `exp(log_unit)`."""

    offsets: Pointer
    players: int
    owner: Pointer
    """The player of each action."""
    tags: Pointer
    """A random number for each action, to tell itineraries apart."""
    pay: Task
    x: Pointer
    v: Pointer
    gaps: Pointer
    closing: Pointer
    leaders: Pointer
    marked_gaps: Pointer
    marked_leaders: Pointer
    """The gaps, as shares of the widest, and the leaders at the switch that later ones are compared with."""
    moves: Pointer
    log_stays: Pointer
    """For each switch since the marked one: the action that took the lead, and the stay before that."""
    most_switches: int
    clearance: float
    overshoots: int
    """1 if a lap that closes counts too, because the rule adds to it each time round."""
    scores: Pointer
    span: Pointer
    """The first orbit to forecast, and one past the last."""
    laps: Pointer
    """For each orbit: the switches in a lap (0: none yet, -1: none ever), the log of its growth, and its tag."""


@inline
def _begin(run: Forecast, scores: Pointer) -> float:
    """Take up an orbit's scores, and return the widest gap. Gaps out of reach are infinite."""
    widest = 0.0
    for player in range(run.players):
        leader = run.offsets[player]
        for action in range(run.offsets[player], run.offsets[player + 1]):
            leader = action if scores[action] > scores[leader] else leader
        run.leaders[player] = leader
        for action in range(run.offsets[player], run.offsets[player + 1]):
            run.x[action] = action == leader
            run.gaps[action] = scores[leader] - scores[action] if scores[action] > NEVER else math.inf
            widest = run.gaps[action] if widest < run.gaps[action] < math.inf else widest
    return widest


@inline
def _next_switch(run: Forecast, size: int, tiny: float) -> tuple[int, float, bool]:
    """The action that next takes the lead, or -1; the stay until then; and whether a leader has a twin."""
    perform(run.pay)
    first, stay, twin = -1, math.inf, False
    for action in range(size):
        leader = run.leaders[run.owner[action]]
        rate = run.v[action] - run.v[leader]
        run.closing[action] = rate = rate if abs(rate) > TIE else 0.0
        twin |= rate == 0.0 and action != leader and run.gaps[action] < tiny
        if rate > 0.0 and run.gaps[action] < stay * rate:
            first, stay = action, run.gaps[action] / rate
    return first, stay, twin


@inline
def _switch(run: Forecast, size: int, action: int, stay: float) -> tuple[float, float, float]:
    """Go to a switch and make it. Return the narrowest other gap, the widest, and the vertex's tag."""
    player, narrowest, widest, tag = run.owner[action], math.inf, 0.0, 0.0
    for other in range(size):
        gap = run.gaps[other] - stay * run.closing[other]
        run.gaps[other] = gap = gap if gap > 0.0 and other != action else 0.0
        tag += run.tags[other] * run.x[other]
        widest = gap if widest < gap < math.inf else widest
        narrowest = gap if gap < narrowest and other != action and not run.x[other] else narrowest
    run.x[run.leaders[player]], run.x[action] = 0.0, 1.0
    run.leaders[player] = action
    return narrowest, widest, tag * tag * (1.0 + tag * tag)


@inline
def _has_returned(run: Forecast, size: int, widest: float) -> bool:
    for player in range(run.players):
        if run.leaders[player] != run.marked_leaders[player]:
            return False
    for action in range(size):
        if abs(run.gaps[action] / widest - run.marked_gaps[action]) > _CONVERGED:
            return False
    return True


@inline
def _forecast(run: Forecast, scores: Pointer, lap: Pointer) -> None:
    """Look for a lap by Brent's method: compare with a mark that is moved at doubling intervals."""
    size, widest = run.offsets[run.players], _begin(run, scores)
    vast, unit, log_unit = widest > _VAST * run.clearance, 1.0, 0.0
    since, patience, clearance, log_marked, tags, twins = 0, 0, math.inf, 0.0, 0.0, False
    for _ in range(run.most_switches):
        action, stay, twin = _next_switch(run, size, run.clearance / unit + 1e-13 * widest)
        if action < 0 or (stay == 0.0 and since > 0 and run.owner[run.moves[since - 1]] == run.owner[action]):
            return  # The flow ends at this vertex, or it chatters between two actions.
        narrowest, widest, tag = _switch(run, size, action, stay)
        clearance = min(clearance, min(narrowest, widest) * unit * run.closing[action])
        if not widest > 0.0 or (clearance < run.clearance and not vast):
            return
        run.moves[since], run.log_stays[since] = action, math.log(stay) + log_unit
        since, tags, twins = since + 1, tags + tag, twins or twin
        if patience and _has_returned(run, size, widest):
            growth = math.log(widest) + log_unit - log_marked
            # The slower the growth, the more laps add their blur before the gaps outrun it.
            outruns = growth > math.log(_LEAST_GROWTH) and (vast or 3 * growth * clearance > run.clearance)
            if not twins and (outruns or (run.overshoots and abs(growth) < _CONVERGED)):
                lap[0], lap[1], lap[2] = since, growth, tags
            return
        if widest > 1e50:
            for other in range(size):
                run.gaps[other] /= widest
            unit, log_unit, widest = unit * widest, log_unit + math.log(widest), 1.0
        if since >= patience:
            for other in range(size):
                run.marked_gaps[other] = run.gaps[other] / widest
            for player in range(run.players):
                run.marked_leaders[player] = run.leaders[player]
            since, patience, log_marked, tags, twins = (
                0,
                2 * patience + 4,
                math.log(widest) + log_unit,
                0.0,
                False,
            )
    lap[0] = -1.0 if vast else 0.0


def _forecast_all(run: Forecast) -> None:
    for orbit in range(run.span[0], run.span[1]):
        _forecast(run, at(run.scores, orbit * run.offsets[run.players]), at(run.laps, 3 * orbit))


def _prepare(watch: Watch, clearance: float, states: Floats) -> Forecast:
    game, table = watch.game, watch.flow.table
    rates = watch.rule.rates(game)
    x, v = aligned(watch.flow.features, 1), aligned(game.size, 1)
    layout = Layout(0, game.count, game.offsets, Fixed(0))
    panels = Panels.of(table, table.factors * rates / (table.scale * rates.max()))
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
        clearance=clearance,
        overshoots=int(watch.rule.overshoots),
        scores=states[:, watch.score_rows].flatten(),
        span=np.zeros(2, dtype=np.int64),
        laps=np.zeros(3 * len(watch.x)),
    )


def cycling(watch: Watch) -> Iterator[Finding]:
    if not watch.rule.scored:
        return
    clearance = _CLEARANCE * watch.rule.blur * (max(1.0, watch.flow.speed) if watch.flow.discrete else 1.0)
    if watch.batch.states.min() > -clearance:
        return
    widening = _widening(watch)
    run = _prepare(watch, clearance, np.where(widening[:, None] & watch.fading, NEVER, watch.batch.states))
    task = Task(_forecast_all, run)

    def forecast(first: int, last: int) -> None:
        check_in()
        run.span[:] = first, last
        task()

    at_once = max(1, 50 * _MOST_WORK // (run.most_switches * watch.flow.work))
    for first in range(0, len(watch.x), at_once):
        forecast(first, min(first + at_once, len(watch.x)))
    laps = run.laps.reshape(-1, 3)
    if (endless := np.flatnonzero(laps[:, 0] < 0)).size:
        reason = (
            f"by {watch.when} the orbit passes from one pure profile to another, with ever longer stays, but "
            f"in the next {run.most_switches:,} switches its itinerary neither repeats nor ends. It may "
            "approach a heteroclinic network that holds no attracting cycle."
        )
        yield Finding(endless, watch.limit(Kind.UNDECIDED, reason), final=True)
    if len(found := np.flatnonzero((laps[:, 0] > 0) & ((laps[:, 1] > _CONVERGED) | widening))):
        for _, orbits in grouped(found, laps[found][:, [0, 2]].astype(np.float32)):
            forecast(orbits[0], orbits[0] + 1)
            yield Finding(orbits, _cycle(watch, run, int(laps[orbits[0], 0]), laps[orbits[0], 1]))


def _widening(watch: Watch) -> Bools:
    """Orbits that overshoot their way out of a face of two dimensions, in many laps to a window."""
    if not watch.rule.overshoots or len(watch.ranges) < REMEMBERED:
        return np.zeros(len(watch.x), dtype=bool)
    fading, growth = watch.fading[:, watch.score_rows], watch.ranges[1:] / (watch.ranges[:-1] + 1e-300)
    planar = (watch.reachable & ~fading).sum(axis=1) == watch.game.count + 2
    return planar & (watch.falling | ~fading).all(axis=1) & (abs(growth - 2**0.5) < _SCATTER).all(axis=0)


def _cycle(watch: Watch, run: Forecast, switches: int, log_growth: float) -> LimitSet:
    """The lap that was forecast last. Each earlier lap is a copy of it, shorter by the growth."""
    game, leaders = watch.game, run.leaders.copy()
    moves, log_stays = run.moves[:switches], run.log_stays[:switches]
    vertices: Floats = np.zeros((switches, game.size))
    for vertex, action in zip(vertices, moves):
        vertex[leaders] = 1.0
        leaders[run.owner[action]] = action
    welfare = game.player_payoffs(vertices).sum(axis=1)
    stays = np.exp(log_stays - log_stays.max())
    past = math.exp(-log_growth) / -math.expm1(-max(log_growth, _CONVERGED))
    mean, log_time = welfare @ stays / stays.sum(), log_stays.max() + math.log(stays.sum() * past + 1e-300)
    means, lasting = [], []
    for value, log_stay in zip(welfare, log_stays):
        log_time = np.logaddexp(log_time, log_stay)
        mean += (value - mean) * math.exp(log_stay - log_time)
        means.append(watch.welfare(mean))
        lasting.append(
            log_stay - (log_time if log_growth > _CONVERGED else log_stays.max()) > math.log(_BRIEF)
        )
    cycle = vertices[lasting]
    length = next(n for n in range(1, len(cycle) + 1) if np.array_equal(np.roll(cycle, n, axis=0), cycle))
    first = max(range(length), key=lambda i: cycle[i].tolist())
    factor = math.exp(min(log_growth * length / len(cycle), 700))
    longer = f"{factor:.6g} times as long as" if log_growth > _CONVERGED else "some rounds longer than"
    evidence = (
        f"from {watch.when} on, the gaps between scores follow one itinerary of pure profiles, and each lap "
        f"lasts {longer} the one before."
    )
    cycle = np.roll(cycle[:length], -first, axis=0)
    return watch.limit(Kind.HETEROCLINIC, evidence, cycle=cycle, welfare=(min(means), max(means)))
