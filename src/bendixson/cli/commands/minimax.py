from dataclasses import dataclass
from typing import Any

import bendixson as bx
from bendixson.model.wording import remainder

_SHOWN = 30


@dataclass(frozen=True)
class _Values:
    """The library's plain array, with the players' names."""

    players: Any
    values: list[float]

    def summary(self) -> str:
        lines = [f"  {name}: {value:.6g}" for name, value in zip(self.players, self.values[:_SHOWN])]
        more = remainder(len(self.values), _SHOWN, "  and {} more")
        return "\n".join([f"Minimax values, which sum to {sum(self.values):.6g}:", *lines, *more])

    def to_dict(self) -> dict[str, Any]:
        from bendixson.model.results import plain

        return {"players": plain(self.players), "minimax": self.values}

    def to_pandas(self) -> Any:
        import pandas as pd

        return pd.DataFrame(self.to_dict())


def minimax(game: "bx.Game") -> _Values:
    """Give the payoff that each player can guarantee, against opponents who may correlate."""
    return _Values(game.names, bx.minimax(game).tolist())
