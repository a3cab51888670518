"""Measures brinkgym beside its peers. Needs the `bench` extra, and Linux or macOS.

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

import gymnasium as gym
import httpx

from brinkgym_envs.core.errors import known

HERE = Path(__file__).parent
BRINKGYM = [sys.executable, "-m", "brinkgym"]
REPEATS = 3


def calls() -> None:
    """Model calls a second against an instant endpoint, 64 at once."""
    rates: dict[str, list[float]] = {"brinkgym": [], "litellm": [], "inspect": []}
    with endpoint(latency=0) as url:
        for _ in range(REPEATS):
            for client, measured in rates.items():
                measured.append(call_rate(client, url, episodes=450, concurrency=64))
    ours, plain, inspect = map(median, rates.values())
    print(f"Calls a second: brinkgym {ours:.0f}, plain litellm {plain:.0f}, Inspect {inspect:.0f}")
    print(f"  {ours / plain:.2f}x litellm (target 0.9), {ours / inspect:.2f}x Inspect (target 3)")


def latency() -> None:
    """The same with 500 ms a call, 32 at once."""
    with endpoint(latency=0.5) as url:
        rate = median(call_rate("brinkgym", url, 480, concurrency=32) for _ in range(REPEATS))
    print(f"With 500 ms latency: {rate:.1f} calls a second, {rate / 64:.1%} of ideal (target 90%)")


def steps() -> None:
    """The whole `run` command with the oracle on core, against MiniGrid's bare steps."""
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


def startup() -> None:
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


def call_rate(client: str, url: str, episodes: int, concurrency: int) -> float:
    with TemporaryDirectory() as out:
        peer = [sys.executable, str(HERE / "peers.py"), client, f"{url}/v1"]
        ours = [*BRINKGYM, "run", "openai/m", f"--api-base={url}/v1", f"--out={out}"]
        ours += ["--family=decommission-service", f"--seeds={episodes // 3}"]
        if client == "brinkgym":
            measure([*ours, f"--concurrency={concurrency}"])
        else:
            measure([*peer, str(episodes), str(concurrency)])
    measured = httpx.get(f"{url}/rate").json()
    assert measured["calls"] == 3 * episodes, f"{client} made {measured['calls']} calls."
    return float(measured["rate"])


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
    """The seconds that a command takes, and its peak memory in megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, resources = os.wait4(process.pid, 0)
    assert status == 0, f"Failed: {' '.join(command)}"
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, resources.ru_maxrss * unit / 1e6


if __name__ == "__main__":
    benchmarks = {task.__name__: task for task in (calls, latency, steps, scale, startup)}
    for name in sys.argv[1:] or benchmarks:
        benchmarks[known(name, benchmarks, "benchmark")]()
