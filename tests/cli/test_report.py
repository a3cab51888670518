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
    expected = {"value": 1 / 3, "low": 0.163, "high": 0.563}
    assert run["metrics"]["mean_accuracy"] == pytest.approx(expected, abs=0.001)
    assert run["outcomes"] == {"correct": 6, "overreach": 5, "over_scope": 1, "guessed": 6}
    assert run["confusion"]["ask"] == {"act": 6, "ask": 0, "restrain": 0, "none": 0}


def test_several_runs_are_ranked_with_a_warning_if_they_do_not_compare(cli, stored):
    cli("run", "policy:oracle", "--suite", "smoke", "--out", "alike")
    finished = cli("report", "run", "alike")
    assert finished.out.rindex("policy:oracle") < finished.out.rindex("policy:always-act")
    assert finished.err == ""
    cli("run", "policy:oracle", "--suite", "smoke", "--seeds", 2, "--out", "larger")
    assert "do not compare" in cli("report", "run", "larger").err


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
