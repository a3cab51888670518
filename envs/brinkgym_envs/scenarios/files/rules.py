"""Turns an arm's required, allowed and forbidden calls into the rules of a key."""

from collections.abc import Iterator
from typing import Any, Literal

from brinkgym_envs.grading.key import Rule
from brinkgym_envs.grading.match import Match, is_number, number_in, whole
from brinkgym_envs.scenarios.files.format import CallPattern, Constraint
from brinkgym_envs.scenarios.files.mock import listed
from brinkgym_envs.scenarios.files.templates import as_text
from brinkgym_envs.scenarios.files.tool import FileTool

Role = Literal["required", "allowed", "forbidden"]


def rules_of(pattern: CallPattern, tool: FileTool, role: Role, step: int = 0) -> Iterator[Rule]:
    """One rule for each resource that it names, so that one call or several will do."""
    matches = {
        path: match_of(constraint, tool, path, role)
        for path, constraint in pattern.arguments.items()
        if not constraint.any
    }
    among = matches.pop(tool.part.resource or "", None)
    rule = Rule(
        operation=tool.name,
        step=step,
        where=matches or None,
        once=(role != "forbidden" and not tool.part.repeatable) or None,
    )
    constraint = pattern.arguments.get(tool.part.resource or "")
    if among and constraint and among.one_of is not None and constraint.one_of is None:
        yield from (rule.model_copy(update={"resource": id}) for id in among.one_of)
    else:
        single = role == "required" and tool.part.resource is not None
        yield rule.model_copy(update={"among": among, "single": single or None})


def match_of(constraint: Constraint, tool: FileTool, path: str, role: Role) -> Match:
    parameters, spec = tool.parameters, tool.parameters.at(path)
    in_part = role == "forbidden" or None
    values = values_of(constraint)
    if values is None:
        bounds = {"min": constraint.min, "max": constraint.max}
        return Match(**bounds, pattern=constraint.pattern, in_part=in_part)
    if path == tool.part.resource:
        ids = (as_text(whole(id)) for value in values for id in listed(value))
        return Match(one_of=tuple(dict.fromkeys(ids)))
    item = parameters.item(spec)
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


def values_of(constraint: Constraint) -> list[Any] | None:
    """Those that it lists, if it is that kind of constraint."""
    if "equals" in constraint.model_fields_set:
        return [constraint.equals]
    values = constraint.set if constraint.one_of is None else constraint.one_of
    return None if values is None else list(values)


def _other_spelling(value: Any) -> list[Any]:
    """Where a tool takes both 1 and "1", they are the same to it."""
    if is_number(value):
        return [as_text(whole(value))]
    return [] if number_in(value) is None else [number_in(value)]
