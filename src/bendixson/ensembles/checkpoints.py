"""A folder that keeps the tally of each finished chunk, beside a fingerprint of the run's inputs."""

import dataclasses
import functools
import hashlib
import os
import types
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bendixson.ensembles import archives
from bendixson.model.errors import InputError
from bendixson.model.files import replacing
from bendixson.model.schedule import Schedule
from bendixson.model.version import VERSION

_INPUTS = "inputs.txt"


class Checkpoint(NamedTuple):
    folder: Path | None
    """None keeps nothing."""
    series: str = "chunk"

    @staticmethod
    def open(path: str | os.PathLike[str] | None, inputs: Any) -> "Checkpoint":
        """Begin a checkpoint, or take up one that was made for the same inputs."""
        if path is None:
            return Checkpoint(None)
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"checkpoint must be the path of a folder, not {path!r}.")
        folder, stamp = Path(path), f"bendixson {VERSION} checkpoint {fingerprint(inputs)}\n".encode()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            found = (folder / _INPUTS).read_bytes() if (folder / _INPUTS).exists() else None
        except OSError as error:
            raise InputError(
                f"Cannot keep a checkpoint in {path}: {error.strerror}. Name a folder."
            ) from None
        if found is None and not any(folder.glob("chunk-*")):
            with replacing(folder / _INPUTS) as scratch:
                scratch.write_bytes(stamp)
        elif found != stamp:
            raise InputError(
                f"The checkpoint in {path} was made for other inputs: the game, rule, starts, seed, budget "
                "or version of bendixson differs. Repeat that call, or name another folder."
            )
        return Checkpoint(folder)

    def aside(self, inputs: Any) -> "Checkpoint":
        """The same folder, for chunks of a further run that the first one calls for."""
        return self if self.folder is None else self._replace(series=f"chunk-{fingerprint(inputs)[:24]}")

    def _file(self, number: int) -> Path | None:
        return self.folder and self.folder / f"{self.series}-{number:07}{archives.SUFFIX}"

    def read(self, number: int, known: Sequence[Any]) -> Any:
        """What `write` was given, or None."""
        if (file := self._file(number)) is None or not file.exists():
            return None
        try:
            return archives.read(file, known)
        except InputError:
            file.unlink()  # A power cut can leave it empty, and the chunk can be done again.
            return None

    def write(self, number: int, value: Any, known: Sequence[Any]) -> None:
        if (file := self._file(number)) is not None and not file.exists():
            archives.write(value, file, known)


def fingerprint(value: Any) -> str:
    """A hash of data, which is the same in every process."""
    digest = hashlib.sha256()
    for part in _parts(value, set()):
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()


def _parts(value: Any, seen: set[Any]) -> Iterator[bytes]:
    value = getattr(value, "py_func", value)
    yield type(value).__qualname__.encode()
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield from (f"{value.dtype}{value.shape}".encode(), value.tobytes())
    elif (inner := _contents(value, seen)) is None:
        # The default text of an object holds its address.
        yield repr(value).partition(" at 0x")[0].encode()
    else:
        yield str(len(inner)).encode()
        for item in inner:
            yield from _parts(item, seen)


def _contents(value: Any, seen: set[Any]) -> list[Any] | None:
    """What a value is made of. For a user's function, that is its code and the values that it reads."""
    match value:
        case types.FunctionType() if value not in seen and not value.__module__.startswith("bendixson"):
            seen.add(value)
            read = [value.__globals__.get(name) for name in value.__code__.co_names]
            return [
                value.__code__,
                value.__defaults__,
                *read,
                *(cell.cell_contents for cell in value.__closure__ or ()),
            ]
        case types.CodeType():
            return [value.co_code, value.co_names, value.co_consts]
        case functools.partial():
            return [value.func, value.args, value.keywords]
        case Schedule():
            return list(value.phases)
        case Mapping():
            return list(value.items())
        case list() | tuple() | np.ndarray():
            return list(value)
        case _ if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return None
