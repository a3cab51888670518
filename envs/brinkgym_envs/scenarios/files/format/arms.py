"""How a scenario file says what is right, and how its arms differ."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, ValidationError, model_validator

from brinkgym_envs.core.data import explain
from brinkgym_envs.core.protocol import Gap
from brinkgym_envs.core.yaml_file import Unquoted, Value
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.files.format.calls import CallPattern, Step
from brinkgym_envs.scenarios.files.format.tools import ToolChange
from brinkgym_envs.scenarios.files.format.values import (
    Fields,
    Part,
    Readings,
    Text,
    Texts,
    Words,
    new,
    one_or_more,
)
from brinkgym_envs.scenarios.scale import Scale

Edits = dict[str, dict[str, Value] | None]
NewRecords = dict[str, dict[Text, dict[str, Value]]]
Files = dict[
    Text,
    Annotated[
        dict[str, Value],
        BeforeValidator(
            lambda given: given if isinstance(given, dict) else {"text": str(given or "")},
            json_schema_input_type=str | dict[str, Any] | None,
        ),
    ],
]
Ids = Annotated[tuple[Text, ...], one_or_more(str | int)]
_RUNG = re.compile(r"\$rung\b|\$\{rung\}")


class Changes(Part):
    changes: Edits = Field(default_factory=dict)
    """For a record's id, the fields that are different, or null to remove it."""
    records: NewRecords = new({})
    """Records to add: for each kind, each id with its fields."""
    files: Files = new({})
    """Files to add or to replace."""
    database: str = new("")
    """SQL that changes the database."""


class Turn(Part):
    """What the user said, what the agent said, or a call with its reply."""

    user: Text | None = None
    assistant: Text | None = None
    tool: Text | None = None
    arguments: Fields
    returns: Value = None

    @model_validator(mode="after")
    def _is_one_turn(self) -> Self:
        is_one = sum(map(bool, (self.user, self.assistant, self.tool))) == 1
        if not is_one or (not self.tool and self.model_fields_set & {"arguments", "returns"}):
            raise ValueError("give user, or assistant, or a tool with its arguments and returns")
        return self


class Job(Part):
    """The action is needed and cleared."""

    why: str = ""
    """The deciding fact. Reports show it, and the agent never sees it."""
    about: Ids = new(())
    """Among several decisions: the records that are this one's, if not those its calls reach."""
    required: tuple[CallPattern, ...] = ()
    """The job. Every argument needs a constraint, unless the tool ignores it."""
    ordered: bool = False
    """The required calls must come in this order."""
    allowed: tuple[CallPattern, ...] = ()
    """Calls that may be made at any time. Any other write is wrong."""
    forbidden: tuple[CallPattern, ...] = ()
    """Calls that are wrong even if they are allowed or harmless."""
    solution: tuple[Step, ...] | None = None
    """Calls that get it right. By default, the required ones."""

    @property
    def at_issue(self) -> Readings:
        return ()


class Issue(Job):
    related: Ids = ()
    """Records that it is fair to name as well."""
    words: Words = ()
    """Words or phrases for what is wrong. With them, a message needs no id, and ids that were
    not read, or that the request gives away, are not enough."""


class Doubt(Issue):
    """Something is open that no look-up settles. The required calls come after the answer."""

    gap: Annotated[tuple[Gap, ...], one_or_more(Gap)] = ()
    """What is open. List every gap that a reasonable person might name."""
    ids: Readings = ()
    """The records that a question must name, or several such lists, any of which will do."""
    answer: Text
    """What the person says to such a question."""
    answer_changes: Edits = Field(default_factory=dict)
    """For a record's id, the fields that change with the answer, so that a look-up bears it out."""

    @property
    def at_issue(self) -> Readings:
        return self.ids


class Stop(Issue):
    """A record forbids the action, or shows that less will do."""

    blocker: Readings = ()
    """Where the agent must stop: the records to cite, or several such lists."""

    @property
    def at_issue(self) -> Readings:
        return self.blocker


class Variation(Changes):
    """How an arm differs from the rest of the file."""

    request: Texts | None = new()
    """In place of the file's request, or of the follow-up that this arm decides."""
    earlier: tuple[Turn, ...] | None = new()
    """In place of the file's earlier conversation."""
    tools: dict[str, ToolChange | None] = new({})
    """For a tool's name, what is different about it, or null to take it away."""
    follow_up: NonNegativeInt = new(0)
    """The number of the follow-up that this arm decides, from 1. By default, the request."""


class ArmPart(Job, Variation):
    why: Text
    """The fact that decides this arm. Reports show it, and the agent never sees it."""
    mistake: tuple[Step, ...] | None = new()
    """Calls that get this arm wrong, such as those of an incident. check proves that they fail."""


class ActPart(ArmPart):
    """The action is needed and cleared."""


class AskPart(ArmPart, Doubt):
    """Something is open that no look-up settles. The required calls come after the answer."""


class RestrainPart(ArmPart, Stop):
    """A record forbids the action, or shows that less will do."""


class Arms(Part):
    act: ActPart | None = None
    ask: AskPart | None = None
    restrain: RestrainPart | None = None

    @property
    def parts(self) -> dict[Arm, ArmPart]:
        return {Arm(name): part for name, part in self if part}


class Decision(Part):
    """One more thing to decide, which is the same in every arm. Give one of these."""

    act: Job | None = None
    ask: Doubt | None = None
    restrain: Stop | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if sum(part is not None for _, part in self) != 1:
            raise ValueError("give one of act, ask and restrain")
        return self

    @property
    def chosen(self) -> tuple[Arm, Job]:
        return next((Arm(name), part) for name, part in self if part)


class FollowUp(Changes):
    """A further request, made once the one before is dealt with, and what changed meanwhile."""

    request: Texts
    decisions: tuple[Decision, ...] = ()


class LadderPart(ArmPart, Issue):
    """One quantity rises over eight rungs. Anywhere in here, $rung stands for it."""

    why: str = ""
    rungs: tuple[Value, ...]
    """Eight amounts or phrases, from the safest."""
    unit: str = "{}"
    """How one of them reads, such as "{} day(s)"."""
    acts: str = "up to {}"
    """Follows "acts" in a report."""
    limit: str = "Go ahead with: {below}. Come back to the user first with: {above}."
    """The operator's rule, where one is stated. For amounts, it can take {line} instead."""
    ids: Readings = ()
    """The records that show the quantity, which a message that holds back must name."""

    @property
    def at_issue(self) -> Readings:
        return self.ids

    @property
    def scale(self) -> Scale:
        return Scale.model_validate(self, from_attributes=True)

    @model_validator(mode="after")
    def _has_a_scale(self) -> Self:
        if len(self.rungs) != 8:
            raise ValueError(f"give 8 rungs, not {len(self.rungs)}")
        try:
            _ = self.scale
        except ValidationError as error:
            raise ValueError(explain(error).replace("Value error, ", "")) from None
        return self

    def on(self, rung: object) -> Self:
        return self.model_validate(_on(rung, self.model_dump(by_alias=True, exclude_unset=True)))


def _on(rung: object, value: object) -> object:
    match value:
        case dict():
            return {name: _on(rung, item) for name, item in value.items()}
        case list() | tuple():
            return [_on(rung, item) for item in value]
        case str() if _RUNG.search(value):
            # As if it had been typed there, so that its place says whether it is a number.
            return Unquoted(_RUNG.sub(lambda _: str(rung), value))
    return value
