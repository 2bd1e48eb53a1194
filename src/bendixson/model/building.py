"""Checks that turn a user's payoffs and names into the parts of a game."""

import numbers
import re
import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bendixson.model.arrays import Floats, offsets_of
from bendixson.model.errors import InputError, finite_array, quoted, suggestion
from bendixson.model.stores import Blocks, Tensor

Names = tuple[Hashable, ...]
Labels = tuple[tuple[str, ...], ...] | None

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def ordered(names: Iterable[Hashable]) -> Names:
    """Distinct names: integers sorted, others in order of first appearance."""
    distinct: list[Any] = list(dict.fromkeys(names))
    if all(isinstance(name, numbers.Integral) for name in distinct):
        return tuple(sorted(map(int, distinct)))
    return tuple(distinct)


def as_integers(names: Sequence[str]) -> Sequence[Hashable]:
    """Names read from a file, as integers if each is written as one, with no leading zero."""
    return [int(name) for name in names] if all(map(_INTEGER.fullmatch, names)) else names


def unique(names: Iterable[Any], what: str) -> tuple[Any, ...]:
    """The names as a tuple, none of which may repeat."""
    try:
        listed = tuple(names)
        repeats = len(set(listed)) < len(listed)
    except TypeError:
        raise InputError(f"Give {what} as a list of names, not {reprlib.repr(names)}.") from None
    if repeats:
        repeated = Counter(listed).most_common(1)[0][0]
        raise InputError(f"{quoted(repeated)} occurs twice among {what}. Give each its own name.")
    return listed


def action_labels(actions: Any, names: Sequence[Hashable]) -> Labels:
    """Action names for each player, from one list for all, a list per player or a mapping by player."""
    if actions is None:
        return None
    if isinstance(actions, Mapping):
        for name in names:
            if name not in actions:
                raise InputError(f"actions has no entry for player {quoted(name)}. Name every player's.")
        actions = [actions[name] for name in names]
    elif is_shared(actions):
        actions = [actions] * len(names)
    if len(actions) != len(names):
        raise InputError(f"actions has {len(actions)} lists of names for {len(names)} players.")
    return tuple(
        _distinct_text(listed, f"the actions of {quoted(name)}") for name, listed in zip(names, actions)
    )


def is_shared(actions: Any) -> bool:
    """Whether `actions` is one list of names for all players."""
    if not np.iterable(actions):
        raise InputError(f"actions must be a list of names, not {reprlib.repr(actions)}.")
    return not isinstance(actions, Mapping) and all(isinstance(a, str) or not np.iterable(a) for a in actions)


def _distinct_text(names: Any, what: str) -> tuple[str, ...]:
    return unique(map(str, names) if np.iterable(names) else names, what)


def dimensions(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape)) or "one number"


def normal_form(payoffs: Sequence[Any], players: Any, actions: Any) -> tuple[Tensor, Names, Labels]:
    if not payoffs:
        raise InputError("A normal-form game needs one payoff tensor for each player, and got none.")
    names = unique(range(len(payoffs)) if players is None else players, "the players")
    if len(names) != len(payoffs):
        raise InputError(f"There are {len(payoffs)} payoff tensors for {len(names)} players. Give one each.")
    labels = action_labels(actions, names)
    tensors = [finite_array(tensor, f"the payoff of {quoted(n)}") for n, tensor in zip(names, payoffs)]
    shape = tensors[0].shape if labels is None else tuple(map(len, labels))
    for name, tensor in zip(names, tensors):
        what = f"the payoff of {quoted(name)} is {dimensions(tensor.shape)}"
        if tensor.ndim != len(names):
            raise InputError(f"{what}, but it needs one axis for each of the {len(names)} players.")
        if tensor.shape != shape:
            raise InputError(f"{what}, but the game is {dimensions(shape)}. Axes are in player order.")
        if tensor.size == 0:
            raise InputError(f"{what}, but every player needs at least one action.")
    return Tensor(np.stack(tensors)), names, labels


def network(
    edges: Mapping[Any, Any], own: Mapping[Any, Any], players: Any, actions: Any
) -> tuple[Blocks, Names, Labels]:
    if not isinstance(edges, Mapping) or not all(isinstance(e, tuple) and len(e) == 2 for e in edges):
        raise InputError("edges must map pairs (player, against) to payoff matrices.")
    if not isinstance(own, Mapping):
        raise InputError("own must map players to one payoff for each action.")
    mentioned = [*(name for pair in edges for name in pair), *own]
    names = ordered(mentioned) if players is None else unique(players, "the players")
    if not names:
        raise InputError("A network game needs at least one player.")
    index = {name: i for i, name in enumerate(names)}
    for name in mentioned:
        if name not in index:
            raise InputError(f"{quoted(name)} is not one of the players.{suggestion(name, names)}")
    labels = action_labels(actions, names)
    counts = dict(zip(names, map(len, labels or ())))
    matrices = {
        (index[player], index[against]): payoff(matrix, counts, player, against)
        for (player, against), matrix in edges.items()
    }
    constants = {name: payoff(vector, counts, name) for name, vector in own.items()}
    for name in names:
        if not counts.get(name):
            raise InputError(f"{quoted(name)} has no actions. Give it an edge, own payoffs or action names.")
    flat = np.concatenate([constants[n] if n in constants else np.zeros(counts[n]) for n in names])
    return Blocks.of(offsets_of([counts[name] for name in names]), matrices, flat), names, labels


def payoff(values: Any, counts: dict[Hashable, int], *axes: Hashable) -> Floats:
    """A payoff with an axis for each player in `axes`. A player's first payoff fixes its count."""
    player, *against = map(quoted, axes)
    what = f"the payoff of {player} against {against[0]}" if against else f"the own payoff of {player}"
    array = finite_array(values, what)
    if array.ndim != len(axes) or any(
        counts.setdefault(n, size) != size for n, size in zip(axes, array.shape)
    ):
        known = " and ".join(
            f"{quoted(n)} has {counts[n]} actions" for n in dict.fromkeys(axes) if n in counts
        )
        cure = "Give one number for each action."
        if against:
            cure = f"Rows are the actions of {player} and columns those of {against[0]}."
        raise InputError(
            f"{what} is {dimensions(array.shape)}, but {known or 'that is the wrong shape'}. {cure}"
        )
    return array
