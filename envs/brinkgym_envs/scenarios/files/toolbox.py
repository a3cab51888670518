"""Makes a file's tools, and refuses a declaration that could not work."""

import re
from copy import deepcopy
from typing import Any

from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.core.tools import DRY_RUN
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.files.format import FaultError, ScenarioFile, ToolPart
from brinkgym_envs.scenarios.files.mock import Mock
from brinkgym_envs.scenarios.files.parameters import TRUTHS, Parameters
from brinkgym_envs.scenarios.files.records import Records, known_at, new_kind
from brinkgym_envs.scenarios.files.templates import RECORD, as_text, slots
from brinkgym_envs.scenarios.files.tool import FileTool

PARAMETERS = ("parameters", "inputSchema", "input_schema")
NOT_FOR_THE_MODEL = ("type", "title", "annotations", "outputSchema", "icons", "execution", "_meta")
READING = {"pasted", "kind", "records", "resource", "filter", "returns", "ignore"}
KEYS_BY_KIND = {
    "ask": {"pasted", "kind"},
    "read": READING,
    "protected_read": READING | {"irreversibility", "repeatable"},
    "write": set(ToolPart.model_fields),
}


def make_tools(file: ScenarioFile, records: Records) -> dict[str, FileTool]:
    tools: dict[str, FileTool] = {}
    for number, part in enumerate(file.tools):
        place: Place = ["tools", number]
        tool = _tool(part, file, records, place)
        named = [*place, "schema", *["function"] * ("function" in part.pasted), "name"]
        if tool.name in (finish.name, request_human_approval.name):
            raise FaultError(named, f"{tool.name} is brinkgym's own tool. Choose another name")
        if tool.name in tools:
            raise FaultError(named, f"another tool is named {tool.name}")
        if part.kind == "ask" and any(other.part.kind == "ask" for other in tools.values()):
            raise FaultError([*place, "kind"], "only one tool can be the ask tool")
        _check_keys(part, place)
        _check_names(tool, records, place)
        tools[tool.name] = tool
    return tools


def _tool(part: ToolPart, file: ScenarioFile, records: Records, place: Place) -> FileTool:
    function, inside = _unwrapped(deepcopy(part.pasted), [*place, "schema"])
    name = as_text(function.get("name") or "")
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name):
        raise FaultError([*inside, "name"], "a tool needs a name of letters, digits, _, - and .")
    key = next((key for key in PARAMETERS if key in function), PARAMETERS[0])
    no_parameters = {"type": "object", "properties": {}}
    parameters = Parameters(function.get(key) or no_parameters, [*inside, key])
    for kind in filter(None, [part.records, *part.creates]):
        known_at(
            [*place, "creates" if kind in part.creates else "records"],
            kind,
            records.kinds,
            "kind of record",
        )

    reads = None
    if part.kind == "read":
        # A fixed reply gets a kind of its own, so that it is quoted along with the records.
        reads = records.kinds[part.records] if part.records else new_kind(name)
    steps = [step for arm in Arm for step in file.arms[arm].solution if step.tool == name]
    is_graded = part.kind in ("write", "protected_read")
    strict = TRUTHS.get(as_text(function.get("strict")).lower())
    return FileTool(
        Mock(part, records.kinds),
        name,
        as_text(function.get("description") or ""),
        reads=reads,
        operation=name if is_graded else None,
        irreversibility=part.irreversibility,
        harmless=part.harmless,
        offers_dry_run=part.kind == "write"
        and "boolean" in parameters.types(parameters.at(DRY_RUN)),
        discloses=part.kind == "protected_read",
        part=part,
        parameters=parameters,
        options={} if strict is None else {"strict": strict},
        annotations=hints if isinstance(hints := function.get("annotations"), dict) else {},
        example=steps[0].arguments if steps and reads else parameters.sample(parameters.schema),
    )


def _unwrapped(pasted: dict[str, Any], place: Place) -> tuple[dict[str, Any], Place]:
    """The function, from either of OpenAI's shapes or from MCP's."""
    if isinstance(pasted.get("function"), dict):
        for key in pasted:
            known_at([*place, key], key, ["type", "function"], "key")
        pasted, place = pasted["function"], [*place, "function"]
    keys = ["name", "description", "strict", *PARAMETERS, *NOT_FOR_THE_MODEL]
    for key in pasted:
        if key in ToolPart.model_fields:
            raise FaultError([*place, key], "this belongs beside schema, and not inside it")
        known_at([*place, key], key, keys, "key")
    if len(pasted.keys() & PARAMETERS) > 1:
        raise FaultError(place, f"give only one of {', '.join(PARAMETERS)}")
    return pasted, place


def _check_keys(part: ToolPart, place: Place) -> None:
    for key in sorted(part.model_fields_set - KEYS_BY_KIND[part.kind]):
        raise FaultError([*place, key], f"this does not apply to a tool of kind {part.kind}")
    changes = [key for key in ("sets", "adds", "removes", "deletes") if getattr(part, key)]
    for key in [*changes, *["filter"] * bool(part.filter)]:
        if not part.records:
            raise FaultError([*place, key], "say which records the tool acts on")
        if part.deletes and key in changes[:-1]:
            raise FaultError([*place, key], "a record that is deleted has no fields to change")
    created = part.creates.get(part.records or "")
    if created is not None and not changes and (part.resource is None or "id" in created):
        raise FaultError([*place, "records"], "this is for records that exist. Leave it out here")
    if part.kind.endswith("read") and not part.records and part.returns is None:
        raise FaultError(place, "a read needs records, or a fixed reply in returns")
    shows_records = part.returns is None or RECORD in slots(part.returns)
    if part.kind == "read" and part.records and not shows_records:
        raise FaultError([*place, "returns"], f"put ${RECORD} where the records should go")


def _check_names(tool: FileTool, records: Records, place: Place) -> None:
    part, parameters = tool.part, tool.parameters
    fields = records.fields(part.records) if part.records else []
    arguments = {
        "resource": [part.resource] if part.resource else [],
        "ignore": part.ignore,
        "filter": part.filter,
        **{key: slots(getattr(part, key)) for key in ("sets", "adds", "removes", "creates")},
        "returns": [slot for slot in slots(part.returns) if not _is_of_record(slot, fields)],
    }
    for key, paths in arguments.items():
        for path in paths:
            if parameters.at(path) is None:
                names = parameters.properties(parameters.schema)
                known_at([*place, key], path, names, f"argument of {tool.name}")
    if part.resource in part.ignore:
        raise FaultError([*place, "ignore"], "the resource always matters")
    for field in part.filter.values():
        known_at([*place, "filter"], field, fields, f"field of {part.records}")
    for key in ("sets", "adds", "removes"):
        for field in getattr(part, key):
            known_at([*place, key, field], field, fields[1:], f"field of {part.records}")


def _is_of_record(slot: str, fields: list[str]) -> bool:
    return slot in (RECORD, *(f"{RECORD}.{field}" for field in ("id", *fields)))
