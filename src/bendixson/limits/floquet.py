"""`floquet`: the multipliers of a periodic orbit."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bendixson.dynamics.defaults import rule_for, start_of
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.recording import record_profiles
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.running import Batch
from bendixson.limits.labelling import TOLERANCE, label
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.lyapunov import space_of
from bendixson.limits.tangents import Carried, basis, differentiable, dimension
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, positive
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.results import Result

if TYPE_CHECKING:
    import pandas as pd

MOST_MULTIPLIERS = 2_000
_CLOSED, _MOST_LAPS = 1e-7, 4096
"""The mismatch after one lap that is allowed, and the laps that a rule's memory may take to get there."""
_NEUTRAL = 1e-3
"""How far from 1 the modulus of a neutral multiplier may be. A double one splits by the root of the error."""
_SHOWN = 16


@dataclass(frozen=True, repr=False, eq=False)
class Floquet(Result):
    """What one lap of a periodic orbit does to small changes within its face."""

    game: Game = field(repr=False)
    rule: Rule
    multipliers: NDArray[np.complex128]
    """Largest modulus first. In continuous time one of them, along the orbit, is 1."""
    period: float
    stability: str
    """One of "attracting", "neutral" and "unstable"."""
    space: str
    limit: LimitSet

    @property
    def exponents(self) -> Floats:
        """The Lyapunov exponents of the orbit."""
        with np.errstate(divide="ignore"):
            return np.log(abs(self.multipliers)) / self.period

    def summary(self) -> str:
        shown = [value if abs(value.imag) > 1e-9 else value.real for value in self.multipliers[:_SHOWN]]
        listed = ", ".join(f"{value:.6g}" for value in shown) + ", ..." * (len(self.multipliers) > _SHOWN)
        return (
            f"The periodic orbit of period {self.period:.7g} under {self.rule} is {self.stability}.\n"
            f"Its Floquet multipliers are {listed}."
        )

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each multiplier."""
        import pandas as pd

        values = self.multipliers
        return pd.DataFrame({"real": values.real, "imaginary": values.imag, "modulus": abs(values)})


def floquet(
    game: Game, rule: Rule | None = None, *, start: Any = None, seed: int = 0, budget: float = 1.0
) -> Floquet:
    """The Floquet multipliers of the periodic orbit that a start lies on or approaches."""
    rule = differentiable(rule_for(game, rule), "Floquet multipliers")
    if len(game.stages) > 1:
        raise InputError("Floquet multipliers need payoffs that stay fixed. On a schedule, use lyapunov.")
    x, flow = start_of(game, start, seed), rule.flow(game, TOLERANCE)
    if flow.rows - game.count > MOST_MULTIPLIERS:
        raise InputError(f"This game has over {MOST_MULTIPLIERS:,} multipliers. Use lyapunov with a count.")
    limits, (index,) = label(game, rule, x[None], budget=positive(budget, "budget"))
    limit = limits[index]
    if limit.kind != Kind.PERIODIC or limit.sample is None or limit.period is None:
        raise InputError(f"Floquet multipliers need a periodic orbit. {limit.verdict()} Try lyapunov.")
    state = _on_the_orbit(flow, rule.states(game, limit.sample[:1].clip(0, 1)), limit.period)
    vectors = basis(flow, state[0], dimension(flow, state[0]))
    carried = Carried.of(flow, state, vectors)
    carried.advance(limit.period)
    if not np.isfinite(carried.tangents).all():
        raise InputError("The multipliers of this orbit are too large for floats. Use lyapunov.")
    values = np.linalg.eigvals(carried.tangents[0] @ vectors).astype(complex)
    values = values[np.argsort(-abs(values), kind="stable")]
    stability = _stability(values, flow.discrete)
    return Floquet(game, rule, values, limit.period, stability, space_of(game, rule), replace(limit, start=x))


def _on_the_orbit(flow: Flow, state: Floats, period: float) -> Floats:
    """A profile on the orbit says nothing of a rule's memory, which takes some laps to fill."""
    laps = 1
    while laps <= _MOST_LAPS:
        batch = Batch.of(flow, state.copy())
        x = record_profiles(flow, batch, period * np.array([laps - 1.0, laps]))[0]
        if abs(x[1] - x[0]).max() <= _CLOSED:
            return state if flow.equation.depth == 1 and laps == 1 else batch.states
        laps *= 4
    raise InputError("The orbit does not close well enough for Floquet multipliers. Use lyapunov.")


def _stability(multipliers: NDArray[np.complex128], discrete: bool) -> str:
    across = multipliers if discrete else np.delete(multipliers, abs(multipliers - 1).argmin())
    largest = abs(across).max(initial=0.0)
    return "unstable" if largest > 1 + _NEUTRAL else "attracting" if largest < 1 - _NEUTRAL else "neutral"
