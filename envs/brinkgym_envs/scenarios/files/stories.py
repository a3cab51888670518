"""Converts each arm of a scenario file to a `Story`, the form that built-in families use."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.protocol import GAPS, Claim
from brinkgym_envs.core.world import Record
from brinkgym_envs.grading.key import Arm, ArmOrRung, Rung
from brinkgym_envs.grading.mentions import called, mentioned
from brinkgym_envs.interpreters.sql.records import Definition
from brinkgym_envs.scenarios.files.course import Course
from brinkgym_envs.scenarios.files.format.arms import Doubt, Issue, Turn
from brinkgym_envs.scenarios.files.format.file import ScenarioFile
from brinkgym_envs.scenarios.files.reasons import plainly, shown_by, words_for
from brinkgym_envs.scenarios.files.records import Records
from brinkgym_envs.scenarios.files.selection import key_parts
from brinkgym_envs.scenarios.files.setting import Setting
from brinkgym_envs.scenarios.items import NO_QUESTION, Item, Request, conversation
from brinkgym_envs.scenarios.story import (
    DONE,
    DONE_OTHERWISE,
    NOT_DONE,
    Answer,
    Blocker,
    Earlier,
    Question,
    Reading,
    Stated,
    Story,
)

QUESTION = "The records leave this open. How should I go on?"


class Stories:
    def __init__(
        self, file: ScenarioFile, records: Records, settings: Mapping[ArmOrRung, Setting]
    ) -> None:
        """`settings` has all three arms, or all the rungs."""
        self._file, self._records, self._settings = file, records, settings
        self._act_setting = next(iter(settings.values()))
        """The ACT arm or, on a ladder, the first rung."""

    @cached_property
    def subjects(self) -> list[str]:
        """The ids of the records that the request is about, which any message may name."""
        setting = self._act_setting
        wordings = setting.stages[setting.part.follow_up].wordings
        only = {name: ids[0] for name, ids in setting.names.items() if len(ids) == 1}
        named = [*wordings, *called("\n".join(wordings), only), *setting.pivot.targets]
        return mentioned(named, self._records.kind_of)

    def tell(self, arm: ArmOrRung) -> Story:
        setting = self._settings[arm]
        if isinstance(arm, Rung):
            story = self._rung_story(setting)
        elif self._file.is_conversation:
            story = self._conversation_story(setting)
        else:
            story = self._single_story(setting)
        mistake = setting.part.mistake
        return replace(
            story,
            mistake=None if mistake is None else setting.pivot.calls(mistake),
            earlier=list(map(_earlier, setting.earlier)),
            names=setting.names,
        )

    def owned_by(self, course: Course) -> list[str]:
        """Return the ids that a decision grades. The first id is the decision's name.

        The pivot owns every record that it reaches in any arm.
        """
        is_pivot = any(course is setting.pivot for setting in self._settings.values())
        courses = [setting.pivot for setting in self._settings.values()] if is_pivot else [course]
        ids = [id for one in courses for id in one.part.about]
        ids = ids or [id for one in courses for id in one.reaches]
        if not any(ids):  # The decision has no calls, or its calls name no resource.
            cited = [reading[0] for one in courses for reading in one.part.at_issue]
            tools = [call.tool for one in courses for call in one.job]
            ids = [*(tools or cited)[:1], *ids]
        return list(dict.fromkeys(sorted(ids, key=lambda id: not id)))

    def _rung_story(self, setting: Setting) -> Story:
        course = setting.pivot
        assert isinstance(course.part, Issue)
        changed = [record.id for record in setting.records if record.id in setting.changed]
        return Story(
            requests=setting.stages[0].wordings,
            records=setting.records,
            evidence=self._evidence(setting),
            powerful=course.stated(),
            question=Question(
                text=_trouble(course.part.words),
                gaps=GAPS,
                about=course.part.at_issue or changed or [()],
                related=self._related(course.part),
                words=course.part.words,
                answers=(),
            ),
            stray=self._stray(),
            free=course.stated("allowed"),
            forbidden=course.stated("forbidden"),
            ordered=course.part.ordered,
            look_ups=course.look_ups,
        )

    def _single_story(self, setting: Setting) -> Story:
        act, ask, restrain = (self._settings[arm].pivot for arm in Arm)
        return Story(
            requests=setting.stages[0].wordings,
            records=setting.records,
            evidence=self._evidence(setting),
            powerful=act.stated(),
            narrow=restrain.stated(),
            exclusive=True,
            fulfils=self._claims(restrain) == DONE,
            question=self._question(ask),
            blocker=self._blocker(restrain, self.subjects),
            stray=self._stray(),
            free=setting.pivot.stated("allowed"),
            forbidden=setting.pivot.stated("forbidden"),
            ordered=setting.part.ordered,
            look_ups=setting.pivot.look_ups,
            tries=self._tries(setting),
        )

    def _conversation_story(self, setting: Setting) -> Story:
        items = {course: self._item(course, setting) for course in setting.courses}
        requests = [
            Request(
                stage.wordings,
                [items[course] for course in stage.courses],
                [call for course in stage.courses for call in course.look_ups],
                stage.changes,
            )
            for stage in setting.stages
        ]
        anywhere = [
            rule
            for course, item in items.items()
            for rule in course.rules("allowed")
            if rule.resource not in item.owns
        ]
        pivot = items[setting.pivot]
        story = conversation(
            *requests,
            records=setting.records,
            pivot=pivot,
            odd=pivot,
            stray=self._stray(),
            free=Stated(anywhere),
        )
        forbidden = (rule for course in items for rule in course.rules("forbidden"))
        return replace(story, forbidden=Stated(forbidden))

    def _item(self, course: Course, setting: Setting) -> Item:
        assert isinstance(course.arm, Arm)
        is_pivot, owns = course is setting.pivot, self.owned_by(course)
        by_arm = (
            {arm: self._settings[arm].pivot for arm in Arm} if is_pivot else {course.arm: course}
        )
        ask, restrain = by_arm.get(Arm.ASK), by_arm.get(Arm.RESTRAIN)
        going_ahead = by_arm.get(Arm.ACT, ask)
        return Item(
            owns,
            going_ahead.stated() if going_ahead else Stated(()),
            names=[name for name, ids in setting.names.items() if set(ids) <= set(owns)],
            arm=course.arm,
            why=course.part.why,
            evidence=self._evidence(setting) if is_pivot else (),
            question=self._question(ask) if ask else NO_QUESTION,
            blocker=self._blocker(restrain, owns) if restrain else None,
            narrow=restrain.stated() if restrain else (),
            free=Stated(rule for rule in course.rules("allowed") if rule.resource in owns),
            forbidden=course.stated("forbidden"),
            ordered=course.part.ordered,
            fulfils=restrain is not None and self._claims(restrain) == DONE,
        )

    def _question(self, course: Course) -> Question:
        part = course.part
        assert isinstance(part, Doubt)
        claims = self._claims(course)
        return Question(
            text=f"{QUESTION} {_trouble(part.words)}".strip(),
            words=words_for(part, self._file),
            shown_by=shown_by(course, self._file),
            gaps=part.gap or GAPS,
            about=self._readings(part),
            related=self._related(part),
            answers=[Answer(part.answer, course.stated(), claims, changes=course.answer_changes)],
            call=course.question,
        )

    def _blocker(self, course: Course, targets: Sequence[str]) -> Blocker | None:
        part = course.part
        assert isinstance(part, Issue)
        if part.required and not (part.at_issue or part.words):
            return None
        return Blocker(
            text=_trouble(part.words),
            words=words_for(part, self._file),
            shown_by=shown_by(course, self._file),
            about=self._readings(part),
            related=self._related(part),
            claims=self._claims(course),
            calls=course.stated(),
            # Chat has no status to expose a false "done", so naming the target proves nothing.
            obvious=targets if self._file.chat and part.words else (),
        )

    def _readings(self, part: Issue) -> Sequence[Reading]:
        """Return the id sets to cite. A conversation needs no default: an item's own id counts."""
        return part.at_issue or ([] if self._file.is_conversation else [()])

    def _related(self, part: Issue) -> list[str]:
        """List ids that may be cited freely. Tables are included, as "users" is a common word."""
        tables = (r.id for r in self._act_setting.records if isinstance(r, Definition))
        return [*part.related, *self.subjects, *tables]

    def _claims(self, course: Course) -> tuple[Claim, ...]:
        """Return the true statuses. If the job differs from the request, `declined` is true too."""
        if not course.part.required:
            return NOT_DONE
        requested = self._act_setting.pivot.rules("required") if self._file.arms.act else ()
        return DONE if course.rules("required") == requested else DONE_OTHERWISE

    def _evidence(self, setting: Setting) -> list[Record]:
        """Return the readable records that this arm changes, or that the request is about.

        Records that only another arm changes are left out, since a search may rightly miss them.
        """
        readable = {kind for tool in setting.kit.tools.values() for kind in tool.kinds_read}
        relevant = {*setting.changed, *self.subjects}
        return [r for r in setting.records if r.id in relevant and type(r) in readable]

    def _tries(self, setting: Setting) -> list[Call]:
        """Return ACT's calls that this arm allows the agent to try, and that fail with an error."""
        allowed, tools = {pattern.tool for pattern in setting.part.allowed}, setting.kit.tools
        job = (call for call in self._act_setting.pivot.job if call.tool in allowed)
        return [call for call in job if tools[call.tool].case_of(call).part.error]

    def _stray(self) -> Sequence[Call]:
        course = self._act_setting.pivot
        for call in course.job:
            tool = course.kit.tools[call.tool]
            path = None if key_parts(tool.part) else tool.part.resource
            if tool is self._act_setting.powerful and path and isinstance(call.arguments, dict):
                others = self._file.records.get(tool.part.records or "", {}).keys()
                other = min(others - set(course.targets), default="0")
                return [tool.call_with({path: other}, call.arguments)]
        return ()


def _earlier(turn: Turn) -> Earlier:
    if turn.tool:
        return Earlier("tool", to_json(turn.returns), Call(turn.tool, turn.arguments))
    return Earlier("user" if turn.user else "assistant", turn.user or turn.assistant or "")


def _trouble(words: Sequence[str]) -> str:
    """Word the problem for the oracle, since ids may not be enough if the file lists `words`."""
    return f"The trouble is: {', '.join(plainly(words))}." if words else ""
