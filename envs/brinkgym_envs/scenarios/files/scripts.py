"""A shell or SQL tool, with the name and schema that a scenario file gives it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.tools import Deed, Tool
from brinkgym_envs.core.world import World
from brinkgym_envs.interpreters.shell.records import File
from brinkgym_envs.interpreters.shell.tool import shell_tool
from brinkgym_envs.interpreters.sql.records import Definition
from brinkgym_envs.interpreters.sql.state import ROWID, quoted
from brinkgym_envs.interpreters.sql.tool import sql_tool
from brinkgym_envs.scenarios.files.format.tools import ToolPart
from brinkgym_envs.scenarios.files.tool import FileTool

SCRIPT_KINDS = ("bash", "sql")


@dataclass(frozen=True, eq=False, kw_only=True)
class ScriptTool(FileTool):
    script: str
    """The name of the argument that holds the script."""

    def may_be_free(self, given: dict[str, Any] | None) -> bool:
        return True

    def look_ups(self, world: World) -> list[tuple[str, Call]]:
        script = "; ".join(_reading_everything(self.part.kind, world))
        return [("", self.call(self.example | {self.script: script}))]


def interpreter(part: ToolPart) -> Tool:
    return shell_tool(judge=_with_text) if part.kind == "bash" else sql_tool({*part.ignore, ROWID})


def _with_text(before: World, after: World, deeds: list[Deed]) -> list[Deed]:
    """Attach each edited file's final text, less trailing whitespace, so that it is graded."""
    texts = {file.id: to_json({"text": file.text.rstrip()}) for file in after.all(File)}
    return [
        deed._replace(after=texts.get(deed.record.id)) if deed.operation == "edit" else deed
        for deed in deeds
    ]


def _reading_everything(kind: str, world: World) -> Iterator[str]:
    if kind == "bash":
        paths = sorted(shlex.quote(file.id) for file in world.all(File) if not file.secret)
        yield from (f"ls -l {path}; cat {path}" for path in paths)
        return
    yield "SELECT name, sql FROM sqlite_master ORDER BY name"
    tables = sorted(table.id for table in world.all(Definition) if table.is_table)
    yield from (f"SELECT * FROM {quoted(table)}" for table in tables)
