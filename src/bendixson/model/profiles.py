"""Profiles: the forms that users give them in, their checks, and random ones."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from bendixson.model.arrays import Floats, Ints, by_action, by_player, playerwise
from bendixson.model.errors import InputError, finite_array, quoted, suggestion, whole

SUM_SLACK = 1e-6
"""How far from 1 a player's probabilities may sum. They are then normalised."""


def flatten(profile: Any, offsets: Ints, names: Sequence[Hashable], what: str) -> Floats:
    """One flat profile, from a flat one, a list or a mapping by player, or first-action probabilities."""
    if isinstance(profile, Mapping):
        profile = _in_player_order(profile, names, what)
    counts = np.diff(offsets)
    if getattr(profile, "shape", None) == (len(names), counts[0]) and (counts == counts[0]).all():
        profile = np.reshape(np.asarray(profile), -1)
    if _is_nested(profile):
        profile = _joined(profile, offsets, names, what)
    return checked(finite_array(profile, what).reshape(1, -1), offsets, names, what)[0]


def checked(rows: Floats, offsets: Ints, names: Sequence[Hashable], what: str) -> Floats:
    """Rows of flat profiles or of first-action probabilities, checked and normalised."""
    if rows.shape[1] == len(names) and (np.diff(offsets) == 2).all():
        rows = np.stack([rows, 1 - rows], axis=-1).reshape(len(rows), -1)
    if rows.shape[1] != offsets[-1]:
        raise InputError(
            f"{what} has {rows.shape[1]} numbers, but the game has {offsets[-1]} actions in all. "
            "Give one probability for each action, player after player."
        )
    sums = by_player(np.add, rows, offsets)
    if rows.min() < 0 or max(sums.max() - 1, 1 - sums.min()) > SUM_SLACK:
        negative = by_player(np.minimum, rows, offsets) < 0
        row, player = np.argwhere(negative | (abs(sums - 1) > SUM_SLACK))[0]
        place = f"{what}{f'[{row}]' if len(rows) > 1 else ''} of player {quoted(names[player])}"
        if negative[row, player]:
            raise InputError(f"{place} has a negative probability. Each must lie between 0 and 1.")
        raise InputError(f"{place} has probabilities that sum to {sums[row, player]:.9g} rather than 1.")
    return rows / by_action(sums, offsets)


def pure(actions: Ints, offsets: Ints) -> Floats:
    """The profiles in which each player takes the action whose index it has on the last axis."""
    x = np.zeros((*actions.shape[:-1], offsets[-1]))
    np.put_along_axis(x, offsets[:-1] + actions, 1, axis=-1)
    return x


def uniform(offsets: Ints, count: int, seed: Any) -> Floats:
    """Profiles drawn uniformly. The first ones do not depend on `count`."""
    return drawn(np.random.default_rng(whole(seed, "seed", 0)), offsets, count)


def drawn(generator: np.random.Generator, offsets: Ints, count: int) -> Floats:
    """The generator's next uniform profiles."""
    draws = generator.standard_exponential((count, offsets[-1]))
    draws /= playerwise(np.add, draws, offsets)
    return draws


def _is_nested(profile: Any) -> bool:
    if isinstance(profile, np.ndarray) and profile.dtype != object:
        return profile.ndim > 1
    return isinstance(profile, Sequence | np.ndarray) and any(
        isinstance(part, list | tuple | np.ndarray) for part in profile
    )


def _in_player_order(profile: Mapping[Any, Any], names: Sequence[Hashable], what: str) -> list[Any]:
    # JSON and the command line can only name numbered players by strings.
    given, known = {str(name): part for name, part in profile.items()}, dict.fromkeys(map(str, names))
    for name in given:
        if name not in known:
            raise InputError(f"{what} names {quoted(name)}, who is not a player.{suggestion(name, known)}")
    for name in known:
        if name not in given:
            raise InputError(f"{what} has no strategy for player {quoted(name)}. Give one for each player.")
    return [[given[name]] if np.isscalar(given[name]) else given[name] for name in known]


def _joined(strategies: Any, offsets: Ints, names: Sequence[Hashable], what: str) -> Floats:
    if len(strategies) != len(names):
        raise InputError(f"{what} has {len(strategies)} strategies, but the game has {len(names)} players.")
    parts = []
    for name, count, strategy in zip(names, np.diff(offsets), strategies):
        place = f"{what} of player {quoted(name)}"
        part = finite_array(strategy, place).reshape(-1)
        if len(part) == 1 and count == 2:
            part = np.array([part[0], 1 - part[0]])
        if len(part) != count:
            raise InputError(f"{place} has {len(part)} probabilities, but the player has {count} actions.")
        parts.append(part)
    return np.concatenate(parts)
