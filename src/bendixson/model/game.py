"""The game: named players and actions over a payoff store."""

import html
import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from bendixson.model import building, contacts, profiles, social
from bendixson.model.arrays import Floats, Ints, by_player, frozen
from bendixson.model.errors import InputError
from bendixson.model.stores import Blocks, Meetings, Tensor

LARGEST_PAYOFF = 1e100
"""For a verb. Squares of payoffs, and of the times that they set, must neither overflow nor vanish."""


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """A finite game. Make one with `normal_form`, `network`, `population`, `social` or `bendixson.load`."""

    store: Tensor | Blocks
    names: Sequence[Hashable]
    """The players' names. A range stands in for a million numbered cells."""
    labels: Sequence[Sequence[str]] | None = None
    """The actions' names: a list per player, one list for all, or None to number them."""
    name: str = ""
    notes: tuple[str, ...] = ()
    """Sentences for the summary, such as how a file was read."""
    start: Floats | None = None
    """A flat profile that the game's source offers as a start. No verb uses it unasked."""
    positions: Floats | None = None
    """Where to draw each player, as an array (players, 2) or (players, 3)."""
    errors: Tensor | Blocks | None = None
    """The standard error of each payoff, laid out like `store`."""

    def __post_init__(self) -> None:
        errors = vars(self.errors).values() if self.errors else ()
        for value in (*vars(self.store).values(), *errors, self.start, self.positions):
            if isinstance(value, np.ndarray):
                frozen(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, tuple(getattr(self, field.name) for field in fields(self))

    @staticmethod
    def normal_form(*payoffs: Any, players: Any = None, actions: Any = None, name: str = "") -> "Game":
        """One tensor per player, each indexed by all players' actions in player order.

        `actions` names the actions: one list for all, a list per player, or a mapping by player.
        """
        return Game(*building.normal_form(payoffs, players, actions), name)

    @staticmethod
    def network(
        edges: Mapping[Any, Any],
        own: Mapping[Any, Any] | None = None,
        *,
        players: Any = None,
        actions: Any = None,
        name: str = "",
    ) -> "Game":
        """A polymatrix game. `edges[player, against]` pays `player` alone, whose actions are its rows.

        `own[player]` is a constant payoff for each action.
        """
        return Game(*building.network(edges, {} if own is None else own, players, actions), name)

    @staticmethod
    def population(payoff: Any, *, actions: Any = None, name: str = "") -> "Game":
        """One population that plays itself."""
        return Game.network({("population", "population"): payoff}, actions=actions, name=name)

    @staticmethod
    def social(
        graph: Any,
        rewards: Any,
        *,
        types: Any = None,
        directed: bool | None = None,
        weight: str | bool | None = None,
        players: Any = None,
        actions: Any = None,
        name: str = "",
    ) -> "Game":
        """Cells that each meet a neighbour with probability proportional to the edge's weight.

        Args:
            graph: A NetworkX graph, a sparse or dense matrix (row meets column), or a network file.
            rewards: One matrix, an array with one per cell, or a mapping by cell or by cell type. A
                population game stands for its matrix, its actions' names and its standard errors.
            types: The cells' types: a node attribute, a mapping by cell, a list, or a two-column table.
            directed: False makes every meeting go both ways. By default the graph decides.
            weight: The edge attribute or column that holds the weights; False ignores weights.
            players: Names for the rows of a matrix.
            actions: Names for the actions.
        """
        if isinstance(graph, str | os.PathLike):
            from bendixson.formats.networks import read_network

            met = read_network(graph, weight, directed)
        elif hasattr(graph, "is_directed"):
            met = contacts.from_networkx(graph, weight, directed)
        else:
            met, players = contacts.from_matrix(graph, players, weight, directed), None
        if players is not None:
            raise InputError("players names the rows of a matrix, and this graph has names of its own.")
        if isinstance(types, str | os.PathLike) and types not in met.attributes and os.path.isfile(types):
            from bendixson.formats.networks import read_types

            types = read_types(types)
        errors = None
        if isinstance(rewards, Game):
            actions = rewards.labels and rewards.labels[0] if actions is None else actions
            if rewards.errors is not None:
                errors = social.meetings(met, social.matrix_of(rewards.errors), types)
            rewards = social.matrix_of(rewards.store)
        store = social.meetings(met, rewards, types)
        labels = social.labels(actions, met.names, store.rewards.shape[1])
        return Game(store, met.names, labels, name, met.notes, positions=met.positions, errors=errors)

    @staticmethod
    def from_dict(document: Mapping[str, Any]) -> "Game":
        """The game that a TOML or JSON file with this content describes."""
        from bendixson.formats.document import from_dict

        return from_dict(document)

    def to_dict(self) -> dict[str, Any]:
        """The content of the game's TOML or JSON file."""
        from bendixson.formats.describing import to_dict

        return to_dict(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game in the format that the suffix names. TOML and JSON keep everything."""
        from bendixson.formats.files import save

        save(self, path)

    @property
    def count(self) -> int:
        """The number of players."""
        return len(self.names)

    @property
    def offsets(self) -> Ints:
        """In a flat profile, player i's actions run from `offsets[i]` to just before `offsets[i + 1]`."""
        return self.store.offsets

    @property
    def stages(self) -> tuple["Game", ...]:
        """The fixed games that are played: this one, or the phases of a `Schedule`."""
        return (self,)

    @property
    def uncertain(self) -> bool:
        """Whether some payoffs have standard errors."""
        return any(stage.errors is not None for stage in self.stages)

    @cached_property
    def players(self) -> tuple[Hashable, ...]:
        return tuple(self.names)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The number of actions of each player."""
        return tuple(np.diff(self.offsets).tolist())

    @cached_property
    def size(self) -> int:
        """The length of a flat profile."""
        return int(self.offsets[-1])

    @cached_property
    def binary(self) -> bool:
        """Whether every player has two actions."""
        return bool((np.diff(self.offsets) == 2).all())

    @cached_property
    def actions(self) -> tuple[tuple[str, ...], ...]:
        """The names of each player's actions."""
        return tuple(self.actions_of(player) for player in range(self.count))

    def actions_of(self, player: int) -> tuple[str, ...]:
        """The names of the actions of the player at this index."""
        if self.labels is None:
            return tuple(map(str, range(self.offsets[player + 1] - self.offsets[player])))
        return tuple(self.labels[player if len(self.labels) > 1 else 0])

    def split(self, x: Any) -> list[Floats]:
        """Cut the last axis of flat profiles by player."""
        if np.shape(x)[-1:] != (self.size,):
            raise InputError(f"A flat profile of this game has {self.size} numbers, not shape {np.shape(x)}.")
        return np.split(np.asarray(x), self.offsets[1:-1], axis=-1)

    def profile(self, profile: Any, what: str = "the profile") -> Floats:
        """A checked flat profile, from any of the forms that a profile may take."""
        return profiles.flatten(profile, self.offsets, self.names, what)

    def action_payoffs(self, x: Floats) -> Floats:
        """The payoff of every action against flat profiles of any leading shape, which are not checked."""
        return self.store.action_payoffs(x.reshape(-1, self.size)).reshape(x.shape)

    def player_payoffs(self, x: Floats) -> Floats:
        """Each player's payoff at flat profiles of any leading shape, which are not checked."""
        return by_player(np.add, x * self.action_payoffs(x), self.offsets)

    def payoffs(self, profile: Any) -> Floats:
        """Each player's expected payoff."""
        return self.player_payoffs(self.profile(profile))

    def summary(self) -> str:
        """The game in a few sentences."""
        counts, store = np.diff(self.offsets), self.store
        fewest, most = counts.min(), counts.max()
        actions = f"{most} actions" if fewest == most else f"{fewest} to {most} actions"
        if isinstance(store, Meetings):
            alone = np.count_nonzero(np.diff(store.indptr) == 0)
            text = f"social game of {self.count:,} cells with {actions} and {len(store.against):,} meetings"
            text += f"; cells with no neighbour, which keep their strategy: {alone:,}" if alone else ""
        elif isinstance(store, Tensor):
            text = f"normal-form game of {self.count} players with {actions}"
        elif self.count == 1:
            text = f"population game with {actions}"
        else:
            text = f"network game of {self.count:,} players with {actions} and {len(store.against):,} edges"
        text += "; the payoffs have standard errors" * (self.errors is not None)
        return " ".join([f"{self.name}: a {text}." if self.name else f"A {text}.", *self.notes])

    def __repr__(self) -> str:
        return f"<Game {self.summary()}>"

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self.summary())}</p>"


def require_game(game: Any) -> None:
    """Refuse a verb's first argument unless it is a game on whose payoffs floats can compute."""
    if not isinstance(game, Game):
        raise InputError(
            f"The first argument must be a Game, not {type(game).__name__}. Files go through load."
        )
    for magnitude in (stage.store.magnitude for stage in game.stages):
        if magnitude and not 1 / LARGEST_PAYOFF <= magnitude <= LARGEST_PAYOFF:
            raise InputError(
                f"The largest payoff has size {magnitude:.3g}, and must lie between {1 / LARGEST_PAYOFF:g} "
                f"and {LARGEST_PAYOFF:g}. Multiply all payoffs by one factor, which only rescales time."
            )
