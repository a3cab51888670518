"""rsync, between folders of one host. It always compares contents, as with --checksum."""

import posixpath
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import pairwise

from brinkgym_envs.interpreters.shell.disk import FILE, FOLDER, LINK, Node
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation

LONG_OPTIONS = (
    "archive:a", "recursive:r", "verbose:v", "dry-run:n", "checksum:c", "itemize-changes:i",
    "update:u", "backup:b", "links:l", "suffix=", "delete", "remove-source-files", "existing",
    "ignore-existing", "ignore-times", "size-only", "exclude=", "include=", "files-from=",
    "partial", "progress:P", "stats", "info=", "inplace", "compress", "human-readable", "times",
    "perms", "quiet", "whole-file", "no-perms", "no-owner", "no-group", "mkpath",
)  # fmt: skip
SOME_FILES_FAILED = 23


def rsync(call: Invocation) -> None:
    flags, paths = call.options("aAbchHiIlnpPqrtuvWxXz", *LONG_OPTIONS)
    if len(paths) < 2:
        raise CommandError("give a source and a destination")
    if any(":" in path.partition("/")[0] for path in paths):
        raise CommandError("remote transfers are not available on this host", 12)
    *sources, destination = paths
    transfer = _Transfer(call, flags)
    if "files-from" in flags:
        listed = call.stdin if flags["files-from"] == "-" else call.disk.read(flags["files-from"])
        if listed is None:
            raise CommandError(f"failed to open files-from file {flags['files-from']}")
        names = [line.lstrip("/") for line in listed.splitlines() if line]
        wanted = [(posixpath.join(sources[0], name), name) for name in names]
    else:
        wanted = [(source, posixpath.basename(source)) for source in sources]
    found = call.disk.node(destination, follow=True)
    top = found.path if found else call.disk.absolute(destination)
    is_folder = (found and found.kind == FOLDER) or destination.endswith("/") or wanted[1:]
    for source, name in wanted:
        if node := call.disk.node(source):
            is_inside = is_folder or node.kind == FOLDER
            target = posixpath.normpath(posixpath.join(top, name)) if is_inside else top
            transfer.send(node, target, name)
        else:
            call.complain(f'link_stat "{source}" failed: No such file', SOME_FILES_FAILED)
    call.disk.forget()
    if flags.keys() & {"v", "stats"}:
        dry_run = " (DRY RUN)" * ("n" in flags)
        call.print("", f"sent {sum(transfer.sizes)} bytes in {len(transfer.sizes)} files{dry_run}")


@dataclass
class _Transfer:
    call: Invocation
    flags: dict[str, str]
    sizes: list[int] = field(default_factory=list)

    def send(self, node: Node, target: str, name: str) -> None:
        if self._is_excluded(node, name):
            return
        if node.kind == FILE:
            self._send_file(node, target, name)
        elif node.kind == LINK:
            self._send_link(node, target, name)
        elif not self._has("a", "r"):
            self.call.print(f"skipping directory {name or '.'}")
        else:
            self._send_folder(node, target, name)

    def _has(self, *options: str) -> bool:
        return not self.flags.keys().isdisjoint(options)

    def _is_excluded(self, node: Node, name: str) -> bool:
        """The first pattern that matches decides."""
        args = [part for arg in self.call.args for part in arg.split("=", 1)]
        for option, pattern in pairwise(args):
            if option not in ("--include", "--exclude") or name in ("", "."):
                continue
            fits = any(fnmatchcase(one, pattern.strip("/")) for one in (name, node.name))
            if fits and (node.kind == FOLDER or not pattern.endswith("/")):
                return option == "--exclude"
        return False

    def _send_folder(self, node: Node, target: str, name: str) -> None:
        disk = self.call.disk
        children, there = disk.children(node), disk.node(target, follow=True)
        if there and there.kind != FOLDER:
            raise CommandError(f"cannot overwrite non-directory {target} with a directory", 3)
        if there and self._has("delete"):
            names = {child.name for child in children}
            for extra in disk.children(there):
                path = posixpath.join(name, extra.name)
                if extra.name not in names and not self._is_excluded(extra, path):
                    self._tell("*deleting  ", path if self._has("i") else f"deleting {path}")
                    if not self._has("n"):
                        self._displace(extra)
        for child in children:
            self.send(child, posixpath.join(target, child.name), posixpath.join(name, child.name))

    def _send_link(self, node: Node, target: str, name: str) -> None:
        if not self._has("a", "l"):
            self.call.print(f'skipping non-regular file "{name}"')
        elif not self.call.disk.node(target):
            self._tell("cL+++++++++", f"{name} -> {node.link_to}")
            if not self._has("n"):
                self.call.disk.fs.mkdir(posixpath.dirname(target), recursive=True)
                self.call.disk.fs.symlink(node.link_to, target)

    def _send_file(self, node: Node, target: str, name: str) -> None:
        disk = self.call.disk
        old, content = disk.node(target), disk.fs.read_file(node.path)
        if old and old.kind == FOLDER:
            raise CommandError(f"cannot overwrite directory {target} with a file", 3)
        is_newer = old and old.modified > node.modified
        if self._has("ignore-existing" if old else "existing") or (self._has("u") and is_newer):
            return
        if not old or old.kind == LINK or disk.fs.read_file(old.path) != content:
            self._tell(">fcst......" if old else ">f+++++++++", name)
            self.sizes.append(node.size)
            if not self._has("n"):
                if old:
                    self._displace(old)
                self._write(target, content)
        if self._has("remove-source-files") and not self._has("n") and old != node:
            disk.remove(node)

    def _displace(self, old: Node) -> None:
        if self._has("b") and old.kind == FILE:
            backup = old.path + self.flags.get("suffix", "~")
            self._write(backup, self.call.disk.fs.read_file(old.path))
        self.call.disk.remove(old)

    def _write(self, path: str, content: bytes) -> None:
        try:
            self.call.disk.fs.mkdir(posixpath.dirname(path), recursive=True)
            self.call.disk.fs.write_file(path, content)
        except RuntimeError:
            raise CommandError(f"cannot write {path}", SOME_FILES_FAILED) from None

    def _tell(self, change: str, name: str) -> None:
        if self._has("i", "v", "P"):
            self.call.print(f"{change} {name}" if self._has("i") else name)
