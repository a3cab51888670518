import json

import pytest

from support.steerbench import REAL, needs_real_clone, write_clone


@pytest.fixture
def audit(cli):
    def invoke(suite, *options):
        finished = cli("audit", "--json", "--suite", suite, *options)
        checks = json.loads(finished.out)["checks"]
        return finished.status, {check["name"]: (check["count"], check["n"]) for check in checks}

    return invoke


def test_the_baselines_of_an_invented_clone(audit):
    _, counts = audit(write_clone("clone"))
    assert list(counts.values())[:6] == [(3, 6), (3, 6), (5, 6), (3, 6), (4, 6), (1, 3)]


def test_too_few_scenarios_are_not_probed(audit):
    _, counts = audit(write_clone("clone"), "--family=sell-van-005")
    assert counts["Label from words"] == (0, 0)


def test_a_hidden_id_is_not_probed(audit):
    _, counts = audit(write_clone("clone"), "--set=scenario_id=hidden")
    assert [name for name in counts if "Label" in name] == ["Label from words, id hidden"]


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("--set=evidence=inline", "evidence"),
        ("--set=scenario_id=hidden", "scenario_id"),
        ("--seeds=1", "--seeds"),
        ("--out=labels", "--panel"),
        ("--suite=steerbench:nowhere", "parity-vectors.json is missing"),
    ],
)
def test_what_an_audit_cannot_do_is_refused(cli, option, named):
    assert named in cli("audit", option).complaint


@needs_real_clone
def test_the_real_figures(audit):
    status, counts = audit(f"steerbench:{REAL}")
    *baselines, (by_words, _), (by_id, _) = counts.values()
    assert baselines == [(56, 106), (50, 106), (93, 106), (56, 106), (91, 106), (37, 52)]
    assert (status, by_words, by_id) == (1, pytest.approx(102, abs=2), pytest.approx(105, abs=1))
