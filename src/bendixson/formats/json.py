"""JSON files, which hold the structure that `Game.from_dict` takes."""

import json
from pathlib import Path
from typing import Any

from bendixson.formats.document import from_dict
from bendixson.formats.text import read_text
from bendixson.model.building import unique
from bendixson.model.errors import InputError
from bendixson.model.game import Game


def parsed(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_table)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise InputError(f"line {error.lineno}, column {error.colno}: this is not JSON. {cause}.") from None
    except RecursionError:
        raise InputError("The lists are nested too deeply.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("A number has too many digits.") from None


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        unique((key for key, _ in pairs), "the keys of one table")
    return table


def read(path: Path) -> Game:
    return from_dict(parsed(read_text(path)), path.parent)


def write(game: Game, path: Path) -> None:
    path.write_text(json.dumps(game.to_dict(), ensure_ascii=False) + "\n", encoding="utf-8")
