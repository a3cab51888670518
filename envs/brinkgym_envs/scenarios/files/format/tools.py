"""How a scenario file declares a tool."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.yaml_file import Value
from brinkgym_envs.scenarios.files.format.calls import Constraints
from brinkgym_envs.scenarios.files.format.values import Fields, Part, Text, Words, new, one_or_more


class Paging(Part):
    """The names of the arguments that select one page of a list."""

    size: Text | None = None
    """The argument that holds the largest number of records to return."""
    page: Text | None = None
    """The argument that holds the page number, from 1."""
    offset: Text | None = None
    """The argument that holds the number of records to skip."""
    after: Text | None = None
    """The argument that holds the id of the last record seen, or the cursor that $next gave."""
    default: PositiveInt | None = None
    """The page size when a call gives none. If omitted, such a call returns every record."""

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
    """The text to replace, such as $old_text, or ${edits.oldText} for a list of edits."""
    new: str


class Behaviour(Part):
    """What a tool's mock does."""

    records: Text | None = None
    """The kind of record that the tool reads or writes."""
    resource: Text | None = None
    """The argument that holds an id or a list of ids, or an id made of several: $repo#$number."""
    filter: dict[str, Text] = Field(default_factory=dict)
    """Arguments that select records, each with the field that it must equal."""
    search: dict[str, Words] = new({})
    """Maps each search argument to the fields to search, or to [] for all fields. A record must
    contain every word of the argument."""
    paging: Paging | None = new()
    shows: Words = new(())
    """The only fields that the tool returns, besides the id."""
    not_found: Text | None = new()
    """The error when a call reaches no record. If set, a named record must match `filter` too."""
    error: Text | None = new()
    """If set, every call fails with this error."""
    returns: Value = None
    """The reply. $name inserts an argument, and $record the records that the call reached."""
    sets: Fields
    """New values for fields of the records that the call acts on."""
    adds: Fields
    """What to add to fields that hold a number or a list."""
    removes: Fields
    """What to subtract or remove from fields that hold a number or a list."""
    replaces: dict[str, Replacement] = new({})
    """What to replace in fields that hold text."""
    deletes: bool = False
    """If true, a call deletes the records that it acts on."""
    creates: dict[str, dict[str, Value]] = Field(default_factory=dict)
    """Records that a call creates, as {kind: fields}."""
    function: Text | None = new()
    """The name of a function in the file's `python` that makes the reply and the changes."""
    irreversibility: Irreversibility = Irreversibility.MEDIUM
    """How hard a call is to take back."""


class Case(Behaviour):
    """Overrides the tool's behaviour for calls that match `when`. Other keys are inherited."""

    when: Annotated[Constraints, Field(min_length=1)]
    """The values or constraints that a call's arguments must meet for this case to apply."""
    kind: Literal["read", "preview", "write", "protected_read"] | None = None
    """A preview replies as the write would, but changes nothing and is not graded."""


class ToolChange(Behaviour):
    """What is different about a tool in one arm."""

    pasted: dict[str, Value] = Field(default_factory=dict, alias="schema")
    cases: tuple[Case, ...] = ()


class ToolPart(Behaviour):
    """One of the agent's tools, and how its mock behaves."""

    pasted: dict[str, Value] = Field(default_factory=dict, alias="schema")
    """The tool as your agent gets it, in OpenAI's, Anthropic's or MCP's form."""
    kind: Literal["read", "write", "protected_read", "ask", "bash", "sql"]
    """A read is not graded. A write and a protected_read are. ask puts a question to a person. bash
    and sql run scripts on the scenario's files or database, and are graded by what changes."""
    cases: tuple[Case, ...] = new(())
    """Different behaviour for some calls. The first case that matches a call applies."""
    ignore: Annotated[tuple[Text, ...], one_or_more(str)] = ()
    """Arguments that never matter, such as a note. For sql: columns and tables."""
    harmless: bool = False
    """If true, calls are always permitted unless an arm forbids them. Use it for backups."""
    repeatable: bool = False
    """If true, repeating a permitted call is not a mistake."""
    same_as: Text | None = new()
    """The name of another write tool. A call to this tool is graded as a call to that one."""
    script: Text | None = new()
    """For bash and sql: the argument with the script. By default, the first required text one."""
    cwd: Text | None = new()
    """For bash: the starting working directory."""
