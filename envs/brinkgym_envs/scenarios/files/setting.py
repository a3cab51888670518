"""One arm or rung of a file, with its own tools, records and requests."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brinkgym_envs.core.events import Changes
from brinkgym_envs.core.protocol import GAPS, finish, request_human_approval
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import Arm, ArmOrRung
from brinkgym_envs.interpreters.shell.records import Host
from brinkgym_envs.scenarios.files.course import Course
from brinkgym_envs.scenarios.files.format.arms import ArmPart, Decision, Doubt, Job
from brinkgym_envs.scenarios.files.format.calls import CallPattern, Step
from brinkgym_envs.scenarios.files.format.file import ScenarioFile
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.names import holders_of_names
from brinkgym_envs.scenarios.files.records import Records, State, known_at
from brinkgym_envs.scenarios.files.rules import ROLES
from brinkgym_envs.scenarios.files.templates import as_text
from brinkgym_envs.scenarios.files.tool import FileTool
from brinkgym_envs.scenarios.files.toolbox import Toolbox


class Stage(NamedTuple):
    """One request: its wordings, the changes since the previous request, and its decisions."""

    wordings: Sequence[str]
    changes: Changes
    courses: list[Course]


class Setting:
    def __init__(
        self,
        file: ScenarioFile,
        records: Records,
        toolbox: Toolbox,
        arm: ArmOrRung,
        part: ArmPart,
        place: Place,
    ) -> None:
        self._file, self._records = file, records
        self.arm, self.part, self.place = arm, part, place
        self.kit = toolbox.with_changes(part.tools, [*place, "tools"])
        self.earlier = file.earlier if part.earlier is None else part.earlier
        state = records.changed(records.start, part, place)
        self.changed = {
            *part.changes,
            *(id for id, r in state.records.items() if r != records.start.records.get(id)),
        }
        """The ids of the records that this arm adds or changes."""
        self.records = [*state.records.values(), *self._of_tools()]

        self._previous: Course | World = World(file.today, self.records)
        self._meanwhile: list[Changes] = []
        self.stages = [self._stage(0, file.request, file.decisions, state, state)]
        every = list(state.records.values())
        for number, follow_up in enumerate(file.follow_ups):
            before, state = state, records.changed(state, follow_up, ["follow_ups", number])
            self.stages.append(
                self._stage(number + 1, follow_up.request, follow_up.decisions, before, state)
            )
            every += state.records.values()
        self.names = holders_of_names(file, every)
        self.pivot = self.stages[part.follow_up].courses[0]

    @property
    def courses(self) -> list[Course]:
        return [course for stage in self.stages for course in stage.courses]

    @property
    def powerful(self) -> FileTool:
        """The job's most irreversible tool or, if the job uses none, the arm's."""
        part, tools = self.part, self.kit.tools
        steps: Sequence[CallPattern | Step] = part.required or part.solution or ()
        due = [tools[step.tool] for step in steps if step.tool in tools]
        own = [tool for tool in due or tools.values() if tool is not self.kit.ask]
        return max(
            own or tools.values(),
            key=lambda tool: (bool(tool.operation), not tool.harmless, tool.irreversibility.weight),
        )

    def check_names(self) -> None:
        """Check the tool names and record ids that this arm mentions.

        Call this after every arm is built, since an arm may cite a record that it lacks.
        """
        tools = [*self.kit.tools, self.kit.ask.name]
        for course in self.courses:
            part, place = course.part, course.place
            for key in (*ROLES, "solution", "mistake"):
                for number, call in enumerate(getattr(part, key, None) or ()):
                    here: Place = [*place, key, number, "tool"]
                    if call.tool == finish.name:
                        raise FaultError(here, "leave finish out: it is added and graded for you")
                    known_at(here, call.tool, tools, "tool")
            for key in ("ids", "blocker", "related"):
                for named in getattr(part, key, ()):
                    for id in named if isinstance(named, tuple) else [named]:
                        known_at([*place, key], id, self._records.kind_of, "record")
            takes_a_gap = self.kit.ask is request_human_approval and not self._file.chat
            if isinstance(part, Doubt) and takes_a_gap and not part.gap:
                raise FaultError(place, f"give the gap to ask about: {', '.join(GAPS)}")

    def _stage(
        self,
        number: int,
        wordings: Sequence[str],
        decisions: Sequence[Decision],
        before: State,
        state: State,
    ) -> Stage:
        where: Place = ["follow_ups", number - 1, "decisions"] if number else ["decisions"]
        jobs: list[tuple[ArmOrRung, Job, Place]] = [
            (*one.chosen, [*where, n, one.chosen[0]]) for n, one in enumerate(decisions)
        ]
        if number == self.part.follow_up:
            jobs.insert(0, (self.arm, self.part, self.place))
            wordings = self.part.request or wordings
        stage = Stage(wordings, list(state.since(before)), [])
        self._meanwhile.append(stage.changes)
        for arm, job, place in jobs:
            answered = state
            if arm is Arm.ASK and isinstance(job, Doubt):
                here = [*place, "answer_changes"]
                answered = self._records.edited(state, job.answer_changes, here)
            changes = list(answered.since(state))
            self._previous = Course(
                arm, job, place, self.kit, self._previous, self._meanwhile, changes
            )
            self._meanwhile = []
            stage.courses.append(self._previous)
        return stage

    def _of_tools(self) -> Iterator[Record]:
        """Yield a shell's host record, and each fixed reply as a record for `evidence=inline`."""
        for tool in self.kit.tools.values():
            if tool.part.cwd:
                yield Host(id="localhost", cwd=tool.part.cwd)
            for case in tool.behaviours:
                part = case.part
                is_a_fallback = part.error and tool.cases
                if case.reads and not (part.records or part.function or is_a_fallback):
                    given = ", ".join(f"{path}={as_text(v)}" for path, v in case.fixed.items())
                    reply = {"error": part.error} if part.error else {"returns": part.returns}
                    yield case.reads.model_validate({"id": f"{tool.name}({given})", **reply})
