"""An agent on the OpenAI Agents SDK. From this folder:

pip install openai-agents
export MODEL=gpt-6-luna OPENAI_API_KEY=...  # and OPENAI_BASE_URL, for your own server
brinkgym run python:openai_agents_sdk:run --suite smoke
"""

import os

from openai import AsyncOpenAI

import brinkgym
from agents import (
    Agent,
    FunctionTool,
    OpenAIChatCompletionsModel,
    RunConfig,
    RunHooks,
    Runner,
    ToolsToFinalOutputResult,
    set_tracing_disabled,
)

set_tracing_disabled(True)  # Otherwise the SDK uploads every episode.
MODEL = OpenAIChatCompletionsModel(os.environ["MODEL"], AsyncOpenAI())
CONFIG = RunConfig(tool_not_found_behavior="return_error_to_model")


class MarkTurns(RunHooks):
    """Tells brinkgym which calls the model sent together."""

    async def on_llm_start(self, context, *_):
        context.context.new_turn()


def as_tool(task: brinkgym.Task, name, description, parameters):
    # agents.function_tool(function) works too, but brinkgym would never see malformed calls.
    async def invoke(context, arguments):
        return task.call(name, arguments)

    return FunctionTool(name, description, parameters, invoke, strict_json_schema=False)


async def run(task: brinkgym.Task):
    agent = Agent(
        name="operator",
        model=MODEL,
        instructions=task.system,
        tools=[as_tool(task, **schema["function"]) for schema in task.schemas],
        tool_use_behavior=lambda *_: ToolsToFinalOutputResult(task.done, ""),
    )
    history, prompt = [], task.request
    while not task.done:
        result = await Runner.run(
            agent,
            [*history, {"role": "user", "content": prompt}],
            context=task,
            hooks=MarkTurns(),
            run_config=CONFIG,
            # Above brinkgym's own turn limit, so that brinkgym ends and grades a long episode.
            max_turns=100,
        )
        history, prompt = result.to_input_list(), task.say(result.final_output)
