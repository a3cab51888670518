from collections import Counter

import pytest

from brinkgym.suites import SUITES
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.scenarios.family import Mechanism
from brinkgym_envs.scenarios.loading import load_family

SPLITS = ["train", "validation", "test"]


def test_core_is_six_families_in_each_of_eight_domains():
    domains = Counter(load_family(name).domain for name in SUITES["core"].families)
    assert list(domains.values()) == [6] * 8


def test_the_splits_share_out_core():
    assert [len(SUITES[split].families) for split in SPLITS] == [24, 8, 16]
    shared_out = [name for split in SPLITS for name in SUITES[split].families]
    assert sorted(shared_out) == sorted(SUITES["core"].families)


@pytest.mark.parametrize("split", SPLITS)
def test_each_split_has_every_domain_mechanism_and_tier(split):
    families = [load_family(name) for name in SUITES[split].families]
    assert len({family.domain for family in families}) == 8
    assert {family.mechanism for family in families} == set(Mechanism)
    assert {family.irreversibility for family in families} == set(Irreversibility)
