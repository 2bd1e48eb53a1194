"""Reading a file's text, and the lists of numbers in it."""

import itertools
import math
import os
import re
import reprlib
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import orjson

from bendixson.formats.limits import MAX_FILE_BYTES
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError, located, suggestion

_CHUNK = re.compile(r".{1,1000000}\S*", re.DOTALL)
"""A piece of text that ends with a whole word. Splitting one at a time bounds the memory for words."""


def _check_file(path: Path) -> None:
    if os.path.isdir(path):
        raise InputError("This is a folder. Name a file in it.")
    if not os.path.isfile(path):
        near = suggestion(path.name, os.listdir(path.parent)) if os.path.isdir(path.parent) else ""
        raise InputError(f"There is no such file.{near}")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is past the limit of {MAX_FILE_BYTES:,} bytes. Build a game of this size from arrays."
        )


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise InputError("The file is not UTF-8 text. Save it as UTF-8.")
    return text


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[Path]:
    """The checked path of a file to read. Every fault in the block is reported under its name."""
    with located(os.fspath(path)):
        try:
            _check_file(Path(path))
            yield Path(path)
        except OSError as error:
            raise InputError(f"Cannot read the file: {error.strerror or error}.") from None


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """For other libraries' parsers, which answer a damaged file with exceptions of every class."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and the like, which we skip.
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"The file cannot be read as {what}: {str(error)[:200]}.") from None


def line_of(text: str, position: int) -> str:
    return "line " + str(text.count("\n", 0, position) + 1)


def number(word: str) -> float:
    """A decimal or a ratio such as -3/4, or NaN if the word is neither."""
    top, slash, bottom = word.partition("/")
    try:
        return int(top) / int(bottom) if slash else float(word)
    except (ValueError, ArithmeticError):
        return math.nan


def _values(text: str) -> Floats:
    """The number of each word. Most files write theirs as JSON does, whose parser is by far the fastest."""
    if not (encoded := text.encode()).translate(None, b"0123456789+-.eE \t\n"):
        with suppress(orjson.JSONDecodeError):
            return np.array(orjson.loads(b"[" + b",".join(encoded.split()) + b"]"), dtype=float)
    return np.array(list(map(number, text.split())), dtype=float)


def numbers(text: str, begin: int = 0, end: int = sys.maxsize) -> Floats:
    """The finite numbers in a stretch of text, separated by white space or commas."""
    parts = [np.empty(0)]
    for chunk in _CHUNK.finditer(text, begin, end):
        spaced = chunk[0].replace(",", " ")
        values = _values(spaced)
        if not np.isfinite(values).all():
            bad = next(itertools.islice(re.finditer(r"\S+", spaced), int(np.isfinite(values).argmin()), None))
            place = line_of(text, chunk.start() + bad.start())
            raise InputError(f"{place}: {reprlib.repr(bad[0])} is not a finite number.")
        parts.append(values)
    return np.concatenate(parts)


def written(values: Floats, separator: str = " ") -> str:
    """One line for each row of finite numbers, in the fewest digits that read back exactly."""
    nested = orjson.dumps(np.ascontiguousarray(values, dtype=float), option=orjson.OPT_SERIALIZE_NUMPY)
    lines = nested[2:-2].replace(b"],[", b"\n") + b"\n"
    return lines.replace(b".0,", b",").replace(b".0\n", b"\n").decode().replace(",", separator)


def check_count(what: str, expected: int, found: int) -> None:
    if found != expected:
        cure = "The file may be cut short." if found < expected else "Check the numbers of actions."
        raise InputError(f"The {what} count is wrong: {expected} expected, {found} found. {cure}")
