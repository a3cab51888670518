"""Anthropic's Messages API."""

import json
import re

from support.endpoint import Raw

MODEL, BASE, PATH = "anthropic/claude-sonnet-5-5", "", "/v1/messages"
_ERRORS = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}


def error(status, message):
    return Raw(status, {"type": "error", "error": {"type": _ERRORS[status], "message": message}})


def response(content, stop_reason):
    # Unlike the other APIs, this one leaves cached tokens out of the input.
    usage = {"input_tokens": 200, "cache_read_input_tokens": 800, "output_tokens": 100}
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-sonnet-5-5"}
    return Raw(200, body | {"content": content, "stop_reason": stop_reason, "usage": usage})


def reply(turn, number):
    blocks = []
    if turn.thought:
        blocks.append({"type": "thinking", "thinking": turn.thought, "signature": seal(turn)})
    if turn.text:
        blocks.append({"type": "text", "text": turn.text})
    for index, call in enumerate(turn.calls):
        id = f"toolu_{number}_{index}"
        blocks.append({"type": "tool_use", "id": id, "name": call.tool, "input": call.arguments})
    return response(blocks, "tool_use" if turn.calls else "end_turn")


def seal(turn):
    return _signature(turn.thought)


def _signature(thought):
    return thought.encode().hex()


FILTERED = response([], "refusal")
OVERFLOW = error(400, "prompt is too long: 1000417 tokens > 1000000 maximum")


def objections(request, headers):
    if not (headers.get("x-api-key") or headers.get("authorization")):
        yield error(401, "x-api-key header is required")
    yield from (error(400, flaw) for flaw in _flaws(request))


def _flaws(request):
    if "max_tokens" not in request:
        yield "max_tokens: Field required"
    if json.dumps(request).count('"cache_control":') > 4:
        yield "A maximum of 4 blocks with cache_control may be provided."
    for tool in request.get("tools", ()):
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", tool["name"]):
            yield "tools.name: String should match pattern"
    due = []
    for message in request["messages"]:
        content = message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        if not content:
            yield "all messages must have non-empty content"
        elif blocks[-1]["type"] == "thinking":
            yield "The final block in an assistant message cannot be `thinking`."
        answered = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        if sorted(answered) != sorted(due):
            yield "Each `tool_use` block must have a `tool_result` block in the next message."
        due = [block["id"] for block in blocks if block["type"] == "tool_use"]
        yield from filter(None, map(_flaw_in, blocks))


def _flaw_in(block):
    match block:
        case {"type": "text", "text": text} if not text.strip():
            return "text content blocks must contain non-whitespace text"
        case {"type": "tool_use", "id": id} if not re.fullmatch(r"[a-zA-Z0-9_-]+", id):
            return "tool_use.id: String should match pattern"
        case {"type": "thinking", "thinking": text} if block.get("signature") != _signature(text):
            return "Invalid `signature` in `thinking` block"
    return None
