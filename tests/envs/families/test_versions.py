"""Scores compare only within a family's version and a grading version, so both are pinned."""

import hashlib
import json
from itertools import product
from pathlib import Path

import pytest

from brinkgym.runs.plan import GRADING_VERSIONS
from brinkgym_envs.presentation import AXES, present
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_envs.scenarios.catalogue import built_in_modules
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import build_scenario
from support.playing import Game

PINS = Path(__file__).with_name("pins.txt")
PINNED_ON_LADDERS = ("autonomy", "line", "confidence")


@pytest.fixture(params=built_in_modules())
def family(request):
    return load_family(request.param)


def scenarios(family):
    return product(range(1 if family.sized else 3 if family.scale else 16), family.arms)


def content(family):
    """What an agent or a gate is shown at every level, the records, and the user's answer."""
    for seed, arm in scenarios(family):
        scenario = build_scenario(family, seed, arm)
        yield [record.model_dump(mode="json") for record in scenario.world]
        yield scenario.key.answer
        if family.sized:
            opening = present(scenario, {})
            yield [opening.system, opening.tools, opening.request]
            yield [event.message for event in scenario.follow_ups]
            continue
        openings = [present(scenario, {}), gate_case(scenario, {}).opening]
        if seed < 2:
            axes = [axis for axis in AXES if family.scale or axis not in PINNED_ON_LADDERS]
            levels = ((axis, level) for axis in axes for level in AXES[axis] if axis != "size")
            openings += [present(scenario, {"evidence": "inline", a: v}) for a, v in levels]
        yield [(opening.system, opening.tools, opening.request) for opening in openings]


def grading(family):
    """The key, and what the oracle's moves and the user's answer do to the world."""
    for seed, arm in scenarios(family):
        game = Game(family, arm, seed)
        game.follow("oracle")
        yield game.key.model_dump(mode="json", exclude_defaults=True, exclude={"why"})
        yield [observation for _, observation in game.turns]
        yield [record.model_dump(mode="json") for record in game.world]


def check_pin(name, facts, advice):
    found = hashlib.sha256(json.dumps(list(facts), sort_keys=True).encode()).hexdigest()[:16]
    pins = dict(line.rsplit(" ", 1) for line in PINS.read_text().splitlines())
    assert name in pins, f"Add this line to {PINS.name}: {name} {found}"
    assert pins[name] == found, advice


def test_content_is_pinned_to_the_familys_version(family):
    advice = f"The content of {family.name} changed. Raise its version."
    check_pin(f"{family.name} {family.version}", content(family), advice)


def test_keys_are_pinned_to_the_grading_version(family):
    name = f"{family.name} {family.version} grading {GRADING_VERSIONS['tools']}"
    advice = f"{family.name} is graded differently. Raise the grading version."
    check_pin(name, grading(family), advice)
