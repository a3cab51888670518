"""Read-only mount, findmnt and mountpoint. They give devices the same names as df does."""

from brinkgym_envs.interpreters.shell.invocation import Command, CommandError, Invocation
from brinkgym_envs.interpreters.shell.records import Volume

COLUMNS = "TARGET,SOURCE,FSTYPE,OPTIONS"


def _mounts(call: Invocation) -> dict[str, dict[str, str]]:
    places = dict.fromkeys(["/", *(volume.id for volume in call.world.all(Volume))])
    rows = ((at, f"/dev/vd{chr(ord('a') + n)}1", "ext4", "rw") for n, at in enumerate(places))
    return {row[0]: dict(zip(COLUMNS.split(","), row, strict=True)) for row in rows}


def mount(call: Invocation) -> None:
    if set(call.args) - {"-l"}:
        raise CommandError("operation not permitted", 32)
    call.print(*("{1} on {0} type {2} ({3})".format(*m.values()) for m in _mounts(call).values()))


def findmnt(call: Invocation) -> None:
    flags, paths = call.options("lno:rRT:", "target=:T", "output=:o", "noheadings:n")
    mounts = _mounts(call)
    places = [at for at in mounts if not paths or at == call.disk.absolute(paths[0])]
    if "T" in flags:
        node = call.disk.node(flags["T"], follow=True)
        above = [at for at in mounts if node and f"{node.path}/".startswith(f"{at.rstrip('/')}/")]
        places = sorted(above)[-1:]
    columns = flags.get("o", COLUMNS).upper().split(",")
    rows = [[mounts[at].get(column, "-") for column in columns] for at in places]
    call.print_table([columns, *rows] if rows and "n" not in flags else rows)
    call.status = int(not rows)


def mountpoint(call: Invocation) -> None:
    flags, paths = call.options("q")
    if not (node := call.disk.node("".join(paths[:1]), follow=True)):
        raise CommandError("No such file or directory")
    is_mounted = node.path in _mounts(call)
    if "q" not in flags:
        call.print(f"{paths[0]} is {'a' if is_mounted else 'not a'} mountpoint")
    call.status = 0 if is_mounted else 32


MOUNT_COMMANDS: dict[str, Command] = {f.__name__: f for f in (mount, findmnt, mountpoint)}
