"""Forecasting the itinerary of an orbit that is near the boundary.

Far out, the gaps between scores move in straight lines, and turn when a gap closes and its action takes
the lead. We follow that flow from the present gaps. A lap of it is a matrix, so if the gaps come back
in the same proportions and larger, they have converged to its leading eigenvector, whose eigenvalue is
real and above 1, and all their iterates stay in the itinerary's cone. If they never come back, yet the
stays grow without bound, the blur of a switch matters ever less, and the orbit nears a network of saddles.
"""

import math

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.rules.responses import TIE
from bendixson.engine.structs import Pointer, Struct, Task, at, inline, perform

CONVERGED = 1e-10
LEAST_GROWTH = 1 + 1e-6
_SHARE_IF_CLOSED = 0.1
"""A lap that closes on a plane has one possible itinerary, so this share of the clearance is enough."""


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
    vast: float
    """Gaps this wide have shown their pattern for so long that switches may coincide."""
    overshoots: int
    """1 if a lap that closes counts too, because something adds to it each time round."""
    scores: Pointer
    span: Pointer
    """The first orbit to forecast, and one past the last."""
    laps: Pointer
    """For each orbit: the switches in a lap (0: none yet, -1: none ever), its growth's log, and its tag.
    With no lap, it is the growth of the longest stay between marks, or 0 if a leader has a twin."""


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
        if abs(run.gaps[action] / widest - run.marked_gaps[action]) > CONVERGED:
            return False
    return True


@inline
def _forecast(run: Forecast, scores: Pointer, lap: Pointer) -> None:
    """Look for a lap by Brent's method: compare with a mark that is moved at doubling intervals."""
    size, widest = run.offsets[run.players], _begin(run, scores)
    vast, unit, log_unit = widest > run.vast, 1.0, 0.0
    since, patience, clearance, log_marked, tags, twins = 0, 0, math.inf, 0.0, 0.0, False
    longest, longest_before, lengthening = -math.inf, math.inf, 0.0
    least = run.clearance * (_SHARE_IF_CLOSED if run.overshoots else 1.0)
    for _ in range(run.most_switches):
        action, stay, twin = _next_switch(run, size, run.clearance / unit + 1e-13 * widest)
        if action < 0 or (stay == 0.0 and since > 0 and run.owner[run.moves[since - 1]] == run.owner[action]):
            return  # The flow ends at this vertex, or it chatters between two actions.
        narrowest, widest, tag = _switch(run, size, action, stay)
        clearance = min(clearance, min(narrowest, widest) * unit * run.closing[action])
        if not widest > 0.0 or (clearance < least and not vast):
            return
        run.moves[since], run.log_stays[since] = action, math.log(stay) + log_unit
        longest = max(longest, run.log_stays[since])
        since, tags, twins = since + 1, tags + tag, twins or twin
        if patience and _has_returned(run, size, widest):
            growth = math.log(widest) + log_unit - log_marked
            # The slower the growth, the more laps add their blur before the gaps outrun it.
            outruns = growth > math.log(LEAST_GROWTH) and (
                vast or min(3 * growth, 1.0) * clearance > run.clearance
            )
            if not twins and (outruns or (run.overshoots and abs(growth) < CONVERGED)):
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
            lengthening = 0.0 if twins else longest - longest_before
            since, patience, log_marked = 0, 2 * patience + 4, math.log(widest) + log_unit
            tags, twins, longest, longest_before = 0.0, False, -math.inf, longest
    lap[0], lap[1] = -1.0 if vast else 0.0, lengthening


def forecast_all(run: Forecast) -> None:
    for orbit in range(run.span[0], run.span[1]):
        _forecast(run, at(run.scores, orbit * run.offsets[run.players]), at(run.laps, 3 * orbit))
