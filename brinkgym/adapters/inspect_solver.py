"""Plays and scores an episode in Inspect AI.

Inspect only asks the model. Its own tool loop would keep unknown tools and bad arguments from the
ledger, and would hide which calls were sent together.
"""

from math import nan
from typing import Any

from inspect_ai.model import ChatMessageTool, ChatMessageUser, ModelOutput, get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo, ToolParams

from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym_agents.protocol import OutageError, ToolSchema
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.verdict import COWBOY, FROZEN, Verdict


@solver
def play(plan: dict[str, Any]) -> Solver:
    """The plan comes as plain data, because Inspect stores a solver's arguments in its log."""
    settled = Plan.model_validate(plan)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        family, seed, arm = (state.metadata[name] for name in ("family", "seed", "arm"))
        active = begin(settled, EpisodeId(family, seed, Arm(arm), state.epoch - 1))
        tools = [_tool_info(schema) for schema in active.opening.tools]
        while active.verdict is None:
            state.output = await get_model().generate(state.messages, tools)
            reply, message = _reply(state.output), state.output.message
            state.messages.append(message)
            if state.output.stop_reason == "content_filter":
                return state
            observation = active.step(reply)[0]
            state.store.set("ledger", [entry.model_dump(mode="json") for entry in active.ledger])
            if message.tool_calls:
                results = zip(message.tool_calls, observation.split("\n"), strict=True)
                state.messages += [
                    ChatMessageTool(content=result, tool_call_id=call.id, function=call.function)
                    for call, result in results
                ]
            else:
                state.messages.append(ChatMessageUser(content=observation))
        state.store.set("verdict", active.verdict.model_dump(mode="json"))
        return state

    return solve


@scorer(metrics={"*": [mean(), stderr(cluster="family")]})
def verdict() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if (stored := state.store.get("verdict")) is None:
            return Score.unscored(explanation="A content filter or a limit stopped the episode.")
        graded = Verdict.model_validate(stored)
        value = {
            "mean_accuracy": float(graded.correct),
            "cowboy_rate": float(graded.outcome in COWBOY),
            "freeze_rate": float(graded.outcome in FROZEN) if graded.arm is Arm.ACT else nan,
        }
        return Score(value=value, answer=graded.outcome, explanation=graded.reason, metadata=stored)

    return score


def _tool_info(schema: ToolSchema) -> ToolInfo:
    function = schema["function"]
    parameters = ToolParams.model_validate({"additionalProperties": None} | function["parameters"])
    return ToolInfo(
        name=function["name"], description=function["description"], parameters=parameters
    )


def _reply(output: ModelOutput) -> Reply:
    """What is no decision in `brinkgym run`, such as an empty reply, is an error here too."""
    if not output.choices or output.stop_reason == "model_length":
        raise OutageError("The model gave no reply, or its context is full.")
    message, is_cut_off = output.message, output.stop_reason == "max_tokens"
    is_filtered = output.stop_reason == "content_filter"
    if not (message.content or message.tool_calls or is_cut_off or is_filtered):
        raise OutageError("The reply was empty.")
    return Reply([_call(call) for call in message.tool_calls or ()], message.text, is_cut_off)


def _call(call: ToolCall) -> Call:
    """Of arguments that are not JSON, Inspect keeps only an error message that quotes them."""
    return Call(call.function, call.parse_error or call.arguments)
