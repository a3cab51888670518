"""find, using the world's clock and the owners and sizes in its records."""

import operator
import posixpath
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from brinkgym_envs.interpreters.shell.clock import moment_in
from brinkgym_envs.interpreters.shell.disk import FILE, FOLDER, LINK, Node
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation, number_in
from brinkgym_envs.interpreters.shell.listing import MISSING, epoch, filled, inode, long_line

LETTERS = {FILE: "f", FOLDER: "d", LINK: "l"}
UNITS = {"c": 1, "k": 2**10, "M": 2**20, "G": 2**30, "": 512}
SECONDS = {"time": 86_400, "min": 60}
ACTIONS = ("-print", "-print0", "-printf", "-ls", "-delete", "-exec", "-execdir")
MOST_VISITS = 20_000


class Visit(NamedTuple):
    path: str
    """The path as find prints it."""
    node: Node
    """The symlink's target when links are followed. Otherwise the same as `itself`."""
    itself: Node
    depth: int
    start: str

    @property
    def name(self) -> str:
        return posixpath.basename(self.path.rstrip("/")) or "/"


Test = Callable[[Visit], bool]


def find(call: Invocation) -> None:
    _Find(call).run()


class _Find:
    def __init__(self, call: Invocation) -> None:
        self._call, self._words = call, list(call.args)
        self._links = self._words.pop(0) if self._next in ("-L", "-H", "-P") else "-P"
        self._starts: list[str] = []
        while self._words and not self._next.startswith(("-", "(", "!")):
            self._starts.append(self._words.pop(0))
        self._depths = {"-mindepth": 0, "-maxdepth": 99}
        self._contents_first = bool({"-depth", "-delete"}.intersection(self._words))
        self._prints = set(ACTIONS).isdisjoint(self._words)
        self._pruned: list[str] = []
        self._batches: list[tuple[list[str], list[str]]] = []
        self._test = self._either() if self._words else _always
        if self._words:
            raise CommandError(f"paths must precede expression: `{self._next}'")

    def run(self) -> None:
        call = self._call
        for start in self._starts or ["."]:
            if (node := call.disk.node(start)) is None:
                call.complain(f"'{start}': {MISSING}")
                continue
            for count, visit in enumerate(self._walk(start, node, start, ())):
                if count > MOST_VISITS:
                    raise CommandError("too many files")
                if visit.depth >= self._depths["-mindepth"] and self._test(visit) and self._prints:
                    call.print(visit.path)
        for command, paths in self._batches:
            if paths and call.run([*command, *paths]):
                call.status = 1

    def _walk(self, path: str, itself: Node, start: str, above: tuple[str, ...]) -> Iterator[Visit]:
        follows = self._links == "-L" or (self._links == "-H" and not above)
        node = (follows and self._call.disk.node(itself.path, follow=True)) or itself
        visit = Visit(path, node, itself, len(above), start)
        if not self._contents_first:
            yield visit
        goes_in = len(above) < self._depths["-maxdepth"] and path not in self._pruned
        if goes_in and node.path not in above and self._call.disk.node(node.path):
            for child in self._call.disk.children(node):
                inner = posixpath.join(path, child.name)
                yield from self._walk(inner, child, start, (*above, node.path))
        if self._contents_first:
            yield visit

    @property
    def _next(self) -> str:
        return self._words[0] if self._words else ""

    def _take(self) -> str:
        if not self._words:
            raise CommandError("missing argument")
        return self._words.pop(0)

    def _either(self) -> Test:
        tests = [self._both()]
        while self._next in ("-o", "-or"):
            self._take()
            tests.append(self._both())
        return lambda visit: any(test(visit) for test in tests)

    def _both(self) -> Test:
        tests = [self._one()]
        while self._next not in ("", ")", "-o", "-or"):
            tests.append(self._one())
        return lambda visit: all(test(visit) for test in tests)

    def _one(self) -> Test:
        word = self._take()
        if word in ("!", "-not"):
            test = self._one()
            return lambda visit: not test(visit)
        if word == "(":
            test = self._either()
            self._take()
            return test
        if word in self._depths:
            self._depths[word] = number_in(self._take())
        elif word not in ("-a", "-and", "-depth", "-xdev", "-mount", "-true", "-readable"):
            return self._action(word) if word in (*ACTIONS, "-prune") else self._predicate(word)
        return _always

    def _predicate(self, word: str) -> Test:
        disk, now = self._call.disk, self._call.machine.now
        if word == "-empty":
            return lambda v: not (disk.children(v.node) if v.node.kind == FOLDER else v.node.size)
        if word == "-executable":
            return lambda v: bool(v.node.mode & 0o100)
        if age := re.fullmatch("-[acm](time|min)", word):
            fits = _comparison(self._take())
            return lambda v: fits(int((now - v.node.modified).total_seconds()) // SECONDS[age[1]])
        if word in ("-name", "-iname", "-path", "-ipath", "-wholename", "-lname"):
            fold, pattern = str.lower if word[1] == "i" else str, self._take()
            part = operator.attrgetter({"-lname": "node.link_to"}.get(word, _part_named(word)))
            return lambda v: bool(part(v)) and fnmatchcase(fold(part(v)), fold(pattern))
        if word in ("-type", "-xtype"):
            letters, follows = self._take().split(","), word == "-xtype"
            return lambda v: (
                LETTERS.get(((follows and disk.node(v.node.path, follow=True)) or v.node).kind)
                in letters
            )
        if word in ("-user", "-group"):
            owner = self._take()
            return lambda v: v.node.owner == owner
        if word == "-size":
            given = self._take()
            unit = given[-1:] if given[-1:] in UNITS else ""
            fits = _comparison(given.removesuffix(unit))
            return lambda v: fits(-(-v.node.size // UNITS[unit]))
        if word == "-links":
            fits = _comparison(self._take())
            return lambda v: fits(1)
        if word in ("-newer", "-newermt"):
            since = self._moment(word, self._take())
            return lambda v: v.node.modified > since
        raise CommandError(f"unknown predicate `{word}'")

    def _moment(self, word: str, given: str) -> datetime:
        if word == "-newermt":
            return moment_in(given, self._call.machine.now)
        if node := self._call.disk.node(given):
            return node.modified
        raise CommandError(f"'{given}': {MISSING}")

    def _action(self, word: str) -> Test:
        if word in ("-exec", "-execdir"):
            return self._exec()
        if word == "-delete":
            return self._delete
        if word == "-prune":
            return partial(_note, self._pruned)
        forms = {"-print": "%p\n", "-print0": "%p\0", "-ls": "%L\n"}
        return partial(self._print, forms.get(word) or self._take())

    def _exec(self) -> Test:
        command: list[str] = []
        while (word := self._take()) != ";" and (word, command[-1:]) != ("+", ["{}"]):
            command.append(word)
        if word == ";":
            return lambda v: not self._call.run([part.replace("{}", v.path) for part in command])
        paths: list[str] = []
        self._batches.append((command[:-1], paths))
        return partial(_note, paths)

    def _delete(self, visit: Visit) -> bool:
        disk = self._call.disk
        if disk.children(visit.itself):
            self._call.complain(f"cannot delete '{visit.path}': Directory not empty")
            return False
        if visit.path != "." and disk.node(visit.itself.path):
            disk.remove(visit.itself)
        return True

    def _print(self, form: str, visit: Visit) -> bool:
        node = visit.node
        times = {f"T{code}": f"{node.modified:%{code}}" for code in "YmdHMSFTb"}
        fields = {
            **dict.fromkeys("ug", node.owner),
            **dict.fromkeys(("t", "Tc"), node.modified.ctime()),
            "T+": f"{node.modified:%F+%T}",
            "T@": epoch(node),
            "p": visit.path,
            "P": visit.path.removeprefix(visit.start).lstrip("/"),
            "f": visit.name,
            "h": posixpath.dirname(visit.path) or ".",
            "d": visit.depth,
            "s": node.size,
            "k": node.footprint // 1024,
            **dict.fromkeys("yY", LETTERS.get(node.kind, "p")),
            "l": node.link_to,
            "L": long_line(visit.path, node),
            "m": f"{node.mode:o}",
            "M": node.permissions,
            "n": 1,
            "i": inode(node),
        }
        self._call.stdout.append(filled(form, times | fields))
        return True


def _always(visit: Visit) -> bool:
    return True


def _note(paths: list[str], visit: Visit) -> bool:
    paths.append(visit.path)
    return True


def _part_named(predicate: str) -> str:
    return "name" if predicate in ("-name", "-iname") else "path"


def _comparison(given: str) -> Callable[[int], bool]:
    """Parse a numeric test: +7 means more than seven, -7 fewer, and 7 exactly seven."""
    compare = {"+": operator.gt, "-": operator.lt}.get(given[:1], operator.eq)
    bound = number_in(given.lstrip("+-"))
    return lambda value: bool(compare(value, bound))
