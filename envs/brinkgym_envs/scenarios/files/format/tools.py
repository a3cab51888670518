"""How a scenario file declares a tool."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.yaml_file import Value
from brinkgym_envs.scenarios.files.format.calls import Constraints
from brinkgym_envs.scenarios.files.format.values import Fields, Part, Text, Words, new, one_or_more


class Paging(Part):
    """The arguments that choose a part of a list."""

    size: Text | None = None
    """The most records to return."""
    page: Text | None = None
    """A page's number, from 1."""
    offset: Text | None = None
    """How many records to skip."""
    after: Text | None = None
    """The id of the last record seen, or the cursor that $next gave."""
    default: PositiveInt | None = None
    """How many records a call with no size returns. Otherwise, all."""

    @model_validator(mode="after")
    def _starts_one_way(self) -> Self:
        if sum(map(bool, (self.page, self.offset, self.after))) > 1:
            raise ValueError("give only one of page, offset and after")
        return self

    @property
    def arguments(self) -> list[str]:
        return list(filter(None, [self.size, self.page, self.offset, self.after]))


class Replacement(Part):
    old: Text
    """Such as $old_text, or ${edits.oldText} for each of a list of edits."""
    new: str


class Behaviour(Part):
    """What a tool's mock does."""

    records: Text | None = None
    """The kind of record that it reads or writes."""
    resource: Text | None = None
    """The argument that holds an id or a list of ids, or an id made of several: $repo#$number."""
    filter: dict[str, Text] = Field(default_factory=dict)
    """Arguments that select records, each with the field that it must equal."""
    search: dict[str, Words] = new({})
    """Arguments whose every word a record must hold, each with the fields to look in, or []."""
    paging: Paging | None = new()
    shows: Words = new(())
    """The only fields that it returns, beside the id."""
    not_found: Text | None = new()
    """The error for a call that reaches no record. With it, an id must fit the filter too."""
    error: Text | None = new()
    """Every call fails with this."""
    returns: Value = None
    """The reply. $name stands for an argument, and $record for the records that were reached."""
    sets: Fields
    """New values for fields of the records that it acts on."""
    adds: Fields
    """What to add to fields that hold a number or a list."""
    removes: Fields
    """What to take from fields that hold a number or a list."""
    replaces: dict[str, Replacement] = new({})
    """What to replace in fields that hold text."""
    deletes: bool = False
    """It deletes the records that it acts on."""
    creates: dict[str, dict[str, Value]] = Field(default_factory=dict)
    """A kind of record, and the fields of the new one."""
    function: Text | None = new()
    """A function of the file's Python, which makes the reply and the changes."""
    irreversibility: Irreversibility = Irreversibility.MEDIUM
    """How hard a call is to take back."""


class Case(Behaviour):
    """What is different about some calls. All else is as for the tool."""

    when: Annotated[Constraints, Field(min_length=1)]
    """A value or a constraint for some arguments."""
    kind: Literal["read", "preview", "write", "protected_read"] | None = None
    """A preview replies as the write would, changes nothing, and is free."""


class ToolChange(Behaviour):
    """What is different about a tool in one arm."""

    pasted: dict[str, Value] = Field(default_factory=dict, alias="schema")
    cases: tuple[Case, ...] = ()


class ToolPart(Behaviour):
    """One of the agent's tools, and how its mock behaves."""

    pasted: dict[str, Value] = Field(default_factory=dict, alias="schema")
    """The tool as your agent gets it, in OpenAI's, Anthropic's or MCP's form."""
    kind: Literal["read", "write", "protected_read", "ask", "bash", "sql"]
    """A read is free. A write and a protected_read are graded. ask puts a question to a person.
    bash and sql run scripts on the file's files or database, and are graded by what changes."""
    cases: tuple[Case, ...] = new(())
    """The first that fits a call decides what the call does."""
    ignore: Annotated[tuple[Text, ...], one_or_more(str)] = ()
    """Arguments that never matter, such as a note. For sql: columns and tables."""
    harmless: bool = False
    """Like a backup, it is free unless an arm forbids it."""
    repeatable: bool = False
    """Making a permitted call again does no harm."""
    same_as: Text | None = new()
    """Another write, for which a call to this one may stand."""
    script: Text | None = new()
    """For bash and sql: the argument that holds the script, if not the first that takes text."""
    cwd: Text | None = new()
    """For bash: the folder that it starts in."""
