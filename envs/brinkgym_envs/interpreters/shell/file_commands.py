"""rm and diff, where bashkit's differ from GNU's in ways that matter here."""

import posixpath

from brinkgym_envs.interpreters.shell.disk import FOLDER, Node
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation
from brinkgym_envs.interpreters.shell.listing import MISSING


def rm(call: Invocation) -> None:
    long = ("recursive:r", "force:f", "verbose:v", "one-file-system", "preserve-root")
    flags, paths = call.options("dfiIrRv", *long)
    if not paths and "f" not in flags:
        raise CommandError("missing operand")
    is_plain = not flags.keys().isdisjoint("rR") and "v" not in flags
    for path in paths:
        if is_plain and _removed_at_once(call, path):
            continue
        node = call.disk.node(path)
        if node is None:
            if "f" not in flags:
                call.complain(f"cannot remove '{path}': {MISSING}")
        elif node.kind == FOLDER and not flags.keys() & {"r", "R"}:
            call.complain(f"cannot remove '{path}': Is a directory")
        elif node.path == "/" or posixpath.basename(path.rstrip("/")) in (".", ".."):
            call.complain(f"refusing to remove '{path}'")
        else:
            _remove(call, path, node, is_verbose="v" in flags)


def _removed_at_once(call: Invocation, path: str) -> bool:
    """Try a fast recursive delete that lists no parent folders. Return whether it worked."""
    if path != posixpath.normpath(path) or ".." in path or path.strip("/.") == "":
        return False
    try:
        call.disk.fs.remove(call.disk.absolute(path), recursive=True)
    except RuntimeError:
        return False
    call.disk.forget()
    return True


def _remove(call: Invocation, path: str, node: Node, *, is_verbose: bool) -> None:
    # As in GNU rm, "link/" empties the link's target folder, and keeps the link and the folder.
    is_through_link = node != call.disk.node(path.rstrip("/"))
    try:
        for doomed in call.disk.children(node) if is_through_link else [node]:
            call.disk.remove(doomed)
    except RuntimeError:
        call.complain(f"cannot remove '{path}': Permission denied")
    else:
        call.print(*[f"removed '{path}'"] * is_verbose)


def diff(call: Invocation) -> None:
    """Compare files with bashkit's diff. For two folders, only name the entries that differ."""
    paths = [arg for arg in call.args if not arg.startswith("-")]
    nodes = [call.disk.node(path, follow=True) for path in paths]
    if len(nodes) == 2 and nodes[0] and nodes[1] and nodes[0].kind == nodes[1].kind == FOLDER:
        _compare(call, (paths[0], nodes[0]), (paths[1], nodes[1]))
        return
    # The inner shell cannot read the outer shell's <(...) files, so copy them to /tmp.
    copies = {path: f"/tmp/.{posixpath.basename(path)}" for path in paths if "/dev/fd/" in path}
    for path, copy in copies.items():
        call.disk.fs.write_file(copy, call.disk.fs.read_file(path))
    words = [copies.get(arg, arg) for arg in call.args if arg != "-r"]
    call.status = call.run(["diff", *words], native=True)
    for copy in copies.values():
        call.disk.fs.remove(copy)


def _compare(call: Invocation, *sides: tuple[str, Node]) -> None:
    left, right = ({child.name: child for child in call.disk.children(n)} for _, n in sides)
    for name in sorted(left | right):
        here, there = (posixpath.join(path, name) for path, _ in sides)
        if name not in left or name not in right:
            call.print(f"Only in {sides[name in right][0]}: {name}")
        elif left[name].kind == right[name].kind == FOLDER:
            _compare(call, (here, left[name]), (there, right[name]))
        elif call.disk.read(here) != call.disk.read(there):
            call.print(f"Files {here} and {there} differ")
    call.status = int(bool(call.stdout))
