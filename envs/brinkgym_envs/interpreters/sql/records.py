"""What a database holds. Only these are graded: a table that the agent makes is its scratch."""

from typing import Any

from pydantic import ConfigDict

from brinkgym_envs.core.world import Record


class Definition(Record):
    """A table, a view, a trigger or an index. Its id is its name."""

    sql: str

    @property
    def is_table(self) -> bool:
        return self.sql.upper().startswith("CREATE TABLE")


class Column(Record):
    """One that a decision is about. Its id is "table.column"."""


class Row(Record):
    """Its other fields are its columns, each text, a number or None.

    Its table's key is `id TEXT PRIMARY KEY`, and no row of another table has the same id.
    """

    model_config = ConfigDict(extra="allow")

    table: str

    @property
    def cells(self) -> dict[str, Any]:
        return {"id": self.id, **(self.model_extra or {})}


def row(table: str, id: str, /, **cells: str | float | None) -> Row:
    return Row.model_validate({"id": id, "table": table, **cells})
