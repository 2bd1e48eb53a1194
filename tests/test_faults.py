"""Ctrl-C, a full disk, a kill, a cap on memory, and calls from threads and from other processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import bendixson as bx

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use Linux's signals and limits")

SATO = bx.games.sato()
JOBS = {
    "one orbit": lambda until: bx.simulate(SATO, until=until),
    "lanes on threads": lambda until: bx.simulate(SATO, starts=256, until=until, threads=2),
    "agents": lambda until: bx.simulate(bx.games.lattice(), bx.PHC(), until=until, threads=2),
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_ctrl_c_stops_a_compiled_loop_and_its_threads(job):
    job(1)
    threads, handler = threading.active_count(), signal.signal(signal.SIGINT, signal.default_int_handler)
    press = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    began = time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            press.start()
            job(10**8)
    finally:
        press.cancel()
        press.join()
        signal.signal(signal.SIGINT, handler)
    assert time.process_time() - began < 5  # Running on would take minutes.
    assert threading.active_count() <= threads


def python(code, folder, *arguments):
    command = [sys.executable, "-B", "-c", code, *arguments]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)


NO_ROOM = """
import resource, signal, sys
from bendixson.cli.app import run
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[1]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
print(*(run(["convert", "random-ring", name]) for name in sys.argv[2:]))
"""


def test_a_full_disk_leaves_earlier_files_whole_and_no_others(tmp_path):
    names = [f"game{suffix}" for suffix in (".csv", ".gam", ".json", ".nfg", ".toml", ".xlsx")]
    for name in names:
        (tmp_path / name).write_text("earlier")
    done = python(NO_ROOM, tmp_path, "SIG_IGN", *names)
    assert done.stdout.split() == ["2"] * len(names)
    assert done.stderr.count("Cannot write") == len(names) and "Traceback" not in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(names, "earlier")


def test_a_kill_in_the_middle_of_writing_leaves_the_earlier_file_whole(tmp_path):
    (tmp_path / "game.json").write_text("earlier")
    assert python(NO_ROOM, tmp_path, "SIG_DFL", "game.json").returncode == -signal.SIGXFSZ
    assert (tmp_path / "game.json").read_text() == "earlier"


CAPPED = """
import resource, numpy as np, bendixson as bx
game, _ = bx.games.sato(), bx.simulate
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
for job in [
    lambda: bx.load("huge.nfg"),
    lambda: bx.load("huge.gam"),
    lambda: bx.simulate(game, starts=10**8),
    lambda: bx.simulate(game, starts=1000, times=np.arange(10**5)),
    lambda: bx.simulate(game, start=game.start, starts=10**30),
]:
    try:
        job()
    except bx.InputError as error:
        print(error)
"""


def test_what_cannot_fit_under_a_cap_on_memory_is_refused_with_a_cure(tmp_path):
    (tmp_path / "huge.nfg").write_text('NFG 1 R "" { "A" "B" } { 1000000 1000000 } 1 2')
    (tmp_path / "huge.gam").write_text("2 1000000 1000000 1 2")
    done = python(CAPPED, tmp_path)
    cures = ["as a network", "as a network", "4.8 GB", 'record="mean"', "Ask for fewer"]
    assert not done.stderr
    for cure, message in zip(cures, done.stdout.splitlines(), strict=True):
        assert cure in message


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("kind", ["threads", "fork", "spawn"])
def test_calls_from_threads_and_workers_give_what_plain_calls_give(kind):
    calls = [{"starts": 256, "until": 20, "seed": seed, "threads": 2} for seed in range(4)]
    expected = [bx.simulate(SATO, **call).x for call in calls]
    pool = (
        ThreadPoolExecutor(4)
        if kind == "threads"
        else ProcessPoolExecutor(2, multiprocessing.get_context(kind))
    )
    with pool:
        futures = [pool.submit(bx.simulate, SATO, **call) for call in calls]
        for future, x in zip(futures, expected):
            assert_array_equal(future.result(timeout=120).x, x)
