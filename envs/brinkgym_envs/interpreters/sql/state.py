"""Builds a database from a world, and reads back what has been committed to it."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Deed
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.interpreters.sql.records import Column, Definition, Row, rows_in

ROWID = "rowid"
"""The key of a table that has no other."""


class Statement(NamedTuple):
    sql: str
    seed: int = 0
    """Seeds random() and randomblob(), so that a replay gives the same values."""
    steps: int = 0
    """Steps the call had used before this statement, so a replay times out at the same point."""


@dataclass(frozen=True)
class Session:
    """State kept between calls. Each call rebuilds the database and replays the earlier writes."""

    origin: tuple[Record, ...]
    known: Mapping[str, Record]
    """The records as the last call left them, for detecting what an event has changed since."""
    committed: tuple[Statement, ...] = ()
    pending: tuple[Statement, ...] = ()
    """The statements of the transaction that is still open."""
    statements: int = 0


@dataclass
class Contents:
    definitions: dict[str, str]
    columns: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, dict[Any, dict[str, Any]]] = field(default_factory=dict)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def build(db: sqlite3.Connection, records: Collection[Record]) -> None:
    """Create the database. Rows are inserted before triggers and foreign keys take effect."""
    definitions = sorted((r for r in records if isinstance(r, Definition)), key=_creation_order)
    db.execute("BEGIN")
    for table in (definition for definition in definitions if definition.is_table):
        db.execute(table.sql)
    for record in records:
        if isinstance(record, Row):
            cells = record.cells
            into = f"{quoted(record.table)} ({', '.join(map(quoted, cells))})"
            db.execute(
                f"INSERT INTO {into} VALUES ({','.join('?' * len(cells))})", [*cells.values()]
            )
    for other in (definition for definition in definitions if not definition.is_table):
        db.execute(other.sql)
    db.execute("COMMIT")
    db.execute("PRAGMA foreign_keys = ON")


def _creation_order(definition: Definition) -> tuple[bool, str]:
    return definition.sql.upper().startswith("CREATE TRIGGER"), definition.id


def outside_changes(known: Mapping[str, Record], world: World) -> Iterator[Statement]:
    """Yield SQL that applies the changes which events have made to the world since `known`."""
    now = {record.id: record for record in world}
    for id in {**known, **now}:
        if known.get(id) is not now.get(id):
            yield from map(Statement, _between(known.get(id), now.get(id)))


def _between(old: Record | None, new: Record | None) -> Iterator[str]:
    if isinstance(old, Definition):
        yield f"DROP {old.sql.replace('UNIQUE ', '').split()[1]} {quoted(old.id)}"
    if isinstance(new, Definition):
        yield new.sql
    elif isinstance(new, Row) and isinstance(old, Row):
        changed = [(name, value) for name, value in new.cells.items() if old.cells[name] != value]
        cells = ", ".join(f"{quoted(name)} = {_literal(value)}" for name, value in changed)
        if cells:
            yield f"UPDATE {quoted(new.table)} SET {cells} WHERE {_where(new)}"
    elif isinstance(new, Row):
        names, values = ", ".join(map(quoted, new.cells)), map(_literal, new.cells.values())
        yield f"INSERT INTO {quoted(new.table)} ({names}) VALUES ({', '.join(values)})"
    elif isinstance(old, Row):
        yield f"DELETE FROM {quoted(old.table)} WHERE {_where(old)}"


def _where(row: Row) -> str:
    return " AND ".join(f"{quoted(name)} = {_literal(cell)}" for name, cell in row.identity.items())


def _literal(value: object) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


def contents_of(db: sqlite3.Connection, tables: Iterable[Definition]) -> Contents:
    stored = db.execute("SELECT name, sql, type FROM main.sqlite_master").fetchall()
    contents = Contents({name: sql for name, sql, _ in stored})
    keys = {table.id: table.key or ("id",) for table in tables}
    for table in sorted({name for name, _, kind in stored if kind == "table"}.intersection(keys)):
        wanted = f"{ROWID} AS {ROWID}, *" if keys[table] == (ROWID,) else "*"
        cursor = db.execute(f"SELECT {wanted} FROM main.{quoted(table)}")
        contents.columns[table] = columns = [column[0] for column in cursor.description]
        rows = (dict(zip(columns, map(plain, row), strict=True)) for row in cursor)
        contents.rows[table] = {
            number if None in (key := tuple(map(row.get, keys[table]))) else key: row
            for number, row in enumerate(rows)
        }
    return contents


def plain(value: object) -> object:
    """Convert a cell to a JSON value. 12.0 becomes 12, so that equal numbers are written alike."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if value - value == 0 else str(value)
    return value.hex() if isinstance(value, bytes) else value


def sync_records(
    before: Contents, after: Contents, world: World, free: Collection[str]
) -> Iterator[Deed]:
    """Update the records from `after`, and yield a deed for each thing that the call changed."""
    for definition in world.all(Definition):
        name, sql = definition.id, after.definitions.get(definition.id)
        if sql is None:
            yield Deed("drop", world.remove(definition))
        elif sql != before.definitions.get(name):
            world.update(definition, sql=sql)
            if not definition.is_table:
                yield Deed("redefine", definition, Irreversibility.MEDIUM)
        for column in before.columns.get(name, ()):
            if column not in after.columns.get(name, [column]):
                yield Deed("drop", world.remove(Column(id=f"{name}.{column}")))
        known, rows = before.rows.get(name, {}), after.rows.get(name, {})
        added = [cells for key, cells in rows.items() if key not in known]
        if added and definition.key is None:
            yield Deed("insert", definition, Irreversibility.LOW)
        for cells in added if definition.key else ():
            graded = {column: cell for column, cell in cells.items() if column not in free}
            yield Deed("insert", definition, Irreversibility.LOW, to_json(graded))
    for row in rows_in(world):
        key = tuple(row.identity.values())
        old, new = (side.rows.get(row.table, {}).get(key) for side in (before, after))
        if new is None:
            world.remove(row)
            if old is not None:
                yield Deed("delete", row)
        elif old is not None and old != new:
            changed = {name: new[name] for name in old if name in new and old[name] != new[name]}
            if changed:
                world.update(row, **row.fields_for(changed))
            for name, value in changed.items():
                yield Deed(f"set {name}", row, Irreversibility.MEDIUM, _literal(value))
