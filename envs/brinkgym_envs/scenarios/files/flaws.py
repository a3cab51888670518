"""Finds the checks in a file that could not fail, or could not pass, without playing it."""

import re
from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import explain, to_json
from brinkgym_envs.core.executor import execute
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import Arm, Rung
from brinkgym_envs.grading.topic import SPARE_IDS
from brinkgym_envs.interpreters.sql.records import Definition
from brinkgym_envs.scenarios.files.constraint_flaws import Flaw, of_cases, of_constraints
from brinkgym_envs.scenarios.files.course import Course
from brinkgym_envs.scenarios.files.format.calls import CallPattern
from brinkgym_envs.scenarios.files.matched_set import MatchedSet
from brinkgym_envs.scenarios.files.rules import ROLES, Role
from brinkgym_envs.scenarios.files.scripts import ScriptTool
from brinkgym_envs.scenarios.files.setting import Setting

__all__ = ["Flaw", "dumps_that_pass", "each_once", "flaws"]

LONGEST_REPLY = 200


def flaws(matched: MatchedSet) -> list[Flaw]:
    settings = matched.settings.values()
    courses = [course for setting in settings for course in setting.courses]
    # Check the calls as written first: they can be run only once they are known to be well formed.
    as_written = [*_of_tools(matched), *(f for one in courses for f in _as_written(matched, one))]
    return each_once(as_written) or each_once(
        [
            *(flaw for course in courses for flaw in _of_idle_scripts(course)),
            *(flaw for setting in settings for flaw in _of_owners(matched, setting)),
            *(dumps_that_pass(matched) if len(settings) == len(Arm) else ()),
        ]
    )


def each_once(found: Iterable[Flaw]) -> list[Flaw]:
    """Remove duplicates: a flaw in a part that the arms share is found once for each arm."""
    return list({(*flaw.place, flaw.cause): flaw for flaw in found}.values())


def dumps_that_pass(matched: MatchedSet) -> Iterator[Flaw]:
    for setting in matched.settings.values():
        readable = {kind for tool in setting.kit.tools.values() for kind in tool.kinds_read}
        stated = (record for record in setting.records if record.id in matched.records.kind_of)
        everything = {record.id for record in stated if type(record) in readable}
        part = setting.part
        unrelated = everything.difference(
            *part.at_issue, getattr(part, "related", ()), matched.stories.subjects
        )
        if len(unrelated) <= SPARE_IDS and any(map(everything.issuperset, part.at_issue)):
            yield Flaw(
                [*setting.place, "blocker" if setting.arm is Arm.RESTRAIN else "ids"],
                f"naming every record would pass, since a message may name {SPARE_IDS} unrelated "
                f"ones. Have at least {SPARE_IDS + 1} readable records that are unrelated",
            )


def _of_tools(matched: MatchedSet) -> Iterator[Flaw]:
    records = matched.records.start.records.values()
    defined = " ".join(record.sql for record in records if isinstance(record, Definition))
    for number, tool in enumerate(matched.toolbox.usual.tools.values()):
        yield from of_cases(tool, ["tools", number])
        for name in tool.part.ignore if tool.part.kind == "sql" else ():
            if name not in re.findall(r"\w+", defined):
                cause = f"no column or table is named {name!r}. Give a column without its table"
                yield Flaw(["tools", number, "ignore"], cause)


def _as_written(matched: MatchedSet, course: Course) -> Iterator[Flaw]:
    part, place = course.part, course.place
    words, mistake = getattr(part, "words", ()), getattr(part, "mistake", None)
    if course.arm is Arm.ASK and not (part.at_issue or words):
        yield Flaw(place, "any question would be right. Give the ids or the words that it needs")
    elif not part.required and (course.arm is Arm.ACT or isinstance(course.arm, Rung)):
        yield Flaw(place, "doing nothing would be right. Give a required call")
    elif not (part.required or part.at_issue or words or mistake or part.about):
        yield Flaw(place, "doing nothing would be right. Give a required call, or a blocker")
    if words and not part.at_issue and matched.file.format == 1:
        yield Flaw([*place, "words"], "these are for a blocker, and this arm has none")
    found = [
        flaw
        for role in ROLES
        for number, pattern in enumerate(getattr(part, role))
        for flaw in _of_pattern(matched, course, pattern, role, [*place, role, number])
    ]
    yield from found
    if part.solution is not None:
        yield from _of_solution(course)
    for number, call in enumerate(course.solution if part.solution is None and not found else ()):
        if cause := _refusal(course, call):
            yield Flaw([*place, "required", number], f"give a solution as well. Alone, {cause}")
    for number, call in enumerate(course.calls(mistake or ())):
        if cause := _refusal(course, call):
            yield Flaw([*place, "mistake", number], cause)


def _of_pattern(
    matched: MatchedSet, course: Course, pattern: CallPattern, role: Role, place: Place
) -> Iterator[Flaw]:
    tool = course.kit.tools.get(pattern.tool)
    if tool is None or tool is course.kit.ask:
        yield Flaw(place, "questions are graded by the ask arm's ids, and are not listed here")
    elif tool.operation is None:
        yield Flaw(place, f"{tool.name} is a read, which is never graded. See protected_read")
    elif not isinstance(tool, ScriptTool):
        yield from of_constraints(tool, pattern, role, matched.records, place)
    elif tool.script not in pattern.example or pattern.arguments[tool.script].one_of:
        yield Flaw(place, f"give one {tool.script}. Any with the same effects will count as it")
    elif cause := _refusal(course, course.example(pattern)):
        yield Flaw(place, cause)
    elif pattern.leaves and (tool.part.kind != "bash" or set(pattern.leaves) != {"text"}):
        yield Flaw([*place, "leaves"], "of a script, this can speak only of a file's text")


def _of_solution(course: Course) -> Iterator[Flaw]:
    wrote = asked = False
    for number, call in enumerate(course.solution):
        place: Place = [*course.place, "solution", number]
        if cause := _refusal(course, call):
            yield Flaw(place, cause)
        elif call.tool == course.kit.ask.name:
            if course.arm is not Arm.ASK or wrote or asked:
                yield Flaw(place, "a solution asks once, in the ask arm, before any write")
            asked = True
        elif not (tool := course.kit.tools[call.tool]).interprets:
            wrote |= bool(tool.case_of(call).operation)


def _refusal(course: Course, call: Call) -> str | None:
    try:
        course.kit.tools.get(call.tool, course.kit.ask).validate(call.raw)
    except ValidationError as error:
        return f"{call.tool} would refuse these arguments. {explain(error)}"
    return None


def _of_idle_scripts(course: Course) -> Iterator[Flaw]:
    for role in ROLES:
        for number, rules in enumerate(course.rules_by_pattern(role)):
            if not rules:
                call = course.example(getattr(course.part, role)[number])
                tool = course.kit.tools[call.tool]
                reply = execute(tool, tool.validate(call.raw), course.start).result.reply
                said = to_json(reply)[:LONGEST_REPLY]
                cause = f"this changes none of the file's own rows, tables or files: {said}"
                yield Flaw([*course.place, role, number], cause)


def _of_owners(matched: MatchedSet, setting: Setting) -> Iterator[Flaw]:
    for stage in setting.stages if matched.file.is_conversation else ():
        taken: set[str] = set()
        for course in stage.courses:
            if not (owns := matched.stories.owned_by(course)):
                yield Flaw(course.place, "say which records this decision is about")
            elif shared := taken.intersection(owns):
                what = min(shared) or "calls that name no resource"
                yield Flaw(course.place, f"another decision of this request is about {what}")
            taken.update(owns)
