"""Ollama's /api/chat."""

from support.endpoint import Raw

MODEL, BASE, PATH = "ollama_chat/qwen3", "", "/api/chat"


def error(status, message):
    return Raw(status, {"error": message})


def response(message, **fields):
    body = {"model": "qwen3", "created_at": "2026-01-01T00:00:00Z"}
    return Raw(200, body | {"message": {"role": "assistant", **message}, **fields})


def reply(turn, number):
    calls = [{"function": {"name": call.tool, "arguments": call.arguments}} for call in turn.calls]
    optional = {"thinking": turn.thought, "tool_calls": calls}
    message = {"content": turn.text} | {name: value for name, value in optional.items() if value}
    return response(message, done=True, done_reason="stop", prompt_eval_count=1000, eval_count=100)


def seal(turn):
    """Ollama signs no thinking, so the client must send back the thinking text itself."""
    return turn.thought


OVERFLOW = error(
    400, "the prompt is longer than the context length currently available to the model"
)


def objections(request, headers):
    if not request.get("model"):
        yield error(400, "model is required")
    for message in request["messages"]:
        if not isinstance(message.get("content"), str | None):
            yield error(400, "json: cannot unmarshal content into a string")
        for call in message.get("tool_calls") or ():
            if not isinstance(call["function"].get("arguments"), dict | None):
                yield error(400, "json: cannot unmarshal arguments into an object")
