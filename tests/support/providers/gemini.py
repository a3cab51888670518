"""Gemini's generateContent."""

from base64 import b64encode

from support.endpoint import Raw

MODEL, BASE = "gemini/gemini-3.8-flash", "/v1beta"
PATH = "/models/gemini-3.8-flash:generateContent"
_ERRORS = {
    400: "INVALID_ARGUMENT", 403: "PERMISSION_DENIED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED",
}  # fmt: skip


def error(status, message, *details):
    body = {"code": status, "message": message, "status": _ERRORS[status], "details": details}
    return Raw(status, {"error": body})


def over_quota(period, delay):
    quota = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}
    return error(
        429,
        "You exceeded your current quota.",
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [quota]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    )


def response(reason, **candidate):
    usage = {
        "promptTokenCount": 1000,
        "cachedContentTokenCount": 800,
        "candidatesTokenCount": 40,
        "thoughtsTokenCount": 60,
        "totalTokenCount": 1100,
    }
    return Raw(200, {"candidates": [{"finishReason": reason, **candidate}], "usageMetadata": usage})


def reply(turn, number):
    parts = [{"functionCall": {"name": call.tool, "args": call.arguments}} for call in turn.calls]
    parts = parts or [{"text": turn.text}]
    if turn.thought:
        parts[0]["thoughtSignature"] = seal(turn)  # Of parallel calls, only the first is signed.
        parts.insert(0, {"text": turn.thought, "thought": True})
    return response("STOP", content={"role": "model", "parts": parts})


def seal(turn):
    return b64encode(turn.thought.encode()).decode()


FILTERED = response("SAFETY")
OVERFLOW = error(
    400, "The input token count (1048999) exceeds the maximum number of tokens allowed (1048576)."
)


def objections(request, headers):
    if not headers.get("x-goog-api-key"):
        yield error(403, "Method doesn't allow unregistered callers.")
    yield from (error(400, flaw) for flaw in _flaws(request["contents"]))


def _flaws(contents):
    due, is_unsigned = [], False
    for content in contents:
        parts = content.get("parts", [])
        if not parts:
            yield "contents.parts must not be empty."
        if len(_having(parts, "functionResponse", "function_response")) != len(due):
            yield "The number of function response parts must equal that of function call parts."
        due = _having(parts, "functionCall", "function_call")
        if due and not _having(due[:1], "thoughtSignature", "thought_signature"):
            is_unsigned = True
        if content.get("role") == "user" and _having(parts, "text"):
            is_unsigned = False  # Only the calls since the user last spoke are checked.
    if is_unsigned:
        yield "Function call is missing a thought_signature in functionCall parts."


def _having(parts, *spellings):
    return [part for part in parts if any(map(part.get, spellings))]
