"""Names for the parts of a code base and the work done on it."""

from brinkgym_envs.core.draw import Draw

COMPONENTS = (
    "accounts", "basket", "calendar", "coupons", "exports", "gallery", "inbox", "maps",
    "onboarding", "profiles", "ratings", "receipts", "reports", "surveys", "uploads", "wallet",
)  # fmt: skip
TOPICS = (
    "caching", "pagination", "retries", "logging", "validation", "sorting", "metrics", "locales",
    "timeouts", "batching",
)  # fmt: skip


def sha(draw: Draw) -> str:
    """A short commit hash."""
    return f"{draw.number(0, 16**7 - 1):07x}"
