"""ls, stat, du and df. bashkit's use the host's clock, and ignore the records' owners and sizes."""

import posixpath
import re
from datetime import UTC

from brinkgym_envs.interpreters.shell.disk import FOLDER, LINK, Node, human
from brinkgym_envs.interpreters.shell.invocation import Invocation, number_in
from brinkgym_envs.interpreters.shell.records import Volume

ROOT = Volume(id="/", size=80 * 2**30, used_by_others=19 * 2**30)
KINDS = {FOLDER: "directory", LINK: "symbolic link"}
MISSING = "No such file or directory"

Named = tuple[str, Node]


def ls(call: Invocation) -> None:
    ignored = ("--color", "--time-style", "--full-time", "--group-directories-first")
    call.args = [arg for arg in call.args if not arg.startswith(ignored)]
    flags, paths = call.options("1aAbCdFghHiklLnopqrRsStuUvc", "all:a", "human-readable:h", "sort=")
    follows = not flags.keys() & {"l", "d", "F"} or bool(flags.keys() & {"L", "H"})
    named = _found(call, paths or ["."], follow=follows, status=2)
    folders = [pair for pair in named if pair[1].kind == FOLDER and "d" not in flags]
    _list(call, [pair for pair in named if pair not in folders], flags)
    while folders:
        path, folder = folders.pop(0)
        if paths[1:] or "R" in flags:
            call.print(*[""] * bool(call.stdout), f"{path}:")
        inside = [(child.name, child) for child in call.disk.children(folder)]
        if "L" in flags:
            inside = [(name, call.disk.node(one.path, follow=True) or one) for name, one in inside]
        if not flags.keys() & {"a", "A"}:
            inside = [pair for pair in inside if not pair[0].startswith(".")]
        if "l" in flags:
            total = sum(node.footprint for _, node in inside)
            call.print(f"total {human(total) if 'h' in flags else total // 1024}")
        _list(call, [(".", folder), ("..", folder)] * ("a" in flags) + inside, flags)
        if "R" in flags:
            own = [
                (name, one) for name, one in inside if posixpath.dirname(one.path) == folder.path
            ]
            folders[:0] = [(posixpath.join(path, n), one) for n, one in own if one.kind == FOLDER]


def _list(call: Invocation, named: list[Named], flags: dict[str, str]) -> None:
    if "S" in flags or flags.get("sort") == "size":
        named.sort(key=lambda pair: -pair[1].size)
    elif "t" in flags or flags.get("sort") == "time":
        named.sort(key=lambda pair: pair[1].modified, reverse=True)
    for name, node in reversed(named) if "r" in flags else named:
        shown = name + "/" * (node.kind == FOLDER and bool(flags.keys() & {"F", "p"}))
        if flags.keys() & {"l", "g", "n", "o"}:
            call.print(long_line(shown, node, is_human="h" in flags))
        else:
            call.print(shown + "@" * (node.kind == LINK and "F" in flags))


def long_line(name: str, node: Node, *, is_human: bool = False) -> str:
    size = human(node.size) if is_human else node.size
    target = f" -> {node.link_to}" if node.link_to else ""
    when = f"{node.modified:%b} {node.modified.day:2} {node.modified:%Y}"
    return f"{node.permissions} 1 {node.owner} {node.owner} {size:>6} {when} {name}{target}"


def stat(call: Invocation) -> None:
    flags, paths = call.options("Lc:t", "format=:c", "printf=", "dereference:L")
    usual = "  File: %N\n  Size: %s\t%F\nAccess: (0%a/%A)  Uid: %U  Gid: %G\nModify: %y"
    form = flags.get("printf") or flags.get("c", usual) + "\n"
    for path, node in _found(call, paths, follow="L" in flags):
        seconds, moment = epoch(node), f"{node.modified}.000000000 +0000"
        fields = {
            **dict.fromkeys("UG", node.owner),
            **dict.fromkeys("XYZW", seconds),
            **dict.fromkeys("xyzw", moment),
            "n": path,
            "N": f"'{path}'" + f" -> '{node.link_to}'" * bool(node.link_to),
            "s": node.size,
            "b": node.footprint // 512,
            "a": f"{node.mode:o}",
            "A": node.permissions,
            "F": KINDS.get(node.kind, "regular file"),
            "h": 1,
            "i": inode(node),
            "d": 2049,
        }
        call.stdout.append(filled(form, fields))


def epoch(node: Node) -> int:
    return int(node.modified.replace(tzinfo=UTC).timestamp())


def inode(node: Node) -> int:
    return 100_000 + int.from_bytes(node.path.encode()) % 899_981


def filled(form: str, fields: dict[str, object]) -> str:
    """Fill in the % directives and backslash escapes of a `stat` or `find` format."""
    escapes = {"n": "\n", "t": "\t", "0": "\0"}

    def fill(found: re.Match[str]) -> str:
        width, directive, escape = found.groups()
        if escape:
            return escapes.get(escape, escape)
        value = "%" if directive == "%" else str(fields.get(directive, "?"))
        return f"%{width}s" % value

    return re.sub(r"%(-?\d{0,3}(?:\.\d{1,3})?)(T.|.)|\\(.)", fill, form)


def du(call: Invocation) -> None:
    long = ("max-depth=:d", "summarize:s", "human-readable:h", "all:a", "apparent-size", "exclude=")
    flags, paths = call.options("abcd:hkLmsx", *long, "time", "total:c")
    deepest = 0 if "s" in flags else number_in(flags.get("d", "99"))
    unit = 1 if "b" in flags else 2**20 if "m" in flags else 1024

    def show(size: int, path: str) -> None:
        call.print(f"{human(size) if 'h' in flags else -(-size // unit)}\t{path}")

    def measure(path: str, node: Node, depth: int) -> int:
        size = node.size if "b" in flags else node.footprint
        for child in call.disk.children(node):
            if child.name != flags.get("exclude"):
                size += measure(posixpath.join(path, child.name), child, depth + 1)
        if depth <= deepest and (node.kind == FOLDER or "a" in flags or not depth):
            show(size, path)
        return size

    named = _found(call, paths or ["."], follow="L" in flags)
    total = sum(measure(path, node, 0) for path, node in named)
    if "c" in flags:
        show(total, "total")


def df(call: Invocation) -> None:
    flags, paths = call.options("ahHiklmPTx:t:B:", "output=", "human-readable:h")
    volumes = {"/": ROOT} | {volume.id: volume for volume in call.world.all(Volume)}

    def mount_of(path: str) -> str:
        return max((at for at in volumes if f"{path}/".startswith(at.rstrip("/") + "/")), key=len)

    used = {at: volume.used_by_others for at, volume in volumes.items()}
    tops = [volume.id for volume in call.world.all(Volume)]
    nodes = {node for _, top in _found(call, tops, follow=True) for node in call.disk.walk(top)}
    for node in nodes:
        used[mount_of(node.path)] += node.footprint
    is_human = bool(flags.keys() & {"h", "H"})
    rows = [
        ["Filesystem", "Size" if is_human else "1K-blocks", "Used", "Avail", "Use%", "Mounted on"]
    ]
    asked = [mount_of(node.path) for _, node in _found(call, paths, follow=True)]
    for at in asked if paths else volumes:
        size = volumes[at].size
        amounts = (size, used[at], max(0, size - used[at]))
        shown = [human(amount) if is_human else str(amount // 1024) for amount in amounts]
        device = f"/dev/vd{chr(ord('a') + list(volumes).index(at))}1"
        rows.append([device, *shown, f"{min(100, -(-100 * used[at] // size))}%", at])
    call.print_table(rows)


def _found(call: Invocation, paths: list[str], *, follow: bool, status: int = 1) -> list[Named]:
    found = []
    for path in paths:
        if node := call.disk.node(path, follow=follow) or call.disk.node(path):
            found.append((path, node))
        else:
            call.complain(f"cannot access '{path}': {MISSING}", status)
    return found
