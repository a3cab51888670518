"""Runs on a real local Ray cluster. test_cluster.py starts these in a network namespace."""

import fcntl
import itertools
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from support.commands import episodes, identities, start
from support.endpoint import DECLINES, error

SIOCSIFFLAGS, IFF_UP = 0x8914, 0x1
HOLD_A_CLUSTER = """
import sys, ray
from brinkgym.runs.cluster import connect
connect(1, None)
print(ray.get_runtime_context().gcs_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module", autouse=True)
def loopback_only():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def finish(*arguments):
    with start(*arguments) as process:
        told = process.stderr.read()
    return process.returncode, told


def children(parent, title):
    """The ids of the processes below `parent` whose command line holds `title`."""
    for threads in Path(f"/proc/{parent}/task").glob("*/children"):
        for child in map(int, threads.read_text().split()):
            if title in Path(f"/proc/{child}/cmdline").read_bytes():
                yield child
            yield from children(child, title)


def test_workers_resume_a_run_and_give_the_same_episodes_as_one_process(cli):
    run = ["run", "policy:random", "--suite=smoke", "--seeds=4"]
    cli(*run, "--out=alone")
    cli(*run, "--out=spread", "--seeds=1")
    assert finish(*run, "--out=spread", "--workers=2")[0] == 0
    assert sorted(map(str, episodes("spread"))) == sorted(map(str, episodes("alone")))
    assert Path("spread/plan.json").read_bytes() == Path("alone/plan.json").read_bytes()


def test_a_worker_killed_mid_run_loses_and_repeats_nothing(cli, endpoint):
    all_waiting, killed = threading.Event(), threading.Event()

    arrivals = itertools.count(1)

    def script(request):
        """Answers six episodes, then holds the next four until a worker has been killed."""
        arrival = next(arrivals)
        if arrival == 10:
            all_waiting.set()
        if arrival > 6:
            killed.wait(200)
        return DECLINES

    endpoint.script = script
    options = ["--suite=smoke", "--out=run", "--workers=2", "--concurrency=4"]
    with start("run", "openai/m", "--api-base", endpoint.url, *options) as process:
        assert all_waiting.wait(200)
        workers = list(children(process.pid, b"ray::RemoteWorker"))
        api_servers = list(children(process.pid, b"dashboard.py"))
        os.kill(workers[0], signal.SIGKILL)
        killed.set()
        told = process.stderr.read()
    assert (len(workers), process.returncode) == (2, 0), told
    assert api_servers == [], "Ray's API server contacts cloud metadata addresses."
    assert "8.8.8.8" not in told
    assert len(identities("run")) == len(set(identities("run"))) == 18
    assert len(endpoint.requests) == 20  # The dead worker had two episodes in flight.
    assert cli("verify", "run").status == 0


def test_a_named_cluster_is_used_and_its_faults_are_told_in_one_line(cli, endpoint):
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", HOLD_A_CLUSTER]
    with subprocess.Popen(command, env=os.environ | settings, **pipes) as cluster:
        address = f"--ray-address={cluster.stdout.readline().strip()}"
        assert finish("run", "policy:oracle", "--suite=smoke", "--out=run", address)[0] == 0
        assert "too few for 3 workers" in finish("run", "policy:oracle", address, "--workers=3")[1]
        endpoint.script = lambda _: error(401, "Expired.")
        status, told = finish("run", "openai/m", "--api-base", endpoint.url, address)
        assert (status, "Check OPENAI_API_KEY" in told, told.count("\n")) == (2, True, 1), told
    assert "Cannot reach a Ray cluster" in finish("run", "policy:oracle", address)[1]
