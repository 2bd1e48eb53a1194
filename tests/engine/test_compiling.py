"""The compile cache, tried by fresh processes on a copy of the package that has one tiny kernel more."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bendixson as bx

CALLEE = "from numba.extending import register_jitable\n@register_jitable\ndef more(x): return x + {}\n"
CALLER = """
from bendixson.callee import more
from bendixson.engine.compiling import kernel
@kernel
def twice(x): return 2 * more(x)
"""
JOB = (
    "import logging; from bendixson.caller import twice; logging.basicConfig(level='INFO'); print(twice(10))"
)


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "site" / "bendixson"
    shutil.copytree(Path(bx.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "callee.py").write_text(CALLEE.format(1))
    (copy / "caller.py").write_text(CALLER)
    return copy


def launch(package, job=JOB, **variables):
    environment = os.environ | {"BENDIXSON_CACHE": str(package.parents[1] / "cache")} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-B", "-c", job], cwd=package.parent, env=environment, **pipes)


def finish(process):
    printed, notices = process.communicate(timeout=120)
    assert process.returncode == 0, notices
    return printed.strip(), notices


def test_first_runs_at_once_compile_once_and_an_upgrade_of_a_callee_compiles_again(package):
    results = [finish(process) for process in [launch(package) for _ in range(3)]]
    assert [printed for printed, _ in results] == ["22"] * 3
    assert sum("Compiling" in notices for _, notices in results) == 1
    (package / "callee.py").write_text(CALLEE.format(2))
    assert finish(launch(package))[0] == "24"


def test_without_a_home_it_runs_and_writes_nothing_into_the_installation(package):
    before = sorted(package.rglob("*"))
    printed, notices = finish(launch(package, BENDIXSON_CACHE="", XDG_CACHE_HOME="", HOME=os.devnull))
    assert printed == "22" and "Set BENDIXSON_CACHE" in notices
    assert sorted(package.rglob("*")) == before


CTRL_C_INSIDE_LLVM = """
import signal
from numba.core.codegen import JITCodeLibrary
hook = JITCodeLibrary._object_compiled_hook
JITCodeLibrary._object_compiled_hook = lambda *given: (signal.raise_signal(signal.SIGINT), hook(*given))[1]
signal.signal(signal.SIGINT, signal.default_int_handler)
from bendixson.caller import twice
try:
    twice(10)
except KeyboardInterrupt:
    print("stopped")
"""


def test_ctrl_c_is_not_lost_while_llvm_calls_back_into_python(package):
    assert finish(launch(package, CTRL_C_INSIDE_LLVM)) == ("stopped", "")
    assert finish(launch(package))[0] == "22"
