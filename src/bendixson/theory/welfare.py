"""`welfare`: the sum of the payoffs at the optimum, at equilibria of three kinds, and at worst."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bendixson.model.arrays import Floats, frozen
from bendixson.model.errors import InputError, positive
from bendixson.model.game import Game
from bendixson.model.profiles import pure
from bendixson.model.results import Result
from bendixson.model.stores import Blocks, Tensor
from bendixson.theory.correlated import Distribution, highest, temptations
from bendixson.theory.equilibria.nash import nash
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.equilibria.search import DEFAULT_SECONDS, REGRET_SLACK
from bendixson.theory.minimax import minimax
from bendixson.theory.optimum import network_optimum

if TYPE_CHECKING:
    import pandas as pd

MOST_GAINS = 2**20
"""Pure profiles times actions in all, beyond which correlated equilibria are skipped."""
MOST_PLAYERS = 30
"""A table of payoffs has an axis for each player, even for one that has a single action."""
TITLES = {
    "optimum": "optimum",
    "best_coarse": "best coarse correlated equilibrium",
    "best_correlated": "best correlated equilibrium",
    "best_nash": "best Nash equilibrium",
    "worst_nash": "worst Nash equilibrium",
    "worst_correlated": "worst correlated equilibrium",
    "worst_coarse": "worst coarse correlated equilibrium",
    "price_of_anarchy": "price of anarchy",
}
Outcome = tuple[float, Floats | Distribution] | str
"""A welfare and what attains it, or the reason why it is not known."""


@dataclass(frozen=True, repr=False, eq=False)
class Welfare(Result):
    """Sums of the players' payoffs. A figure that is None has its reason in `skipped`."""

    optimum: float | None
    best_coarse: float | None
    best_correlated: float | None
    best_nash: float | None
    worst_nash: float | None
    worst_correlated: float | None
    worst_coarse: float | None
    price_of_anarchy: float | None
    """The optimum over the worst Nash welfare, if that is known and positive."""
    minimax: Floats
    nash_complete: bool
    """Whether `best_nash` and `worst_nash` range over all equilibria, or only over those that were found."""
    attained: Mapping[str, Floats | Distribution]
    """For each figure, a flat profile or a lottery over pure ones that has this welfare."""
    skipped: Mapping[str, str]

    def summary(self) -> str:
        rows = []
        for name, title in TITLES.items():
            value = getattr(self, name)
            text = f"skipped: {self.skipped[name]}" if value is None else f"{value:.6g}"
            partial = value is not None and name.endswith("nash") and not self.nash_complete
            rows.append((title, text + " among those found; there may be others" * partial))
        rows.insert(-1, ("sum of the minimax values", f"{self.minimax.sum():.6g}"))
        return "\n".join(["Welfare, the sum of the payoffs:", *(f"  {t:<37}{text}" for t, text in rows)])

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each figure."""
        import pandas as pd

        rows = [(name, getattr(self, name), self.skipped.get(name, "")) for name in TITLES]
        return pd.DataFrame(rows, columns=["figure", "value", "skipped"]).set_index("figure")


def welfare(game: Game, *, equilibria: Equilibria | None = None, budget: float = DEFAULT_SECONDS) -> Welfare:
    """The optimum, the range of welfare over each kind of equilibrium, and the price of anarchy.

    Pass the result of `nash` as `equilibria` if you have it. The Nash equilibria, the optimum, and the
    correlated equilibria together may each take `budget` seconds.
    """
    seconds, values = positive(budget, "budget"), minimax(game)
    if equilibria is None:
        equilibria = nash(game, budget=seconds)
    elif not isinstance(equilibria, Equilibria) or equilibria.game.size != game.size:
        raise InputError("equilibria must be what nash returned for this game.")
    tensor = _tensor(game)
    outcomes = {"optimum": _optimum(game, tensor, seconds), **dict(_correlated(game, tensor, seconds))}
    for name, pick in ("best_nash", max), ("worst_nash", min):
        chosen = pick(equilibria, key=lambda equilibrium: equilibrium.welfare, default=None)
        outcomes[name] = (chosen.welfare, chosen.x) if chosen else f"none was found: {equilibria.reason}"
    known = {name: outcome for name, outcome in outcomes.items() if not isinstance(outcome, str)}
    figures = {name: value for name, (value, _) in known.items()}
    skipped = {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, str)}
    if reason := _why_no_price(figures, equilibria):
        skipped["price_of_anarchy"] = reason
    else:
        figures["price_of_anarchy"] = figures["optimum"] / figures["worst_nash"]
    return Welfare(
        **{name: figures.get(name) for name in TITLES},
        minimax=values,
        nash_complete=equilibria.complete,
        attained={name: witness for name, (_, witness) in known.items()},
        skipped=skipped,
    )


def _why_no_price(figures: dict[str, float], equilibria: Equilibria) -> str:
    if "optimum" not in figures:
        return "the optimum is not known"
    if not equilibria.complete:
        return "the list of Nash equilibria is not known to be complete"
    rounding = REGRET_SLACK * max(abs(figures["optimum"]), *(abs(e.payoffs).max() for e in equilibria))
    return "" if figures["worst_nash"] > rounding else "the worst Nash welfare is not positive"


def _tensor(game: Game) -> Tensor | str:
    """The payoffs at every pure profile, or the reason why they are not tabulated."""
    store = game.store
    if isinstance(store, Tensor):
        return store
    if len(store.populations):
        return "a population or a cell meets itself, so a mediator has no pure profiles to draw"
    if game.count > MOST_PLAYERS or math.prod(game.shape) * game.size > MOST_GAINS:
        return "the game has too many pure profiles"
    return store.tabulated()


def _optimum(game: Game, tensor: Tensor | str, seconds: float) -> Outcome:
    x: Floats | str
    if isinstance(tensor, Tensor):
        x = pure(np.array(np.unravel_index(tensor.tensors.sum(axis=0).argmax(), game.shape)), game.offsets)
    else:
        assert isinstance(game.store, Blocks)
        x = network_optimum(game, game.store, seconds)
    return x if isinstance(x, str) else (float(game.player_payoffs(x).sum()), frozen(x))


def _correlated(game: Game, tensor: Tensor | str, seconds: float) -> Iterator[tuple[str, Outcome]]:
    if isinstance(tensor, Tensor) and tensor.tensors[0].size * game.size > MOST_GAINS:
        tensor = "the game has too many pure profiles"
    for kind in "coarse", "correlated":
        if isinstance(tensor, str):
            yield from ((f"{end}_{kind}", tensor) for end in ("best", "worst"))
            continue
        total, deviations = tensor.tensors.sum(axis=0), temptations(tensor, kind == "coarse")
        for name, sign in (f"best_{kind}", 1), (f"worst_{kind}", -1):
            if (lottery := highest(sign * total, deviations, seconds / 4)) is None:
                yield name, "the linear program was not solved within its budget"
            else:
                yield name, (float(total[tuple(lottery.profiles.T)] @ lottery.probabilities), lottery)
