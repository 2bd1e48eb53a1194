"""The keys of a TOML or JSON game file. The numbers under them are checked as the game is built."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StrictBool, ValidationError

from bendixson.model.errors import InputError, quoted, suggestion

Name = Annotated[str, BeforeValidator(lambda name: str(name) if isinstance(name, int) else name)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Edge(_Table):
    player: Name
    against: Name
    payoff: Any


class Payoffs(_Table):
    """The keys that hold payoffs, or their standard errors."""

    payoffs: dict[Name, Any] | None = None
    edges: list[Edge] | None = None
    own: dict[Name, Any] | None = None
    rewards: Any = None


class Document(Payoffs):
    format: int = 1
    name: str = ""
    numbered: StrictBool = False
    players: dict[Name, Any] | None = None
    meets: dict[Name, dict[Name, Any]] | None = None
    graph: str | None = None
    directed: StrictBool | None = None
    weight: Any = None
    types: Any = None
    actions: list[Name] | None = None
    errors: Payoffs | None = None
    start: Any = None
    positions: dict[Name, Any] | None = None
    phases: list[dict[str, Any]] | None = None


def validated(content: Any) -> Document:
    if not isinstance(content, Mapping):
        raise InputError("A game must be a table with keys such as players and edges.")
    try:
        return Document.model_validate(dict(content))
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the news.
        raise InputError(
            _message(min(error.errors(), key=lambda e: e["type"] != "extra_forbidden"))
        ) from None


def _message(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "string_unicode":
        return f"{fault['input']!a} holds half of a Unicode character. Remove it."
    *parents, key = fault["loc"]
    within = f"{_path(parents)}: " if parents else ""
    if fault["type"] == "extra_forbidden":
        table = Document if not parents else Payoffs if parents == ["errors"] else Edge
        cure = suggestion(key, table.model_fields) or f" The keys are {', '.join(table.model_fields)}."
        return f"{within}{quoted(key)} is not a known key.{cure}"
    if fault["type"] == "missing":
        return f"{within}the key {quoted(key)} is missing."
    cause = "Input should be a table" if fault["type"] in ("model_type", "dict_type") else fault["msg"]
    return f"{_path(fault['loc'])}: {cause.replace('Input', 'this', 1)}."


def _path(keys: Any) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
