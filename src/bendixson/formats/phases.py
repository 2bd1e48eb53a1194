"""Schedules in TOML and JSON: each of the `phases` has its own payoffs, and shares the file's other keys."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from bendixson.formats.limits import MAX_PAYOFFS
from bendixson.formats.schema import Document
from bendixson.model.errors import InputError, located, quoted, suggestion
from bendixson.model.game import Game
from bendixson.model.schedule import MOST_PHASES, Phase, Schedule
from bendixson.model.stores import Tensor

_ENDS = "duration", "action", "player", "below", "above"
_OF_THE_WHOLE = "format", "phases"


def schedule_of(content: Mapping[str, Any], game_of: Callable[[Mapping[str, Any]], Game]) -> Schedule:
    """`content` has valid keys, and its `phases` are tables."""
    if len(content["phases"]) > MOST_PHASES:
        raise InputError(f"A schedule has at most {MOST_PHASES:,} phases, not {len(content['phases']):,}.")
    shared = {key: value for key, value in content.items() if key not in ("name", "phases")}
    known = [*_ENDS, *(key for key in Document.model_fields if key not in _OF_THE_WHOLE)]
    phases, numbers = [], 0
    for i, table in enumerate(content["phases"]):
        with located(f"phases[{i}]"):
            if unknown := [key for key in table if key not in known]:
                raise InputError(f"{quoted(unknown[0])} is not a known key.{suggestion(unknown[0], known)}")
            game = game_of(shared | {key: value for key, value in table.items() if key not in _ENDS})
            phases.append(Phase(game, **{key: table[key] for key in _ENDS if key in table}))
            numbers += _numbers_in(game)
            if numbers > MAX_PAYOFFS:
                raise InputError(f"The phases hold over {MAX_PAYOFFS:,} numbers together. Use fewer of them.")
    return Schedule(*phases, name=content.get("name", ""))


def _numbers_in(game: Game) -> int:
    store = game.store
    payoffs = store.tensors.size if isinstance(store, Tensor) else store.entries.size + store.against.size
    return payoffs + game.size


def described(schedule: Schedule, to_dict: Callable[[Game], dict[str, Any]]) -> dict[str, Any]:
    tables = [to_dict(replace(phase.game, name=phase.name)) for phase in schedule.phases]
    shared = {
        key: value
        for key, value in tables[0].items()
        if key != "name" and all(table.get(key) == value for table in tables)
    }
    phases = []
    for phase, table in zip(schedule.phases, tables):
        ends = {key: value for key in _ENDS if (value := getattr(phase, key)) is not None}
        ends |= {key: str(ends[key]) for key in ("action", "player") if key in ends}
        own = {key: value for key, value in table.items() if key not in shared}
        phases.append(({"name": phase.name} if phase.name else {}) | ends | own)
    name = {"name": schedule.name} if schedule.name else {}
    return {"format": shared["format"]} | name | shared | {"phases": phases}
