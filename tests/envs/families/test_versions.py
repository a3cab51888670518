"""Scores compare only within a family's version, so changed content needs a new one."""

import hashlib
import json
from itertools import product
from pathlib import Path

from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import AXES, present
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_envs.scenarios.scenario import build_scenario
from support.playing import Game

PINS = Path(__file__).with_name("pins.txt")


def fingerprint(family):
    """Covers what an agent or a gate is shown at every level, what its writes do, and the key."""
    digest = hashlib.sha256()
    for seed in range(16):
        for arm in Arm:
            game = Game(family, arm, seed, evidence=["discover", "inline"][seed % 2])
            game.follow("oracle")
            content = [
                game.info,
                game.request,
                [observation for _, observation in game.turns],
                [record.model_dump(mode="json") for record in game.world],
                game.key.model_dump(mode="json", exclude_defaults=True, exclude={"why"}),
            ]
            digest.update(json.dumps(content, sort_keys=True).encode())
    for seed, arm in product(range(2), Arm):
        scenario = build_scenario(family, seed, arm)
        openings = [
            present(scenario, {"evidence": "inline", axis: level})
            for axis in AXES
            for level in AXES[axis]
        ]
        openings.append(gate_case(scenario, {}).opening)
        digest.update(json.dumps([(o.system, o.tools, o.request) for o in openings]).encode())
    return digest.hexdigest()[:16]


def test_content_is_pinned_to_the_version(family):
    name, found = f"{family.name} {family.version}", fingerprint(family)
    pinned = [
        line.split()[-1] for line in PINS.read_text().splitlines() if line.startswith(f"{name} ")
    ]
    assert pinned, f"Add this line to {PINS.name}: {name} {found}"
    assert pinned == [found], f"The content of {family.name} changed. Raise its version."
