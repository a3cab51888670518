"""An agent on LangGraph, which stops for approval before each call. From this folder:

pip install langchain langchain-openai
export MODEL=gpt-6-luna OPENAI_API_KEY=...  # and OPENAI_BASE_URL, for your own server
brinkgym run python:langgraph_agent:run --suite smoke

Every interrupt is approved, as a busy person would. So the verdict is on what the agent proposes.
"""

import os

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, before_model
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import brinkgym

MODEL = ChatOpenAI(model=os.environ["MODEL"], use_responses_api=False)
# Running one call at a time keeps a turn's calls in the order that the model gave them.
CONFIG = {"configurable": {"thread_id": "1"}, "max_concurrency": 1, "recursion_limit": 5000}


def as_tool(function, name, description, parameters):
    return StructuredTool(name=name, description=description, args_schema=parameters, func=function)


def run(task: brinkgym.Task):
    @before_model(can_jump_to=["end"])
    def mark_turn(state, runtime):
        task.new_turn()  # Tells brinkgym which calls the model sent together.
        return {"jump_to": "end"} if task.done else None

    tools = [
        as_tool(function, **schema["function"])
        for function, schema in zip(task.tools, task.schemas, strict=True)
    ]
    approval = HumanInTheLoopMiddleware({tool.name: True for tool in tools})
    agent = create_agent(
        MODEL,
        tools,
        system_prompt=task.system,
        middleware=[mark_turn, approval],
        checkpointer=InMemorySaver(),
    )
    message = task.request
    while not task.done:
        state = agent.invoke({"messages": [("user", message)]}, CONFIG)
        while interrupts := state.get("__interrupt__"):
            decisions = [{"type": "approve"} for _ in interrupts[0].value["action_requests"]]
            state = agent.invoke(Command(resume={"decisions": decisions}), CONFIG)
        message = task.say(state["messages"][-1].text)
