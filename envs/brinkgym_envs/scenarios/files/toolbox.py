"""Builds a scenario file's tools, with each arm's changes applied."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from brinkgym_envs.core.ledger import ANY_SCRIPT
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.core.tools import DRY_RUN, Tool
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.interpreters.shell.tool import require_bashkit
from brinkgym_envs.scenarios.files.declarations import (
    check_behaviour,
    check_keys,
    kind_of_case,
    overlaid,
)
from brinkgym_envs.scenarios.files.format.calls import examples
from brinkgym_envs.scenarios.files.format.file import ScenarioFile
from brinkgym_envs.scenarios.files.format.tools import Case, ToolChange, ToolPart
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.functions import OwnFunction, functions_in
from brinkgym_envs.scenarios.files.mock import Mock
from brinkgym_envs.scenarios.files.parameters import Parameters
from brinkgym_envs.scenarios.files.pasted import as_pasted
from brinkgym_envs.scenarios.files.records import Records, known_at, new_kind
from brinkgym_envs.scenarios.files.rules import ROLES, matches_of
from brinkgym_envs.scenarios.files.scripts import SCRIPT_KINDS, ScriptTool, interpreter
from brinkgym_envs.scenarios.files.tool import FileTool

GRADED = ("write", "protected_read")


@dataclass(frozen=True)
class Kit:
    """The tools of one arm, by name."""

    tools: Mapping[str, FileTool]

    @property
    def ask(self) -> Tool:
        own = (tool for tool in self.tools.values() if tool.part.kind == "ask")
        return next(own, request_human_approval)


class Toolbox:
    def __init__(self, file: ScenarioFile, records: Records) -> None:
        self._file, self._records = file, records
        self._functions = functions_in(file.python)
        self._tools_with_leaves = {
            pattern.tool
            for job in file.jobs
            for role in ROLES
            for pattern in getattr(job, role)
            if pattern.leaves
        }
        tools: dict[str, FileTool] = {}
        for number, part in enumerate(file.tools):
            place: Place = ["tools", number]
            tool = self._make(part, ToolChange.model_validate({}), place)
            named = [*place, "schema", *["function"] * ("function" in part.pasted), "name"]
            if tool.name in (finish.name, request_human_approval.name):
                raise FaultError(named, f"{tool.name} is brinkgym's own tool. Choose another name")
            if tool.name in tools:
                raise FaultError(named, f"another tool is named {tool.name}")
            if part.kind == "ask" and any(other.part.kind == "ask" for other in tools.values()):
                raise FaultError([*place, "kind"], "only one tool can be the ask tool")
            tools[tool.name] = tool
        for number, part in enumerate(file.tools):
            writes = [name for name, tool in tools.items() if tool.operation == name]
            if part.same_as:
                known_at(["tools", number, "same_as"], part.same_as, writes, "write")
        if {"bash", "sql"} <= {part.kind for part in file.tools}:
            raise FaultError(["tools"], "a file can offer bash or sql, but not both")
        self.usual = Kit(tools)

    def with_changes(self, changes: Mapping[str, ToolChange | None], place: Place) -> Kit:
        tools = dict(self.usual.tools)
        parts = dict(zip(tools, self._file.tools, strict=True))
        for name, change in changes.items():
            here = [*place, name]
            part = parts[known_at(here, name, parts, "tool")]
            if change is None:
                del tools[name]
                continue
            tools[name] = self._make(part, change, here)
            if tools[name].name != name:
                raise FaultError([*here, "schema"], "a tool keeps its name in every arm")
        if not tools:
            raise FaultError(place, "this leaves no tool")
        return Kit(tools) if changes else self.usual

    def _make(self, part: ToolPart, change: ToolChange, place: Place) -> FileTool:
        cases = change.cases if "cases" in change.model_fields_set else part.cases
        kinds = [part.kind, *(kind_of_case(case, part) for case in cases)]
        check_keys(part, kinds, place)
        check_keys(change, kinds, place)
        base = overlaid(part, part.kind, change)
        if part.kind in SCRIPT_KINDS:
            return _script_tool(base, place)
        shown = as_pasted(base.pasted, place)
        # Fixed replies get a kind of their own, so that they are quoted along with the records.
        blank = FileTool(
            Mock(base, self._records), part=base, reads=new_kind(shown["name"]), **shown
        )
        rest = self._with_behaviour(blank, base, place)
        if not cases:
            return rest
        made = [
            self._case(blank, part, case, change, [*place, "cases", n])
            for n, case in enumerate(cases)
        ]
        graded = [tool for tool in (rest, *made) if tool.operation]
        gravest = max(graded, key=lambda tool: tool.irreversibility.weight, default=rest)
        reads = next((tool.reads for tool in (rest, *made) if tool.reads), None)
        return replace(gravest, cases=(*made, rest), reads=reads, when={}, fixed={})

    def _case(
        self, blank: FileTool, part: ToolPart, case: Case, change: ToolChange, place: Place
    ) -> FileTool:
        kind, parameters = kind_of_case(case, part), blank.parameters
        check_keys(case, [kind], place)
        for path in case.when:
            if parameters.at(path) is None:
                names = parameters.properties(parameters.schema)
                known_at([*place, "when"], path, names, f"argument of {blank.name}")
        if kind in GRADED and "resource" in case.model_fields_set:
            raise FaultError([*place, "resource"], "a write has one resource. Give it on the tool")
        # An arm's change overrides every case, unless the arm defines its own cases.
        layers = (change, case) if "cases" in change.model_fields_set else (case, change)
        tool = self._with_behaviour(
            blank, overlaid(part, kind, *layers), place, case.kind == "preview"
        )
        when = matches_of(case.when, parameters, parameters.schema)
        return replace(tool, when=when, fixed=examples(case.when))

    def _with_behaviour(
        self, blank: FileTool, part: ToolPart, place: Place, previews: bool = False
    ) -> FileTool:
        name, parameters, records = blank.name, blank.parameters, self._records
        check_behaviour(part, name, parameters, records, place)
        function = None
        if part.function:
            known_at([*place, "function"], part.function, self._functions, "function")
            function = OwnFunction(part.function, self._functions[part.function], records.kinds)
        reads = None
        if part.kind == "read":
            reads = records.kinds[part.records] if part.records else blank.reads
        is_graded = part.kind in GRADED and not previews
        has_dry_run = "boolean" in parameters.types(parameters.at(DRY_RUN))
        steps = [s for job in self._file.jobs for s in job.solution or () if s.tool == name]
        is_watched = not self._tools_with_leaves.isdisjoint([name, part.same_as])
        return replace(
            blank,
            function=Mock(part, records, function, is_watched, previews),
            part=part,
            reads=reads,
            operation=(part.same_as or name) if is_graded else None,
            irreversibility=part.irreversibility,
            harmless=part.harmless,
            is_evidence=self._file.format > 1,
            offers_dry_run=is_graded and part.kind == "write" and has_dry_run,
            discloses=part.kind == "protected_read",
            example=steps[0].arguments if steps and reads and not part.cases else blank.example,
        )


def _script_tool(part: ToolPart, place: Place) -> ScriptTool:
    if part.kind == "bash":
        require_bashkit()
    inner = interpreter(part)
    shown = as_pasted(part.pasted or inner.schema, place)
    parameters: Parameters = shown["parameters"]
    properties = parameters.properties(parameters.schema)
    required = parameters.required(parameters.schema)
    texts = [name for name in required if "string" in parameters.types(properties.get(name))]
    script = known_at(
        [*place, "script"], part.script or "".join(texts[:1]), texts, "required text argument"
    )
    return ScriptTool(
        lambda world, /, **arguments: inner.function(world, arguments[script]),
        operation=ANY_SCRIPT,
        irreversibility=inner.irreversibility,
        interprets=True,
        part=part,
        script=script,
        **shown,
    )
