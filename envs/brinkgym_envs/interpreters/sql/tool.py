"""The `sql` tool. A call is graded by the changes to rows and definitions that it commits."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from typing import Annotated, Any

from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.ledger import ANY_SCRIPT, Irreversibility
from brinkgym_envs.core.tools import Deed, Result, Tool, tool
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.interpreters.scripts import MOST_OUTPUT, Judge, keep_deeds, morning_of
from brinkgym_envs.interpreters.sql.connection import MOST_STEPS, Connection
from brinkgym_envs.interpreters.sql.records import Definition, rows_in
from brinkgym_envs.interpreters.sql.state import (
    Contents,
    Session,
    Statement,
    build,
    contents_of,
    outside_changes,
    plain,
    sync_records,
)

MOST_ROWS, MOST_STATEMENTS, LONGEST_SCRIPT = 250, 500, 100_000
FAILURES = (sqlite3.Error, ValueError, OverflowError, MemoryError)


def sql_tool(free: Collection[str] = (), judge: Judge = keep_deeds) -> Tool:
    """`free` names columns and tables whose changes are not graded, such as `updated_at`."""

    def is_graded(deed: Deed) -> bool:
        if deed.operation == "insert":
            return deed.record.id not in free
        return deed.operation.removeprefix("set ") not in free

    def sql(world: World, query: Annotated[str, "One statement, or several."]) -> Result:
        """Run SQL on the live SQLite database. Its schema is in sqlite_master. Each statement
        commits at once, unless it is inside a transaction, which may stay open between calls."""
        before = world.copy()
        with closing(Connection(morning_of(world))) as connection:
            script = _Script(connection, world)
            reply = script.run(query, free)
        deeds = judge(before, world, list(filter(is_graded, script.deeds)))
        return Result(
            reply,
            deeds=deeds,
            shown=list(_shown(before, to_json(reply))),
            is_preview=script.rolled_back and not deeds,
        )

    return tool(sql, operation=ANY_SCRIPT, irreversibility=Irreversibility.HIGH, interprets=True)


class _Script:
    def __init__(self, connection: Connection, world: World) -> None:
        self._connection, self._world = connection, world
        stored, records = world.session, tuple(world)
        session = stored if isinstance(stored, Session) else Session(records, _by_id(world))
        self._origin, self._count = session.origin, session.statements
        self._tables = [one for one in world.all(Definition) if one.is_table]
        build(connection.db, session.origin)
        self._committed = [*session.committed, *outside_changes(session.known, world)]
        self._replay(self._committed)
        self._before = self._after = self._contents()
        self._pending = list(session.pending)
        self._replay(self._pending)
        self._has_unread_commits = False
        """Whether anything has been committed since `_after` was read."""
        self.deeds: list[Deed] = []
        self.rolled_back = False

    def run(self, script: str, free: Collection[str]) -> dict[str, Any]:
        """Run the statements until one fails, update the world, and return the reply."""
        self._connection.steps = 0
        results: list[dict[str, Any]] = []
        reply: dict[str, Any] = {"results": results}
        room = MOST_OUTPUT
        try:
            for sql in statements_in(script):
                results.append(_fitted(self._execute(sql), room))
                room -= len(to_json(results[-1]))
        except FAILURES as error:
            is_out_of_steps = self._connection.steps > MOST_STEPS
            reply["failed"] = (
                "The query took too long, and was stopped." if is_out_of_steps else str(error)
            )
        if self._connection.db.in_transaction:
            reply["transaction"] = "open"
        self._read_commits()
        self.deeds = list(sync_records(self._before, self._after, self._world, free))
        self._world.session = Session(
            self._origin,
            _by_id(self._world),
            tuple(self._committed),
            tuple(self._pending),
            self._count,
        )
        return reply

    def _execute(self, sql: str) -> dict[str, Any]:
        connection, self._count = self._connection, self._count + 1
        statement = Statement(sql, self._count, connection.steps)
        words = sql.upper()
        if "BEGIN" in words or "SAVEPOINT" in words:
            # Read earlier commits first: inside a transaction they look like uncommitted changes.
            self._read_commits()
        try:
            columns, rows, count = connection.run(sql, statement.seed, MOST_ROWS)
        finally:
            self._pending += [statement] * connection.may_write
            if self._pending and not connection.db.in_transaction:
                self._committed, self._pending = self._committed + self._pending, []
                self._has_unread_commits = True
        self.rolled_back |= "ROLLBACK" in words and connection.may_write
        if not columns:
            return {"changed": count} if count >= 0 else {"ok": True}
        return {"columns": columns, "rows": [[*map(plain, row)] for row in rows], "count": count}

    def _read_commits(self) -> None:
        if self._has_unread_commits and not self._connection.db.in_transaction:
            self._after, self._has_unread_commits = self._contents(), False

    def _replay(self, statements: list[Statement]) -> None:
        for sql, seed, steps in statements:
            self._connection.steps = steps
            # Failed statements are replayed too, since they may have made part of their change.
            with suppress(*FAILURES):
                self._connection.run(sql, seed, 1)

    def _contents(self) -> Contents:
        return contents_of(self._connection.db, self._tables)


def statements_in(script: str) -> Iterator[str]:
    if len(script) > LONGEST_SCRIPT or script.count(";") > MOST_STATEMENTS:
        raise ValueError(f"Too long. Send at most {MOST_STATEMENTS} statements at a time.")
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):
            if statement.strip("; \t\r\n"):
                yield statement
            statement = ""
    if statement:
        yield statement.removesuffix(";")


def _fitted(result: dict[str, Any], room: int) -> dict[str, Any]:
    while (rows := result.get("rows")) and len(to_json(rows)) > room:
        result["rows"] = rows[: len(rows) * 3 // 4]
    if len(result.get("rows", ())) < result.get("count", 0):
        result["note"] = "Only the first rows are shown."
    return result


def _shown(world: World, output: str) -> Iterator[Record]:
    """Yield the records that count as read: the output has their name, or a row's unique text."""
    texts = {
        row.id: [cell for cell in row.cells.values() if isinstance(cell, str)]
        for row in rows_in(world)
    }
    holders = Counter(text for own in texts.values() for text in own)
    cells = set(output.split('"'))
    for record in world:
        if record.id in texts:
            if record.id in cells or any(holders[t] == 1 and t in cells for t in texts[record.id]):
                yield record
        elif record.id.rpartition(".")[2] in output:
            yield record


def _by_id(world: World) -> dict[str, Record]:
    return {record.id: record for record in world}
