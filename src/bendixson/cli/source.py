"""The GAME argument: a game file, a network file with rewards, or a built-in game with its parameters."""

import inspect
import math
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bendixson.cli import values
from bendixson.formats.files import load
from bendixson.formats.rows import TABLE_SUFFIXES
from bendixson.formats.text import number, read_text, reading
from bendixson.games import CATALOGUE
from bendixson.model.errors import InputError, located, quoted, suggestion
from bendixson.model.game import Game

_OF_NETWORKS = {"rewards", "types", "directed", "weight"}
_OF_TABLES = {"sheet", "decimal"}


def option_of(parameter: str) -> str:
    """The option that sets a built-in game's parameter. Plain `--seed` belongs to the run."""
    return "--game-seed" if parameter == "seed" else f"--{parameter.replace('_', '-')}"


@dataclass(frozen=True)
class Source:
    """A game that is named but not yet built."""

    name: str
    settings: Mapping[str, Any]
    """The parameters of a built-in game, or the options for reading a file."""
    built_in: bool

    @staticmethod
    def of(name: str, typed: Mapping[str, str], files: dict[str, Any], known: Collection[str]) -> "Source":
        """`typed` holds the options that are not among those `known`, and `files` those for reading."""
        key = name.lower().replace("_", "-")
        built_in = key in CATALOGUE and not os.path.isfile(name)
        if not (built_in or os.path.exists(name) or Path(name).suffix):
            raise InputError(
                f"{quoted(name)} is neither a file nor a built-in game.{suggestion(name, CATALOGUE)} "
                "`bendixson games` lists those."
            )
        accepted = Source(key, {}, built_in).parameters
        settings = dict(files)
        for option, text in typed.items():
            parameter = option.removeprefix("--").removeprefix("game-").replace("-", "_")
            if parameter not in accepted:
                choices = list(map(option_of, accepted))
                takes = f" {key} takes {', '.join(choices)}." if choices else ""
                raise InputError(
                    f"There is no option {option}.{suggestion(option, [*choices, *known])}{takes}"
                )
            settings[parameter] = parameter_value(text)
        for option in files:
            if built_in and option not in accepted and not (option in _OF_TABLES and "rewards" in files):
                raise InputError(f"--{option} applies to files, and {key} is a built-in game.")
        return Source(key if built_in else name, settings, built_in)

    @property
    def parameters(self) -> list[str]:
        """The names that `build` takes."""
        return list(inspect.signature(CATALOGUE[self.name]).parameters) if self.built_in else []

    def build(self, **changes: Any) -> Game:
        settings = {**self.settings, **changes}
        actions = None
        if "rewards" in settings:
            options = {key: settings.pop(key) for key in _OF_TABLES & settings.keys()}
            with located("--rewards"):
                settings["rewards"], actions = _rewards(settings["rewards"], options)
        if self.built_in:
            with located(self.name):
                return CATALOGUE[self.name](**settings)
        if not _OF_NETWORKS & settings.keys():
            return load(self.name, **settings)
        if "rewards" not in settings:
            raise InputError("A network file needs --rewards, such as --rewards '1,0;0,1'.")
        return Game.social(self.name, actions=actions, **settings)


def parameter_value(text: str) -> Any:
    try:
        return int(text)
    except ValueError:
        return text if math.isnan(number(text)) else number(text)


def _rewards(text: str, options: Mapping[str, str]) -> tuple[Any, Any]:
    """Rewards and action names, from typed numbers, a JSON or TOML table of matrices, or a payoff table."""
    suffix = Path(text).suffix.lower() if os.path.isfile(text) else ""
    if suffix in TABLE_SUFFIXES:
        return load(text, **options), None
    if options:
        raise InputError(f"--{min(options)} applies to payoff tables, and these rewards are not in one.")
    if suffix == ".toml":
        from bendixson.formats.toml import parsed

        with reading(text) as path:
            content = parsed(read_text(path))
    else:
        content = values.rows(text)
    if isinstance(content, dict) and "rewards" in content:
        return content["rewards"], content.get("actions")
    return content, None
