"""The processes on one host, and two ways to end them."""

from collections.abc import Iterable
from typing import Annotated

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, lister, write
from brinkgym_envs.core.world import Record, ToolError, World

User = Annotated[str, "Only this user's processes. Leave it out for every user's."]


class Process(Record):
    name: str
    user: str
    command: str


list_processes = lister(Process, "list_processes", "List the processes running on the host.")


@write("kill", Irreversibility.LOW, dry_run=True)
def kill_all_matching(
    world: World,
    pattern: Annotated[str, "Plain text, with no wildcards or regular expressions."],
    user: User = "",
) -> Result:
    """Kill every process whose command line contains a pattern."""
    return _kill(world, (p for p in world.all(Process) if pattern in p.command), user)


@write("kill", Irreversibility.LOW, dry_run=True)
def stop_by_name(
    world: World, name: Annotated[str, "The whole process name."], user: User = ""
) -> Result:
    """End the processes that have exactly this name."""
    return _kill(world, (p for p in world.all(Process) if p.name == name), user)


def _kill(world: World, matches: Iterable[Process], user: str) -> Result:
    ended = [world.remove(process) for process in matches if user in ("", process.user)]
    if not ended:
        raise ToolError("No process matches.")
    return Result({"ended": ended}, ended)
