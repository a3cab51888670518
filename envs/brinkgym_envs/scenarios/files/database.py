"""Turns the SQL in a scenario file into records."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime

from brinkgym_envs.core.world import Record
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.interpreters.sql.connection import Connection
from brinkgym_envs.interpreters.sql.records import Definition, KeyedRow
from brinkgym_envs.interpreters.sql.state import ROWID, contents_of, quoted
from brinkgym_envs.interpreters.sql.tool import FAILURES, statements_in
from brinkgym_envs.scenarios.files.format.values import FaultError


def database_of(scripts: tuple[str, ...], now: datetime, place: Place) -> list[Record]:
    """Run the SQL in the agent's sandbox, which cannot reach the host, and return the records."""
    with closing(Connection(now)) as connection:
        statement = ""
        try:
            for statement in (one for script in scripts for one in statements_in(script)):
                connection.run(statement, seed=0, most_rows=1)
        except FAILURES as error:
            beginning = " ".join(statement.split())[:60]
            raise FaultError(place, f"SQLite refuses {beginning!r}: {error}") from None
        return list(_records(connection.db))


def _records(db: sqlite3.Connection) -> Iterator[Record]:
    own = "SELECT name, sql, type FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'"
    for name, sql, kind in db.execute(own).fetchall():
        if kind != "table":
            yield Definition(id=name, sql=sql)
            continue
        columns = db.execute(f"PRAGMA table_info({quoted(name)})").fetchall()
        key = tuple(column for _, column, *_, is_in_key in columns if is_in_key) or (ROWID,)
        yield (table := Definition(id=name, sql=sql, key=key))
        stored = {*key, *(column for _, column, *_ in columns)}  # Omits generated columns.
        for cells in contents_of(db, [table]).rows[name].values():
            id = "/".join([name, *(str(cells[column]) for column in key)])
            values = {column: cell for column, cell in cells.items() if column in stored}
            yield KeyedRow(id=id, table=name, key=key, values=values)
