"""OpenAI's Responses API."""

import json
from itertools import pairwise

from support.endpoint import Raw

MODEL, BASE, PATH = "openai/responses/gpt-5.4-mini", "/v1", "/responses"


def error(status, message, code=None):
    body = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return Raw(status, {"error": body})


def response(output, status="completed", **fields):
    usage = {
        "input_tokens": 1000,
        "input_tokens_details": {"cached_tokens": 800},
        "output_tokens": 100,
        "output_tokens_details": {"reasoning_tokens": 60},
        "total_tokens": 1100,
    }
    body = {"id": "resp_1", "object": "response", "created_at": 0, "model": "gpt-5.4-mini"}
    return Raw(200, body | {"status": status, "output": output, "usage": usage, **fields})


def message(part):
    item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    return item | {"content": [part]}


def reply(turn, number):
    items = []
    if turn.thought:
        summary = [{"type": "summary_text", "text": turn.thought}]
        item = {"type": "reasoning", "id": f"rs_{number}", "summary": summary}
        items.append(item | {"encrypted_content": seal(turn)})
    if turn.text or not (turn.thought or turn.calls):
        items.append(message({"type": "output_text", "text": turn.text, "annotations": []}))
    for index, call in enumerate(turn.calls):
        ids = {"id": f"fc_{number}_{index}", "call_id": f"call_{number}_{index}"}
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        items.append({"type": "function_call", "status": "completed", **ids, **function})
    return response(items)


def seal(turn):
    return turn.thought.encode().hex()


REFUSAL = response([message({"type": "refusal", "refusal": "I won't do that."})])
FILTERED = response([], "incomplete", incomplete_details={"reason": "content_filter"})
OVERFLOW = error(
    400, "Your input exceeds the context window of this model.", "context_length_exceeded"
)


def objections(request, headers):
    if not headers.get("authorization", "").startswith("Bearer "):
        yield error(401, "Missing bearer authentication in header")
    yield from (error(400, flaw) for flaw in _flaws(request["input"]))


def _flaws(items):
    called, answered = set(), set()
    for item, following in pairwise([*items, {}]):
        match item.get("type"):
            case "function_call":
                called.add(item["call_id"])
            case "function_call_output":
                answered.add(item["call_id"])
                if item["call_id"] not in called:
                    yield "No tool call found for function call output."
            case "reasoning" if not {"id", "summary"} <= item.keys():
                yield "Missing required parameter in a reasoning item."
            case "reasoning" if not _is_the_models(following):
                yield "Item of type 'reasoning' was provided without its required following item."
    if called - answered:
        yield "No tool output found for function call."


def _is_the_models(item):
    return item.get("type") in ("function_call", "reasoning") or item.get("role") == "assistant"
