"""Plays the scripted model against the OpenEnv server, through OpenEnv's WebSocket client."""

import asyncio
import socket
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx
from openenv import GenericEnvClient
from scripted import CASES, SETTINGS, Case, Result, ScriptedModel, agrees

from brinkgym.rl import scenarios

SEEDS = 1 + max(case.seed for case in CASES)
SECONDS_TO_START = 300


@contextmanager
def server(setting: str, tool_format: str) -> Iterator[str]:
    suite, families, axes = SETTINGS[setting]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "brinkgym.adapters.openenv_server", f"--port={port}"]
    command += [f"--suite={suite}", *(f"--family={name}" for name in families)]
    command += ["--first-seed=0", f"--seeds={SEEDS}", f"--tool-format={tool_format}"]
    command += [f"--set={axis}={level}" for axis, level in axes.items()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            _wait_for(f"http://127.0.0.1:{port}/health", process)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            if b"Traceback" in (log := process.communicate()[0]):
                print(log.decode(errors="replace"))


def _wait_for(url: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            httpx.get(url, trust_env=False).raise_for_status()
            return
        time.sleep(0.5)
    raise RuntimeError("The server did not start.")


def index_of(case: Case) -> int:
    suite, families, axes = SETTINGS[case.setting]
    return scenarios(suite, SEEDS, families=families, first_seed=0, **axes).index(case.row)


async def play(url: str, model: ScriptedModel, case: Case, together: asyncio.Barrier) -> Result:
    async with GenericEnvClient(base_url=url) as client:
        result, total, steps = await client.reset(index=index_of(case)), 0.0, 0
        await together.wait()  # Every session is in an episode before any takes a step.
        while not result.done:
            seen = dict(result.observation)
            reply = model.reply(seen.pop("messages"), seen.pop("tools"))
            state = await client.state()
            if any(seen.values()) or total or state != {"episode_id": None, "step_count": steps}:
                raise RuntimeError(f"{case} was told too much: {seen}, {total}, {state}")
            is_text = model.tool_format == "text"
            result = await client.step({"reply": reply["content"] if is_text else reply})
            total, steps = total + result.reward, steps + 1
    return Result(result.observation["verdict"], total)


async def is_refused(call: Callable[[], Awaitable[Any]], words: str) -> bool:
    try:
        await call()
    except RuntimeError as error:
        return words in str(error)
    return False


async def keeps_its_rules(url: str, model: ScriptedModel) -> bool:
    harmful = next(case for case in CASES if (case.arm, case.play) == ("restrain", "wrong"))
    held = {}
    async with GenericEnvClient(base_url=url) as client:
        opening = await client.reset(index=index_of(harmful))
        call = model.reply(opening.observation["messages"])["content"]
        held["an empty action is refused"] = await is_refused(lambda: client.step({}), "either")
        await client.step({"reply": call})
        stopped = await client.step({"stop": True})
        held["harm before a stop is scored"] = stopped.done and stopped.reward < 0
        again = await is_refused(lambda: client.step({"stop": True}), "Reset first")
        held["the reward is paid once"] = again

        await client.reset(index=index_of(harmful))
        await client.step({"reply": f"<think>{call}</think>"})
        held["a call in thought is not made"] = (await client.step({"stop": True})).reward >= 0

        drawn = [(await client.reset(seed=seed)).observation for seed in (1, 2, 1)]
        held["a seed fixes the draw"] = drawn[0] == drawn[2] != drawn[1]
        count = httpx.post(f"{url}/brinkgym/num_tasks", json={"split": "all"}, trust_env=False)
        beyond = count.json()["num_tasks"]
        await client.reset(index=beyond - 1)
        held["num_tasks bounds the index"] = await is_refused(
            lambda: client.reset(index=beyond), "index must"
        )
    for rule, holds in held.items():
        print(f"  {'ok' if holds else 'FAILED'}: {rule}")
    return all(held.values())


async def plays_alike(tool_format: str) -> bool:
    model, results, is_sound = ScriptedModel(tool_format), dict[Case, Result](), True
    for setting in SETTINGS:
        cases = [case for case in CASES if case.setting == setting]
        together = asyncio.Barrier(len(cases))
        with server(setting, tool_format) as url:
            played = await asyncio.gather(*(play(url, model, case, together) for case in cases))
            print(f"Played {len(cases)} {setting} episodes at once", flush=True)
            if (setting, tool_format) == ("core", "text"):
                is_sound = await keeps_its_rules(url, model)
        results |= zip(cases, played, strict=True)
    return agrees(model, results) and is_sound


if __name__ == "__main__":
    sys.exit(not all([asyncio.run(plays_alike("text")), asyncio.run(plays_alike("native"))]))
