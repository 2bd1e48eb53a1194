"""Printing. Names come from files, so control characters are shown rather than obeyed."""

import logging
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""Control characters other than tab and newline, and those that reorder text."""


def _write(text: str, stream: TextIO) -> None:
    shown = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def say(text: str) -> None:
    """Print a result, on stdout."""
    _write(text, sys.stdout)


def tell(text: str) -> None:
    """Print a notice or an error, on stderr."""
    _write(text, sys.stderr)


class _Once(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.told: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self.told:
            self.told.add(message)
            tell(message)


@contextmanager
def notices() -> Iterator[None]:
    """Within this block the library's log and warnings appear on stderr, each line once."""
    log, handler = logging.getLogger("bendixson"), _Once()
    level = log.level
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: log.warning("Warning: %s", message)
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
