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


SUITES = {
    "core": Suite("Every family.", family_names(), seeds=5),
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
