"""Threads, executors, a Dask cluster on loopback, checkpoints and saved results change no label."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import bendixson as bx
from bendixson.dynamics.rule import Described
from bendixson.ensembles import running
from bendixson.ensembles.clusters import client_of

GAME = bx.games.matched_mismatched_pennies()
RUNS = {
    "basins": lambda **options: bx.basins(GAME, starts=2000, **options),
    "family": lambda **options: bx.basins(bx.games.matching_pennies(), starts=130, **options),
    "sweep": lambda **options: bx.sweep(
        bx.games.hawk_dove, {"cost": [1, 3]}, bisections=4, starts=9, **options
    ),
    "outcomes": lambda **options: bx.outcomes(bx.games.hawk_dove(), errors=1, samples=50, **options),
}
MANY = 300_000


@pytest.fixture(scope="module")
def client():
    with client_of("local", workers=2) as client:
        yield client


@pytest.fixture(scope="module")
def undisturbed():
    return bx.basins(GAME, starts=MANY)


@pytest.mark.parametrize("name", RUNS)
def test_results_are_the_same_on_threads_executors_and_dask(name, client):
    alone = RUNS[name](threads=1).to_dict()
    assert RUNS[name](threads=2).to_dict() == alone
    assert RUNS[name](executor=client).to_dict() == alone
    with ThreadPoolExecutor(2) as pool:
        assert RUNS[name](executor=pool).to_dict() == alone


def test_a_killed_worker_changes_nothing(client, undisturbed):
    victims = list(client.run(os.getpid).values())[:1]

    def kill(done):
        if victims:
            assert done < 0.5
            os.kill(victims.pop(), signal.SIGKILL)

    assert bx.basins(GAME, starts=MANY, executor=client, progress=kill).to_dict() == undisturbed.to_dict()
    assert not victims


def launched(folder, *options):
    """A command that has begun to keep chunks, and is far from its end."""
    line = ["basins", "matched-mismatched-pennies", "--checkpoint", str(folder), *options]
    process = subprocess.Popen([sys.executable, "-m", "bendixson", *line], stdout=subprocess.DEVNULL)
    while process.poll() is None and len(list(folder.glob("chunk-*"))) < 2:
        time.sleep(0.002)
    return process


def test_a_run_that_is_killed_on_a_cluster_resumes_with_the_same_labels(
    client, undisturbed, tmp_path, monkeypatch
):
    with launched(tmp_path, "--starts", str(MANY), "--cluster", client.scheduler.address) as process:
        process.kill()
    kept, jobs, tally = len(list(tmp_path.glob("chunk-*"))), [], running.tally
    monkeypatch.setattr(running, "tally", lambda chunk: jobs.append(chunk) or tally(chunk))
    assert bx.basins(GAME, starts=MANY, checkpoint=tmp_path).to_dict() == undisturbed.to_dict()
    assert kept >= 2 and 0 < len(jobs) == len(list(tmp_path.glob("chunk-*"))) - kept


def test_ctrl_c_stops_a_long_run(tmp_path):
    with launched(tmp_path, "--starts", "100000000") as process:
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(timeout=20) == 130
        finally:
            process.kill()


@pytest.mark.parametrize("name", RUNS)
def test_a_finished_checkpoint_needs_no_work_and_a_result_survives_saving(name, tmp_path):
    class Refusing:
        def submit(self, *_):
            pytest.fail("Work was done again.")

    first = RUNS[name](checkpoint=tmp_path)
    assert RUNS[name](checkpoint=tmp_path, executor=Refusing()).to_dict() == first.to_dict()
    first.save(tmp_path / "result.npz")
    loaded = bx.load_result(tmp_path / "result.npz")
    assert loaded.to_dict() == first.to_dict() and loaded.summary() == first.summary()


@pytest.mark.parametrize("verb", [bx.simulate, bx.classify, bx.basins, bx.lyapunov])
def test_a_rule_that_was_saved_without_its_code_is_refused(verb):
    with pytest.raises(bx.InputError, match="Make the rule again"):
        verb(GAME, Described(text="CustomRule(mine)"))


def test_a_damaged_chunk_is_done_again(tmp_path):
    first = RUNS["basins"](checkpoint=tmp_path)
    next(tmp_path.glob("chunk-*")).write_bytes(b"")
    assert RUNS["basins"](checkpoint=tmp_path).to_dict() == first.to_dict()


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"starts": 101},
        {"starts": bx.Sobol(100)},
        {"budget": 2},
        {"rule": bx.FoReL(rate=2)},
        {"game": bx.with_payoff(GAME, (1, 0, 0, 0), 1 + 1e-12)},
    ],
)
def test_a_checkpoint_for_other_inputs_is_refused(change, tmp_path):
    call = {"game": GAME, "starts": 100, "checkpoint": tmp_path}
    bx.basins(**call)
    with pytest.raises(bx.InputError, match="other inputs"):
        bx.basins(**call | change)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"format": 2}, "upgrade"),
        (
            {"format": 1, "shared": [], "content": {"object": ["load", {"path": "a.toml"}]}},
            "no class of data",
        ),
        ({"format": 1, "shared": [], "content": 3}, "no whole result"),
        (None, "pickle"),
    ],
)
def test_loading_takes_only_data_of_a_known_format(document, message, tmp_path):
    content = np.frombuffer(json.dumps(document).encode(), np.uint8) if document else np.array([{}])
    np.savez(tmp_path / "result.npz", document=content)
    with pytest.raises(bx.InputError, match=message):
        bx.load_result(tmp_path / "result.npz")
