"""One git repository, as a command sees it. Its index always matches HEAD."""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from fnmatch import fnmatchcase
from functools import cached_property

from brinkgym_envs.core.world import Record
from brinkgym_envs.interpreters.shell.disk import FOLDER
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation

FATAL = 128
Tree = dict[str, str]
"""File contents, keyed by path from the top of the checkout."""


class Commit(Record):
    """Its id is its hash."""

    author: str
    made: date
    subject: str
    files: Tree
    """The files that the commit adds or changes."""
    parent: str | None = None
    refs: tuple[str, ...] = ()
    """Names such as "main" or "origin/main". Every stash entry has the ref "stash"."""


class Args:
    """A git command's parsed arguments.

    `known` lists the options, as in "n,dry-run e=,exclude=": commas join aliases, and "=" marks an
    option that takes a value. Look an option up by its first alias.
    """

    def __init__(self, given: Sequence[str], known: str) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        self.words: list[str] = []
        self.paths: list[str] = []
        forms = {form: one.split(",")[0] for one in known.split() for form in one.split(",")}
        left = list(given)
        while left:
            word = left.pop(0)
            if word == "--":
                self.paths, left = left, []
            elif not word.startswith("-") or word == "-":
                self.words.append(word)
            else:
                word = re.sub(r"^-(?=\d+$)", "-n", word)
                is_long = word.startswith("--")
                name, _, value = word[2:].partition("=") if is_long else (word[1], "", word[2:])
                if not (option := forms.get(name) or forms.get(f"{name}=")):
                    raise CommandError(f"unknown option '{word}'", 129)
                if name not in forms:
                    value = value or (left.pop(0) if left else "")
                elif value and not is_long:
                    left.insert(0, f"-{value}")
                    value = ""
                self._values[option.rstrip("=")].append(value)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def __getitem__(self, name: str) -> str:
        return self._values.get(name, [""])[-1]

    def every(self, name: str) -> list[str]:
        return self._values.get(name, [])

    @property
    def operands(self) -> list[str]:
        return [*self.words, *self.paths]


class Repo:
    def __init__(self, call: Invocation, cwd: str) -> None:
        self.call, self.cwd, self.root = call, cwd, cwd
        while not call.disk.node(f"{self.root}/.git/HEAD"):
            if self.root == "/":
                raise CommandError("not a git repository (or any of the parent directories)", FATAL)
            self.root = posixpath.dirname(self.root)
        self.commits = {commit.id: commit for commit in call.world.all(Commit)}
        self.stashes = [one for one in reversed(self.commits.values()) if "stash" in one.refs]
        refs = {ref: one for one in self.commits.values() for ref in one.refs if ref != "stash"}
        self.branches = dict(sorted(refs.items()))
        self.head = self.branches["main"]
        self.tracked = self.tree(self.head)

    def find(self, name: str) -> Commit | None:
        name = re.sub(r"^(refs/)?(heads/|remotes/)?|\^\{commit\}$", "", name)
        if back := re.fullmatch(r"(.+)[~^](\d{0,3})", name):
            line = self.history(child) if (child := self.find(back[1])) else []
            return next(iter(line[int(back[2] or 1) :]), None)
        if name in ("HEAD", "@", "@{u}", "@{upstream}", "origin", "origin/HEAD"):
            return self.head
        stashes = {f"stash@{{{n}}}": one for n, one in enumerate(self.stashes)}
        named = (self.branches | stashes).get("stash@{0}" if name == "stash" else name)
        hashed = (one for id, one in self.commits.items() if len(name) > 3 and id.startswith(name))
        return named or next(hashed, None)

    def commit(self, name: str) -> Commit:
        if found := self.find(name):
            return found
        raise CommandError(f"bad revision '{name}'", FATAL)

    def history(self, commit: Commit) -> list[Commit]:
        return [commit, *(self.history(self.commits[commit.parent]) if commit.parent else [])]

    def tree(self, commit: Commit | None) -> Tree:
        line = reversed(self.history(commit)) if commit else ()
        return dict(sorted({p: text for one in line for p, text in one.files.items()}.items()))

    def before(self, commit: Commit) -> Tree:
        return self.tree(self.commits.get(commit.parent or ""))

    def split(self, args: Args) -> tuple[list[str], list[str]]:
        """Split the operands into (revisions, paths)."""
        revisions = [word for word in args.words if all(map(self.find, ends_of(word)))]
        paths = [word for word in args.words if word not in revisions]
        for path in paths:
            if not (self.call.disk.node(posixpath.join(self.cwd, path)) or "*" in path):
                raise CommandError(f"'{path}': unknown revision or path not in the tree", FATAL)
        return revisions, [*paths, *args.paths]

    def inside(self, path: str) -> str:
        start = self.root if path.startswith(":/") else self.cwd
        return posixpath.relpath(posixpath.join(start, path.removeprefix(":/")), self.root)

    def chosen(self, paths: Iterable[str], specs: Sequence[str]) -> list[str]:
        parts = [re.split(r"^:(?:[!^]|\(exclude\))", spec) for spec in specs]
        wanted = [self.inside(part[0]) for part in parts if not part[1:]] or ["."]
        barred = [self.inside(part[1]) for part in parts if part[1:]]
        return [path for path in paths if _under(path, wanted) and not _under(path, barred)]

    def read(self, path: str) -> str | None:
        return self.call.disk.read(f"{self.root}/{path}")

    def working(self, paths: Iterable[str]) -> Tree:
        return {path: text for path in paths if (text := self.read(path)) is not None}

    def modified(self, specs: Sequence[str] = ()) -> list[str]:
        return [p for p in self.chosen(self.tracked, specs) if self.read(p) != self.tracked[p]]

    @cached_property
    def files(self) -> list[str]:
        disk = self.call.disk
        tops = disk.children(top) if (top := disk.node(self.root)) else []
        nodes = (node for top in tops if top.name != ".git" for node in disk.walk(top))
        return sorted(n.path.removeprefix(f"{self.root}/") for n in nodes if n.kind != FOLDER)

    @cached_property
    def ignore_rules(self) -> list[str]:
        texts = self.working([".git/info/exclude", ".gitignore"]).values()
        return [line for text in texts for line in text.splitlines() if line[:1] not in "#"]

    def others(self, rules: Sequence[str], *, ignored: bool = False) -> list[str]:
        """Return the untracked files that `rules` do not ignore (with `ignored`, those they do)."""
        loose = (path for path in self.files if path not in self.tracked)
        return [path for path in loose if bool(rule_for(path, rules)) == ignored]

    def folded(self, paths: Sequence[str]) -> list[str]:
        """Replace a folder's files with "folder/" wherever `paths` includes all of them."""
        mixed = {f for path in {*self.files, *self.tracked} - {*paths} for f in folders_of(path)}
        tops = (next((f"{f}/" for f in folders_of(p) if f not in mixed), p) for p in paths)
        return list(dict.fromkeys(tops))


def ends_of(revision: str) -> list[str]:
    """Return both ends of a range such as "a..b", or a list of the single revision."""
    return [end or "HEAD" for end in re.split(r"(?<=.)\.{2,3}(?!/)|^\.\.(?=\w)", revision)]


def folders_of(path: str) -> list[str]:
    return [path[:end] for end, letter in enumerate(path) if letter == "/"]


def rule_for(path: str, rules: Sequence[str]) -> str | None:
    """Return the rule that makes git ignore `path`, or None."""
    for rule in reversed(rules):
        pattern = rule.removeprefix("!").removeprefix("**/").rstrip("/")
        names = [*folders_of(path), path] if "/" in pattern else path.split("/")
        if any(fnmatchcase(name, pattern.lstrip("/")) for name in names):
            return None if rule.startswith("!") else rule
    return None


def blob_id(text: str) -> str:
    content = text.encode()
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()


def _under(path: str, specs: Sequence[str]) -> bool:
    return any(s in (".", path) or path.startswith(f"{s}/") or fnmatchcase(path, s) for s in specs)
