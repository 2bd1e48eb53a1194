"""Results in a file: a NumPy archive with a JSON document and one run of numbers for each type.

Nothing is pickled. A file can only name the library's own classes of data, and is checked as it is read.
"""

import dataclasses
import json
import math
import os
import zipfile
import zlib
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

import bendixson as bx
from bendixson.dynamics.rule import Described, Rule
from bendixson.ensembles.grouping import Group
from bendixson.ensembles.slices import Slice
from bendixson.ensembles.starts import Given, Uniform
from bendixson.model.errors import InputError
from bendixson.model.files import replacing
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.results import Result
from bendixson.theory.prediction import Unmet

FORMAT = 1
SUFFIX = ".npz"
_MOST_BYTES = 2**35
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError),
    *(EOFError, zipfile.BadZipFile, zlib.error),
)
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "list": list, "frozenset": frozenset}


_PRIVATE = {each.__name__: each for each in (Described, Given, Group, Slice, Uniform, Unmet)}


def _class(name: str) -> Any:
    found = _PRIVATE.get(name) or (getattr(bx, name) if name in vars(bx)["__all__"] else None)
    return (
        found if isinstance(found, type) and dataclasses.is_dataclass(found) and found is not Game else None
    )


class _Writer:
    def __init__(self, known: Sequence[Any]) -> None:
        self.places = {id(each): place for place, each in enumerate(known)}
        self.shared: list[Any] = []
        """Games and rules, which many parts of a result refer to."""
        self.runs: dict[str, list[np.ndarray]] = {}
        self.lengths: dict[str, int] = {}

    def encoded(self, value: Any) -> Any:
        match value:
            case Kind():
                return {"kind": value.value}
            case np.generic():
                return self.encoded(value.item())
            case None | str() | int():
                return value
            case float():
                return value if math.isfinite(value) else {"float": str(value)}
            case Fraction():
                return {"fraction": [value.numerator, value.denominator]}
            case np.ndarray() if value.dtype.kind in "biufc":
                return self._array(value)
            case Game() | Rule():
                return self._reference(value)
            case dict():
                return {"dict": [[self.encoded(key), self.encoded(item)] for key, item in value.items()]}
            case _ if type(value) in _COLLECTIONS.values():
                return {type(value).__name__: [self.encoded(item) for item in value]}
        return self._object(value)

    def _array(self, array: np.ndarray) -> Any:
        name = array.dtype.name
        first = self.lengths.get(name, 0)
        self.runs.setdefault(name, []).append(array.ravel())
        self.lengths[name] = first + array.size
        return {"array": [name, first, array.shape]}

    def _object(self, value: Any) -> Any:
        if (made := _class(type(value).__name__)) is not type(value):
            raise InputError(f"A {type(value).__name__} cannot go into an archive. Use to_dict instead.")
        names = [field.name for field in dataclasses.fields(made) if field.init]
        return {
            "object": [type(value).__name__, {name: self.encoded(getattr(value, name)) for name in names}]
        }

    def _reference(self, value: Game | Rule) -> Any:
        if id(value) not in self.places:
            content = {"game": value.to_dict()} if isinstance(value, Game) else self._rule(value)
            self.shared.append(content)
            self.places[id(value)] = len(self.places)
        return {"shared": self.places[id(value)]}

    def _rule(self, rule: Rule) -> Any:
        try:
            return self._object(rule)
        except InputError:
            return self._object(Described(text=str(rule), discrete=rule.discrete, stochastic=rule.stochastic))


def _decoded(content: Any, runs: dict[str, np.ndarray], shared: list[Any]) -> Any:
    if not isinstance(content, dict):
        return content
    ((tag, value),) = content.items()
    match tag:
        case "kind":
            return Kind(value)
        case "float":
            return float(value)
        case "fraction":
            return Fraction(int(value[0]), int(value[1]))
        case "array":
            name, first, shape = value
            return runs[name][first : first + math.prod(map(int, shape))].reshape(shape)
        case "game":
            return Game.from_dict(value)
        case "shared":
            return shared[value]
        case "dict":
            return {_decoded(key, runs, shared): _decoded(item, runs, shared) for key, item in value}
        case "object":
            if (made := _class(value[0])) is None:
                raise ValueError(f"it names {value[0]!r}, which is no class of data")
            return made(**{name: _decoded(item, runs, shared) for name, item in value[1].items()})
    return _COLLECTIONS[tag](_decoded(item, runs, shared) for item in value)


def write(value: Any, path: str | os.PathLike[str], known: Sequence[Any] = ()) -> None:
    """Write an archive. The games and rules in `known` are left out, for the reader to supply."""
    writer = _Writer(known)
    document = {"format": FORMAT, "content": writer.encoded(value), "shared": writer.shared}
    runs: dict[str, Any] = {name: np.concatenate(parts) for name, parts in writer.runs.items()}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, document=np.frombuffer(json.dumps(document).encode(), np.uint8), **runs)


def read(path: str | os.PathLike[str], known: Sequence[Any] = ()) -> Any:
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            assert archive.zip is not None
            if sum(member.file_size for member in archive.zip.infolist()) > _MOST_BYTES:
                raise ValueError(f"it unpacks to over {_MOST_BYTES // 2**30} GB")
            runs = dict(archive)
        document = json.loads(runs["document"].tobytes())
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r} and not {FORMAT}, so upgrade bendixson")
        shared = list(known)
        for content in document["shared"]:
            shared.append(_decoded(content, runs, shared))
        return _decoded(document["content"], runs, shared)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except _DAMAGE as error:
        raise InputError(f"Cannot read {path} as a saved result: {error}.") from None


def save(result: Result, path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() != SUFFIX:
        raise InputError(f"Cannot write {path}: the name of a saved result ends in {SUFFIX}.")
    write(result, path)


def load_result(path: str | os.PathLike[str]) -> Any:
    """The result that `result.save("name.npz")` wrote. Loading never runs code from the file."""
    result = read(path)
    if not isinstance(result, Result):
        raise InputError(f"{path} holds no whole result. A checkpoint is resumed with checkpoint=.")
    return result
