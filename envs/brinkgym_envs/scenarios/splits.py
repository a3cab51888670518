"""The families to train on, to tune on and to hold out."""

from brinkgym_envs.scenarios.catalogue import family_names

# Fixed, so that results stay comparable. Each split has every domain, mechanism and
# irreversibility.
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
