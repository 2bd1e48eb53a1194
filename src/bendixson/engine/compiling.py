"""Compiling on first use, into a cache that is safe to share and never stale.

Numba's own cache takes no lock, and misses edits to callees in other files. So we compile under a
file lock, into a folder named by a hash of the function's module and of all that it imports.
"""

import functools
import hashlib
import logging
import os
import re
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import filelock
import numba
import numpy as np
import platformdirs
from numba.core import event

from bendixson.engine.threads import check_in

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

log = logging.getLogger("bendixson.compiling")
_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (bendixson[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_turn = threading.RLock()
if hasattr(os, "register_at_fork"):  # A child must not inherit a compilation that is half done.
    os.register_at_fork(before=_turn.acquire, after_in_parent=_turn.release, after_in_child=_turn.release)


@functools.cache
def _read(module: str) -> tuple[str, list[str]]:
    """A module's source, which is empty unless it is ours, and the modules that it may import."""
    path = _SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    imports = []
    for package, names in _IMPORT.findall(source):
        imports += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return source, imports


@functools.cache
def _folder(modules: tuple[str, ...]) -> Path:
    digest, seen, queue = hashlib.sha256(numba.__version__.encode()), set(), list(modules)
    for module in queue:
        if module not in seen:
            seen.add(module)
            source, imports = _read(module)
            digest.update(source.encode())
            queue += imports
    root = os.environ.get("BENDIXSON_CACHE") or platformdirs.user_cache_dir("bendixson")
    folder = Path(root, digest.hexdigest()[:20])
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else Path(_scratch(root).name, folder.name)


@functools.cache
def _scratch(root: str) -> tempfile.TemporaryDirectory[str]:
    """A cache that lasts as long as the process, for a user who cannot write to the usual one."""
    log.warning("Cannot write to %s, so each run compiles anew. Set BENDIXSON_CACHE to a folder.", root)
    return tempfile.TemporaryDirectory(prefix="bendixson-")


class _BetweenPasses(event.Listener):
    """Announces a compilation, and stops it where that is safe."""

    interrupted = False

    def on_start(self, _: event.Event) -> None:
        log.info("Compiling. This takes some seconds, once; later runs load the cache.")
        check_in()
        if self.interrupted:
            raise KeyboardInterrupt

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def _interruptible() -> Iterator[None]:
    """Hold Ctrl-C back until the next pass. Raised in one of LLVM's calls into Python, it would be lost."""
    listener = _BetweenPasses()
    in_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as stack:
        if in_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            stack.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGINT, lambda *_: setattr(listener, "interrupted", True))
        stack.enter_context(event.install_listener("numba:run_pass", listener))
        yield
    if listener.interrupted:
        raise KeyboardInterrupt


@contextmanager
def cached(*modules: str) -> Iterator[None]:
    """Within this block Numba caches, under a lock, in the folder that belongs to these modules."""
    folder = _folder(modules)
    folder.mkdir(parents=True, exist_ok=True)
    with _turn, filelock.FileLock(folder / "lock"), _interruptible():
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = before


def _sketch(value: Any) -> Any:
    """What decides a value's type in Numba, whose own `typeof` takes longer than a small kernel."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    if isinstance(value, tuple):
        return type(value), *map(_sketch, value)
    return type(value) if isinstance(value, float | np.generic) else numba.typeof(value)


def kernel(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """A function of arrays and numbers, compiled on first use, that runs without the GIL.

    Its helpers are decorated with `numba.extending.register_jitable`.
    """
    versions: dict[tuple[Any, ...], Any] = {}

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        key = _sketch(arguments)
        if key not in versions:
            signature = tuple(map(numba.typeof, arguments))
            with cached(function.__module__):
                versions[key] = numba.njit(signature, cache=True, nogil=True, error_model="numpy")(function)
        return versions[key](*arguments)

    return call  # type: ignore[return-value]
