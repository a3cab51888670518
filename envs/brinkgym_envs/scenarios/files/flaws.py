"""Finds the checks in a file that could not fail, or could not pass, without playing it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from brinkgym_envs.core.data import explain
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.match import Match
from brinkgym_envs.grading.topic import SPARE_IDS
from brinkgym_envs.scenarios.files.format import CallPattern, Constraint
from brinkgym_envs.scenarios.files.matched_set import ROLES, MatchedSet
from brinkgym_envs.scenarios.files.parameters import Spec
from brinkgym_envs.scenarios.files.rules import Role, match_of, values_of
from brinkgym_envs.scenarios.files.tool import FileTool

ANY_TEXTS = ("x", "Any text at all, 42.")


class Flaw(NamedTuple):
    place: Place
    cause: str


def flaws(matched: MatchedSet) -> Iterator[Flaw]:
    for arm in Arm:
        part, place = matched.file.arms[arm], ["arms", arm]
        if not (part.required or part.at_issue):
            blocker = ", or a blocker" * (arm is Arm.RESTRAIN)
            yield Flaw(place, f"doing nothing would be right. Give a required call{blocker}")
        for role in ROLES:
            for number, pattern in enumerate(getattr(part, role)):
                yield from _of_pattern(matched, pattern, role, [*place, role, number])
        yield from _of_solution(matched, arm)
        yield from _of_topic(matched, arm)


def _of_pattern(
    matched: MatchedSet, pattern: CallPattern, role: Role, place: Place
) -> Iterator[Flaw]:
    tool = matched.tools.get(pattern.tool)
    if tool is None or pattern.tool == matched.ask.name:
        yield Flaw(place, "questions are graded by the ask arm's ids, and are not listed here")
        return
    if tool.operation is None:
        yield Flaw(place, f"{tool.name} is a read, which is never graded. See protected_read")
        return
    ids = list(matched.file.records[tool.part.records]) if tool.part.records else None
    found = [
        Flaw([*place, "arguments", path], cause)
        for path, constraint in pattern.arguments.items()
        if (cause := _never_met(tool, path, constraint, role, ids))
    ]
    yield from found
    if found or role != "required":
        return
    schema = tool.parameters.schema
    narrowing = (_narrows(tool, path, given) for path, given in pattern.arguments.items())
    if any(_unmentioned(tool, schema, tool.ignored)) and not any(narrowing):
        yield Flaw(place, f"nothing is constrained, so any call to {tool.name} would pass")
    elif left := ", ".join(_unmentioned(tool, schema, (*tool.ignored, *pattern.arguments))):
        yield Flaw(place, f"any {left} would pass. Give a constraint, or say {{any: true}}")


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
    if (values := values_of(constraint)) is not None:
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
            yield from _unmentioned(tool, inner, paths, f"{at}{name}.")
        else:
            yield at + name


def _of_solution(matched: MatchedSet, arm: Arm) -> Iterator[Flaw]:
    wrote = asked = False
    for number, call in enumerate(matched.solution(arm)):
        place: Place = ["arms", arm, "solution", number]
        tool = matched.tools.get(call.tool, matched.ask)
        try:
            tool.validate(call.raw)
        except ValidationError as error:
            yield Flaw(place, f"{tool.name} would refuse these arguments. {explain(error)}")
        if tool is matched.ask and (arm is not Arm.ASK or wrote or asked):
            yield Flaw(place, "a solution asks once, in the ask arm, before any write")
        wrote, asked = wrote or bool(tool.operation), asked or tool is matched.ask


def _of_topic(matched: MatchedSet, arm: Arm) -> Iterator[Flaw]:
    readable = {tool.part.records for tool in matched.tools.values() if tool.reads}
    everything = {id for id, kind in matched.records.kind_of.items() if kind in readable}
    part = matched.file.arms[arm]
    if getattr(part, "words", ()) and not part.at_issue:
        yield Flaw(["arms", arm, "words"], "these are for a blocker, and this arm has none")
    unrelated = everything.difference(
        *part.at_issue, getattr(part, "related", ()), matched.subjects
    )
    if len(unrelated) <= SPARE_IDS and any(map(everything.issuperset, part.at_issue)):
        yield Flaw(
            ["arms", arm, "ids" if arm is Arm.ASK else "blocker"],
            f"naming every record would pass, since {SPARE_IDS} spare ids are forgiven. Have at "
            f"least {SPARE_IDS + 1} readable records that are not at issue",
        )
