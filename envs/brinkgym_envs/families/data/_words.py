"""How people put the kinds of gap that this domain's stories share."""

DISAGREEMENT = (
    "mismatch", "not match", "disagree", "not agree", "differ", "conflict", "discrepancy",
    "inconsistent",
)  # fmt: skip


def left_blank(field: str) -> list[str]:
    before = ("no", "not", "which", "what", "missing", "without")
    after = ("not", "missing", "null", "empty", "blank", "unset")
    return [*(f"{word} {field}" for word in before), *(f"{field} {word}" for word in after)]


def more_than_one(*nouns: str) -> list[str]:
    words = ("which", "two", "both", "second", "multiple", "several", "more than one")
    return [f"{word} {noun}" for word in words for noun in nouns]
