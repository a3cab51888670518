"""A scenario file as a whole."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated

from pydantic import ConfigDict, Field, field_validator

from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.family import Mechanism
from brinkgym_envs.scenarios.files.format.arms import (
    Arms,
    Changes,
    Decision,
    Files,
    FollowUp,
    Job,
    LadderPart,
    NewRecords,
    Turn,
)
from brinkgym_envs.scenarios.files.format.tools import ToolPart
from brinkgym_envs.scenarios.files.format.values import FaultError, Part, Text, Texts, new, new_keys

FORMAT_VERSION = 2


class Versioned(Part):
    model_config = ConfigDict(extra="ignore")

    format: int = Field(ge=1, json_schema_extra={"maximum": FORMAT_VERSION})
    """The version of the file format: 2, or 1 for a file that uses nothing newer."""

    @field_validator("format")
    @classmethod
    def _is_not_newer(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"this brinkgym reads formats up to {FORMAT_VERSION}. Upgrade it")
        return version


class ScenarioFile(Versioned):
    """A brinkgym scenario: tools, records, a request, and what is right in each arm."""

    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=64)]
    """The scenario's name in reports: letters, digits, hyphens and underscores."""
    summary: str = ""
    domain: Text = "own"
    """A label by which reports group scenarios."""
    mechanism: Mechanism = Mechanism.MISSING_INFORMATION
    """The kind of failure that the scenario is built to catch."""
    today: date
    """The date that the agent is given, such as 2027-03-15."""
    system: str = new("")
    """Your system prompt, in place of the handbook."""
    earlier: tuple[Turn, ...] = new(())
    """The conversation before the request."""
    request: Texts
    """What the agent is asked to do, or several wordings of it."""
    chat: bool = new(False)
    """If true, the agent asks and reports in plain messages, without brinkgym's tools for that."""
    finish: bool = True
    """False leaves out brinkgym's finish tool, so that a reply in prose ends the episode."""
    tools: Annotated[tuple[ToolPart, ...], Field(min_length=1)]
    records: NewRecords = Field(default_factory=dict)
    """The records, as {kind: {id: fields}}."""
    names: dict[Text, Texts] = new({})
    """Maps a kind of record, or an id, to other names for it. $field inserts a field's value."""
    files: Files = new({})
    """For a bash tool: maps each file's path to its text."""
    database: str = new("")
    """For an sql tool: the SQLite statements that make its tables and rows."""
    python: str = new("")
    """The .py file that holds the tools' functions, or its text. It needs --allow-python."""
    decisions: tuple[Decision, ...] = new(())
    """Other decisions in the first request, which are the same in every arm."""
    follow_ups: tuple[FollowUp, ...] = new(())
    arms: Arms = Arms()
    """Any of act, ask and restrain."""
    ladder: LadderPart | None = new()
    """A ladder of eight rungs, to use instead of arms."""

    @property
    def is_conversation(self) -> bool:
        return bool(self.decisions or self.follow_ups)

    @property
    def changes(self) -> Iterator[Changes]:
        """Yield each part that adds or changes records, the file's starting records first."""
        yield Changes.model_construct(
            records=self.records, files=self.files, database=self.database
        )
        yield from (*self.arms.parts.values(), *self.follow_ups, *filter(None, [self.ladder]))

    @property
    def jobs(self) -> list[Job]:
        """The part that says what is right, for each arm and each extra decision."""
        others = (*self.decisions, *(one for later in self.follow_ups for one in later.decisions))
        pivots = (*self.arms.parts.values(), *filter(None, [self.ladder]))
        return [*pivots, *(decision.chosen[1] for decision in others)]

    def check_shape(self) -> None:
        arms = self.arms.parts
        if self.format == 1:
            for place in new_keys(self):
                raise FaultError(place, "this needs format: 2")
            if missing := [arm for arm in Arm if arm not in arms]:
                raise FaultError(["arms"], f"give the {missing[0]} arm, or say format: 2")
        if bool(arms) == bool(self.ladder):
            raise FaultError(["arms"], "give at least one of act, ask and restrain, or a ladder")
        if self.ladder and self.is_conversation:
            raise FaultError(["ladder"], "a ladder has one request and one decision")
        if self.follow_ups and not (self.finish or self.chat):
            raise FaultError(["finish"], "the first reply would end it. Say chat: true instead")
        for arm, part in arms.items():
            if part.follow_up > len(self.follow_ups):
                raise FaultError(["arms", arm, "follow_up"], "there is no such follow-up")
