"""Guesses what a tool does from its name and schema, and mocks it with the logged results."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from brinkgym.drafting.sources import LoggedCall
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.parameters import Parameters
from brinkgym_envs.scenarios.files.pasted import PARAMETERS
from brinkgym_envs.scenarios.files.templates import UNWRITTEN, as_text, literal

READS = {
    "calculate", "check", "count", "describe", "details", "fetch", "find", "get", "info", "inspect",
    "list", "logs", "look", "lookup", "query", "read", "retrieve", "search", "show", "status",
    "history", "metrics", "stats", "think", "view",
}  # fmt: skip
WRITES = {
    "add", "apply", "cancel", "clear", "close", "create", "delete", "drop", "edit", "execute",
    "mark", "merge", "modify", "move", "post", "purge", "put", "refund", "remove", "reset",
    "restart", "revoke", "run", "suspend", "send", "set", "update", "write",
}  # fmt: skip
HARMLESS = {"ask", "comment", "escalate", "handoff", "human", "note", "notify", "slack"}
DANGEROUS = {
    "all",
    "cascade",
    "force",
    "hard",
    "permanent",
    "permanently",
    "purge",
    "recursive",
    "skip",
}
FREE_TEXT = {"q", "query", "search", "keyword", "keywords", "reason", "note", "comment", "message"}
VERB_ARGUMENTS = ("action", "method", "operation", "op", "verb")
_SQL_READS = r"(?i)\s*(select|show|describe|explain(?! analy))\b[^;]*;?\s*"
_SHELL_READS = r"\s*(cat|df|du|grep|head|ls|ps|pwd|stat|tail|wc)\b[^;&|>`(\n]*\s*"
READING_SCRIPTS = {"sql": _SQL_READS, "command": _SHELL_READS, "cmd": _SHELL_READS}
JSON_TYPES = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
}
NOT_RECORDED = "Nothing was found."
TO_FILL_IN = f"{UNWRITTEN}: paste a reply here"

Yaml = dict[str, Any]


class DraftTool:
    def __init__(self, schema: Yaml, calls: Sequence[LoggedCall]) -> None:
        """`calls` has the most trustworthy recording first."""
        self.schema, self.name, self._calls = schema, as_text(schema["name"]), calls
        given = next((schema[key] for key in PARAMETERS if key in schema), None)
        try:
            self.parameters = Parameters(given or {}, [])
        except FaultError as fault:
            raise UsageError(f"The schema of {self.name} cannot be used: {fault.cause}.") from None
        self.properties = self.parameters.properties(self.parameters.schema)
        self._required = self.parameters.required(self.parameters.schema)
        self._hints = hints if isinstance(hints := schema.get("annotations"), dict) else {}

    @cached_property
    def script(self) -> tuple[str, str] | None:
        """The argument that holds SQL or a command, and a pattern for its read-only values."""
        patterns = READING_SCRIPTS | ({"query": _SQL_READS} if "sql" in _words(self.name) else {})
        return next(((name, patterns[name]) for name in self.properties if name in patterns), None)

    @cached_property
    def only_reads(self) -> bool:
        if isinstance(hint := self._hints.get("readOnlyHint"), bool):
            return hint
        return _is_a_read(self.name) and not self.script

    @property
    def is_harmless(self) -> bool:
        words = _words(self.name)
        is_talk = bool(words & HARMLESS) or {"post", "message"} <= words
        return is_talk and not words & {"delete", "remove", "update", "edit"}

    @property
    def is_a_pure_guess(self) -> bool:
        """Whether neither an MCP hint nor the tool's name says if it reads or writes."""
        is_hinted = bool(self._hints.keys() & {"readOnlyHint", "destructiveHint"})
        return not (is_hinted or self.is_harmless or _words(self.name) & (READS | WRITES))

    @property
    def is_destructive(self) -> bool:
        return self._hints.get("destructiveHint") is True

    @cached_property
    def free_cases(self) -> list[Yaml]:
        """Cases for the arguments that seem to turn this write into a read or a preview."""
        cases: list[Yaml] = []
        for name, spec in () if self.only_reads else self.properties.items():
            choices = [one for some in self.parameters.given(spec, "enum") for one in some]
            reading = [choice for choice in choices if _is_a_read(as_text(choice))]
            if name in VERB_ARGUMENTS and reading:
                cases.append({"when": {name: {"one_of": reading}}, "kind": "read"})
            is_a_switch = "boolean" in self.parameters.types(spec)
            if is_a_switch and _words(name) in ({"dry", "run"}, {"dryrun"}, {"preview"}):
                cases.append({"when": {name: True}, "kind": "preview"})
        if self.script and not self.only_reads:
            cases.append({"when": {self.script[0]: {"pattern": self.script[1]}}, "kind": "read"})
        return cases

    def kind_of(self, call: LoggedCall) -> str:
        for case in self.free_cases:
            ((name, wanted),) = case["when"].items()
            if _fits(call.arguments.get(name), wanted):
                return str(case["kind"])
        return "read" if self.only_reads else "write"

    def identifying(self, call: LoggedCall) -> Yaml:
        """Return the arguments that say what a call is about, leaving out free text."""
        script = self.script and self.script[0]
        return {
            name: value
            for name, value in call.arguments.items()
            if name in self.properties and value is not None
            if name == script or not (name in FREE_TEXT or _is_prose(value))
        }

    def constraints(self, call: LoggedCall) -> Yaml:
        """Return the argument constraints for a required call.

        An omitted text or boolean argument may be anything, unless its name is dangerous, like
        `force`. Any other omitted argument must keep its default.
        """
        fixed = exactly(self.identifying(call) or call.arguments)
        defaults = self.parameters.completed({}, self.parameters.schema)
        constraints: Yaml = {}
        for name, spec in self.properties.items():
            is_mild = self.parameters.types(spec) <= {"string", "boolean", "null"}
            if name in fixed:
                constraints[name] = fixed[name]
            elif name in call.arguments or (is_mild and not _words(name) & DANGEROUS):
                constraints[name] = {"any": True}
            else:
                constraints |= exactly({name: defaults.get(name)})
        return constraints

    def completed(self, call: LoggedCall) -> LoggedCall:
        """Fill in the required free-text arguments that the user left out of a marked call."""
        left_out = [name for name in self._required if name not in call.arguments]
        if needed := [name for name in left_out if name not in FREE_TEXT]:
            raise UsageError(f"A call to {self.name} needs {', '.join(needed)} as well.")
        return LoggedCall(call.tool, call.arguments | dict.fromkeys(left_out, "Any text will do."))

    def declaration(self, marked: Sequence[LoggedCall]) -> Yaml:
        """Return the tool's entry in the file. A marked read becomes a `protected_read`."""
        protected = [call for call in marked if self.kind_of(call) == "read"]
        cases = [
            {"when": exactly(self.identifying(call)), "kind": "protected_read", **_reply(call)}
            for call in protected
        ]
        recorded = list(self._recordings())
        cases += [case for case in recorded if "kind" in case]
        cases += [
            case | {"error": NOT_RECORDED} if case["kind"] == "read" else case
            for case in self.free_cases
        ]
        # Recorded writes come last, or one would match a dry run with the same arguments.
        cases += [case for case in recorded if "kind" not in case]
        rest: Yaml = {"kind": "read" if self.only_reads else "write"}
        if whole := next((case for case in cases if not case["when"]), None):
            rest |= {key: value for key, value in whole.items() if key != "when"}
        elif self.only_reads:
            rest |= {"error": NOT_RECORDED} if self._calls else {"returns": TO_FILL_IN}
        if self.only_reads:
            heeded = {name for case in cases for name in case["when"]}
            rest["ignore"] = [name for name in self.properties if name not in heeded]
        else:
            rest["harmless"] = self.is_harmless and not marked
            rest["irreversibility"] = "high" if self.is_destructive else None
        rest["cases"] = [case for case in cases if case["when"]]
        return {"schema": self.schema} | {k: v for k, v in rest.items() if v or k == "returns"}

    def _recordings(self) -> Iterator[Yaml]:
        """Yield cases that replay the logged results, the most specific first.

        A call that differs from another only in a detail, such as a page number, is matched
        exactly.
        """
        general: dict[str, Yaml] = {}
        seen: list[Yaml] = []
        for call in self._calls:
            if call.result is None or call.arguments in seen:
                continue
            seen.append(call.arguments)
            kind = self.kind_of(call)
            own = {} if kind == ("read" if self.only_reads else "write") else {"kind": kind}
            when = self._loosely(call) if self.only_reads else exactly(self.identifying(call))
            if as_text(when) not in general:
                general[as_text(when)] = {"when": when, **own, **_reply(call)}
            elif given := {k: v for k, v in call.arguments.items() if k in self.properties}:
                yield {"when": exactly(given), **own, **_reply(call)}
        yield from sorted(general.values(), key=lambda case: -len(case["when"]))

    def _loosely(self, call: LoggedCall) -> Yaml:
        """Match a logged read loosely.

        Optional text may be left out, since dropping a filter finds no less. Other optional
        arguments, such as numbers and enums, are ignored.
        """
        given = self.identifying(call)
        optional = {name: v for name, v in given.items() if name not in self._required}
        return exactly({name: given[name] for name in given if name not in optional}) | {
            name: {"one_of": [value, None]}
            for name, value in optional.items()
            if isinstance(value, str) and not self.parameters.given(self.properties[name], "enum")
        }


def inferred_schema(name: str, calls: Sequence[LoggedCall]) -> Yaml:
    types: dict[str, set[str]] = {}
    for argument, value in (pair for call in calls for pair in call.arguments.items()):
        types.setdefault(argument, set()).add(JSON_TYPES.get(type(value), "null"))
    properties = {
        key: {"type": min(some) if len(some) == 1 else sorted(some)} for key, some in types.items()
    }
    required = [key for key in types if all(key in call.arguments for call in calls)]
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": "", "parameters": parameters}


def exactly(arguments: Yaml) -> Yaml:
    """Turn arguments into constraints that match only those values.

    A list of plain values may come in any order, unless there are several lists, which may pair up.
    """
    may_pair_up = sum(isinstance(value, list) for value in arguments.values()) > 1
    return {
        name: {"equals": value}
        if isinstance(value, dict | list if may_pair_up else dict)
        else value
        for name, value in arguments.items()
    }


def _reply(call: LoggedCall) -> Yaml:
    if call.failed:
        return {"error": literal(as_text(call.result)) or "It failed."}
    return {"returns": literal({"ok": True} if call.result is None else call.result)}


def _fits(value: object, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return value is wanted
    if "pattern" in wanted:
        return bool(re.fullmatch(wanted["pattern"], as_text(value), re.DOTALL))
    return value in wanted["one_of"]


def _words(name: str) -> set[str]:
    return set(_in_order(name))


def _in_order(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _is_a_read(name: str) -> bool:
    """The first verb decides: get_refund reads, and update_status writes."""
    return next((word in READS for word in _in_order(name) if word in READS | WRITES), False)


def _is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value.split()) > 2
