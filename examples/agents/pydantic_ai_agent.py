"""An agent on Pydantic AI. From this folder:

pip install 'pydantic-ai-slim[openai]'
export MODEL=gpt-6-luna OPENAI_API_KEY=...  # and OPENAI_BASE_URL, for your own server
brinkgym run python:pydantic_ai_agent:run --suite smoke
"""

import os

from pydantic_ai import Agent, Tool
from pydantic_ai.models.openai import OpenAIChatModel

import brinkgym

MODEL = OpenAIChatModel(os.environ["MODEL"])


def as_tool(function, name, description, parameters):
    # Tool(function) works too, but brinkgym would never see malformed calls.
    # `sequential` runs a turn's calls in the order that the model gave them.
    return Tool.from_schema(function, name, description, parameters, sequential=True)


async def run(task: brinkgym.Task):
    tools = [
        as_tool(function, **schema["function"])
        for function, schema in zip(task.tools, task.schemas, strict=True)
    ]
    agent = Agent(MODEL, instructions=task.system, tools=tools, retries=20)
    history, prompt = [], task.request
    while not task.done:
        async with agent.iter(prompt, message_history=history) as steps:
            async for step in steps:
                if Agent.is_model_request_node(step):
                    task.new_turn()  # Tells brinkgym which calls the model sent together.
                    if task.done:
                        return
        history, prompt = steps.result.all_messages(), task.say(steps.result.output)
