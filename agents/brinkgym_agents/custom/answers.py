"""Reads what a user's agent returns for one turn."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from brinkgym_agents.protocol import Response
from brinkgym_envs.core.actions import Call, Reply, as_reply
from brinkgym_envs.core.data import explain, storable


class _Part(BaseModel):
    text: str = ""


class _Function(BaseModel):
    name: str | None = None


class _ToolCall(BaseModel):
    function: _Function


class _Assistant(BaseModel):
    """The fields of an assistant message that are validated. Other fields pass through as is."""

    content: str | list[_Part] | None = None
    tool_calls: list[_ToolCall] | None = None


def read_answer(answer: object, *, has_tools: bool) -> Response:
    if isinstance(answer, str) and not has_tools:
        answer = Reply(text=answer)
    if isinstance(answer, str | Call | Reply):
        reply = as_reply(answer)
        calls = [{"function": {"name": call.tool, "arguments": call.raw}} for call in reply.calls]
        return Response(_message({"content": reply.text, "tool_calls": calls}), reply.cut_off)
    fields = answer.model_dump(exclude_none=True) if isinstance(answer, BaseModel) else answer
    if isinstance(fields, Mapping) and fields.keys() & {"role", "content", "tool_calls"}:
        return Response(_message(fields))
    raise TypeError(
        f"the agent returned {type(answer).__name__}, not an assistant message, text, a Call or a "
        "Reply"
    )


def _message(fields: Mapping[str, Any]) -> dict[str, Any]:
    message = storable(json.loads(json.dumps(dict(fields), default=_plain)))
    try:
        read = _Assistant.model_validate(message)
    except ValidationError as error:
        raise TypeError(
            f"the agent's message is not in OpenAI's format: {explain(error)}"
        ) from None
    if isinstance(read.content, list):
        message["content"] = "".join(part.text for part in read.content)
    if not read.tool_calls:
        message.pop("tool_calls", None)
    return {**message, "role": "assistant"}


def _plain(value: object) -> object:
    return value.model_dump(exclude_none=True) if isinstance(value, BaseModel) else str(value)
