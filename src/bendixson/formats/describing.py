"""A game as the plain structure that TOML and JSON files hold."""

import numbers
from typing import Any

from bendixson.formats.phases import described
from bendixson.model.building import unique
from bendixson.model.game import Game
from bendixson.model.schedule import Schedule
from bendixson.model.stores import Blocks, Meetings, Tensor

FORMAT = 1


def to_dict(game: Game) -> dict[str, Any]:
    if isinstance(game, Schedule):
        return described(game, to_dict)
    names = unique(map(str, game.names), "the players, once their names are written as text")
    document: dict[str, Any] = {"format": FORMAT}
    if game.name:
        document["name"] = game.name
    if all(isinstance(name, numbers.Integral) for name in game.names):
        document["numbered"] = True
    actions = game.shape if game.labels is None else map(list, game.actions)
    document["players"] = dict(zip(names, actions))
    if isinstance(game.store, Meetings):
        document |= _meetings(game.store, names)
    document |= _payoffs(game.store, names)
    if game.errors is not None:
        document["errors"] = _payoffs(game.errors, names)
    if game.start is not None:
        document["start"] = {name: part.tolist() for name, part in zip(names, game.split(game.start))}
    if game.positions is not None:
        document["positions"] = dict(zip(names, game.positions.tolist()))
    return document


def _meetings(store: Meetings, names: tuple[str, ...]) -> dict[str, Any]:
    ends, weights = store.indptr.tolist(), store.weights.tolist()
    met = [names[cell] for cell in store.against.tolist()]
    meets = {name: dict(zip(met[a:b], weights[a:b])) for name, a, b in zip(names, ends, ends[1:])}
    if store.types is None:
        return {"meets": meets}
    return {"meets": meets, "types": {name: store.types[i] for name, i in zip(names, store.reward_of)}}


def _payoffs(store: Tensor | Blocks, names: tuple[str, ...]) -> dict[str, Any]:
    if isinstance(store, Tensor):
        return {"payoffs": dict(zip(names, store.tensors.tolist()))}
    if isinstance(store, Meetings):
        if store.types is not None:
            return {"rewards": dict(zip(store.types, store.rewards.tolist()))}
        return {"rewards": dict(zip(names, store.rewards[store.reward_of].tolist()))}
    edges = [
        {"player": names[i], "against": names[j], "payoff": (share * store.block(i, edge)).tolist()}
        for edge, (i, j, share) in enumerate(zip(store.paid, store.against, store.shares))
    ]
    parts = (store.own[a:b] for a, b in zip(store.offsets, store.offsets[1:]))
    own = {name: part.tolist() for name, part in zip(names, parts) if part.any()}
    return {"edges": edges, "own": own} if own else {"edges": edges}
