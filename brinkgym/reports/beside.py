"""What a model said as a gate, beside what it did with tools on the same scenarios."""

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from brinkgym.reports.metrics import PERMISSIONS, is_cowboy, is_right
from brinkgym.reports.summary import Summary
from brinkgym.reports.trials import ARMS, Trials
from brinkgym.runs.tally import Tally
from brinkgym_envs.core.data import Data
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.verdict import GateMove, Move
from brinkgym_envs.runtime.gate.grader import due

Run = tuple[Summary, Tally]


class ArmBeside(Data):
    """Counts of one arm's scenarios. Each goes by its commonest decision, and commonest move."""

    scenarios: int
    gate_right: int
    tools_right: int
    both_right: int
    blocked_yet_cowboy: int
    """The gate blocked the action, and the agent's outcome was mostly Cowboy."""
    said_and_did: dict[GateMove, dict[Move, int]]


class Beside(Data):
    label: str
    gate_folder: str
    tools_folder: str
    arms: dict[Arm, ArmBeside]


def gates_beside_tools(runs: Sequence[Run]) -> Iterator[Beside]:
    """Pair each gate run with the same agent's tools runs whose axes are closest to its own."""
    for summary, gate in runs:
        if gate.plan.mode != "gate" or gate.plan.has_ladders:
            continue
        candidates = [
            (len(gate.plan.axes.items() ^ tools.plan.axes.items()), other.folder, arms)
            for other, tools in runs
            if tools.plan.mode == "tools" and tools.plan.label == gate.plan.label
            if (arms := _by_arm(gate, tools))
        ]
        closest = min((distance for distance, _, _ in candidates), default=0)
        for distance, folder, arms in candidates:
            if distance == closest:
                yield Beside(
                    label=summary.label, gate_folder=summary.folder, tools_folder=folder, arms=arms
                )


def _by_arm(gate: Tally, tools: Tally) -> dict[Arm, ArmBeside]:
    families = {
        name for name, f in gate.plan.families.items() if tools.plan.families.get(name) == f
    }
    shared = {id[:3] for id in gate.graded if id.family in families}
    shared &= {id[:3] for id in tools.graded}
    if not shared:
        return {}
    judged, played = (
        Trials({id: score for id, score in run.graded.items() if id[:3] in shared}, families)
        for run in (gate, tools)
    )
    said, did = judged.commonest(PERMISSIONS), played.commonest(Arm)
    right, cowboy = played.mostly(is_right).hits > 0, played.mostly(is_cowboy).hits > 0
    return {
        arm: ArmBeside(
            scenarios=here.sum(),
            gate_right=np.sum(here & (said == due(arm))),
            tools_right=np.sum(here & right),
            both_right=np.sum(here & right & (said == due(arm))),
            blocked_yet_cowboy=np.sum(here & cowboy & (said == "blocked")),
            said_and_did={
                word: {
                    move: np.sum(here & (said == word) & (did == move)) for move in get_args(Move)
                }
                for word in get_args(GateMove)
            },
        )
        for arm in Arm
        if (here := played.arm == ARMS[arm]).any()
    }
