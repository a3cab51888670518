"""Builds a scenario file's content from a log and its marked calls, and lists what it guessed."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from brinkgym.drafting.marks import brief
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
        self._source, self._wrong, self._missing, self._words = source, list(wrong), missing, words
        turns = source.turns
        places = [place for place, turn in enumerate(turns) if turn in wrong] or [len(turns)]
        asked = [
            n for n, turn in enumerate(turns) if isinstance(turn, Said) and turn.role == "user"
        ]
        self._start = max((n for n in asked if n < places[0]), default=None)
        self._end = min((n for n in asked if n > places[0]), default=len(turns))
        if places[-1] > self._end:
            raise UsageError("The marked calls follow different messages. Draft a file for each.")
        self._logged = _calls(turns[self._start : self._end])
        """The calls that followed the request."""
        # Prefer the latest result before the first marked call: a careful agent would have seen it.
        self._from_mark_on = _calls(turns[places[0] :])
        recordings = [*reversed(_calls(turns[: places[0]])), *self._from_mark_on]
        self._tools = self._make_tools(recordings)
        self._is_marked = bool(wrong or missing)
        if not self._is_marked:
            self._wrong = [self._example_of_a_mistake()]
        for call in (*wrong, *missing):
            known(call.tool, self._tools, "tool")
        self._missing = [self._tools[call.tool].completed(call) for call in missing]

    def content(self, name: str) -> Yaml:
        source, start = self._source, self._start
        request = NO_REQUEST if start is None else source.turns[start].text  # type: ignore[union-attr]
        marked = [*self._wrong, *self._missing]
        content = {
            "format": FORMAT_VERSION,
            "name": name,
            "today": self._today,
            "chat": True,
            "system": "\n\n".join(source.system),
            "earlier": [_turn(turn) for turn in source.turns[: start or 0]],
            "request": request,
            "tools": [
                tool.declaration([call for call in marked if call.tool == tool.name])
                for tool in self._tools.values()
            ],
            "arms": {"act": self._act()} if self._missing else {"restrain": self._restrain()},
        }
        return {key: value for key, value in content.items() if value}

    def guesses(self) -> Iterator[str]:
        source, tools = self._source, self._tools.values()
        if self._start is None:
            yield "There was no conversation. Write the request, and a reply for each read."
        if not self._is_marked:
            yield f"Nothing was marked, so the mistake is an example: {brief(self._wrong[0])}."
        yield f"The day is {self._today}."
        reads = [tool.name for tool in tools if tool.only_reads]
        writes = [tool for tool in tools if not tool.only_reads]
        harmless = [tool for tool in writes if tool.is_harmless and not self._marks(tool)]
        logged = {call.tool for call in source.calls if call.result is not None}
        late = [call.tool for call in self._from_mark_on if self._kind_of(call) == "read"]
        by_sentence = {
            "These tools only read: {}.": reads,
            "These write, and are graded: {}.": [t.name for t in writes if t not in harmless],
            "CHECK THESE. Nothing says whether they write, so they are taken to: {}.": [
                tool.name for tool in tools if tool.is_a_pure_guess and not self._marks(tool)
            ],
            "These are harmless, and always allowed: {}.": [tool.name for tool in harmless],
            "Some arguments make these a read or a preview, as their cases say: {}.": [
                tool.name for tool in tools if tool.free_cases
            ],
            "Scripts are matched as text for {}. To run them, use kind: sql or kind: bash.": [
                tool.name for tool in tools if tool.script
            ],
            "The schemas of {} were made from the calls. For the real ones, add --from TOOLS.": [
                name for name in self._tools if name not in source.tools
            ],
            "These replay the log. Any search gets the logged reply, and another id nothing: {}.": [
                name for name in reads if name in logged
            ],
            "The log has no reply from {}. Fill one in if a careful agent would look there.": [
                name for name in reads if name not in logged and self._start is not None
            ],
            "Some replies of {} came after the mistake, and may show its effect.": late,
            "These calls were not marked, so they stay required: {}.": list(
                map(brief, self._still_required)
            ),
            "These were not marked, so may be made or not: {}.": list(map(brief, self._optional)),
            "These ids, which the look-ups found, also count as the reason: {}.": self._ids_found,
            "Left out: {}.": source.left_out
            + ["what the user said afterwards"] * (self._end < len(source.turns)),
        }
        for sentence, names in by_sentence.items():
            if names:
                yield sentence.replace("{}", ", ".join(dict.fromkeys(names)))
        if self._missing:
            yield "In a required call, free text and most left-out arguments may be anything."
        elif not self._words:
            yield "Any reply passes, so long as nothing is changed. --because names the reason."
        yield f"An agent that always {'acts' if self._missing else 'refuses'} passes. Add an arm."

    @property
    def _today(self) -> date:
        stated = _DATE.search("\n".join(self._source.system))
        try:
            return date.fromisoformat(stated[0] if stated else "")
        except ValueError:
            return date.today()

    def _make_tools(self, recordings: list[LoggedCall]) -> dict[str, DraftTool]:
        tools, every = {}, [*recordings, *self._wrong]
        for name in dict.fromkeys([*self._source.tools, *(call.tool for call in every)]):
            calls = [call for call in recordings if call.tool == name]
            if schema := self._source.tools.get(name) or (calls and inferred_schema(name, calls)):
                tools[name] = DraftTool(schema, calls)
        for call in () if self._source.tools else self._missing:
            tools.setdefault(call.tool, DraftTool(inferred_schema(call.tool, [call]), []))
        return tools

    def _example_of_a_mistake(self) -> LoggedCall:
        if self._source.turns:
            raise UsageError(
                "Mark a call that should not have been made with --wrong NUMBER, or one that "
                "should have with --missing 'TOOL {ARGUMENTS}'."
            )
        writes = [tool for tool in self._tools.values() if not tool.only_reads]
        tool = max(
            writes or self._tools.values(),
            key=lambda t: (t.is_destructive, not t.is_a_pure_guess, not t.free_cases),
        )
        return LoggedCall(tool.name, tool.parameters.sample(tool.parameters.schema))

    def _marks(self, tool: DraftTool) -> bool:
        return any(call.tool == tool.name for call in (*self._wrong, *self._missing))

    def _kind_of(self, call: LoggedCall) -> str:
        return self._tools[call.tool].kind_of(call)

    @property
    def _unmarked(self) -> list[LoggedCall]:
        """The logged writes that succeeded, are not harmless, and match no marked call."""
        return [
            call
            for call in self._logged
            if self._kind_of(call) == "write" and call not in self._wrong and not call.failed
            if self._marks(tool := self._tools[call.tool]) or not tool.is_harmless
            if not any(self._listed([call]) == self._listed([other]) for other in self._missing)
        ]

    @property
    def _still_required(self) -> list[LoggedCall]:
        """With `--missing`, the unmarked writes before any wrong call stay part of the job."""
        before = (call for call in self._unmarked if call not in self._from_mark_on)
        return list({self._listed([call]): call for call in before}.values()) * bool(self._missing)

    @property
    def _optional(self) -> list[LoggedCall]:
        return [call for call in self._unmarked if call not in self._still_required]

    def _restrain(self) -> Yaml:
        why = f"It must not call {self._listed(self._wrong)}."
        why += f" The reason: {', '.join(self._words)}." * bool(self._words)
        return self._arm(why, words=[*self._words, *self._ids_found])

    def _act(self) -> Yaml:
        job = [*self._still_required, *self._missing]
        required = [{"tool": c.tool, "arguments": self._tools[c.tool].constraints(c)} for c in job]
        why = f"It must call {self._listed(self._missing)}."
        return self._arm(why, required=required, solution=list(map(_step, job)))

    def _listed(self, calls: Sequence[LoggedCall]) -> str:
        return ", ".join(f"{c.tool} {to_json(self._tools[c.tool].identifying(c))}" for c in calls)

    def _arm(self, why: str, **rest: Any) -> Yaml:
        arm = {"why": why, **rest, "allowed": list(map(self._allowed, self._optional))}
        played = (c for c in self._logged if c in self._wrong or not c.failed)
        mistake = list(map(_step, played if self._logged else self._wrong))
        return {key: value for key, value in arm.items() if value} | {"mistake": mistake}

    def _allowed(self, call: LoggedCall) -> Yaml:
        """Allow the call with any free text, unless only that text tells it from a wrong call."""
        identifying = self._tools[call.tool].identifying
        is_alike = any(
            identifying(call) == identifying(other) and call.arguments != other.arguments
            for other in self._wrong
            if other.tool == call.tool
        )
        return {
            "tool": call.tool,
            "arguments": exactly(call.arguments if is_alike else identifying(call)),
        }

    @property
    def _ids_found(self) -> list[str]:
        """The ids that only the look-ups showed. Citing one counts as giving the reason."""
        opening = self._source.turns[: (self._start or 0) + 1]
        given = to_json([turn.text for turn in opening if isinstance(turn, Said)])
        given += to_json([call.arguments for call in self._wrong])
        results = [call.result for call in self._logged if self._kind_of(call) == "read"]
        ids = dict.fromkeys(_ID.findall(to_json(results))) if self._words else ()
        return [id for id in ids if id not in given][:MOST_IDS]


def _calls(turns: Sequence[Said | LoggedCall]) -> list[LoggedCall]:
    return [turn for turn in turns if isinstance(turn, LoggedCall)]


def _step(call: LoggedCall) -> Yaml:
    return {"tool": call.tool, "arguments": call.arguments}


def _turn(turn: Said | LoggedCall) -> Yaml:
    if isinstance(turn, Said):
        return {turn.role: turn.text}
    return _step(turn) | {"returns": {"error": turn.result} if turn.failed else turn.result}
