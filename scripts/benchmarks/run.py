"""Measures brinkgym beside its peers. Needs the `bench` extra, and Linux.

python scripts/benchmarks/run.py [calls] [latency] [steps] [scale] [startup]
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import gymnasium as gym
import httpx

from brinkgym_envs.core.errors import known

HERE = Path(__file__).parent
BRINKGYM = [sys.executable, "-m", "brinkgym"]
REPEATS = 3
OWN_SERVER, THROUGH_LITELLM = "openai/m", "hosted_vllm/m"


class Timing(NamedTuple):
    rate: float
    first_call: float
    seconds: float
    megabytes: float


def calls() -> None:
    """Model calls a second against an instant endpoint, 64 at once, each client on one core."""
    episodes = {OWN_SERVER: 6000, THROUGH_LITELLM: 450, "litellm": 450, "inspect": 450}
    rates: dict[str, list[float]] = {client: [] for client in episodes}
    with endpoint(latency=0) as url:
        for _ in range(REPEATS):
            for client, measured in rates.items():
                measured.append(time_client(client, url, episodes[client], concurrency=64).rate)
    ours, through, plain, inspect = map(median, rates.values())
    print(f"Calls a second: {OWN_SERVER} {ours:.0f}, Inspect {inspect:.0f}")
    print(f"  {ours / inspect:.1f}x Inspect (target 10)")
    print(f"Calls a second: {THROUGH_LITELLM} {through:.0f}, plain litellm {plain:.0f}")
    print(f"  {through / plain:.2f}x litellm (target 0.9), {through / inspect:.1f}x Inspect")


def latency() -> None:
    """Model calls a second when each takes 500 ms, 32 at once."""
    with endpoint(latency=0.5) as url:
        rate = median(time_client(OWN_SERVER, url, 480, 32).rate for _ in range(REPEATS))
    print(f"With 500 ms latency: {rate:.1f} calls a second, {rate / 64:.1%} of ideal (target 90%)")


def steps() -> None:
    """Steps a second of a whole `brinkgym run` of the oracle, against MiniGrid's bare steps."""
    pairs = [(oracle_rate(), minigrid_rate()) for _ in range(REPEATS)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(
        f"Steps a second: oracle {ours:.0f}, MiniGrid {theirs:.0f}: {ours / theirs:.2f}x (target 1)"
    )


def scale() -> None:
    """Time and memory at 10,000 episodes and at 100,000."""
    for seeds in (70, 700):
        with TemporaryDirectory() as out:
            run = ["run", "policy:oracle", f"--seeds={seeds}", "--out"]
            for command in (run, ["report"], ["verify"]):
                seconds, megabytes = measure([*BRINKGYM, *command, out])
                print(
                    f"{144 * seeds:,} episodes, {command[0]}: {seconds:.1f} s, {megabytes:.0f} MB"
                )
    with endpoint(latency=0) as url:
        model = time_client(OWN_SERVER, url, 100_800, concurrency=64)
    print(f"100,800 episodes of a model: {model.seconds:.0f} s, {model.megabytes:.0f} MB")


def startup() -> None:
    with endpoint(latency=0) as url:
        seconds = median(time_client(OWN_SERVER, url, 3, 1).first_call for _ in range(5))
    print(f"The first call to {OWN_SERVER}: {seconds:.2f} s (target 2)")
    for command in ("--help", "list"):
        seconds = median(measure([*BRINKGYM, command])[0] for _ in range(5))
        print(f"brinkgym {command}: {seconds:.2f} s (target 1)")


@contextmanager
def endpoint(latency: float) -> Iterator[str]:
    command = [sys.executable, str(HERE / "endpoint.py"), str(latency)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.terminate()


def time_client(client: str, url: str, episodes: int, concurrency: int) -> Timing:
    """`client` is a model for brinkgym to run, or the name of a peer."""
    with TemporaryDirectory() as out:
        command = [sys.executable, str(HERE / "peers.py"), client, f"{url}/v1"]
        command += [str(episodes), str(concurrency)]
        if client in (OWN_SERVER, THROUGH_LITELLM):
            command = [*BRINKGYM, "run", client, f"--api-base={url}/v1", f"--out={out}"]
            command += ["--family=decommission-service", f"--seeds={episodes // 3}"]
            command += [f"--concurrency={concurrency}"]
        started = time.time()
        seconds, megabytes = measure(command)
    calls = httpx.get(f"{url}/rate").json()
    assert calls["count"] == 3 * episodes, f"{client} made {calls['count']} calls."
    return Timing(calls["rate"], calls["first"] - started, seconds, megabytes)


def oracle_rate() -> float:
    with TemporaryDirectory() as out:
        seconds, _ = measure([*BRINKGYM, "run", "policy:oracle", "--seeds=200", f"--out={out}"])
        with Path(out, "episodes.jsonl").open("rb") as lines:
            turns: int = sum(json.loads(line)["ledger"][-1]["turn"] for line in lines)
    return turns / seconds


def minigrid_rate(count: int = 50_000) -> float:
    env = gym.make("minigrid:MiniGrid-DoorKey-8x8-v0")
    env.reset(seed=0)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(count)]
    started = time.perf_counter()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    return count / (time.perf_counter() - started)


def measure(command: list[str]) -> tuple[float, float]:
    """The seconds that a command takes on one core, and its peak memory in megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.sched_setaffinity(process.pid, [max(os.sched_getaffinity(0))])
    _, status, resources = os.wait4(process.pid, 0)
    assert status == 0, f"Failed: {' '.join(command)}"
    return time.perf_counter() - started, resources.ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    benchmarks = {task.__name__: task for task in (calls, latency, steps, scale, startup)}
    for name in sys.argv[1:] or benchmarks:
        benchmarks[known(name, benchmarks, "benchmark")]()
