"""Checks that turn a graph, rewards and cell types into the parts of a social game."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from bendixson.model.arrays import Floats, Ints
from bendixson.model.building import Labels, action_labels, dimensions, is_shared
from bendixson.model.contacts import Contacts
from bendixson.model.errors import InputError, finite_array, quoted, suggestion
from bendixson.model.stores import Blocks, Meetings, Tensor

_SQUARE = "Rewards are a square matrix: rows are the cell's own actions and columns those of its partner."


def meetings(contacts: Contacts, rewards: Any, types: Any) -> Meetings:
    """Meetings with one matrix for all, an array with one per cell, or a mapping by cell or by type."""
    names = contacts.names
    if not isinstance(rewards, Mapping):
        matrices = _shared_or_stacked(rewards, len(names))
        if types is None:
            return Meetings.on(contacts.graph, matrices, np.arange(len(names)) % len(matrices))
        if len(matrices) > 1:
            raise InputError("With cell types, rewards must be one matrix or a mapping by type.")
        kinds, kind_of = _kinds(contacts, types)
        return Meetings.on(contacts.graph, matrices.repeat(len(kinds), axis=0), kind_of, kinds)
    by_name = {str(key): matrix for key, matrix in rewards.items()}
    if types is None:
        types = _attribute_of_types(contacts, by_name)
    if types is None:
        return Meetings.on(contacts.graph, _by_cell(by_name, names), np.arange(len(names)))
    kinds, kind_of = _kinds(contacts, types)
    for i, kind in enumerate(kinds):
        if kind not in by_name:
            raise InputError(
                f"Cell {quoted(names[int(np.argmax(kind_of == i))])} has type {quoted(kind)}, which has no "
                f"rewards. Give that type a matrix.{suggestion(kind, by_name.keys() - kinds)}"
            )
    return Meetings.on(contacts.graph, _stacked(by_name, kinds, "type"), kind_of, kinds)


def matrix_of(population: Tensor | Blocks) -> Floats:
    if isinstance(population, Tensor) or len(population.totals) > 1 or not len(population.against):
        raise InputError("Rewards must be a square table with one payoff in each cell, as for a population.")
    return population.block(0, 0) + population.own[:, None]


def labels(actions: Any, names: Sequence[Hashable], count: int) -> Labels:
    """Action names, kept as one list if all cells share it."""
    if actions is None:
        return None
    listed = action_labels(actions, names[:1] if is_shared(actions) else names) or ()
    for name, own in zip(names, listed):
        if len(own) != count:
            raise InputError(f"Cell {quoted(name)} has {len(own)} actions, but rewards are {count}x{count}.")
    return listed[:1] if len(set(listed)) == 1 else listed


def _shared_or_stacked(rewards: Any, cells: int) -> Floats:
    array = finite_array(rewards, "rewards")
    if array.ndim not in (2, 3) or array.shape[-1] != array.shape[-2] or not array.size:
        raise InputError(f"rewards is {dimensions(array.shape)}. {_SQUARE}")
    if array.ndim == 3 and len(array) != cells:
        raise InputError(
            f"rewards has {len(array)} matrices for {cells} cells. Give one each, or one for all."
        )
    return array.reshape(-1, *array.shape[-2:])


def _stacked(rewards: Mapping[str, Any], keys: Sequence[Hashable], what: str) -> Floats:
    matrices: list[Floats] = []
    for key in keys:
        place = f"the reward of {what} {quoted(key)}"
        matrix = finite_array(rewards[str(key)], place)
        if matrix.ndim != 2 or len(matrix) != matrix.shape[1] or not matrix.size:
            raise InputError(f"{place} is {dimensions(matrix.shape)}. {_SQUARE}")
        if matrices and matrix.shape != matrices[0].shape:
            raise InputError(
                f"{place} is {dimensions(matrix.shape)}, but that of {quoted(keys[0])} is "
                f"{dimensions(matrices[0].shape)}. All cells need the same number of actions."
            )
        matrices.append(matrix)
    return np.stack(matrices)


def _by_cell(rewards: Mapping[str, Any], names: Sequence[Hashable]) -> Floats:
    unknown = rewards.keys() - map(str, names)
    for name in names:
        if str(name) not in rewards:
            raise InputError(
                f"Cell {quoted(name)} has no rewards. Give each cell a matrix, or give the cells' `types` "
                f"if the rewards are by type.{suggestion(name, unknown)}"
            )
    if unknown:
        raise InputError(f"rewards names {quoted(min(unknown))}, which is not a cell of the graph.")
    return _stacked(rewards, names, "cell")


def _attribute_of_types(contacts: Contacts, rewards: Mapping[str, Any]) -> str | None:
    """The node attribute whose values the rewards name, unless they name the cells themselves."""
    if all(str(name) in rewards for name in contacts.names):
        return None
    found = [key for key, values in contacts.attributes.items() if rewards.keys() & map(str, values.values())]
    if len(found) > 1:
        raise InputError(
            f"The rewards could be by the node attribute {quoted(found[0])} or {quoted(found[1])}. "
            "Name one with `types`."
        )
    return found[0] if found else None


def _kinds(contacts: Contacts, types: Any) -> tuple[tuple[str, ...], Ints]:
    """The distinct types and each cell's index among them, from an attribute, a mapping or a list."""
    if isinstance(types, str):
        if types not in contacts.attributes:
            raise InputError(
                f"types is {quoted(types)}, which is neither a node attribute nor a file."
                + suggestion(types, contacts.attributes)
            )
        types = contacts.attributes[types]
    if hasattr(types, "items"):
        by_name = {str(name): str(kind) for name, kind in types.items()}
        for name in contacts.names:
            if str(name) not in by_name:
                raise InputError(f"Cell {quoted(name)} has no type. Give each cell one.")
        types = [by_name[str(name)] for name in contacts.names]
    listed = types if isinstance(types, np.ndarray) else np.array(types, dtype=object)
    if listed.shape != (len(contacts.names),) or not all(
        map(np.isscalar, listed if listed.dtype == object else ())
    ):
        raise InputError(f"types must have one entry for each of the {len(contacts.names)} cells.")
    kinds, kind_of = np.unique(listed.astype(str) if listed.dtype == object else listed, return_inverse=True)
    return tuple(map(str, kinds)), kind_of
