"""Limit sets and their shares, in a line each."""

import re

from bendixson.ensembles.grouping import PLAYED, SHOWN_PLAYERS, Family, centre, is_pooled
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.pooling import pooled
from bendixson.model.wording import action_title

SHOWN = 12
"""The most entries that a summary lists."""
_NUMBERED = re.compile(r"action \d+")
NAMES = {
    Kind.EQUILIBRIUM: ("equilibrium", "equilibria"),
    Kind.PERIODIC: ("periodic orbit", "periodic orbits"),
    Kind.HETEROCLINIC: ("heteroclinic cycle", "heteroclinic cycles"),
    Kind.TORUS: ("torus", "tori"),
    Kind.CHAOTIC: ("chaos", "chaotic orbits"),
    Kind.UNDECIDED: ("undecided", "undecided"),
}
"""Of one limit set, and of several."""


def span(values: tuple[float, float], digits: int = 4) -> str:
    return _range(*(f"{value + 0.0:.{digits}g}" for value in values))


def _range(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def bounds(interval: Floats) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"


def share(estimate: float, interval: Floats) -> str:
    return f"{estimate:6.1%} ({bounds(interval)})"


def _rounded(probability: float) -> str:
    if probability <= PLAYED:
        return "0"
    return "almost 1" if 0.9995 <= probability < 1 - PLAYED else f"{probability:.3g}"


def _probability(least: float, most: float) -> str:
    return _range(_rounded(least), _rounded(most))


def _strategy(game: Game, player: int, low: Floats, high: Floats) -> str:
    """A pure action by its name. Otherwise, the probabilities of those that are played."""
    own = slice(game.offsets[player], game.offsets[player + 1])
    names = list(map(action_title, game.actions_of(player)))
    played = [entry for entry in zip(names, low[own], high[own]) if entry[2] > PLAYED]
    if len(played) == 1:
        return played[0][0]
    if game.labels is None and len(names) <= SHOWN:
        return ", ".join(map(_probability, low[own], high[own]))
    listed = (f"{name}{':' * name[-1:].isdecimal()} {_probability(*ends)}" for name, *ends in played[:SHOWN])
    return ", ".join(listed) + ", ..." * (len(played) > SHOWN)


def _where(game: Game, low: Floats, high: Floats) -> str:
    """The strategies of the first few players, or the mean of many cells."""
    if is_pooled(game):
        return f"(mean of the cells: {_strategy(game, 0, pooled(game, low), pooled(game, high))})"
    strategies = [_strategy(game, player, low, high) for player in range(min(game.count, SHOWN_PLAYERS))]
    if 2 < game.count <= SHOWN_PLAYERS and len(set(strategies)) == 1:
        return f"(each player: {strategies[0]})"
    text = " | ".join(strategies) + " | ..." * (game.count > SHOWN_PLAYERS)
    if game.count > 1 and all(_NUMBERED.fullmatch(strategy) for strategy in strategies):
        return f"(actions {text.replace('action ', '')})"
    return f"({text})"


def phrase(limit: LimitSet, family: Family | None = None, plural: bool = True) -> str:
    """A limit set, or a family of them, in a few words."""
    one, many = NAMES[limit.kind]
    if centre(limit) is None:
        return f"{one} or network" if limit.kind == Kind.HETEROCLINIC else one
    if limit.cycle is not None:
        return f"{one} through {len(limit.cycle)} vertices"
    name, ranges = f"family of {many}" if family and plural else one, family or Family.of(limit)
    if limit.kind == Kind.EQUILIBRIUM:
        return f"{name} {_where(limit.game, ranges.low, ranges.high)}"
    figures = {
        "period": ranges.period and span(ranges.period),
        "amplitude": ranges.amplitude and span(ranges.amplitude, 2),
        "Lyapunov exponent": limit.kind == Kind.CHAOTIC and ranges.lyapunov and span(ranges.lyapunov, 2),
    }
    return ", ".join([name, *(f"{title} {text}" for title, text in figures.items() if text)])
