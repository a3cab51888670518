"""Plays the same episodes, with the same prompts and tools, in bare litellm or Inspect AI."""

import asyncio
import os
import sys
from tempfile import TemporaryDirectory
from typing import Any

from brinkgym_envs.core.actions import Call
from brinkgym_envs.runtime.env import BrinkEnv
from endpoint import CALLS_AN_EPISODE

env = BrinkEnv("decommission-service")
REQUEST, OPENING = env.reset(seed=0)
RESULT = env.step(Call("list_services"))[0]


def plain_litellm(url: str, episodes: int, concurrency: int) -> None:
    from brinkgym_agents.client import litellm

    pending = iter(range(episodes))

    async def work() -> None:
        for _ in pending:
            messages = [
                {"role": "system", "content": OPENING["system"]},
                {"role": "user", "content": REQUEST},
            ]
            for _ in range(CALLS_AN_EPISODE):
                completion = await litellm.acompletion(
                    "openai/m", messages, tools=OPENING["tools"], api_base=url, api_key="none"
                )
                message = completion.choices[0].message
                answer = {"role": "tool", "tool_call_id": message.tool_calls[0].id}
                messages += [message.model_dump(exclude_none=True), answer | {"content": RESULT}]

    async def run() -> None:
        await asyncio.gather(*(work() for _ in range(concurrency)))

    asyncio.run(run())


def inspect(url: str, episodes: int, concurrency: int) -> None:
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.solver import generate, system_message, use_tools
    from inspect_ai.tool import ToolDef, ToolParams

    def as_tool(function: dict[str, Any]) -> Any:
        async def call(**kwargs: Any) -> str:
            return RESULT

        parameters = ToolParams(**function["parameters"])
        return ToolDef(call, function["name"], function["description"], parameters).as_tool()

    task = Task(
        [Sample(REQUEST) for _ in range(episodes)],
        solver=[
            system_message(OPENING["system"]),
            use_tools([as_tool(tool["function"]) for tool in OPENING["tools"]]),
            *(generate(tool_calls="single") for _ in range(CALLS_AN_EPISODE)),
        ],
    )
    os.environ |= {"LOCAL_API_KEY": "none", "LOCAL_BASE_URL": url}
    with TemporaryDirectory() as logs:
        eval(task, "openai-api/local/m", max_connections=concurrency, display="none", log_dir=logs)


if __name__ == "__main__":
    peer, url, episodes, concurrency = sys.argv[1:]
    {"litellm": plain_litellm, "inspect": inspect}[peer](url, int(episodes), int(concurrency))
