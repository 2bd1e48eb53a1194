"""`lyapunov`: how fast nearby orbits part."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from bendixson.dynamics.defaults import rule_for, start_of
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch, advance
from bendixson.engine.numbers import WIDTH
from bendixson.engine.progress import Progress, reporting
from bendixson.engine.threads import thread_count
from bendixson.limits.tangents import Growth, basis, differentiable, dimension, growth
from bendixson.model.arrays import Floats, by_action
from bendixson.model.errors import InputError, positive, whole
from bendixson.model.game import Game
from bendixson.model.results import Result
from bendixson.model.schedule import Schedule

if TYPE_CHECKING:
    import pandas as pd

WHOLE_UP_TO = 16
"""The dimension up to which the default is the whole spectrum."""
_TRANSIENT, _BLOCKS, _PER_BATCH = 16, 128, 8
"""Blocks of time that are left out, that are measured, and that make one batch for the error."""
_ALL_BLOCKS = _TRANSIENT + _BLOCKS
_TRIAL, _PRECISE = 4e3, 3e-3
"""The units of time in a first run, and the relative error with which no longer one follows."""
_WORK, _SHORTEST, _LONGEST = 2e8, 288.0, 1e5
"""By default a run lasts as many units of time as `_WORK` multiplications allow, within these bounds."""
_ROUGH, _MORE_RUNS = 0.08, 7
"""Chaos may stick to a torus for long. Past this relative error, up to so many more runs follow on."""
_STRETCHES = 4
_TWIN, _PARTED = 1e-10, 0.03
"""How far apart twins begin, and the gap in a probability at which they have parted."""
_FINER = 3.0
"""A flow that claims to be faster takes shorter steps at rest, where only the tangents move."""
_MOST_NUMBERS = 50_000_000
_CLEAR = 3.0
"""Errors by which an exponent must differ from 0 to have a sign."""
_SHOWN = 16


@dataclass(frozen=True, repr=False, eq=False)
class Spectrum(Result):
    """Lyapunov exponents per unit of time or per round, largest first."""

    game: Game = field(repr=False)
    rule: Rule
    exponents: Floats
    """Minus infinity, which JSON shows as null, belongs to a direction that a wall wipes out."""
    errors: Floats
    space: str
    """What the distance between orbits is measured in: "scores" or "probabilities"."""
    dimension: int
    """How many exponents the whole spectrum has."""
    times: Floats
    history: Floats
    """The estimates up to each of `times`: shape (times, exponents)."""
    start: Floats

    def summary(self) -> str:
        count = len(self.exponents)
        which = "The" if count == self.dimension else f"The largest {count} of {self.dimension:,}"
        unit = "round" if self.rule.discrete else "unit of time"
        lines = [
            f"{which} Lyapunov exponents under {self.rule}, in {self.space}, per {unit}, "
            f"to t = {self.times[-1]:.3g}:"
        ]
        for exponent, error in zip(self.exponents[:_SHOWN], self.errors):
            lines.append(
                f"  {exponent: .4g} ± {error:.1g}" if np.isfinite(exponent) else "  -inf (collapses)"
            )
        if count > _SHOWN:
            lines.append(f"  and {count - _SHOWN:,} more")
        if self.exponents[0] > _CLEAR * self.errors[0]:
            lines.append("The largest is positive: nearby orbits part exponentially.")
        elif self.exponents[0] < -_CLEAR * self.errors[0]:
            lines.append("The largest is negative: nearby orbits converge.")
        else:
            lines.append("The largest cannot be told from 0.")
        return "\n".join(lines)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each exponent."""
        import pandas as pd

        return pd.DataFrame({"exponent": self.exponents, "error": self.errors})


def space_of(game: Game, rule: Deterministic) -> str:
    """Whether the rule's state is made of scores or of probabilities."""
    centre = by_action(1 / np.diff(game.offsets), game.offsets)
    return "probabilities" if np.isclose(rule.states(game, centre[None])[0, 0], centre[0]) else "scores"


def lyapunov(
    game: Game,
    rule: Rule | None = None,
    *,
    start: Any = None,
    count: int | str | None = None,
    until: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = None,
) -> Spectrum:
    """The largest Lyapunov exponents of one orbit, from its tangent equations.

    Args:
        count: How many, or "all". By default all if there are at most 16, and else the largest.
        until: The length of the run. Its first ninth is left out as a transient.
    """
    rule = differentiable(rule_for(game, rule), "Lyapunov exponents")
    x, flow = start_of(game, start, seed), rule.flow(game)
    states = rule.states(game, x[None])
    free = dimension(flow, states[0])
    width = _width(count, free, flow.rows)
    vectors, lengths, workers = (
        basis(flow, states[0], width),
        _block_lengths(flow, until, width),
        thread_count(threads),
    )
    fine, chaotic = flow if flow.discrete else flow._replace(speed=_FINER * flow.speed), False
    runs: list[Floats] = []
    shares = width * _STRETCHES <= WIDTH
    if until is not None and shares and (begins := _in_chaos(flow, states, lengths[0])) is not None:
        states, lengths, fine = begins, [lengths[0] / _STRETCHES], flow
    for length in lengths + lengths[-1:] * _MORE_RUNS * (until is None):
        if chaotic and shares:
            states = _stretches(flow, states, length * _ALL_BLOCKS * np.arange(_STRETCHES, dtype=np.float64))
        final = length == lengths[-1]
        with reporting(progress if final and not runs else None, _ALL_BLOCKS, "Following tangents") as report:
            grown = growth(fine, states, vectors, length, _ALL_BLOCKS, workers, report)
        stretches = [*runs, *_logs(grown)]
        rates = _in_order(stretches) / length
        history, errors = rates.cumsum(axis=0) / np.arange(1, _BLOCKS + 1)[:, None], _errors(rates, length)
        rough = _CLEAR * errors[0] < history[-1, 0] < errors[0] / _ROUGH
        if (errors <= _PRECISE * abs(history[-1])).all() or (final and not rough):
            break
        chaotic = history[-1, 0] > errors[0]
        if final:
            runs, states = stretches, grown.states[-1:].copy()
    times = len(stretches) * length * np.arange(_TRANSIENT + 1, _ALL_BLOCKS + 1, dtype=np.float64)
    return Spectrum(game, rule, history[-1].copy(), errors, space_of(game, rule), free, times, history, x)


def _stretches(flow: Flow, state: Floats, times: Floats) -> Floats:
    """Where stretches of an orbit begin. Chaos needs a long run, and they can share the lanes."""
    batch, states = Batch.of(flow, state.copy()), []
    for time in times:
        advance(flow, batch, time)
        states.append(batch.states.copy())
    return np.concatenate(states)


def _in_chaos(flow: Flow, state: Floats, block: float) -> Floats | None:
    """Stretches whose measured blocks make up those of one run, if twins part at the first and the last."""
    if flow.discrete or isinstance(flow.game, Schedule):
        return None
    times = block * (_TRANSIENT + (_BLOCKS * np.arange(_STRETCHES) - _TRANSIENT) / _STRETCHES)

    def parts(state: Floats) -> bool:
        twins = state * (1 + _TWIN * np.random.default_rng(0).normal(size=(2, flow.rows)))
        looks = np.linspace(0.5, 1, 8) * min(_TRANSIENT * block, _TRIAL / flow.speed)
        return bool(np.ptp(record_profiles(flow, Batch.of(flow, twins), looks), axis=0).max() > _PARTED)

    return begins if parts(state) and parts((begins := _stretches(flow, state, times))[-1]) else None


def _logs(grown: Growth) -> Floats:
    """The growth along each stretch, in each block after the transient."""
    if np.isnan(grown.logs).any() or np.isnan(grown.states).any():
        raise InputError("The rule's equation is not finite along this orbit. Check the rule's parameters.")
    return grown.logs[:, _TRANSIENT:]


def _in_order(stretches: list[Floats]) -> Floats:
    """The mean growth in each of `_BLOCKS` successive parts of all stretches, fastest vector first."""
    logs = np.concatenate(stretches).reshape(_BLOCKS, len(stretches), -1).mean(axis=1)
    return logs[:, np.argsort(-logs.mean(axis=0), kind="stable")]


def _width(count: Any, free: int, rows: int) -> int:
    if not free:
        raise InputError("No player can move from this start, so it has no exponents. Give a mixed start.")
    if count is None:
        return free if free <= WHOLE_UP_TO else 1
    width = free if count == "all" else whole(count, 'count, unless it is "all",')
    if width > free:
        raise InputError(f"count is {width}, but this orbit has only {free} exponents. Ask for fewer.")
    if width * rows > _MOST_NUMBERS and width > 1:
        raise InputError(
            f"{width:,} tangent vectors of {rows:,} numbers do not fit in memory. Ask for fewer."
        )
    return width


def _block_lengths(flow: Flow, until: Any, width: int) -> list[float]:
    """By default a short run comes first, since it suffices where the orbit comes to rest."""
    if until is None:
        units = float(np.clip(_WORK / (flow.work * width), _SHORTEST, _LONGEST))
        runs = [_TRIAL, units] if units > 4 * _TRIAL else [units]
        ends = [run / (1 if flow.discrete else flow.speed) for run in runs]
    else:
        ends = [positive(until, "until")]
    if isinstance(flow.game, Schedule):
        if (period := flow.game.period) is None:
            raise InputError(
                "Lyapunov exponents need a schedule that repeats by the clock. Use classify or, if the last "
                "phase lasts for ever, ask about its game."
            )
        return [period * math.ceil(end / _ALL_BLOCKS / period) for end in ends]
    return [math.ceil(end / _ALL_BLOCKS) if flow.discrete else end / _ALL_BLOCKS for end in ends]


def _errors(rates: Floats, length: float) -> Floats:
    """The scatter of batch means, the drift between the halves, and the run's resolution, in quadrature."""
    finite = np.isfinite(rates).all(axis=0)
    batches = np.where(finite, rates, 0.0).reshape(-1, _PER_BATCH, rates.shape[1]).mean(axis=1)
    scatter = batches.std(axis=0, ddof=1) / np.sqrt(len(batches))
    drift = batches.mean(axis=0) - batches[len(batches) // 2 :].mean(axis=0)
    return finite * np.sqrt(scatter**2 + drift**2 + (length * _BLOCKS) ** -2.0)
