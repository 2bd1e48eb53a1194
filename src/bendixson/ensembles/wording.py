"""Limit sets and their shares, in a line each."""

from bendixson.ensembles.grouping import Family, centre
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

SHOWN = 12
"""The most entries that a summary lists."""
_SHOWN_PLAYERS = 8
_NAMES = {
    Kind.EQUILIBRIUM: ("equilibrium", "equilibria"),
    Kind.PERIODIC: ("periodic orbit", "periodic orbits"),
    Kind.HETEROCLINIC: ("heteroclinic cycle", "heteroclinic cycles"),
    Kind.TORUS: ("torus", "tori"),
    Kind.CHAOTIC: ("chaos", "chaotic orbits"),
    Kind.UNDECIDED: ("undecided", "undecided"),
}


def span(values: tuple[float, float], digits: int = 4) -> str:
    low, high = (f"{value + 0.0:.{digits}g}" for value in values)
    return low if low == high else f"{low} to {high}"


def share(estimate: float, interval: Floats) -> str:
    return f"{estimate:6.1%} ({interval[0]:.1%} to {interval[1]:.1%})"


def _where(game: Game, low: Floats, high: Floats) -> str:
    """The actions that the first few players play, with their probabilities unless they are pure."""
    strategies = []
    for player in range(min(game.count, _SHOWN_PLAYERS)):
        own = slice(game.offsets[player], game.offsets[player + 1])
        ranges = zip(game.actions_of(player), low[own].round(4), high[own].round(4))
        played = [
            name if least == 1 else f"{name} {span((least, most), 3)}" for name, least, most in ranges if most
        ]
        strategies.append(", ".join(played[:SHOWN]) + ", ..." * (len(played) > SHOWN))
    return f"({' | '.join(strategies)}{' | ...' * (game.count > _SHOWN_PLAYERS)})"


def phrase(limit: LimitSet, family: Family | None = None) -> str:
    """A limit set, or a family of them, in a few words."""
    one, many = _NAMES[limit.kind]
    if centre(limit) is None:
        return one
    if limit.cycle is not None:
        return f"{one} through {len(limit.cycle)} vertices"
    name, ranges = f"family of {many}" if family else one, family or Family.of(limit)
    if limit.kind == Kind.EQUILIBRIUM:
        return f"{name} {_where(limit.game, ranges.low, ranges.high)}"
    figures = {
        "period": ranges.period and span(ranges.period),
        "amplitude": ranges.amplitude and span(ranges.amplitude, 2),
        "Lyapunov exponent": limit.kind == Kind.CHAOTIC and ranges.lyapunov and span(ranges.lyapunov, 2),
    }
    return ", ".join([name, *(f"{title} {text}" for title, text in figures.items() if text)])
