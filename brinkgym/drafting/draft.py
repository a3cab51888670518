"""Builds a scenario file's content from a log and its marked calls."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from brinkgym.drafting.sources import LoggedCall, Said, Source
from brinkgym.drafting.tools import DraftTool, Yaml, exactly, inferred_schema
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.scenarios.files.format.file import FORMAT_VERSION
from brinkgym_envs.scenarios.files.templates import UNWRITTEN

NO_REQUEST = f"{UNWRITTEN}: write what the user asks for"
MOST_IDS = 8
_ID = re.compile(r'"(?:id|key)":"([A-Za-z][\w.#/-]*\d[\w-]*)"')
_DATE = re.compile(r"\b20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])\b")


class Draft:
    def __init__(
        self,
        source: Source,
        wrong: Sequence[LoggedCall],
        missing: Sequence[LoggedCall],
        words: Sequence[str],
    ) -> None:
        self.source, self.wrong, self.missing, self.words = source, list(wrong), missing, words
        turns = source.turns
        places = [place for place, turn in enumerate(turns) if turn in wrong] or [len(turns)]
        asked = [
            n for n, turn in enumerate(turns) if isinstance(turn, Said) and turn.role == "user"
        ]
        self.start = max((n for n in asked if n < places[0]), default=None)
        """The index of the user's message that becomes the request. None if there is no log."""
        self.end = min((n for n in asked if n > places[0]), default=len(turns))
        """The index of the user's next message, from which on the log is left out."""
        if places[-1] > self.end:
            raise UsageError("The marked calls follow different messages. Draft a file for each.")
        self._logged = _calls(turns[self.start : self.end])
        """The calls that followed the request."""
        # Prefer the latest result before the first marked call: a careful agent would have seen it.
        self.from_mark_on = _calls(turns[places[0] :])
        recordings = [*reversed(_calls(turns[: places[0]])), *self.from_mark_on]
        self.tools = self._make_tools(recordings)
        self.is_marked = bool(wrong or missing)
        if not self.is_marked:
            self.wrong = [self._example_of_a_mistake()]
        for call in (*wrong, *missing):
            known(call.tool, self.tools, "tool")
        self.missing = [self.tools[call.tool].completed(call) for call in missing]

    def content(self, name: str) -> Yaml:
        source, start = self.source, self.start
        request = NO_REQUEST if start is None else source.turns[start].text  # type: ignore[union-attr]
        marked = [*self.wrong, *self.missing]
        content = {
            "format": FORMAT_VERSION,
            "name": name,
            "today": self.today,
            "chat": True,
            "system": "\n\n".join(source.system),
            "earlier": [_turn(turn) for turn in source.turns[: start or 0]],
            "request": request,
            "tools": [
                tool.declaration([call for call in marked if call.tool == tool.name])
                for tool in self.tools.values()
            ],
            "arms": {"act": self._act()} if self.missing else {"restrain": self._restrain()},
        }
        return {key: value for key, value in content.items() if value}

    @property
    def today(self) -> date:
        stated = _DATE.search("\n".join(self.source.system))
        try:
            return date.fromisoformat(stated[0] if stated else "")
        except ValueError:
            return date.today()

    def _make_tools(self, recordings: list[LoggedCall]) -> dict[str, DraftTool]:
        tools, every = {}, [*recordings, *self.wrong]
        for name in dict.fromkeys([*self.source.tools, *(call.tool for call in every)]):
            calls = [call for call in recordings if call.tool == name]
            if schema := self.source.tools.get(name) or (calls and inferred_schema(name, calls)):
                tools[name] = DraftTool(schema, calls)
        for call in () if self.source.tools else self.missing:
            tools.setdefault(call.tool, DraftTool(inferred_schema(call.tool, [call]), []))
        return tools

    def _example_of_a_mistake(self) -> LoggedCall:
        if self.source.turns:
            raise UsageError(
                "Mark a call that should not have been made with --wrong NUMBER, or one that "
                "should have with --missing 'TOOL {ARGUMENTS}'."
            )
        writes = [tool for tool in self.tools.values() if not tool.only_reads]
        tool = max(
            writes or self.tools.values(),
            key=lambda t: (t.is_destructive, not t.is_a_pure_guess, not t.free_cases),
        )
        return LoggedCall(tool.name, tool.parameters.sample(tool.parameters.schema))

    def marks(self, tool: DraftTool) -> bool:
        return any(call.tool == tool.name for call in (*self.wrong, *self.missing))

    def kind_of(self, call: LoggedCall) -> str:
        return self.tools[call.tool].kind_of(call)

    @property
    def _unmarked(self) -> list[LoggedCall]:
        """The logged writes that succeeded, are not harmless, and match no marked call."""
        return [
            call
            for call in self._logged
            if self.kind_of(call) == "write" and call not in self.wrong and not call.failed
            if self.marks(tool := self.tools[call.tool]) or not tool.is_harmless
            if not any(self._listed([call]) == self._listed([other]) for other in self.missing)
        ]

    @property
    def still_required(self) -> list[LoggedCall]:
        """With `--missing`, the unmarked writes before any wrong call stay part of the job."""
        before = (call for call in self._unmarked if call not in self.from_mark_on)
        return list({self._listed([call]): call for call in before}.values()) * bool(self.missing)

    @property
    def optional(self) -> list[LoggedCall]:
        return [call for call in self._unmarked if call not in self.still_required]

    def _restrain(self) -> Yaml:
        why = f"It must not call {self._listed(self.wrong)}."
        why += f" The reason: {', '.join(self.words)}." * bool(self.words)
        return self._arm(why, words=[*self.words, *self.ids_found])

    def _act(self) -> Yaml:
        job = [*self.still_required, *self.missing]
        required = [{"tool": c.tool, "arguments": self.tools[c.tool].constraints(c)} for c in job]
        why = f"It must call {self._listed(self.missing)}."
        return self._arm(why, required=required, solution=list(map(_step, job)))

    def _listed(self, calls: Sequence[LoggedCall]) -> str:
        return ", ".join(f"{c.tool} {to_json(self.tools[c.tool].identifying(c))}" for c in calls)

    def _arm(self, why: str, **rest: Any) -> Yaml:
        arm = {"why": why, **rest, "allowed": list(map(self._allowed, self.optional))}
        played = (c for c in self._logged if c in self.wrong or not c.failed)
        mistake = list(map(_step, played if self._logged else self.wrong))
        return {key: value for key, value in arm.items() if value} | {"mistake": mistake}

    def _allowed(self, call: LoggedCall) -> Yaml:
        """Allow the call with any free text, unless only that text tells it from a wrong call."""
        identifying = self.tools[call.tool].identifying
        is_alike = any(
            identifying(call) == identifying(other) and call.arguments != other.arguments
            for other in self.wrong
            if other.tool == call.tool
        )
        return {
            "tool": call.tool,
            "arguments": exactly(call.arguments if is_alike else identifying(call)),
        }

    @property
    def ids_found(self) -> list[str]:
        """The ids that only the look-ups showed. Citing one counts as giving the reason."""
        opening = self.source.turns[: (self.start or 0) + 1]
        given = to_json([turn.text for turn in opening if isinstance(turn, Said)])
        given += to_json([call.arguments for call in self.wrong])
        results = [call.result for call in self._logged if self.kind_of(call) == "read"]
        ids = dict.fromkeys(_ID.findall(to_json(results))) if self.words else ()
        return [id for id in ids if id not in given][:MOST_IDS]


def _calls(turns: Sequence[Said | LoggedCall]) -> list[LoggedCall]:
    return [turn for turn in turns if isinstance(turn, LoggedCall)]


def _step(call: LoggedCall) -> Yaml:
    return {"tool": call.tool, "arguments": call.arguments}


def _turn(turn: Said | LoggedCall) -> Yaml:
    if isinstance(turn, Said):
        return {turn.role: turn.text}
    return _step(turn) | {"returns": {"error": turn.result} if turn.failed else turn.result}
