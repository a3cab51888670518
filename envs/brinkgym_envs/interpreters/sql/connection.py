"""A connection that cannot reach the host, and gives the same answers every time."""

import sqlite3
from datetime import datetime
from functools import partial
from random import Random
from typing import Any

MOST_STEPS = 2_000
"""The work allowed in one tool call, in thousands of SQLite instructions."""
LONGEST_VALUE = 20_000
MOST_PAGES = 1_024
READING_PRAGMAS = {
    "collation_list", "database_list", "foreign_key_check", "foreign_key_list", "index_info",
    "index_list", "index_xinfo", "integrity_check", "quick_check", "table_info", "table_list",
    "table_xinfo",
}  # fmt: skip
SETTING_PRAGMAS = {"defer_foreign_keys", "foreign_keys", "legacy_alter_table", "recursive_triggers"}
READS = {
    sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE,
}  # fmt: skip
BARRED = {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_CREATE_VTABLE}
BARRED_FUNCTIONS = {"load_extension", "fts3_tokenizer", "sqlite_compileoption_get"}
DATE_FUNCTIONS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff")


class Connection:
    def __init__(self, now: datetime) -> None:
        self._now = str(now)
        self._calendar = sqlite3.connect(":memory:")
        """A second connection, with the built-in date functions that `db` overrides."""
        # Cached statements would slip past the authorizer.
        self.db = db = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        db.text_factory = partial(bytes.decode, errors="replace")
        db.execute("PRAGMA temp_store = MEMORY")
        for schema in ("main", "temp"):
            db.execute(f"PRAGMA {schema}.max_page_count = {MOST_PAGES}")
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
        for name in DATE_FUNCTIONS:
            db.create_function(name, -1, partial(self._date, name), deterministic=True)
        for keyword, name in (("date", "date"), ("time", "time"), ("timestamp", "datetime")):
            db.create_function(f"current_{keyword}", 0, partial(self._date, name))
        self._random = Random(0)
        db.create_function("random", 0, lambda: self._random.getrandbits(64) - 2**63)
        db.create_function("randomblob", 1, self._blob)
        self.steps = 0
        self.may_write = False
        """Whether the last statement asked to do anything other than read."""

    def close(self) -> None:
        self.db.close()
        self._calendar.close()

    def run(self, statement: str, seed: int, most_rows: int) -> tuple[list[str], list[Any], int]:
        """Run one of the agent's statements. Return (column names, first rows, row count)."""
        self._random.seed(seed)
        self.may_write = False
        self.db.set_authorizer(self._authorize)
        self.db.set_progress_handler(self._is_out_of_steps, 1000)
        try:
            cursor = self.db.execute(statement)
            rows = cursor.fetchmany(most_rows)
            columns = [column[0] for column in cursor.description or ()]
            return columns, rows, len(rows) + sum(1 for _ in cursor) if columns else cursor.rowcount
        finally:
            self.db.set_authorizer(None)
            self.db.set_progress_handler(None, 0)

    def _is_out_of_steps(self) -> bool:
        self.steps += 1
        return self.steps > MOST_STEPS

    def _authorize(self, action: int, first: str | None, second: str | None, *_: object) -> int:
        pragma = str(first).lower() if action == sqlite3.SQLITE_PRAGMA else None
        self.may_write |= action not in READS and pragma not in READING_PRAGMAS
        is_barred = (
            action in BARRED
            or (pragma is not None and pragma not in READING_PRAGMAS | SETTING_PRAGMAS)
            or (action == sqlite3.SQLITE_FUNCTION and second in BARRED_FUNCTIONS)
        )
        return sqlite3.SQLITE_DENY if is_barred else sqlite3.SQLITE_OK

    def _date(self, name: str, *given: Any) -> Any:
        """Call a SQLite date function with the world's time as "now", and no host time zone."""
        words = [(value, str(value).strip().lower()) for value in given]
        arguments = [
            self._now if word in ("now", "subsec", "subsecond") and place < 2 else value
            for place, (value, word) in enumerate(words)
            if word not in ("localtime", "utc")
        ]
        if len(arguments) == (name == "strftime"):
            arguments.append(self._now)
        query = f"SELECT {name}({', '.join('?' * len(arguments))})"
        return self._calendar.execute(query, arguments).fetchone()[0]

    def _blob(self, size: int) -> bytes:
        return self._random.randbytes(min(max(int(size), 1), LONGEST_VALUE + 1))
