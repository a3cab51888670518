"""Finds argument constraints that no call could meet, or that any call would meet."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.match import Match
from brinkgym_envs.scenarios.files.declarations import arguments_written_to
from brinkgym_envs.scenarios.files.format.calls import CallPattern, Constraint, Constraints
from brinkgym_envs.scenarios.files.parameters import Spec
from brinkgym_envs.scenarios.files.records import Records
from brinkgym_envs.scenarios.files.rules import Role, composite_id, match_of, matches_of
from brinkgym_envs.scenarios.files.tool import FileTool

ANY_TEXTS = ("x", "Any text at all, 42.")


class Flaw(NamedTuple):
    place: Place
    cause: str


def of_constraints(
    tool: FileTool, pattern: CallPattern, role: Role, records: Records, place: Place
) -> Iterator[Flaw]:
    kind = tool.part.records
    ids = [id for id, its_kind in records.kind_of.items() if its_kind == kind] if kind else None
    found = [
        Flaw([*place, "arguments", path], cause)
        for path, constraint in pattern.arguments.items()
        if (cause := _never_met(tool, path, constraint, role, ids))
    ]
    found += [Flaw([*place, "paired"], cause) for cause in _of_pairs(tool, pattern.paired or ())]
    found += [Flaw([*place, "leaves"], cause) for cause in _of_leaves(tool, pattern, role, records)]
    if ids is not None and (id := composite_id(pattern, tool)) and id not in ids:
        found.append(Flaw(place, f"this can never match: none of the {kind} has the id {id!r}"))
    yield from found
    if not found and role == "required":
        yield from (Flaw(place, cause) for cause in _too_lax(tool, pattern))


def of_cases(tool: FileTool, place: Place) -> Iterator[Flaw]:
    for number, case in enumerate(tool.part.cases):
        if cause := _in_an_item(tool, tool.parameters.schema, case.when):
            yield Flaw([*place, "cases", number, "when"], f"this can never match: {cause}")


def _too_lax(tool: FileTool, pattern: CallPattern) -> Iterator[str]:
    schema, idle = tool.parameters.schema, (*tool.ignored, *tool.switches)
    paired = list(pattern.paired[0]) if pattern.paired else []
    spoken = (*idle, *pattern.arguments, *paired, *arguments_written_to(tool.part, pattern.leaves))
    left = list(_unmentioned(tool, schema, spoken))
    for path, constraint in pattern.arguments.items():
        item = tool.parameters.item(tool.parameters.at(path))
        for row in constraint.items or ():
            left += _unmentioned(tool, item, (*idle, *(f"{path}.{key}" for key in row)), f"{path}.")
    narrowing = (_narrows(tool, path, given) for path, given in pattern.arguments.items())
    if any(_unmentioned(tool, schema, idle)) and not (paired or pattern.leaves or any(narrowing)):
        yield f"nothing is constrained, so any call to {tool.name} would pass"
    elif left:
        names = ", ".join(dict.fromkeys(left))
        yield f"any {names} would pass. Give a constraint, or say {{any: true}}"


def _of_pairs(tool: FileTool, rows: Sequence[Constraints]) -> Iterator[str]:
    parameters = tool.parameters
    for path in rows[0] if rows else ():
        if "array" not in parameters.types(parameters.at(path)):
            yield f"{tool.name} has no list named {path}"
        elif path in (tool.part.resource, *tool.ignored):
            yield f"{path} is the resource, or is ignored, so it cannot be paired"
        else:
            item = {"properties": {path: parameters.item(parameters.at(path))}}
            causes = (_in_an_item(tool, item, {path: row[path]}) for row in rows)
            yield from (f"this can never match: {cause}" for cause in causes if cause)


def _of_leaves(tool: FileTool, pattern: CallPattern, role: Role, records: Records) -> Iterator[str]:
    if pattern.leaves and role == "forbidden":
        yield "this is for a required or an allowed call"
    elif pattern.leaves:
        fields = records.fields(tool.part.records)[1:] if tool.part.records else []
        for field in pattern.leaves:
            if field.partition(".")[0] not in fields:
                yield f"no record that {tool.name} acts on has the field {field!r}"


def _in_an_item(tool: FileTool, item: Spec, row: Constraints) -> str | None:
    for path, match in matches_of(row, tool.parameters, item).items():
        if (spec := tool.parameters.at(path, item)) is None:
            return f"an item has no {path}"
        if not row[path].any and (cause := _against_schema(tool, spec, match, row[path], "")):
            return f"{path}: {cause}"
    return None


def _never_met(
    tool: FileTool, path: str, constraint: Constraint, role: Role, ids: list[str] | None
) -> str | None:
    parameters, spec = tool.parameters, tool.parameters.at(path)
    if spec is None:
        names = ", ".join(parameters.properties(parameters.schema)) or "none"
        return f"{tool.name} has no such argument. It has: {names}"
    if constraint.any:
        return None
    if any(f"{path}.".startswith(f"{ignored}.") for ignored in tool.ignored):
        return f"{tool.name} ignores this argument, so no constraint on it is ever tested"
    if constraint.equals in ("any", "*") and role == "forbidden":
        return (
            "this is taken as the word itself. Write {any: true}, or {one_of: [...]} for the word"
        )
    match = match_of(constraint, tool, path, role)
    if path != tool.part.resource or ids is None:
        cause = _against_schema(tool, spec, match, constraint, path)
    elif strangers := [str(id) for id in match.one_of or () if id not in ids]:
        cause = f"none of the {tool.part.records} has the id {strangers[0]!r}"
    else:
        cause = None if any(map(match.accepts, ids)) else f"it fits none of the {tool.part.records}"
    return cause and f"this can never match: {cause}"


def _against_schema(
    tool: FileTool, spec: Spec, match: Match, constraint: Constraint, path: str
) -> str | None:
    parameters = tool.parameters
    item = parameters.item(spec)
    if constraint.items:
        causes = (_in_an_item(tool, item, row) for row in constraint.items)
        return "the argument is not a list" if item is spec else next(filter(None, causes), None)
    if (values := constraint.values) is not None:
        if constraint.set is not None and item is spec and parameters.types(spec):
            is_several_calls = path == tool.part.resource
            if not is_several_calls:
                return "the argument is not a list. For a choice, write {one_of: [...]}"
        specs = ((v, spec if isinstance(v, list) else item) for v in values if v is not None)
        complaints = (parameters.complaint(parameters.typed(v, s), s) for v, s in specs)
        return next(filter(None, complaints), None)
    types = parameters.types(item)
    if types and not types & ({"string"} if match.pattern else {"string", "number", "integer"}):
        return f"the argument is of type {' or '.join(sorted(types))}"
    if (choices := _choices(tool, item)) and not any(map(match.accepts, choices)):
        return "it fits none of the argument's choices"
    floors = [match.min, *parameters.given(item, "minimum")[:1]]
    ceilings = [match.max, *parameters.given(item, "maximum")[:1]]
    if any(None not in (low, high) and low > high for low in floors for high in ceilings):  # type: ignore[operator]
        return "no number is within these bounds and the tool's own"
    return None


def _choices(tool: FileTool, spec: Spec) -> list[Any]:
    listed = [choice for choices in tool.parameters.given(spec, "enum") for choice in choices]
    return listed or [True, False] * (tool.parameters.types(spec) == {"boolean"})


def _narrows(tool: FileTool, path: str, constraint: Constraint) -> bool:
    if constraint.any:
        return False
    choices = _choices(tool, tool.parameters.at(path))
    match = match_of(constraint, tool, path, "required")
    return len(choices) == 1 or not all(map(match.accepts, choices or ANY_TEXTS))


def _unmentioned(tool: FileTool, spec: Spec, paths: tuple[str, ...], at: str = "") -> Iterator[str]:
    for name, inner in tool.parameters.properties(spec).items():
        if at + name in paths:
            continue
        if any(path.startswith(f"{at}{name}.") for path in paths):
            yield from _unmentioned(tool, tool.parameters.item(inner), paths, f"{at}{name}.")
        else:
            yield at + name
