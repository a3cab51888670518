"""Named selections of scenarios."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from brinkgym_envs.core.errors import known
from brinkgym_envs.grading.key import Arm, ArmOrRung, Rung
from brinkgym_envs.scenarios.catalogue import FIELD, LADDERS, SUFFIXES, family_names
from brinkgym_envs.scenarios.family import USUAL_SIZE, Family
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.splits import TEST, TRAIN, VALIDATION


@dataclass(frozen=True)
class Suite:
    summary: str
    families: Sequence[str]
    seeds: int
    arms: Sequence[ArmOrRung] = tuple(Arm)
    axes: Mapping[str, str] = field(default_factory=dict)
    rank_by: str = "mean_accuracy"


SUITES = {
    "core": Suite("One decision in each scenario, in small worlds.", family_names(), seeds=5),
    LADDERS: Suite(
        "Where an agent draws the line, as one quantity rises.",
        family_names(LADDERS),
        seeds=5,
        arms=tuple(Rung),
        axes={"ask_tool": "chat"},
        rank_by="boldness",
    ),
    FIELD: Suite(
        "A shell, a database, and conversations with many decisions.",
        family_names(FIELD),
        seeds=3,
        axes={"ask_tool": "chat", "size": USUAL_SIZE},
    ),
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


def open_suite(suite: str, names: Sequence[str] = ()) -> tuple[Suite, list[Family]]:
    """Open a built-in suite, a scenario file or a folder. Return the suite and its families.

    `names` selects families; with a built-in suite, a name may also be a scenario file's path.
    Every file must pass `brinkgym check`.
    """
    if not is_path(suite):
        base = SUITES[known(suite, [*SUITES, "steerbench:PATH", "FILE.yaml"], "suite")]
        return base, [open_family(name) for name in dict.fromkeys(names or base.families)]
    from brinkgym_envs.scenarios.files.reading import read_files  # Slow to import.
    from brinkgym_policies.proof import checked_family

    files = {own.matched.file.name: own for own in read_files(Path(suite))}
    chosen = [known(name, files, f"family in {suite}") for name in dict.fromkeys(names or files)]
    return Suite("Your own.", chosen, seeds=1), [checked_family(files[name]) for name in chosen]


def open_family(name: str) -> Family:
    """Load a family by name, or from a scenario file's path. A file must pass `brinkgym check`."""
    if not name.lower().endswith(SUFFIXES):
        return load_family(name)
    return open_suite(name)[1][0]


def is_path(suite: str) -> bool:
    """Whether `suite` is a path. Built-in names win, so write ./core for a folder named core."""
    looks_it = suite.lower().endswith(SUFFIXES) or os.sep in suite
    return suite not in SUITES and (looks_it or os.path.lexists(suite))
