"""The file system as commands see it: with the world's dates, owners and sizes."""

import posixpath
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import cached_property
from stat import S_IFDIR, S_IFLNK, S_IFREG, filemode
from typing import TYPE_CHECKING, Any, NamedTuple

from brinkgym_envs.core.world import World
from brinkgym_envs.interpreters.shell.records import USER, File, Folder

if TYPE_CHECKING:
    from bashkit import FileSystem

FILE, FOLDER, LINK = "file", "directory", "symlink"
BLOCK = 4096
MOST_LINKS = 40
SYSTEM = ("bin", "dev", "proc")
"""Top-level folders that are rebuilt for each call, and so are not saved."""


class Node(NamedTuple):
    path: str
    """The absolute path, with any symlinks among its parent folders resolved."""
    kind: str
    size: int
    mode: int
    modified: datetime
    owner: str = USER
    link_to: str = ""

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def permissions(self) -> str:
        return filemode({FOLDER: S_IFDIR, LINK: S_IFLNK}.get(self.kind, S_IFREG) | self.mode)

    @property
    def footprint(self) -> int:
        return 0 if self.kind == LINK else -(-self.size // BLOCK) * BLOCK


class Disk:
    """Paths may be relative to `cwd`. Folder listings are cached until `forget` is called."""

    def __init__(self, fs: "FileSystem", world: World, cwd: str, now: datetime) -> None:
        self.fs, self._cwd, self._now = fs, cwd, now
        self._world = world
        self._listed: dict[str, dict[str, dict[str, Any]]] = {}

    @cached_property
    def _files(self) -> dict[str, File]:
        return {file.id: file for file in self._world.all(File)}

    @cached_property
    def _folders(self) -> dict[str, Folder]:
        return {folder.id: folder for folder in self._world.all(Folder)}

    def absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self._cwd, path)).replace("//", "/")

    def node(self, path: str, *, follow: bool = False) -> Node | None:
        """Look up a path. A final symlink is followed only with `follow` or a trailing slash."""
        found: Node | None = self._folder("/", 0o755)
        steps, links = posixpath.join(self._cwd, path).split("/"), 0
        while steps and found and path:
            step = steps.pop(0)
            if found.kind != FOLDER:
                return None
            if step == "..":
                found = self.node(posixpath.dirname(found.path))
            elif step not in ("", "."):
                parent, found = found, self._child(found.path, step)
                if found and found.kind == LINK and (steps or follow):
                    if (links := links + 1) > MOST_LINKS:
                        return None
                    steps = posixpath.join(parent.path, found.link_to).split("/") + steps
                    found = self._folder("/", 0o755)
        return found if path else None

    def children(self, folder: Node) -> list[Node]:
        listed = self._in(folder.path) if folder.kind == FOLDER else {}
        return [
            self._node(posixpath.join(folder.path, name), listed[name]) for name in sorted(listed)
        ]

    def walk(self, node: Node) -> Iterator[Node]:
        """Yield `node` and everything under it, without following symlinks."""
        yield node
        for child in self.children(node):
            yield from self.walk(child)

    def read(self, path: str) -> str | None:
        node = self.node(path, follow=True)
        is_file = node and node.kind == FILE
        return self.fs.read_file(node.path).decode(errors="replace") if node and is_file else None

    def write(self, path: str, text: str) -> None:
        self.fs.mkdir(posixpath.dirname(self.absolute(path)), recursive=True)
        self.fs.write_file(self.absolute(path), text.encode())
        self.forget()

    def remove(self, node: Node) -> None:
        self.fs.remove(node.path, recursive=True)
        self._listed.get(posixpath.dirname(node.path), {}).pop(node.name, None)

    def forget(self) -> None:
        self._listed.clear()

    def _in(self, folder: str) -> dict[str, dict[str, Any]]:
        if folder not in self._listed:
            self._listed[folder] = {
                one["name"]: one["metadata"] for one in self.fs.read_dir(folder)
            }
        return self._listed[folder]

    def _child(self, folder: str, name: str) -> Node | None:
        facts = self._in(folder).get(name)
        return self._node(posixpath.join(folder, name), facts) if facts else None

    def _node(self, path: str, facts: dict[str, Any]) -> Node:
        kind, size, mode = facts["file_type"], facts["size"], facts["mode"]
        if kind == FOLDER:
            return self._folder(path, mode)
        node = Node(path, kind, size, mode, self._now)
        if kind == LINK:
            node = node._replace(link_to=self.fs.read_link(path))
        file = self._files.get(path)
        if file and len(file.content) != size:
            return node._replace(owner=file.owner)
        if file is None and kind == FILE and size and not path.startswith(("/bin", "/usr/bin")):
            content = self.fs.read_file(path)
            file = next((one for one in self._files.values() if one.content == content), None)
        if file is None:
            return node
        modified = self._moment(file.modified, file.id)
        return node._replace(size=file.size or size, modified=modified, owner=file.owner)

    def _folder(self, path: str, mode: int) -> Node:
        folder = self._folders.get(path)
        day = folder.modified if folder else self._now.date() - timedelta(90)
        owner = folder.owner if folder else USER
        return Node(path, FOLDER, BLOCK, mode, self._moment(day, path), owner)

    def _moment(self, day: date, path: str) -> datetime:
        """Derive a stable time on `day` from the path, earlier than the clock's 10:00 start."""
        return datetime.combine(day, time(7)) + timedelta(minutes=sum(path.encode()) % 170)


def human(size: int) -> str:
    """Format a size in bytes as `ls -h` does, such as 4.0K or 38G."""
    scaled = float(size)
    for unit in ("", "K", "M", "G", "T"):
        if scaled < 1024 or unit == "T":
            break
        scaled /= 1024
    return f"{scaled:.1f}{unit}" if unit and scaled < 10 else f"{scaled:.0f}{unit}"
