"""The records of a mock database. A table that the agent creates is scratch, and is not graded."""

from collections.abc import Iterable
from typing import Any

from pydantic import ConfigDict

from brinkgym_envs.core.data import optional
from brinkgym_envs.core.world import Record


class Definition(Record):
    """A table, a view, a trigger or an index. Its id is its name."""

    sql: str
    key: tuple[str, ...] | None = optional()
    """The key columns, for a table whose rows are `KeyedRow`s."""

    @property
    def is_table(self) -> bool:
        return self.sql.upper().startswith("CREATE TABLE")


class Column(Record):
    """A column that a graded decision is about. Its id is "table.column"."""


class Row(Record):
    """A table row. Its extra fields are its columns, each text, a number or None.

    The table's key must be `id TEXT PRIMARY KEY`, and ids must be unique across all tables.
    """

    model_config = ConfigDict(extra="allow")

    table: str

    @property
    def cells(self) -> dict[str, Any]:
        return {"id": self.id, **(self.model_extra or {})}

    @property
    def identity(self) -> dict[str, Any]:
        """The row's key columns and their values."""
        return {"id": self.id}

    def fields_for(self, cells: dict[str, Any]) -> dict[str, Any]:
        """Return the fields to pass to `world.update` to set these cells."""
        return cells


class KeyedRow(Row):
    """A row of a table with any key, and any names for its columns. Its id is "table/key"."""

    key: tuple[str, ...]
    values: dict[str, Any]

    @property
    def cells(self) -> dict[str, Any]:
        return self.values

    @property
    def identity(self) -> dict[str, Any]:
        return {column: self.values[column] for column in self.key}

    def fields_for(self, cells: dict[str, Any]) -> dict[str, Any]:
        return {"values": self.values | cells}


def rows_in(records: Iterable[Record]) -> list[Row]:
    return [record for record in records if isinstance(record, Row)]


def row(table: str, id: str, /, **cells: str | float | None) -> Row:
    return Row.model_validate({"id": id, "table": table, **cells})
