"""`--vary NAME=VALUES`: what a sweep on the command line varies, and over which values."""

import csv
import functools
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from bendixson.cli.rules import parameters_of, parse_rule
from bendixson.cli.source import Source, parameter_value
from bendixson.ensembles.entries import with_payoff
from bendixson.ensembles.plans import MOST_VALUES
from bendixson.formats.text import number
from bendixson.model.errors import InputError, located, quoted, suggestion

_USUAL_COUNT = 11
_ENTRY = re.compile(r"payoff\[(.*)\]")


def values_of(typed: list[str]) -> dict[str, list[Any]]:
    """The values of each name."""
    values = {}
    for text in typed:
        name, _, listed = (part.strip() for part in text.rpartition("="))
        with located(f"--vary {text}"):
            if not name or not listed:
                raise InputError("Write a name and its values, as in p=1:4 or p=1:4:7 or p=1,2,4.")
            if name in values:
                raise InputError(f"{name} varies already. Give its values once.")
            words = [word.strip() for word in listed.split(",")]
            values[name] = _range(listed) if ":" in listed else list(map(parameter_value, words))
    return values


def _range(text: str) -> list[Any]:
    """Evenly spaced values, which are whole numbers if all of them can be."""
    numbers = [number(word.strip()) for word in text.split(":")]
    first, last, count = [*numbers, float(_USUAL_COUNT)][:3]
    if len(numbers) > 3 or not math.isfinite(last - first) or not count.is_integer():
        raise InputError("A range is FROM:TO or FROM:TO:COUNT, as in 0.5:2:16.")
    if not 2 <= count <= MOST_VALUES or first == last:
        raise InputError(f"A range needs two different ends, and from 2 to {MOST_VALUES:,} values.")
    values = [float(f"{value:.15g}") for value in np.linspace(first, last, int(count))]
    return list(map(int, values)) if all(value.is_integer() for value in values) else values


def builder(source: Source, rule: str | None, names: Iterable[str]) -> Callable[..., Any]:
    """The function that makes a game and a rule from a value for each name."""
    with located("--rule"):
        known = {"game": source.parameters, "rule": [] if rule is None else parameters_of(rule)}
    targets = {name: _target(name, known) for name in names}
    game_at = functools.lru_cache(maxsize=1)(source.build)

    def build(**point: Any) -> Any:
        def of(owner: str) -> dict[Any, Any]:
            return {key: point[name] for name, (whose, key) in targets.items() if whose == owner}

        game = game_at(**of("game"))
        for entry, value in of("payoff").items():
            game = with_payoff(game, entry, value)
        return game, None if rule is None else parse_rule(rule, of("rule"))

    return build


def _target(name: str, known: dict[str, list[str]]) -> tuple[str, Any]:
    """Whether the name belongs to the game, the rule or a payoff, and what it is called there."""
    if entry := _ENTRY.fullmatch(name):
        return "payoff", tuple(word.strip() for word in next(csv.reader([entry[1]], skipinitialspace=True)))
    key = name.lower().replace("-", "_")
    found = [
        (owner, each)
        for owner, listed in known.items()
        for each in listed
        if key in (each, f"{owner}_{each}")
    ]
    if len(found) > 1:
        raise InputError(f"--vary: the game and the rule both have {name}. Write game-{name} or rule-{name}.")
    if not found:
        choices = [each for listed in known.values() for each in listed]
        raise InputError(
            f"--vary: neither the game nor --rule has a parameter {quoted(name)}.{suggestion(name, choices)} "
            f"What can vary: {', '.join([*choices, 'an entry payoff[...]'])}."
        )
    return found[0]
