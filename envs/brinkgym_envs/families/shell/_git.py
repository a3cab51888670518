"""A small `git`, and those of its commands that deal with the working tree."""

import posixpath
import re
from collections.abc import Callable, Iterable

from brinkgym_envs.families.shell import _git_history as history
from brinkgym_envs.families.shell._git_repo import (
    FATAL,
    Args,
    Commit,
    Repo,
    Tree,
    blob_id,
    folders_of,
    rule_for,
)
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation
from brinkgym_envs.interpreters.shell.records import USER, File

ORIGIN = "git@git.example.com:platform/storefront.git"
UP_TO_DATE = "Your branch is up to date with 'origin/main'."
STAYS_ON_MAIN = "this checkout is pinned to the tip of main"


def git(call: Invocation) -> None:
    words, cwd = list(call.args), call.cwd
    while words[1:] and words[0] in ("-C", "-c", "--no-pager", "-P", "--no-optional-locks"):
        option = words.pop(0)
        value = words.pop(0) if option in ("-C", "-c") else ""
        cwd = call.disk.absolute(posixpath.join(cwd, value)) if option == "-C" else cwd
    name, *given = words or ["help"]
    if name in ("version", "--version"):
        call.print("git version 2.43.0")
    elif name in ("help", "--help", "-h"):
        call.print("usage: git [-C <path>] <command> [<args>]", ", ".join(sorted(COMMANDS)))
    elif name in COMMANDS:
        COMMANDS[name](Repo(call, cwd), given)
    else:
        raise CommandError(f"'{name}' is not available on this host. See 'git help'.")


def status(repo: Repo, given: list[str]) -> None:
    given = [re.sub(r"^-u(?=\w+$)", "--untracked-files=", word) for word in given]
    args = Args(given, "s,short,porcelain b,branch u,untracked-files ignored long show-stash z")
    call, specs, mode = repo.call, args.operands, args["u"] or ("all" if "u" in args else "normal")

    def others(*, ignored: bool) -> list[str]:
        paths = repo.chosen(repo.others(repo.ignore_rules, ignored=ignored), specs)
        return {"no": [], "all": paths}.get(mode, repo.folded(paths))

    changed = {p: "deleted" if repo.read(p) is None else "modified" for p in repo.modified(specs)}
    loose, ignored = others(ignored=False), others(ignored=True) if "ignored" in args else []
    if "s" in args or "z" in args:
        lines = ["## main...origin/main"] * ("b" in args)
        lines += [f" {how[0].upper()} {path}" for path, how in changed.items()]
        _print_paths(
            repo, args, [*lines, *map("?? {}".format, loose), *map("!! {}".format, ignored)]
        )
        return
    call.print("On branch main", UP_TO_DATE, "")
    edits = [f"{how}:   {path}" for path, how in changed.items()]
    titles = ("Changes not staged for commit:", "Untracked files:", "Ignored files:")
    for title, lines in zip(titles, (edits, loose, ignored), strict=True):
        if lines:
            call.print(title, *(f"\t{line}" for line in lines), "")
    if not (changed or loose):
        call.print("nothing to commit, working tree clean")


def ls_files(repo: Repo, given: list[str]) -> None:
    known = "o,others m,modified i,ignored c,cached exclude-standard directory error-unmatch z"
    args = Args(given, known)
    rules = repo.ignore_rules if "exclude-standard" in args else []
    paths = repo.others(rules, ignored="i" in args) if "o" in args else []
    paths = repo.folded(paths) if "directory" in args else paths
    paths += repo.modified() if "m" in args else []
    paths += repo.tracked if "c" in args or not ("o" in args or "m" in args) else []
    paths = repo.chosen(paths, args.operands or ["."])
    if "error-unmatch" in args and not paths:
        raise CommandError("pathspec did not match any file(s) known to git")
    _print_paths(repo, args, paths)


def _print_paths(repo: Repo, args: Args, lines: Iterable[str]) -> None:
    repo.call.stdout += [line + ("\0" if "z" in args else "\n") for line in lines]


def check_ignore(repo: Repo, given: list[str]) -> None:
    args, repo.call.status = Args(given, "v,verbose q,quiet"), 1
    for path in args.operands:
        if rule := rule_for(repo.inside(path), repo.ignore_rules):
            repo.call.status = 0
            source = f".gitignore:{repo.ignore_rules.index(rule) + 1}:{rule}\t" * ("v" in args)
            repo.call.print(*[source + path] * ("q" not in args))


def clean(repo: Repo, given: list[str]) -> None:
    args = Args(given, "n,dry-run f,force d x X q,quiet e=,exclude=")
    if "n" not in args and "f" not in args:
        raise CommandError("neither -n nor -f given; refusing to clean", FATAL)
    rules = [*(() if "x" in args else repo.ignore_rules), *args.every("e")]
    paths = repo.chosen(repo.others(rules, ignored="X" in args), args.operands or ["."])
    if "d" not in args and not args.operands:
        known = {"", *(folder for path in repo.tracked for folder in folders_of(path))}
        paths = [path for path in paths if posixpath.dirname(path) in known]
    doomed = repo.folded(paths)
    if "q" not in args:
        repo.call.print(*(f"{'Would remove' if 'n' in args else 'Removing'} {p}" for p in doomed))
    if "n" not in args:
        _remove(repo, doomed)


def reset(repo: Repo, given: list[str]) -> None:
    args = Args(given, "hard soft mixed q,quiet")
    revisions, specs = repo.split(args)
    if any(repo.commit(revision) != repo.head for revision in revisions):
        raise CommandError(STAYS_ON_MAIN, FATAL)
    if "hard" in args:
        if specs:
            raise CommandError("Cannot do hard reset with paths.", FATAL)
        _put_back(repo, repo.tracked)
        repo.call.print(f"HEAD is now at {repo.head.id[:7]} {repo.head.subject}")


def restore(repo: Repo, given: list[str]) -> None:
    args = Args(given, "s=,source= S,staged W,worktree q,quiet")
    if not args.operands:
        raise CommandError("you must specify path(s) to restore", FATAL)
    if "W" in args or "S" not in args:
        _check_out(repo, args["s"] or "HEAD", args.operands)


def checkout(repo: Repo, given: list[str]) -> None:
    args = Args(given, "f,force,discard-changes q,quiet")
    source = args.words.pop(0) if args.words and repo.find(args.words[0]) else "HEAD"
    if args.operands:
        _check_out(repo, source, args.operands)
    elif repo.commit(source) != repo.head:
        raise CommandError(STAYS_ON_MAIN, FATAL)
    else:
        _put_back(repo, repo.tracked if "f" in args else {})
        repo.call.print("Already on 'main'", UP_TO_DATE)


def _check_out(repo: Repo, source: str, specs: list[str]) -> None:
    tree = repo.tree(repo.commit(source))
    if unknown := [spec for spec in specs if not repo.chosen(tree, [spec])]:
        raise CommandError(f"pathspec '{unknown[0]}' did not match any file(s) known to git")
    _put_back(repo, {path: tree[path] for path in repo.chosen(tree, specs)})


def _put_back(repo: Repo, tree: Tree) -> None:
    call, now = repo.call, repo.working(tree)
    for path, text in tree.items():
        # Deleting the file may have removed its record, so report the edit explicitly.
        if path not in now and path in repo.tracked:
            call.record_deed("edit", File(id=f"{repo.root}/{path}", modified=call.world.today))
        if now.get(path) != text:
            call.disk.write(f"{repo.root}/{path}", text)


def _remove(repo: Repo, paths: Iterable[str]) -> None:
    for path in paths:
        if node := repo.call.disk.node(f"{repo.root}/{path}"):
            repo.call.disk.remove(node)


def stash(repo: Repo, given: list[str]) -> None:
    args = Args(given, f"u,include-untracked a,all m=,message= q {history.DIFF} date= index")
    call, action = repo.call, args.words.pop(0) if args.words else "push"
    if action in ("push", "save"):
        _stash_away(repo, args, args.operands if action == "push" else args.paths)
    elif action == "list":
        call.print(*(f"stash@{{{n}}}: {one.subject}" for n, one in enumerate(repo.stashes)))
    elif action not in ("show", "apply", "pop", "drop", "clear"):
        raise CommandError(f"unknown subcommand: {action}", 129)
    elif (entry := repo.find([*args.words, "stash"][0])) is None or entry not in repo.stashes:
        raise CommandError("No stash entries found.")
    elif action == "show":
        is_shaped = any(name in args for name in ("p", "name-only", "name-status", "numstat"))
        shape = args if is_shaped else Args(["--stat"], "stat")
        history.print_changes(repo, shape, repo.tracked, repo.tree(entry), ())
    else:
        if action in ("apply", "pop"):
            _put_back(repo, entry.files)
        for dropped in {"apply": [], "clear": repo.stashes}.get(action, [entry]):
            call.world.remove(dropped)
            _remove(repo, [f".git/objects/{dropped.id}"])
            call.print(f"Dropped {dropped.id}")


def _stash_away(repo: Repo, args: Args, specs: list[str]) -> None:
    call, edited = repo.call, repo.modified(specs)
    rules = [] if "a" in args else repo.ignore_rules
    loose = repo.chosen(repo.others(rules), specs) if "u" in args or "a" in args else []
    if not (edited or loose):
        call.print("No local changes to save")
        return
    files = repo.working([*edited, *loose])
    entry = Commit(
        id=blob_id(f"{len(repo.stashes)}{files}"),
        author=USER,
        made=call.world.today,
        subject=f"On main: {args['m'] or 'WIP'}",
        files=files,
        parent=repo.head.id,
        refs=("stash",),
    )
    call.world.remove(entry)
    call.world.add(entry)
    _remove(repo, repo.folded(loose))
    _put_back(repo, {path: repo.tracked[path] for path in edited})
    # Write the stashed texts to disk, so that the grader finds them as kept copies.
    for text in files.values():
        call.disk.write(f"{repo.root}/.git/objects/{entry.id}/{blob_id(text)}", text)
    call.print(f"Saved working directory and index state {entry.subject}")


def remote(repo: Repo, given: list[str]) -> None:
    lines = [f"origin\t{ORIGIN} ({way})" for way in ("fetch", "push")]
    repo.call.print(*([ORIGIN] if "get-url" in given else lines if given else ["origin"]))


def config(repo: Repo, given: list[str]) -> None:
    args, settings = Args(given, "l,list get local global"), {"remote.origin.url": ORIGIN}
    if "l" in args:
        repo.call.print(*(f"{name}={value}" for name, value in settings.items()))
    elif len(args.words) == 1 and args.words[0] in settings:
        repo.call.print(settings[args.words[0]])
    else:
        repo.call.status = 1


def _saying(line: str) -> Callable[[Repo, list[str]], None]:
    def say(repo: Repo, given: list[str]) -> None:
        facts = line.format(root=repo.root, head=repo.head.id[:7])
        repo.call.print(*facts.splitlines())

    return say


COMMANDS: dict[str, Callable[[Repo, list[str]], None]] = {
    **{
        command.__name__.replace("_", "-"): command
        for command in (
            *(status, ls_files, check_ignore, clean, reset, restore, checkout, stash, remote),
            *(config, history.diff, history.log, history.rev_list, history.show, history.grep),
            *(history.branch, history.for_each_ref, history.ls_remote, history.ls_tree),
            *(history.rev_parse, history.cat_file, history.hash_object),
        )
    },
    "switch": checkout,
    "show-ref": history.for_each_ref,
    "pull": _saying("Already up to date."),
    "reflog": _saying("{head} HEAD@{{0}}: pull: Fast-forward"),
    "worktree": _saying("{root}  {head} [main]"),
    **dict.fromkeys(("fetch", "tag", "submodule", "fsck"), _saying("")),
}
