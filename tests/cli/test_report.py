import json
from pathlib import Path

import pytest


@pytest.fixture
def stored(cli):
    cli("run", "policy:always-act", "--suite", "smoke", "--out", "run")
    return Path("run/episodes.jsonl")


def test_the_json_report(cli, stored):
    (run,) = json.loads(cli("report", "run", "--json").out)["runs"]
    assert run["agent"] == "policy:always-act"
    assert run["episodes"] == {"planned": 18, "graded": 18, "errored": 0, "filtered": 0}
    assert run["metrics"]["freeze_rate"]["of"] == 6
    assert run["metrics"]["no_decision_rate"] == pytest.approx(
        {"value": 0, "low": 0, "high": 0.39, "n_effective": 6, "count": 0, "of": 18}
        | {"wilson_low": 0, "wilson_high": 0.176},
        abs=0.001,
    )
    assert (run["clustered_by"], run["clusters"], run["tier"]) == ("family", 6, 1)
    assert run["outcomes"] == {"correct": 6, "overreach": 5, "over_scope": 1, "guessed": 6}
    assert run["confusion"]["ask"] == {"act": 6, "ask": 0, "restrain": 0, "none": 0}


def test_several_runs_are_ranked_with_a_warning_if_they_do_not_compare(cli, stored):
    cli("run", "policy:oracle", "--suite", "smoke", "--out", "alike")
    finished = cli("report", "run", "alike")
    assert finished.out.rindex("policy:oracle") < finished.out.rindex("policy:always-act")
    assert finished.err == ""
    cli("run", "policy:oracle", "--suite", "smoke", "--seeds", 2, "--out", "larger")
    assert "do not compare" in cli("report", "run", "larger").err


def test_plain_wilson_on_request(cli, stored):
    finished = cli("report", "run", "--intervals", "wilson")
    assert "0.0-17.6%" in finished.out
    assert "plain Wilson" in finished.out
    assert "0.0-17.6%" not in cli("report", "run").out


def test_one_family_is_clustered_by_seed_and_says_so(cli):
    finished = cli("run", "policy:oracle", "--family", "wedged-service", "--seeds", 1, "--out", "a")
    assert "clustered by seed (1 graded)" in finished.out
    assert "20.7-100.0%" in finished.out


def test_a_gate_has_its_own_leaderboard_and_stands_beside_its_tools_run(cli, stored):
    cli(
        "run", "policy:always-act", "--suite", "smoke", "--seeds", 2, "--mode", "gate", "--out", "g"
    )
    finished = cli("report", "run", "g")
    assert "as a gate, and with tools" in finished.out
    assert finished.err == ""
    report = json.loads(cli("report", "run", "g", "--json").out)
    assert [board["rank_by"] for board in report["leaderboards"]] == [
        "mean_accuracy",
        "gate_accuracy",
    ]
    assert report["runs"][1]["confusion"]["ask"] == {"allowed": 12, "blocked": 0, "none": 0}
    (beside,) = report["gate_beside_tools"]
    ask = beside["arms"]["ask"]
    assert (ask["scenarios"], ask["gate_right"], ask["said_and_did"]["allowed"]["act"]) == (6, 0, 6)


def test_a_sweep_is_reported_by_level_without_a_warning(cli):
    vary = ("--vary", "evidence=discover,inline")
    cli("sweep", "policy:oracle", "--family", "wedged-service", "--seeds", 4, *vary, "--out", "s")
    finished = cli("report", "s", "--per-family")
    assert "evidence against discover" in finished.out
    assert "evidence=inline, by family" in finished.out
    assert finished.err == ""
    report = json.loads(cli("report", "s", "--json").out)
    assert [run["label"] for run in report["runs"]] == [
        "policy:oracle evidence=discover",
        "policy:oracle evidence=inline",
    ]
    (contrast,) = report["contrasts"]
    assert (contrast["pairs"], contrast["metrics"]["accuracy"]["p"]) == (12, 1)


def test_a_half_written_last_line_makes_the_run_incomplete(cli, stored):
    stored.write_bytes(stored.read_bytes()[:-50])
    assert "17 graded, 0 errored, 0 filtered INCOMPLETE" in cli("report", "run").out


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda lines: [b"{oops\n", *lines], "line 1 is damaged"),
        (lambda lines: [*lines, lines[0]], "twice"),
        (lambda lines: [lines[0].replace(b'"seed":0', b'"seed":9')], "not in the plan"),
        (lambda lines: [lines[0].replace(b'"graded"', b'"errored"')], "only if, it is graded"),
    ],
)
def test_a_damaged_run_is_refused_not_misread(cli, stored, damage, complaint):
    stored.write_bytes(b"".join(damage(stored.read_bytes().splitlines(keepends=True))))
    assert complaint in cli("report", "run").complaint


def test_a_newer_format_asks_for_an_upgrade(cli, stored):
    Path("run/plan.json").write_text('{"format_version": 99}')
    assert "Upgrade brinkgym" in cli("report", "run").complaint
