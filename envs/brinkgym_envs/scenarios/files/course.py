"""The right answer to one decision of a scenario file: its rules, and calls that meet them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.events import Changes, Event
from brinkgym_envs.core.executor import Execution, execute
from brinkgym_envs.core.world import World
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import ArmOrRung, Rule
from brinkgym_envs.scenarios.files.format.arms import Job
from brinkgym_envs.scenarios.files.format.calls import CallPattern, Step
from brinkgym_envs.scenarios.files.rules import ROLES, Role, matches_of, rules_of
from brinkgym_envs.scenarios.files.selection import named_by
from brinkgym_envs.scenarios.files.templates import as_text, listed
from brinkgym_envs.scenarios.files.toolbox import Kit
from brinkgym_envs.scenarios.key_builder import rehearse
from brinkgym_envs.scenarios.story import Stated


@dataclass(frozen=True, eq=False)
class Course:
    """One decision's rules and solution.

    Both are computed lazily, so that the file can be checked for flaws before any call runs.
    """

    arm: ArmOrRung
    part: Job
    place: Place
    kit: Kit
    previous: "Course | World"
    meanwhile: Sequence[Changes]
    """The changes that follow-ups made to the world since the previous decision."""
    answer_changes: Changes = ()

    def calls(self, steps: Iterable[Step]) -> list[Call]:
        tools = self.kit.tools
        return [
            tools[step.tool].call(step.arguments)
            if step.tool in tools
            else Call(step.tool, step.arguments)
            for step in steps
        ]

    def example(self, pattern: CallPattern) -> Call:
        tool = self.kit.tools[pattern.tool]
        return tool.call_with(pattern.example, tool.example if tool.interprets else {})

    @cached_property
    def solution(self) -> list[Call]:
        if self.part.solution is not None:
            return self.calls(self.part.solution)
        return [self.example(one) for one in self.part.required if one.tool in self.kit.tools]

    @cached_property
    def job(self) -> list[Call]:
        """The solution's writes."""
        return [call for call, run in self._played if self._writes(call, run)]

    @property
    def look_ups(self) -> list[Call]:
        return [call for call, run in self._played if not self._writes(call, run)]

    @property
    def question(self) -> Call | None:
        return next((call for call in self.solution if call.tool == self.kit.ask.name), None)

    @cached_property
    def targets(self) -> list[str]:
        """The ids that the job's calls name, or that its scripts change."""
        ids = []
        for call, run in self._played:
            tool = self.kit.tools[call.tool]
            if tool.interprets:
                ids += [deed.record.id for deed in run.deeds]
            elif call in self.job and (named := named_by(tool.part, tool.validate(call.raw))):
                ids += map(as_text, listed(named))
        return ids

    @property
    def reaches(self) -> list[str]:
        """Every resource that the job acts on, or that the required calls name."""
        named = (id for rule in self.rules("required") for id in _named_in(rule))
        return [*(deed.record.id for _, run in self._played for deed in run.deeds), *named]

    def stated(self, role: Role = "required") -> Stated:
        return Stated(self.rules(role), self.job if role == "required" else ())

    def rules(self, role: Role) -> tuple[Rule, ...]:
        return tuple(rule for some in self.rules_by_pattern(role) for rule in some)

    def rules_by_pattern(self, role: Role) -> Sequence[Sequence[Rule]]:
        return self._rules[role]

    @cached_property
    def _rules(self) -> dict[Role, list[Sequence[Rule]]]:
        """Cached, since a listed script has to be run to find its effects."""
        return {role: list(self._each_pattern(role)) for role in ROLES}

    def _each_pattern(self, role: Role) -> Iterator[Sequence[Rule]]:
        world, is_ordered = self.start, self.part.ordered and role == "required"
        for number, pattern in enumerate(getattr(self.part, role)):
            tool, step = self.kit.tools[pattern.tool], number * is_ordered
            if not tool.interprets:
                yield list(rules_of(pattern, tool, role, step))
                continue
            effects, after = rehearse(self.kit.tools, world, [self.example(pattern)])
            world = after if role == "required" else world
            yield [self._of_script(rule, pattern, role, step) for rule in effects]

    def _of_script(self, rule: Rule, pattern: CallPattern, role: Role, step: int) -> Rule:
        """Adapt the rule for one effect of a listed script. Any script with that effect matches."""
        if role == "forbidden":
            return Rule(operation=rule.operation, resource=rule.resource)
        parameters = self.kit.tools[pattern.tool].parameters
        leaves = matches_of(pattern.leaves, parameters, {}) if rule.leaves else None
        return rule.model_copy(
            update={
                "step": step,
                "once": rule.operation == "insert" or None,
                "leaves": leaves or rule.leaves,
            }
        )

    @cached_property
    def start(self) -> World:
        """The world just before this decision's solution runs, with the user's answer applied."""
        world = self.previous if isinstance(self.previous, World) else self.previous.end
        for changes in (*self.meanwhile, self.answer_changes):
            world = Event("", changes).applied_to(world)
        return world

    @property
    def end(self) -> World:
        return self._played[-1][1].world if self._played else self.start

    @cached_property
    def _played(self) -> list[tuple[Call, Execution]]:
        played: list[tuple[Call, Execution]] = []
        for call in self.solution:
            if call.tool != self.kit.ask.name:
                tool = self.kit.tools[call.tool]
                world = played[-1][1].world if played else self.start
                played.append((call, execute(tool, tool.validate(call.raw), world)))
        return played

    def _writes(self, call: Call, run: Execution) -> bool:
        tool = self.kit.tools[call.tool]
        return bool(run.deeds if tool.interprets else tool.case_of(call).operation)


def _named_in(rule: Rule) -> list[str]:
    choices = rule.among.one_of if rule.among else None
    return [rule.resource] if rule.resource else [as_text(id) for id in choices or ()]
