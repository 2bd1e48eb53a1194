"""The components of a game that still meet a theorem's hypotheses, and the hypotheses that theorems share."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.theory.structure.network import Network
from bendixson.theory.structure.setting import Setting

Witness = TypeVar("Witness")

FULL_CHECK = 64, 64
QUICK_CHECK = 6, 4
"""The most dimensions of a component on which exact linear algebra runs, and the most such components."""


class UnmetError(Exception):
    """No component is left. The message names the hypothesis that fails, and where."""


class Scope:
    """A hypothesis that fails at one player takes that player's whole component out of scope."""

    def __init__(self, setting: Setting, players: Bools, thorough: bool) -> None:
        self.setting, self.players, self.thorough = setting, players, thorough
        self.graph, self.name = setting.graph, setting.name
        self.reason: str | None = None

    @property
    def members(self) -> Ints:
        return np.flatnonzero(self.players)

    def require(self, holds: Bools, reason: Callable[[int], str], at: Ints | None = None) -> None:
        """`holds` has an entry for each player, or for each of `at`. `reason` explains one that fails."""
        failing = np.flatnonzero(~holds & (self.players if at is None else self.players[at]))
        if len(failing):
            self.reason = self.reason or reason(int(failing[0]))
            self.players = self.players & ~self.graph.with_any(failing if at is None else at[failing])
            if not self.players.any():
                raise UnmetError(self.reason)

    def require_that(self, holds: bool, reason: str) -> None:
        """A hypothesis on the game as a whole."""
        if not holds:
            raise UnmetError(reason)

    def require_everywhere(self, holds: Bools, reason: Callable[[int], str]) -> None:
        """A hypothesis on every player, for a claim about the game as a whole."""
        if not holds.all():
            raise UnmetError(reason(int(holds.argmin())))

    def require_some(self, holds: Bools, reason: str) -> None:
        """Some player of each component has a property, which `reason` says that none has."""
        self.require(self.graph.with_any(holds), lambda i: f"in the component of {self.name(i)}, {reason}")

    def require_network(self) -> Network:
        if self.setting.network is None:
            raise UnmetError("the game is not a sum of two-player games")
        return self.setting.network

    def require_two_actions(self) -> None:
        counts = self.setting.counts
        self.require(counts <= 2, lambda i: f"{self.name(i)} has {counts[i]} actions")

    def require_every_action(self) -> None:
        self.require_that(
            bool(self.setting.kept.all()), "an action that starts at probability 0 is never learned"
        )

    def require_interaction(self) -> None:
        """Leave out players who neither hear nor are heard, which is no failure if others are left."""
        interacting = self.players & self.graph.with_any(self.graph.listeners)
        self.require_that(bool(interacting.any()), "no player's gains depend on any action")
        self.players = interacting

    def require_one_predecessor(self) -> None:
        """Two actions each, and at most one player who changes each player's gains."""
        self.require_interaction()
        self.require_two_actions()
        degrees = self.graph.indegrees
        self.require(degrees <= 1, lambda i: f"{self.name(i)} has {_count(degrees[i])} predecessors")

    def require_root_cycle(self) -> Network:
        """Rings, with any trees that hang from them."""
        self.require_one_predecessor()
        self.require_some(self.graph.cycle_sizes > 0, "there is no cycle")
        return self.require_network()

    def require_switching_cycle(self) -> None:
        """No player on a root cycle has a weakly dominant action."""
        dominant = self.require_network().weakly_dominant & (self.graph.cycle_sizes > 0)
        self.require(~dominant, lambda i: f"{self.name(i)} has a weakly dominant action")

    def require_short_cycle(self, sign: int) -> None:
        """A root cycle of at most two players whose u u' has this sign. One player alone counts as 1."""
        sizes, paid = self.graph.cycle_sizes, self.setting.couplings.paid
        self.require(sizes <= 2, lambda i: f"{self.name(i)} is on a cycle of {sizes[i]:,} players")
        self.require(
            (self.setting.agreements == sign) | (sizes[paid] == 0),
            lambda k: f"{self.name(paid[k])} and its predecessor have {_other_interests(sign)}",
            at=paid,
        )

    def require_mirrored(self, sign: int) -> Floats:
        """Positive weights that make the couplings symmetric (sign 1) or skew (sign -1). Returns them."""
        couplings, name = self.setting.couplings, self.name

        def mismatch(k: int) -> str:
            paid, against = couplings.paid[k], couplings.against[k]
            if paid == against:
                return f"the game of {name(paid)} against itself is not {'symmetric' if sign > 0 else 'skew'}"
            if self.setting.agreements[k] == 0:
                return f"a switch by {name(against)} changes the gains of {name(paid)}, but not the reverse"
            return f"{name(paid)} and {name(against)} have {_other_interests(sign)}"

        self.require(self.setting.agreements == sign, mismatch, at=couplings.paid)
        balance = self.setting.balance
        self.require(
            ~balance.broken,
            lambda k: (
                f"no weights even out the stakes of {name(couplings.paid[k])} "
                f"against {name(couplings.against[k])} together with all others"
            ),
            at=couplings.paid,
        )
        self.require(
            ~balance.unchecked, lambda i: f"the component of {name(i)} is too large to check exactly"
        )
        return balance.weights

    def require_zero_sum(self) -> Floats:
        """A network whose couplings some positive weights make skew. Returns those."""
        self.require_interaction()
        weights = self.require_mirrored(-1)
        self.require_network()
        return weights

    def require_each(
        self, find: Callable[[Ints], Witness], spared: Bools | None = None, enough: int | None = None
    ) -> list[Witness]:
        """Run `find`, which may raise `UnmetError`, on the players of each small component not `spared`.

        After `enough` witnesses, the other components leave the scope unexamined.
        """
        labels, players = self.graph.components, self.players if spared is None else self.players & ~spared
        most, many = FULL_CHECK if self.thorough else QUICK_CHECK
        small = np.flatnonzero(players & (self.setting.dimensions <= most))
        chosen = np.unique(labels[small])[:many]
        small = small[np.isin(labels[small], chosen)]
        holds, reasons, witnesses = ~players, {}, []
        for label in chosen:
            component = small[labels[small] == label]
            try:
                witnesses.append(find(component))
                holds[component] = True
            except UnmetError as error:
                reasons[label] = str(error)
            if len(witnesses) == enough:
                self.players = self.players & holds
                return witnesses
        limit = f"nothing was checked: exact algebra stops at {most} dimensions and at {many} components"
        self.require(holds, lambda i: f"in the component of {self.name(i)}, {reasons.get(labels[i], limit)}")
        return witnesses


def _other_interests(sign: int) -> str:
    return "opposed interests" if sign > 0 else "common interests"


def _count(number: int) -> str:
    return "two" if number == 2 else f"{number:,}"
