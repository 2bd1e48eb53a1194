"""What detectors see: orbits at the end of a window of time. Each window is twice as long as the last."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bendixson.dynamics.choices import NEVER
from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.flows import Flow
from bendixson.dynamics.linear import in_scores
from bendixson.dynamics.pursuit import fixed_step
from bendixson.dynamics.rules.responses import TIE as TIE
from bendixson.dynamics.rules.scores import as_gaps
from bendixson.dynamics.running import Batch
from bendixson.dynamics.sections import Plane, Surveyed
from bendixson.limits.limit_set import LimitSet
from bendixson.model.arrays import (
    Bools,
    Floats,
    Ints,
    by_action,
    by_player,
    is_highest,
)
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

_UNSEEN = 40.0
"""A gap in log-probabilities beyond which an action adds nothing to a sum of floats."""
_CHATTER = 5.0
"""Mean steps shorter than this many fixed steps may be mostly fixed ones."""
REMEMBERED = 4
"""How many windows' ranges are kept."""


class Finding(NamedTuple):
    """The limit of some orbits of a watch, by their places in it. If undecided, it is a reason to go on."""

    orbits: Ints
    limit: LimitSet
    final: bool = False
    """Whether an undecided orbit is not worth following further."""


@dataclass(frozen=True)
class Watch:
    rule: Deterministic
    flow: Flow
    batch: Batch
    x: Floats
    """The present profiles."""
    lows: Floats
    highs: Floats
    """The range of each row of the state in the last windows, oldest first: shape (windows, orbits, rows)."""
    ends: Floats
    """The states as the last window left them, with scores as gaps to their leader."""
    widest: Floats
    """The widest range that a row of each orbit ever had in one window."""
    steps: Floats
    """The steps that each orbit took in the last window."""
    length: float = 0.0
    """The last window's length in time."""
    section: Surveyed | None = None
    """The last window's returns to a section, if it had one."""

    def take(self, which: Any) -> "Watch":
        section = self.section and Surveyed(*(part[which] for part in self.section))
        x, lows, highs = self.x[which], self.lows[:, which], self.highs[:, which]
        rest = self.ends[which], self.widest[which], self.steps[which], self.length, section
        return Watch(self.rule, self.flow, self.batch.take(which), x, lows, highs, *rest)

    def after(self, window: Surveyed, x: Floats, steps: Floats, length: float) -> "Watch":
        """The watch once its batch has gone through another window."""
        low, high = np.minimum(window.low, self.ends), np.maximum(window.high, self.ends)
        lows, highs = (
            np.concatenate([kept[1 - REMEMBERED :], new[None]])
            for kept, new in ((self.lows, low), (self.highs, high))
        )
        widest = np.maximum(self.widest, (high - low).max(axis=1))
        kept = lows, highs, self.settled_states(), widest, steps, length, window
        return Watch(self.rule, self.flow, self.batch, x, *kept)

    def settled_states(self) -> Floats:
        """A copy of the present states, with scores as gaps to their leader."""
        states = self.batch.states.copy()
        if self.in_scores:
            states[:, self.score_rows] = as_gaps(self.game, states[:, self.score_rows])
        return states

    def limit(self, kind: Kind, evidence: str, **fields: Any) -> LimitSet:
        return LimitSet(self.game, self.rule, kind, evidence, time=float(self.batch.times.max()), **fields)

    @property
    def game(self) -> Game:
        return self.flow.game

    @property
    def when(self) -> str:
        return f"t = {self.batch.times.max():.3g}"

    @property
    def span(self) -> float:
        """The last window's length, in units of the inverse speed."""
        return self.length * self.flow.speed

    @property
    def in_scores(self) -> bool:
        return in_scores(self.rule, self.flow)

    @property
    def resolved(self) -> Bools:
        """Whether each orbit's last steps were too long to be the chatter of a jumping field."""
        return (self.flow.equation.stepper is None) | (
            self.length > _CHATTER * fixed_step(self.flow) * self.steps
        )

    @cached_property
    def score_rows(self) -> Any:
        """Under a scored rule, the row of the state that holds each action's score."""
        return slice(None) if self.flow.equation.depth == 1 else self.flow.leading_rows

    @cached_property
    def reachable(self) -> Bools:
        """The actions that the rule can ever play: shape (orbits, size)."""
        if self.rule.scored:
            return self.batch.states[:, self.score_rows] > NEVER
        return np.ones(self.x.shape, dtype=bool)

    @cached_property
    def fading(self) -> Bools:
        """Rows of scores that fall behind for good, by no less in each window than the last."""
        fading = np.zeros(self.batch.states.shape, dtype=bool)
        if self.in_scores and len(self.highs) >= 3:
            earlier, later = -np.diff(self.highs[-3:, :, self.score_rows], axis=0)
            noise = 1e-9 + 0.1 * TIE * self.span
            fading[:, self.score_rows] = (earlier > 0) & (later > np.maximum(0.9 * earlier, noise))
        # Other logarithms than summed payoffs may level off, so they must be out of sight already.
        return fading if self.rule.scored else fading & (self.batch.states < -_UNSEEN)

    @cached_property
    def falling(self) -> Bools:
        """Actions whose scores fall at least like log t. Where there are none, -1 / x stands in."""
        highs = self.highs[..., self.score_rows]
        drops = -np.diff(highs if self.in_scores else -1 / np.maximum(highs, 1e-300), axis=0)
        return (drops[0] > 0) & (drops[1:] >= 0.98 * drops[:-1]).all(axis=0)

    @cached_property
    def ranges(self) -> Floats:
        """The widest range among the rows that are not fading: shape (windows, orbits)."""
        return np.where(self.fading, 0.0, self.highs - self.lows).max(axis=2)

    def plane(self) -> Plane:
        """A section that cuts the row with the widest range in the last window."""
        spans = np.where(self.fading, 0.0, self.highs[-1] - self.lows[-1])
        normal, widest = np.zeros(spans.shape), (np.arange(len(spans)), spans.argmax(axis=1))
        normal[widest] = 1.0
        # Off the middle, where symmetric orbits have their kinks and tangencies.
        return Plane(normal, self.lows[-1][widest] + 0.45 * spans[widest])

    def on_the_face(self, states: Floats) -> Floats:
        """States, one for each orbit, without the actions that are fading."""
        return np.where(self.fading, NEVER, states)

    def advantages(self, payoffs: Floats, x: Floats) -> Floats:
        """How much more each action pays than its player's likeliest one, relative to the game's scale."""
        offsets = self.game.offsets
        likeliest = is_highest(x, offsets)
        lead = by_player(np.maximum, np.where(likeliest, payoffs, -np.inf), offsets)
        return (payoffs - by_action(lead, offsets)) / self.flow.table.scale

    def tie(self, payoffs: Floats) -> float:
        """`TIE`, widened by the rounding of payoffs that are large beside their gaps."""
        return TIE + 1e-15 * float(abs(payoffs).max(initial=0.0)) / self.flow.table.scale

    def welfare(self, total: float) -> float:
        """A mean welfare, in which rounding noise round 0 is 0."""
        return 0.0 if abs(total) < 1e-9 * self.flow.table.scale else float(total)


def alike(ranges: Floats, ratio: float = 1.5) -> Bools:
    """Whether each orbit's ranges in some windows lie within this ratio."""
    return np.asarray(ranges.max(axis=0) < ratio * ranges.min(axis=0))


def grouped(orbits: Ints, keys: Any) -> Iterator[tuple[int, Ints]]:
    """For each distinct row of `keys`, the place of its first occurrence and the orbits that have it."""
    rows = np.ascontiguousarray(keys).reshape(len(orbits), -1)
    if len(rows) == 1 or (rows == rows[0]).all():
        yield 0, orbits
        return
    whole = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, firsts, groups, counts = np.unique(whole, True, True, True)
    yield from zip(
        firsts.tolist(), np.split(orbits[np.argsort(groups, kind="stable")], np.cumsum(counts)[:-1])
    )
