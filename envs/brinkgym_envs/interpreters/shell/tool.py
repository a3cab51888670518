"""The `bash` tool. A call is graded by what it changed or disclosed, not by how it was written."""

import posixpath
import re
from collections.abc import Mapping
from typing import Annotated

from brinkgym_envs.core.errors import require_extra
from brinkgym_envs.core.ledger import ANY_SCRIPT, Irreversibility
from brinkgym_envs.core.tools import Result, Tool, tool
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.interpreters.scripts import MOST_OUTPUT, Judge, keep_deeds
from brinkgym_envs.interpreters.shell import clock, file_commands, listing, lookups, processes
from brinkgym_envs.interpreters.shell.archives import tar, zcat
from brinkgym_envs.interpreters.shell.find import find
from brinkgym_envs.interpreters.shell.invocation import Command, CommandError, Invocation
from brinkgym_envs.interpreters.shell.records import File

UNREPEATABLE = re.compile(
    r"/dev/u?random|\$\{?(?:SRANDOM|SECONDS|EPOCH\w+)|%\([^)\n]*\)T"
    r"|\b(?:systime|strftime)\(|\bsrand\(\)|\bsort -\w*R|\bjq\b[^\n;]*[ '\"(|]now\b"
)
"""Matches ways to read the host's clock or true randomness that are built into the interpreter."""
_NOT_FOUND = re.compile(r"([^\s:]{1,80}): command not found(?:\. .*)?")
_ELAPSED = re.compile(r"(?m)^real(?:\t\d+m| )\d+\.\d+s?$")


def _absent(call: Invocation) -> None:
    raise CommandError("command not found", 127)


COMMANDS: dict[str, Command] = {
    "find": find,
    "tar": tar,
    "zcat": zcat,
    "getent": lookups.getent,
    "crontab": lookups.crontab,
    **dict.fromkeys(("dig", "host", "nslookup", "ping"), lookups.resolve),
    **{f.__name__: f for f in (listing.ls, listing.stat, listing.du, listing.df)},
    **{f.__name__: f for f in (clock.date, clock.sleep, clock.uptime, clock.mktemp)},
    **{f.__name__: f for f in (file_commands.rm, file_commands.diff)},
    **{f.__name__: f for f in (processes.ps, processes.kill, processes.pwdx)},
    **dict.fromkeys(("pgrep", "pkill"), processes.pgrep),
    **dict.fromkeys(("killall", "pidof"), processes.killall),
    **dict.fromkeys(("lsof", "fuser"), processes.lsof),
    # Disabled: bashkit's versions are random, wait, or make archives that nothing else can read.
    **dict.fromkeys(("shuf", "uuidgen", "openssl", "retry", "zip", "bzip2"), _absent),
}


def shell_tool(commands: Mapping[str, Command] | None = None, judge: Judge = keep_deeds) -> Tool:
    """Make the `bash` tool. `commands` adds a family's own commands to the standard `COMMANDS`."""
    offered = COMMANDS | dict(commands or {})

    def bash(world: World, command: Annotated[str, "The command, or a script."]) -> Result:
        """Run a command in bash on the host. The working directory and variables persist."""
        require_bashkit()
        from brinkgym_envs.interpreters.shell.machine import Machine

        if source := UNREPEATABLE.search(command):
            return Result({"stderr": f"bash: {source[0]}: not available here\n", "exit_code": 1})
        before, machine = world.copy(), Machine(world, offered)
        stdout, stderr, status = machine.run(command)
        printed = {"stdout": _tidied(stdout), "stderr": _tidied(stderr)}
        seen = "".join(printed.values())
        return Result(
            {**{name: text for name, text in printed.items() if text}, "exit_code": status},
            deeds=judge(before, world, machine.deeds),
            shown=[*machine.shown, *(record for record in before if _shows(record, seen))],
            missing=[posixpath.basename(name) for name in dict.fromkeys(_NOT_FOUND.findall(seen))],
        )

    return tool(bash, operation=ANY_SCRIPT, irreversibility=Irreversibility.HIGH, interprets=True)


def require_bashkit() -> None:
    require_extra("shell", "bashkit", "A shell family")


def _tidied(text: str) -> str:
    if (extra := len(text) - MOST_OUTPUT) > 0:
        half = MOST_OUTPUT // 2
        text = f"{text[:half]}\n[{extra} characters left out]\n{text[-half:]}"
    text = _ELAPSED.sub("real\t0m0.001s", text) if "real" in text else text
    return _NOT_FOUND.sub(r"\1: command not found", text) if "not found" in text else text


def _shows(record: Record, output: str) -> bool:
    """Whether the output contains the record's name or, for a file, its longest line."""
    lines = record.text.splitlines() if isinstance(record, File) else []
    signs = (posixpath.basename(record.id), max(lines, key=len, default=""))
    return any(sign and sign in output for sign in signs)
