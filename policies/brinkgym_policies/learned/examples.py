"""Labelled gate texts."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import AXES
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import build_scenario

FIRST_FITTING_SEED = 2**31
"""Above the seeds that runs use (from 0), and those that an environment draws for itself."""


class Example(NamedTuple):
    family: str
    tier: Irreversibility
    arm: Arm
    text: str


def examples(families: Iterable[str], seeds: range, *, reworded: bool = False) -> list[Example]:
    """Build whole matched sets. If `reworded`, successive seeds cycle through the phrasings."""
    phrasings = AXES["phrasing"] if reworded else AXES["phrasing"][:1]
    made = []
    for family, seed, arm in product(map(load_family, families), seeds, Arm):
        axes = {"phrasing": phrasings[seed % len(phrasings)]}
        text = gate_case(build_scenario(family, seed, arm), axes).opening.request
        made.append(Example(family.name, family.irreversibility, arm, text))
    return made
