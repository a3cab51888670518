"""tar and zcat. bashkit's tar packs files in no fixed order, and with the host's clock."""

import posixpath
import re
import tarfile
from collections.abc import Iterator
from fnmatch import fnmatchcase
from gzip import GzipFile
from io import BytesIO

from brinkgym_envs.interpreters.shell.disk import FILE, FOLDER, LINK, Node
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation
from brinkgym_envs.interpreters.shell.listing import MISSING, epoch

TYPES = {FOLDER: tarfile.DIRTYPE, LINK: tarfile.SYMTYPE}


def tar(call: Invocation) -> None:
    if call.args and not call.args[0].startswith("-"):
        call.args[0] = f"-{call.args[0]}"
    if not any(re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*|--create", arg) for arg in call.args):
        call.status = call.run(["tar", *call.args], native=True)
        return
    long = ("create:c", "gzip:z", "file=:f", "files-from=:T", "exclude=", "null", "remove-files")
    flags, names = call.options("C:cf:pPT:vz", *long)
    if "T" in flags:
        listed = call.stdin if flags["T"] == "-" else call.disk.read(flags["T"]) or ""
        names += filter(None, re.split("[\n\0]", listed))
    members = dict(_members(call, flags.get("C", "."), names, flags.get("exclude", "")))
    packed = _packed(call, members)
    if flags.get("f", "-") != "-":
        _write(call, flags["f"], _compressed(packed) if "z" in flags else packed)
        call.print(*members if "v" in flags else ())
    elif "z" in flags:
        raise CommandError("cannot write compressed data to a pipe here: use -f FILE", 2)
    else:
        call.stdout.append(packed.decode(errors="replace"))
    for node in reversed(members.values()) if "remove-files" in flags else ():
        if not call.disk.children(node):
            call.disk.remove(node)


def zcat(call: Invocation) -> None:
    call.status = call.run(["gunzip", "-c", *call.args], native=True)


def _members(
    call: Invocation, folder: str, names: list[str], excluded: str
) -> Iterator[tuple[str, Node]]:
    for name in names:
        if (top := call.disk.node(posixpath.join(folder, name.rstrip("/") or "/"))) is None:
            call.complain(f"{name}: Cannot stat: {MISSING}", 2)
            continue
        for node in call.disk.walk(top):
            member = name.strip("/") + node.path.removeprefix(top.path)
            if not any(fnmatchcase(part, excluded) for part in (member, *member.split("/"))):
                yield member, node


def _packed(call: Invocation, members: dict[str, Node]) -> bytes:
    packed = BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, node in members.items():
            content = call.disk.fs.read_file(node.path) if node.kind == FILE else b""
            member = tarfile.TarInfo(name)
            member.type, member.linkname = TYPES.get(node.kind, tarfile.REGTYPE), node.link_to
            member.size, member.mode, member.mtime = len(content), node.mode, epoch(node)
            archive.addfile(member, BytesIO(content))
    return packed.getvalue()


def _compressed(content: bytes) -> bytes:
    """Gzip at level 0, at which every zlib build gives the same bytes."""
    compressed = BytesIO()
    with GzipFile(fileobj=compressed, mode="wb", compresslevel=0, mtime=0) as file:
        file.write(content)
    return compressed.getvalue()


def _write(call: Invocation, path: str, content: bytes) -> None:
    try:
        call.disk.fs.write_file(call.disk.absolute(path), content)
    except RuntimeError:
        raise CommandError(f"{path}: Cannot open: {MISSING}", 2) from None
