"""What lists of profiles share, such as those of equilibria and of rest points."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from bendixson.model.arrays import Floats
from bendixson.model.game import Game
from bendixson.model.results import Result
from bendixson.model.wording import remainder

if TYPE_CHECKING:
    import pandas as pd

Entry = TypeVar("Entry")
SHOWN = 12
"""A summary lists at most this many profiles, and this many players of each."""


def describe(game: Game, x: Sequence[Any] | Floats) -> str:
    """A profile in a line: the actions that each player uses, with their probabilities."""
    strategies = []
    for player in range(min(game.count, SHOWN)):
        used = [(a, p) for a, p in zip(game.actions_of(player), x[game.offsets[player] :]) if p > 0]
        mixture = ", ".join(f"{a}: {p}" if isinstance(p, Fraction) else f"{a}: {p:.6g}" for a, p in used)
        strategies.append(f"{game.names[player]} plays {used[0][0] if len(used) == 1 else f'({mixture})'}")
    return "; ".join(strategies + ["..."] * (game.count > SHOWN))


def listing(heading: str, entries: Sequence[Result]) -> str:
    """A heading over the first few entries, numbered."""
    lines = [f"{index:>3}  {entry.summary()}" for index, entry in enumerate(entries[:SHOWN])]
    return "\n".join([heading, *lines, *remainder(len(entries), SHOWN, "     and {} more")])


def profile_table(game: Game, profiles: Sequence[Floats], **columns: Any) -> "pd.DataFrame":
    """A row for each profile, with a column for each action and then the given ones."""
    import pandas as pd

    names = [f"{name}:{action}" for name, actions in zip(game.names, game.actions) for action in actions]
    return pd.DataFrame(np.reshape(profiles, (-1, game.size)), columns=names).assign(**columns)


class Listed(Result, Sequence[Entry]):
    """A result that is also a sequence."""

    @property
    def _entries(self) -> Sequence[Entry]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | Sequence[Entry]:
        return self._entries[index]
