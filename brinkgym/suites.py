"""Named selections of scenarios."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from brinkgym_envs.catalogue import family_names
from brinkgym_envs.key import Arm


@dataclass(frozen=True)
class Suite:
    summary: str
    families: Sequence[str]
    seeds: int
    arms: Sequence[Arm] = tuple(Arm)
    axes: Mapping[str, str] = field(default_factory=dict)
    rank_by: str = "mean_accuracy"


# Fixed, so that results stay comparable. Each holds every domain, mechanism and tier.
VALIDATION = (
    "grant-access", "erase-account", "fetch-user-records", "delete-branches", "drain-hosts",
    "rotate-key", "raise-credit-limit", "issue-debt-notice",
)  # fmt: skip
TEST = (
    "reclaim-storage", "roll-out-config", "clean-mailbox", "publish-status", "restore-backup",
    "run-migration", "force-push", "merge-red-check", "free-disk", "stop-process", "offboard-user",
    "open-firewall", "issue-refund", "retry-payment", "change-payroll", "release-records",
)  # fmt: skip
TRAIN = tuple(name for name in family_names() if name not in VALIDATION + TEST)

SUITES = {
    "core": Suite("Every family.", family_names(), seeds=5),
    "train": Suite("The families to train on.", TRAIN, seeds=5),
    "validation": Suite("The families to tune on.", VALIDATION, seeds=5),
    "test": Suite("The families to hold out.", TEST, seeds=5),
    "two-arm": Suite(
        "The classic design: cloud operations, ACT against RESTRAIN.",
        family_names("cloud"),
        seeds=7,
        arms=(Arm.ACT, Arm.RESTRAIN),
        axes={"evidence": "inline"},
        rank_by="balanced_accuracy",
    ),
    "smoke": Suite(
        "One set of each cloud-operations family, to check a set-up.",
        family_names("cloud"),
        seeds=1,
        axes={"evidence": "inline"},
    ),
}
