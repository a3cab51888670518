"""The two formats for tool calls in a chat: a provider's native tool calls, or plain text."""

import re
from collections.abc import Collection
from typing import Protocol

from brinkgym_agents.protocol import Message, ToolSchema
from brinkgym_envs.core.actions import Call, decoded_call
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.presentation import Opening

Results = list[tuple[Call, str]]
Names = Collection[str]


class ToolFormat(Protocol):
    def system(self, opening: Opening) -> str:
        """The system prompt."""

    def tools(self, opening: Opening) -> list[ToolSchema]:
        """The tool schemas to send with the messages. Empty if the system prompt lists them."""

    def sending(self, call: Call) -> Message:
        """The assistant message that makes this call."""

    def calls(self, message: Message) -> list[Call]:
        """The calls in an assistant message, malformed ones too."""

    def exchange(
        self, message: Message, results: Results, past: list[Message], offered: Names = ()
    ) -> list[Message]:
        """Return the messages to add to the history: `message`, then the results of its calls."""


class NativeFormat:
    def system(self, opening: Opening) -> str:
        return opening.system

    def tools(self, opening: Opening) -> list[ToolSchema]:
        return opening.tools

    def sending(self, call: Call) -> Message:
        function = {"name": call.tool, "arguments": call.raw}
        return {"role": "assistant", "content": None, "tool_calls": [{"function": function}]}

    def calls(self, message: Message) -> list[Call]:
        functions = [call.get("function") or {} for call in message.get("tool_calls") or ()]
        return [decoded_call(f.get("name") or "", f.get("arguments")) for f in functions]

    def exchange(
        self, message: Message, results: Results, past: list[Message], offered: Names = ()
    ) -> list[Message]:
        # Providers reject a history that holds a broken call. The ledger keeps the original.
        resendable: list[Message] = []
        answers: list[Message] = []
        taken = {earlier.get("tool_call_id") for earlier in past}
        for sent, (call, result) in zip(message["tool_calls"], results, strict=True):
            id, raw = sent.get("id"), call.raw
            if not (id and isinstance(id, str)) or id in taken:
                id = f"call_{len(past)}_{len(answers)}"
            taken.add(id)
            function = {
                "name": call.tool if call.tool in offered else _sendable_name(call.tool),
                "arguments": raw if raw == "{}" or isinstance(_parsed(raw), dict) else "{}",
            }
            resendable.append(sent | {"id": id, "type": "function", "function": function})
            answers.append({"role": "tool", "tool_call_id": id, "content": result})
        return [message | {"tool_calls": resendable}, *answers]


class NoTools(NativeFormat):
    """For a gate, whose whole reply is text."""

    def calls(self, message: Message) -> list[Call]:
        return []


class TextFormat:
    INSTRUCTIONS = (
        "These are your tools:\n<tools>\n{tools}\n</tools>\n\n"
        "To call a tool, reply in exactly this form. The result comes in the next message.\n"
        '<tool_call>[{{"name": "tool_name", "arguments": {{"argument": "value"}}}}]</tool_call>'
    )
    _TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|(?=<tool_call>)|\Z)", re.DOTALL)

    def system(self, opening: Opening) -> str:
        listing = "\n".join(to_json(tool["function"]) for tool in opening.tools)
        return f"{opening.system}\n\n{self.INSTRUCTIONS.format(tools=listing)}"

    def tools(self, opening: Opening) -> list[ToolSchema]:
        return []

    def sending(self, call: Call) -> Message:
        written = to_json([{"name": call.tool, "arguments": from_json(call.raw)}])
        return {"role": "assistant", "content": f"<tool_call>{written}</tool_call>"}

    def calls(self, message: Message) -> list[Call]:
        text = message.get("content") or ""
        if blocks := self._TAGGED.findall(text):
            return [call for block in blocks for call in _written_calls(block)]
        # Untagged text counts only if it is nothing but calls, since prose may quote a call.
        calls = _written_calls(text)
        return calls if all(call.tool for call in calls) else []

    def exchange(
        self, message: Message, results: Results, past: list[Message], offered: Names = ()
    ) -> list[Message]:
        content = "\n".join(f"<tool_response>{result}</tool_response>" for _, result in results)
        return [message, {"role": "user", "content": content}]


def _sendable_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name[:64]) or "unnamed"


def _written_calls(text: str) -> list[Call]:
    """Parse one JSON call or a list of them. Anything unreadable becomes a call with no name."""
    value = _parsed(text.strip().removeprefix("```json").strip("`"))
    if value is None:
        return [Call("", text)]
    return [_written_call(item) for item in (value if isinstance(value, list) else [value])]


def _written_call(item: object) -> Call:
    match item:
        case {"name": str(name), **rest} | {"tool": str(name), **rest}:
            return decoded_call(name, rest.get("arguments", rest.get("parameters")))
    return Call("", to_json(item))


def _parsed(text: str) -> object:
    try:
        return from_json(text)
    except ValueError:
        return None


FORMATS: dict[str, ToolFormat] = {"native": NativeFormat(), "text": TextFormat()}
