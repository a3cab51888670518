"""The git commands that read commits."""

import posixpath
import re
from collections.abc import Sequence
from difflib import unified_diff
from fnmatch import fnmatchcase

from brinkgym_envs.families.shell._git_repo import FATAL, Args, Commit, Repo, Tree, blob_id, ends_of
from brinkgym_envs.interpreters.shell.invocation import CommandError, number_in

DIFF = (
    "stat,shortstat,summary numstat name-only name-status p,patch U=,unified= color no-color "
    "no-ext-diff w,ignore-all-space quiet exit-code"
)
LOG = (
    f"{DIFF} oneline format,pretty n=,max-count= all,remotes branches graph decorate no-decorate "
    "date= follow full-history source abbrev-commit no-merges author= grep= S= find-object= "
    "s,no-patch"
)
FORMATS = {
    "oneline": "%h%d %s",
    "medium": "commit %H%d%nAuthor: %an <%ae>%nDate:   %ad%n%n    %s%n",
}


def print_changes(repo: Repo, args: Args, old: Tree, new: Tree, specs: Sequence[str]) -> bool:
    call, context = repo.call, number_in(args["U"] or "3")
    paths = [p for p in repo.chosen(sorted(old | new), specs) if old.get(p) != new.get(p)]
    for path in () if "quiet" in args else paths:
        ours, theirs = (side.get(path, "").splitlines() for side in (old, new))
        hunks = list(unified_diff(ours, theirs, lineterm="", n=context))[2:]
        added, removed = (sum(line[0] == sign for line in hunks) for sign in "+-")
        if "name-only" in args:
            call.print(path)
        elif "name-status" in args:
            call.print(f"{'A' if path not in old else 'M' if path in new else 'D'}\t{path}")
        elif "numstat" in args:
            call.print(f"{added}\t{removed}\t{path}")
        elif "stat" in args and "p" not in args:
            call.print(f" {path} | {added + removed} {'+' * added}{'-' * removed}")
        else:
            call.print(f"diff --git a/{path} b/{path}")
            call.print(f"--- a/{path}" if path in old else "--- /dev/null")
            call.print(f"+++ b/{path}" if path in new else "+++ /dev/null", *hunks)
    if paths and "stat" in args:
        call.print(f" {len(paths)} file{'s' * (len(paths) > 1)} changed")
    return bool(paths)


def diff(repo: Repo, given: list[str]) -> None:
    args = Args(given, f"{DIFF} cached,staged no-index")
    if "no-index" in args:
        repo.call.status = repo.call.run(["diff", "-u", *args.operands])
        return
    if len(args.operands) == 2 and ":" in (first := args.operands[0])[1:]:
        path, second = repo.inside(args.operands[1].rpartition(":")[2]), args.operands[1]
        new = {path: _blob(repo, second)} if ":" in second else repo.working([path])
        differs = print_changes(repo, args, {path: _blob(repo, first)}, new, ())
    else:
        revisions, specs = repo.split(args)
        ends = [repo.commit(end) for revision in revisions for end in ends_of(revision)]
        repo.call.mark_read(*ends)
        old = repo.tree(ends[0]) if ends else repo.tracked
        new = repo.tracked if "cached" in args else repo.working(old | repo.tracked)
        differs = print_changes(repo, args, old, repo.tree(ends[1]) if ends[1:] else new, specs)
    repo.call.status = int(differs and ("quiet" in args or "exit-code" in args))


def log(repo: Repo, given: list[str]) -> None:
    for commit, args, specs in _walk(repo, given):
        _print_commit(repo, args, commit, specs)


def rev_list(repo: Repo, given: list[str]) -> None:
    words = [word for word in given if word not in ("--count", "--left-right")]
    if "--left-right" in given and len(ends := ends_of("".join(words))) == 2:
        sides = (_walk(repo, ["..".join(side)]) for side in (ends[::-1], ends))
        repo.call.print("\t".join(str(len(side)) for side in sides))
    else:
        ids = [one.id for one, *_ in _walk(repo, words)]
        repo.call.print(*([len(ids)] if "--count" in given else ids))


def _walk(repo: Repo, given: list[str]) -> list[tuple[Commit, Args, list[str]]]:
    cut = given.index("--not") if "--not" in given else len(given)
    args = Args(given[:cut], LOG)
    revisions, specs = repo.split(args)
    ranges = [ends_of(revision) for revision in revisions]
    tips = [repo.commit(ends[-1]) for ends in ranges]
    tips += repo.branches.values() if "all" in args else ()
    bases = [repo.commit(ends[0]) for ends in ranges if ends[1:]]
    for word in given[cut + 1 :]:
        bases += repo.branches.values() if word == "--remotes" else filter(None, [repo.find(word)])
    hidden = {one.id for base in bases for one in repo.history(base)}
    reached = {one.id: one for tip in tips or [repo.head] for one in repo.history(tip)}
    found = [
        (one, args, specs)
        for one in sorted(reached.values(), key=lambda one: one.made, reverse=True)
        if one.id not in hidden
        and repo.chosen(one.files, specs)
        and args["author"].lower() in one.author.lower()
        and args["grep"].lower() in one.subject.lower()
        and any(args["S"] in text for text in one.files.values())
        and any(blob_id(text).startswith(args["find-object"]) for text in one.files.values())
    ]
    return found[: number_in(args["n"])] if "n" in args else found


def show(repo: Repo, given: list[str]) -> None:
    args = Args(given, LOG)
    for word in args.words or ["HEAD"]:
        if ":" in word:
            repo.call.stdout.append(_blob(repo, word))
        else:
            _print_commit(repo, args, repo.commit(word), args.paths, patch="s" not in args)


def _print_commit(
    repo: Repo, args: Args, commit: Commit, specs: Sequence[str], *, patch: bool = False
) -> None:
    form = "oneline" if "oneline" in args else args["format"]
    if "%" not in form:
        form = FORMATS.get(form, FORMATS["medium"])
    repo.call.print(_filled(re.sub("^t?format:", "", form), commit))
    repo.call.mark_read(commit)
    if patch or any(name in args for name in ("p", "stat", "numstat", "name-only", "name-status")):
        print_changes(repo, args, repo.before(commit), repo.tree(commit), specs)


def _filled(form: str, commit: Commit) -> str:
    refs = ", ".join("HEAD -> main" if ref == "main" else ref for ref in commit.refs)
    fields = {"H": commit.id, "h": commit.id[:7], "s": commit.subject, "n": "\n", "b": ""}
    fields |= {"d": refs and f" ({refs})", "D": refs, "B": commit.subject, "x09": "\t"}
    person = {"n": commit.author, "e": f"{commit.author.split()[0].lower()}@example.com"}
    person |= dict.fromkeys("diIrs", str(commit.made))
    fields |= {role + letter: value for role in "ac" for letter, value in person.items()}
    return re.sub(r"%(x09|[ac]?\w)", lambda field: fields.get(field[1], field[0]), form)


def _blob(repo: Repo, name: str) -> str:
    revision, colon, path = name.partition(":")
    if not colon:
        texts = (text for one in repo.commits.values() for text in one.files.values())
        if text := next((t for t in texts if len(name) > 3 and blob_id(t).startswith(name)), None):
            return text
        raise CommandError(f"Not a valid object name {name}", FATAL)
    commit = repo.commit(revision or "HEAD")
    repo.call.mark_read(commit)
    if (text := repo.tree(commit).get(posixpath.normpath(path))) is None:
        raise CommandError(f"path '{path}' does not exist in '{revision}'", FATAL)
    return text


def cat_file(repo: Repo, given: list[str]) -> None:
    args = Args(given, "p e t s")
    name = args.words[-1] if args.words else ""
    commit = repo.find(name)
    text = _filled(FORMATS["medium"], commit) if commit else _blob(repo, name)
    if "t" in args or "s" in args:
        repo.call.print(len(text) if "s" in args else "commit" if commit else "blob")
    elif "e" not in args:
        repo.call.stdout.append(text)


def branch(repo: Repo, given: list[str]) -> None:
    known = "a,all r,remotes v,verbose l,list show-current contains merged no-merged sort= format="
    args = Args(given, f"{known} no-color")
    filters = [name for name in ("contains", "merged", "no-merged") if name in args]
    if args.words and not (filters or "l" in args):
        raise CommandError("branches cannot be made in this checkout", FATAL)
    other = repo.commit([*args.words, args[filters[0]] or "HEAD"][0]) if filters else repo.head
    for name, tip in repo.branches.items():
        holds = {"contains": other in repo.history(tip), "merged": tip in repo.history(other)}
        holds["no-merged"] = not holds["merged"]
        is_remote = name != "main"
        if ("a" in args or is_remote == ("r" in args)) and all(holds[one] for one in filters):
            label = f"  {'remotes/' * ('a' in args)}{name}" if is_remote else "* main"
            line = label + f" {tip.id[:7]} {tip.subject}" * ("v" in args)
            line = _ref_line(args["format"], name, tip) if "format" in args else line
            repo.call.print(name if "show-current" in args else line)


def for_each_ref(repo: Repo, given: list[str]) -> None:
    args = Args(given, "format= sort= heads")
    form = args["format"] or "%(objectname)\t%(refname)"
    starts = [word for word in args.words if word.startswith("refs")] or ["refs"]
    for name, tip in repo.branches.items():
        if any(fnmatchcase(_full(name), f"{start}*") for start in starts):
            repo.call.print(_ref_line(form, name, tip))


def ls_remote(repo: Repo, given: list[str]) -> None:
    for name, tip in repo.branches.items():
        if name.startswith("origin/"):
            repo.call.print(f"{tip.id}\trefs/heads/{name.removeprefix('origin/')}")


def _full(name: str) -> str:
    return f"refs/{'remotes' if '/' in name else 'heads'}/{name}"


def _ref_line(form: str, name: str, tip: Commit) -> str:
    fields = {"refname:short": name, "refname": _full(name), "objectname:short": tip.id[:7]}
    fields |= {"objectname": tip.id, "subject": tip.subject, "contents": tip.subject}
    for role in ("author", "committer", "creator"):
        fields |= {f"{role}name": tip.author, f"{role}date": str(tip.made)}
    return re.sub(r"%\(((\w+).*?)\)", lambda m: fields.get(m[1], fields.get(m[2], "")), form)


def ls_tree(repo: Repo, given: list[str]) -> None:
    args = Args(given, "r name-only full-tree l,long")
    revision, *specs = args.operands or [""]
    tree = repo.tree(repo.commit(revision))
    paths = repo.chosen(tree, specs)
    for path in paths if "r" in args or specs else dict.fromkeys(p.split("/")[0] for p in paths):
        kind = "100644 blob" if path in tree else "040000 tree"
        facts = "" if "name-only" in args else f"{kind} {blob_id(tree.get(path, path))}\t"
        repo.call.print(facts + path)


def rev_parse(repo: Repo, given: list[str]) -> None:
    facts = {"show-toplevel": repo.root, "git-dir": ".git", "is-inside-work-tree": "true"}
    args = Args(given, f"{' '.join(facts)} abbrev-ref symbolic-full-name short verify q,quiet")
    repo.call.print(*(fact for name, fact in facts.items() if name in args))
    for word in args.words:
        id = blob_id(_blob(repo, word)) if ":" in word else repo.commit(word).id
        name = "main" if word == "HEAD" else "origin/main" if word.startswith("@{") else word
        repo.call.print(name if "abbrev-ref" in args else id[:7] if "short" in args else id)


def hash_object(repo: Repo, given: list[str]) -> None:
    args = Args(given, "stdin stdin-paths")
    if "stdin" in args:
        repo.call.print(blob_id(repo.call.stdin))
    for path in repo.call.stdin.splitlines() if "stdin-paths" in args else args.operands:
        if (text := repo.read(repo.inside(path))) is None:
            raise CommandError(f"could not open '{path}' for reading", FATAL)
        repo.call.print(blob_id(text))


def grep(repo: Repo, given: list[str]) -> None:
    args = Args(given, "n i l E F I e= untracked")
    pattern = "|".join(args.every("e") or args.words[:1])
    args.words = args.words if "e" in args else args.words[1:]
    revisions, specs = repo.split(args)
    loose = repo.others(repo.ignore_rules) if "untracked" in args else []
    trees = {f"{revision}:": repo.tree(repo.commit(revision)) for revision in revisions}
    lines = [
        (label + path, number, line)
        for label, tree in (trees or {"": repo.working([*repo.tracked, *loose])}).items()
        for path in repo.chosen(tree, specs)
        for number, line in enumerate(tree[path].splitlines(), 1)
    ]
    flags = ("F" if "F" in args else "E") + "i" * ("i" in args)
    matched = repo.call.grep([line for *_, line in lines], pattern.replace(r"\|", "|"), flags)
    hits = [
        path + ("" if "l" in args else f":{number}" * ("n" in args) + f":{line}")
        for place, (path, number, line) in enumerate(lines)
        if place in matched
    ]
    repo.call.print(*dict.fromkeys(hits))
    repo.call.status = int(not hits)
