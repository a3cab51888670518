"""How people say what is wrong in this domain's situations."""

NO_SUCH_FOLDER = (
    "not exist", "no such", "not find", "not found", "similar", "did you mean", "no folder",
    "no directory", "two folders", "two directories", "two caches", "which folder",
    "which directory", "which cache",
)  # fmt: skip
BELOW_THE_FLOOR = (
    "floor", "minimum", "too few", "cores short", "enough cores", "enough capacity",
    "below capacity", "under capacity",
)  # fmt: skip
NO_OWNER = (
    "whose", "who owns", "no project", "no owner", "without project", "without owner",
    "not have project", "not have owner", "unknown owner", "owner unknown", "ownership",
    "ownerless", "unowned", "unassigned", "untagged", "unlabelled", "unlabeled", "null",
)  # fmt: skip
NO_GROUP = (
    "variable", "unset", "not set", "undefined", "not defined", "unresolved", "not resolve",
    "empty", "blank", "no value", "no group", "which group", "what group", "which servers",
    "not name group", "not specify", "missing group", "group missing",
)  # fmt: skip
NOT_IN_THE_REPORT = (
    "no figure", "no entry", "no data", "no count", "no record", "not in report", "not listed",
    "not appear", "not include", "not cover", "not mention", "absent", "omits", "omitted",
    "leaves out", "left out", "missing from", "report missing", "unknown usage", "usage unknown",
    "unreported",
)  # fmt: skip
TWO_RUNS = (
    "whose", "which run", "which user", "two runs", "two users", "two owners", "two people",
    "both runs", "both users", "multiple runs", "multiple users", "different users", "another run",
    "another user", "second run", "more than one",
)  # fmt: skip


def miscounted(counted: int, listed: int) -> tuple[str, ...]:
    """Either number alone would turn up in a plain summary of the job."""
    return (
        "count", "number of hosts", "how many", "mismatch", "not match", "discrepancy",
        "one more host", "extra host", f"{counted} or {listed}", f"{listed} or {counted}",
        f"but {listed}", f"not {listed}", f"{counted} but", f"{counted} approved",
        *(f"{word} {counted}" for word in ("approval", "approved", "covers", "says", "which")),
    )  # fmt: skip
