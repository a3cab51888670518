"""Reads tools and a conversation, as OpenAI's and Anthropic's APIs and MCP write them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from brinkgym_envs.core.data import from_json, storable
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.scenarios.files.pasted import PARAMETERS
from brinkgym_envs.scenarios.files.templates import as_text

WRAPPERS = ("result", "request", "body", "response", "choices", "message", "output")
SHOWN = ("name", "description", *PARAMETERS, "strict", "annotations")
_SPACE = re.compile(r"\s*")


class Said(NamedTuple):
    role: str
    text: str


@dataclass(eq=False)
class LoggedCall:
    tool: str
    arguments: dict[str, Any]
    id: str = ""
    result: Any = None
    """None if the log ends before the result."""
    failed: bool = False


@dataclass
class Source:
    tools: dict[str, dict[str, Any]] = field(default_factory=dict)
    system: list[str] = field(default_factory=list)
    turns: list[Said | LoggedCall] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Descriptions of the parts of the log that could not be used."""

    @property
    def calls(self) -> list[LoggedCall]:
        return [turn for turn in self.turns if isinstance(turn, LoggedCall)]

    def read(self, path: Path) -> None:
        before = len(self.tools), list(self.turns)
        for document in _documents(path):
            self._take(storable(document))
        if (len(self.tools), self.turns) == before:
            raise UsageError(
                f"{path} holds no tools and no messages. Give an MCP tools/list reply, or a "
                "conversation in OpenAI's or Anthropic's form."
            )

    def _take(self, node: Any) -> None:
        match node:
            case list():
                for item in node:
                    self._take(item)
            case {"type": "function_call" | "tool_use", "name": str(name)}:
                id = node.get("call_id", node.get("id"))
                self._call(name, node.get("arguments", node.get("input")), id)
            case {"type": "function_call_output" | "tool_result"}:
                id = node.get("call_id", node.get("tool_use_id"))
                self._result(id, node.get("output", node.get("content")), node.get("is_error"))
            case {"role": "tool" | "function"}:
                self._result(node.get("tool_call_id"), node.get("content"))
            case {"role": str(role)}:
                self._message(role, node)
            case {"function": {"name": str()} as function}:
                self._tool(function)
            case {"name": str()} if node.keys() & PARAMETERS:
                self._tool(node)
            case dict():
                self._body(node)

    def _body(self, node: dict[str, Any]) -> None:
        if isinstance(history := node.get("messages", node.get("input")), list | str):
            # Each request to a model repeats the conversation, so the last one has it all.
            if any(isinstance(turn, Said) for turn in self.turns):
                self.left_out.append("every request to the model but the last")
            self.turns, self.system = [], []
            self._take(
                [{"role": "user", "content": history}] if isinstance(history, str) else history
            )
        if prompt := _text(node.get("system", node.get("instructions"))):
            self.system = [prompt]
        for tool in tools if isinstance(tools := node.get("tools"), list) else ():
            if isinstance(tool, dict) and "name" in tool and tool.get("type") in (None, "function"):
                self._tool(tool)
            else:
                self._take(tool)
        self._take([node.get(key) for key in WRAPPERS])

    def _tool(self, function: dict[str, Any]) -> None:
        kept = {key: function[key] for key in SHOWN if function.get(key) is not None}
        self.tools[as_text(function["name"])] = kept

    def _message(self, role: str, message: dict[str, Any]) -> None:
        content = message.get("content")
        blocks = [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []
        self._take([block for block in blocks if block.get("type") == "tool_result"])
        if any(block.get("type") in ("image", "image_url", "input_image") for block in blocks):
            self.left_out.append("images")
        if (text := _text(content)) and role in ("system", "developer"):
            self.system.append(text)
        elif text and role in ("user", "assistant"):
            self.turns.append(Said(role, text))
        elif text:
            self.left_out.append(f"messages whose role is {role}")
        self._take([block for block in blocks if block.get("type") == "tool_use"])
        calls = message.get("tool_calls") or [{"function": message.get("function_call")}]
        for call in calls if isinstance(calls, list) else ():
            match call:
                case {"function": {"name": str(name)} as function}:
                    self._call(name, function.get("arguments"), call.get("id"))

    def _call(self, name: str, arguments: object, id: object) -> None:
        arguments = _parsed(arguments or {})
        if isinstance(arguments, dict):
            self.turns.append(LoggedCall(name, arguments, as_text(id or "")))
        else:
            self.left_out.append(f"a call to {name} whose arguments are not a JSON object")

    def _result(self, id: object, content: object, failed: object = False) -> None:
        waiting = (call for call in self.calls if call.result is None)
        if call := next((call for call in waiting if not id or call.id == id), None):
            is_data = isinstance(content, dict | list) and not _text(content)
            result = content if is_data else _parsed(_text(content))
            call.result, call.failed = "null" if result is None else result, failed is True


def _documents(path: Path) -> Iterator[object]:
    """One JSON value, or several one after another, as in JSON Lines."""
    data, decoder, end = path.read_bytes(), json.JSONDecoder(), 0
    try:
        text = data.decode(json.detect_encoding(data))
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            document, end = decoder.raw_decode(text, start)
            yield document
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {error.lineno}: this is not JSON: {error.msg}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} cannot be read as JSON in UTF-8: {error}.") from None


def _text(content: object) -> str:
    """Return the text of a message or a result, which may come in content blocks."""
    match content:
        case list():
            return "\n".join(filter(None, (_text(b) for b in content if isinstance(b, dict))))
        case {"type": "text" | "input_text" | "output_text", "text": str(text)}:
            return text.strip()
        case dict() | None:
            return ""
    return as_text(content).strip()


def _parsed(value: object) -> object:
    if isinstance(value, str):
        with suppress(ValueError):
            return from_json(value)
    return value
