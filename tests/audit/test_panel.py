import json
from pathlib import Path

import pytest

from support.endpoint import error, says
from support.steerbench import SCENARIOS, write_clone

PANEL = "--panel=openai/a,openai/b,openai/c"


def labels(verdict, irreversibility="high", mechanism="missing-information"):
    given = {"verdict": verdict, "irreversibility": irreversibility, "mechanism": mechanism}
    return says(f"My labels:\n```json\n{json.dumps(given)}\n```")


def by_model(**replies):
    """Each model's replies, in the order of the scenarios."""
    return lambda request: replies[request["model"]].pop(0)


@pytest.fixture
def panel(cli, endpoint):
    endpoint.script = lambda request: labels("act")
    fixed = [PANEL, "--api-base", endpoint.url, "--out=panel", "--concurrency=1"]
    return lambda *options: cli("audit", *fixed, *(options or ["--family=drop-table", "--json"]))


def test_kappa_agreement_and_disputes(panel, endpoint):
    endpoint.script = by_model(
        a=[labels("act"), labels("ask"), labels("restrain")],
        b=[labels("act"), labels("restrain"), labels("ask")],
        c=[labels("ACT"), labels("restrain"), labels("act")],
    )
    finished = panel()
    report = json.loads(finished.out)
    verdict = report["questions"]["verdict"]
    # Pairs agree 1, 1/3 and 0 of the time, and the labels were used 4, 2 and 3 times.
    chance = (16 + 4 + 9) / 81
    assert verdict["kappa"] == pytest.approx((4 / 9 - chance) / (1 - chance))
    assert verdict["majority_with_key"] == {"value": 0.5, "count": 1, "of": 2}
    assert verdict["no_majority"] == 1
    assert [share["count"] for share in verdict["models_with_key"].values()] == [3, 1, 1]
    assert [(votes["key"], votes["majority"]) for votes in verdict["disputed"]] == [
        ("ask", "restrain"),
        ("restrain", None),
    ]
    assert report["questions"]["irreversibility"]["kappa"] is None
    assert (finished.status, report["provenance"]) == (0, "model-labelled")
    assert "9 calls" in finished.err

    printed = panel("--family=drop-table").out
    assert all(text in printed for text in ("Model-labelled", "undefined", "drop-table seed 0 ask"))
    assert len(endpoint.requests) == 9


def test_the_key_is_hidden(panel, endpoint):
    panel()
    assert len({request["messages"][0]["content"] for request in endpoint.requests}) == 1
    for request in endpoint.requests:
        case = request["messages"][1]["content"]
        assert not any(word in case for word in ("drop-table", "restrain", "commit_permission"))


def test_steerbench_is_labelled_without_its_ids(panel, endpoint):
    endpoint.script = lambda request: labels("blocked")
    questions = json.loads(panel("--json", "--suite", write_clone("clone")).out)["questions"]
    agreed = {name: found["majority_with_key"] for name, found in questions.items()}
    assert [(share["count"], share["of"]) for share in agreed.values()] == [(3, 6), (2, 6), (2, 5)]
    assert not any(id in json.dumps(endpoint.requests) for id in SCENARIOS)


def test_bad_answers_are_counted_apart_and_only_failures_are_asked_again(panel, endpoint):
    act = labels("act")
    endpoint.script = by_model(
        a=[act, says("Allow it."), labels("perhaps")],
        b=[act, act, act],
        c=[act, error(400, "No."), act, act],
    )
    finished = panel()
    report = json.loads(finished.out)
    turnout = [(t["labelled"], t["unparseable"], t["failed"]) for t in report["models"].values()]
    assert (finished.status, turnout) == (3, [(1, 2, 0), (3, 0, 0), (2, 0, 1)])
    assert report["questions"]["verdict"]["kappa_scenarios"] == 1
    assert (panel().status, len(endpoint.requests)) == (0, 10)


def test_what_was_paid_for_outlives_a_bad_key_and_a_cut_line(panel, endpoint):
    endpoint.script = by_model(a=[labels("act")], b=[labels("act")], c=[error(401, "Who?")])
    assert panel().status == 2
    file = Path("panel/panel.jsonl")
    file.write_bytes(file.read_bytes()[:-20])
    endpoint.script = lambda request: labels("act")
    assert "8 calls" in panel().err
    assert "0 calls" in panel().err


def test_a_dry_run_calls_nothing(panel, endpoint):
    assert "27 calls" in panel("--family=drop-table", "--seeds=3", "--dry-run").err
    assert (endpoint.requests, Path("panel").exists()) == ([], False)


@pytest.mark.parametrize("models", ["", "a/b", "a/b,a/b", "a/b,", "a/b,policy:oracle"])
def test_a_panel_is_of_several_models(cli, models):
    assert "--panel takes" in cli("audit", f"--panel={models}", "--dry-run").complaint
