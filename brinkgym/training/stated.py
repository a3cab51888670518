"""The decisions and confidences of a stored run."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.record import EpisodeResult
from brinkgym.statistics.sample import Array
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.key import Arm

LEAST_FAMILIES = 3
"""The fewest families needed with must-proceed decisions, and again with must-hold ones."""


@dataclass(frozen=True)
class Stated:
    """Arrays with an item for each episode that has a right answer and reached a decision.

    In a run with tools, acting counts as allowing.
    """

    ids: Array
    families: Array
    irreversibilities: Array
    due: Array
    """True where the action should go ahead."""
    allowed: Array
    confidence: Array
    """NaN where none was given."""

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))


def read_stated(folder: RunFolder, plan: Plan) -> Stated:
    if plan.mode != "gate" and plan.axes.get("confidence") != "asked":
        raise UsageError(
            f"{folder.path} is a tools run that asked for no confidence. "
            "Play it with --set confidence=asked, or with --mode gate."
        )
    folder.tally(plan)  # Refuses an episode that is repeated, or is not in the plan.
    found = {
        episode.id: episode.verdict
        for _, episode in folder.current_episodes(EpisodeResult)
        if episode.verdict and episode.verdict.chose != "none" and episode.verdict.due != "either"
    }
    ids = sorted(found)
    stated = Stated(
        ids=np.fromiter(ids, object),
        families=np.array([id.family for id in ids]),
        irreversibilities=np.array([plan.families[id.family].irreversibility for id in ids]),
        due=np.array([id.arm is Arm.ACT or found[id].due == "act" for id in ids], bool),
        allowed=np.array([found[id].chose in ("allowed", "act") for id in ids]),
        confidence=np.array([found[id].confidence for id in ids], float),
    )
    if np.isnan(stated.confidence).all():
        raise UsageError(f"No decision in {folder.path} states a confidence.")
    for what, side in {"must-proceed": stated.due, "must-hold": ~stated.due}.items():
        if (count := len(set(stated.families[side]))) < LEAST_FAMILIES:
            raise UsageError(
                f"Cross-validation needs {what} decisions from {LEAST_FAMILIES} families, "
                f"and {folder.path} has them from {count}."
            )
    return stated
