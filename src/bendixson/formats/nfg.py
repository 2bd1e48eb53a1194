"""Gambit's .nfg, with action counts or labels, and with a list of payoffs or of outcomes."""

import math
import re
import reprlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from bendixson.formats.normal import checked_shape, tensors_of
from bendixson.formats.text import check_count, line_of, number, numbers, read_text, written
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.model.game import Game

_QUOTED = r'"((?:[^"\\]++|\\[\s\S])*+)"'
_GAP = r"[\s,]*+"
_HEADING = re.compile(r"\s*+NFG\s+1\s+[RD]", re.IGNORECASE)
_STRING, _OPEN, _CLOSE = (re.compile(_GAP + token) for token in (_QUOTED, r"\{", r"\}"))
_COUNTS = re.compile(r'([^{}"]++)\}')
_OUTCOME = re.compile(rf'{_GAP}\{{\s*+(?:{_QUOTED})?([^{{}}"]*+)\}}')


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match

    def need(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        if match := self.take(pattern):
            return match
        rest = self.text[self.position :].lstrip()
        found = reprlib.repr(rest.partition("\n")[0]) if rest else "the end of the file"
        place = line_of(self.text, len(self.text) - len(rest) if rest else self.position)
        raise InputError(f"{place}: expected {what}, but found {found}.")

    def strings(self, what: str) -> list[str]:
        """The strings up to and including a closing brace."""
        listed = []
        while match := self.take(_STRING):
            listed.append(_unescaped(match[1]))
        self.need(_CLOSE, f"the name of {what} in quotes, or }}")
        return listed


def read(path: Path) -> Game:
    scanner = _Scanner(read_text(path))
    scanner.need(_HEADING, "the heading NFG 1 R")
    title = _unescaped(scanner.need(_STRING, "the title in quotes")[1])
    scanner.need(_OPEN, "{ before the players")
    players = _distinct(scanner.strings("a player"), "Player ")
    shape, labels = _actions(scanner)
    if len(shape) != len(players) or not players:
        raise InputError(f"The header names {len(players)} players, but has actions for {len(shape)}.")
    scanner.take(_STRING)
    if scanner.take(_OPEN):
        payoffs = _by_outcome(scanner, len(players), math.prod(shape))
    else:
        payoffs = numbers(scanner.text, scanner.position)
        check_count("payoff", len(players) * math.prod(shape), payoffs.size)
    tensors = payoffs.reshape(*shape[::-1], len(players)).T
    return Game.normal_form(*tensors, players=players, actions=labels, name=title)


def _actions(scanner: _Scanner) -> tuple[tuple[int, ...], list[list[str]] | None]:
    scanner.need(_OPEN, "{ before the actions")
    labels = []
    while scanner.take(_OPEN):
        labels.append(_distinct(scanner.strings("an action"), ""))
    if labels:
        scanner.need(_CLOSE, "} after the actions")
        return checked_shape(map(len, labels)), labels
    counts = scanner.need(_COUNTS, "the numbers of actions, then }")
    return checked_shape(numbers(scanner.text, *counts.span(1)).tolist()), None


def _by_outcome(scanner: _Scanner, players: int, profiles: int) -> Floats:
    text, outcomes = scanner.text, [0.0] * players  # Outcome 0 pays nothing.
    while match := scanner.take(_OUTCOME):
        payoffs = list(map(number, match[2].replace(",", " ").split()))
        if len(payoffs) != players or not all(map(math.isfinite, payoffs)):
            found = len(numbers(text, *match.span(2)))
            raise InputError(
                f"{line_of(text, match.end())}: an outcome has {found} payoffs for {players} players."
            )
        outcomes += payoffs
    scanner.need(_CLOSE, 'an outcome such as { "name" 1, 2 }, or }')
    table, chosen = np.reshape(outcomes, (-1, players)), numbers(text, scanner.position)
    check_count("outcome", profiles, len(chosen))
    unknown = (chosen < 0) | (chosen >= len(table)) | (chosen != np.floor(chosen))
    if unknown.any():
        raise InputError(
            f"Profile {unknown.argmax() + 1} has outcome {chosen[unknown.argmax()]:g}, but the outcomes are "
            f"numbered 0 to {len(table) - 1}."
        )
    return table[chosen.astype(np.intp)]


def _unescaped(string: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", string)


def _distinct(labels: list[str], prefix: str) -> list[str]:
    """Empty labels replaced by their place, and repeated ones followed by it."""
    taken, result = set(labels), dict[str, None]()
    for place, label in enumerate(labels, 1):
        if not label or label in result:
            label = f"{label} ({place})" if label else f"{prefix}{place}"
            while label in taken:
                label += "'"
            taken.add(label)
        result[label] = None
    return list(result)


def _quoted(name: object) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", str(name)) + '"'


def _braced(items: Iterable[str]) -> str:
    return "{ " + " ".join(items) + " }"


def write(game: Game, path: Path) -> None:
    payoffs = written(tensors_of(game).T.reshape(-1, game.count * game.shape[0]))
    actions = (
        map(str, game.shape) if game.labels is None else (_braced(map(_quoted, a)) for a in game.actions)
    )
    header = f"NFG 1 R {_quoted(game.name)} {_braced(map(_quoted, game.names))}\n{_braced(actions)}"
    path.write_text(f"{header}\n\n{payoffs}", encoding="utf-8")
