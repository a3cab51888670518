"""Turns a file's constraints into matches, and its listed calls into the rules of a key."""

from collections.abc import Iterator
from typing import Any, Literal

from brinkgym_envs.grading.key import Rule
from brinkgym_envs.grading.match import Match, is_number, number_in, whole
from brinkgym_envs.scenarios.files.format.calls import CallPattern, Constraint, Constraints
from brinkgym_envs.scenarios.files.parameters import Parameters, Spec
from brinkgym_envs.scenarios.files.selection import key_parts
from brinkgym_envs.scenarios.files.templates import as_text, listed
from brinkgym_envs.scenarios.files.tool import FileTool

Role = Literal["required", "allowed", "forbidden"]
ROLES: tuple[Role, ...] = ("required", "allowed", "forbidden")


def rules_of(pattern: CallPattern, tool: FileTool, role: Role, step: int = 0) -> Iterator[Rule]:
    """Yield a rule for each resource the pattern names, so that one call or several will do."""
    matches = {
        path: match_of(constraint, tool, path, role)
        for path, constraint in pattern.arguments.items()
        if not constraint.any
    }
    among = matches.pop(tool.part.resource or "", None)
    if rows := pattern.paired:
        items = {path: tool.parameters.item(tool.parameters.at(path)) for path in rows[0]}
        paired = _match(
            Constraint.model_construct(items=rows), tool.parameters, _list_of(items), role
        )
        matches[" and ".join(items)] = paired.model_copy(update={"paired": True})
    may_repeat = role == "forbidden" or tool.part.repeatable or pattern.leaves
    rule = Rule(
        operation=tool.operation or tool.name,
        resource=composite_id(pattern, tool),
        step=step,
        where=matches or None,
        once=None if may_repeat else True,
        leaves=matches_of(pattern.leaves, tool.parameters, {}) if pattern.leaves else None,
    )
    constraint = pattern.arguments.get(tool.part.resource or "")
    if among and constraint and among.one_of is not None and constraint.one_of is None:
        yield from (rule.model_copy(update={"resource": id}) for id in among.one_of)
    else:
        single = role == "required" and tool.part.resource is not None
        yield rule.model_copy(update={"among": among, "single": single or None})


def composite_id(pattern: CallPattern, tool: FileTool) -> str | None:
    """The id that several arguments make, if the pattern gives one value for each."""
    given = {path: pattern.arguments.get(path) for path in key_parts(tool.part)}
    values = {path: one.equals for path, one in given.items() if one and one.equals is not None}
    return tool.composite_id(whole(values)) if len(values) == len(given) else None


def match_of(constraint: Constraint, tool: FileTool, path: str, role: Role) -> Match:
    if path == tool.part.resource and (values := constraint.values) is not None:
        ids = (as_text(whole(id)) for value in values for id in listed(value))
        return Match(one_of=tuple(dict.fromkeys(ids)))
    return _match(constraint, tool.parameters, tool.parameters.at(path), role)


def matches_of(constraints: Constraints, parameters: Parameters, spec: Spec) -> dict[str, Match]:
    """Convert constraints on the properties of the object that `spec` describes."""
    return {
        path: _match(constraint, parameters, parameters.at(path, spec), "required")
        for path, constraint in constraints.items()
    }


def _match(constraint: Constraint, parameters: Parameters, spec: Spec, role: Role) -> Match:
    in_part, item = role == "forbidden" or None, parameters.item(spec)
    if constraint.items:
        rows = tuple(matches_of(row, parameters, item) for row in constraint.items)
        return Match(rows=rows, in_part=in_part)
    if (values := constraint.values) is None:
        bounds = {"min": constraint.min, "max": constraint.max}
        return Match(**bounds, pattern=constraint.pattern, in_part=in_part)
    specs = [(value, spec if isinstance(value, list) else item) for value in values]
    typed = [parameters.completed(parameters.typed(value, own), own) for value, own in specs]
    if constraint.set is not None and not (in_part and typed):
        return Match(items=tuple(typed))
    if None in typed and item is not spec:
        typed.append([])
    types = parameters.types(item)
    if not types or ("string" in types and types & {"number", "integer"}):
        typed += [other for value in typed for other in _other_spelling(value)]
    return Match(one_of=tuple(typed), in_part=in_part)


def _list_of(properties: dict[str, Spec]) -> Spec:
    return {"type": "array", "items": {"properties": properties}}


def _other_spelling(value: Any) -> list[Any]:
    """Return "1" for 1, or 1 for "1", since a tool that accepts both treats them alike."""
    if is_number(value):
        return [as_text(whole(value))]
    return [] if number_in(value) is None else [number_in(value)]
