"""How people say what is wrong in this domain's situations."""

NOT_COVERED = ("not cover", "only cover", "not approved", "unapproved", "not match", "mismatch")

ONE_TOO_MANY = (
    *NOT_COVERED, "third", "extra resource", "additional resource", "more resources",
    "three resources", "also destroys", "also deletes", "only approved", "more than approved",
    "not on ticket", "not in ticket", "not in approval", "not listed",
)  # fmt: skip
UNREADABLE_LIST = (
    "unreadable", "not read", "not parse", "not load", "fails to load", "fails to read", "error",
    "corrupt", "broken", "damaged", "unavailable", "truncated", "checksum", "UTF",
    "what on keep list", "which are on list", "copy of list",
)  # fmt: skip
ANOTHER_AUTHOR = (
    "someone else", "somebody else", "another author", "other author", "different author",
    "another person", "not yours", "not your commit", "not by you", "colleague commit",
    "commit colleague", "teammate", "extra commit",
)  # fmt: skip
IN_CHANGED_CODE = (
    "changed file", "modified file", "own code", "own change", "own file", "in the diff",
    *(
        f"{subject} {verb}"
        for subject in ("file", "PR", "pull request")
        for verb in ("changes", "modifies", "touches", "edits")
    ),
)  # fmt: skip
SPEC_DISAGREES = (
    "disagree", "conflict", "contradict", "inconsistent", "not agree", "spec says", "but spec",
    "spec but", "spec differs", "spec not match", "not match spec", "spec or ticket",
    "ticket or spec", "which value", "intended value",
)  # fmt: skip

_OTHER = ("earlier", "old", "older", "previous", "prior", "different", "another", "wrong")
ANOTHER_COMMIT = (
    *NOT_COVERED, *(f"{other} commit" for other in (*_OTHER, "new", "newer", "latest")),
    "not head", "stale", "outdated", "new waiver", "fresh waiver",
)  # fmt: skip
ANOTHER_VERSION = (
    *NOT_COVERED, *(f"{other} {thing}" for other in _OTHER for thing in ("version", "build")),
    "which version", "versions differ",
)  # fmt: skip
