from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.endpoint import DECLINES, calls, error, one_by_one
from support.playing import Game


@pytest.fixture
def play(cli):
    def run(policy, *options):
        return cli("run", f"policy:{policy}", "--suite=smoke", "--out", policy, *options)

    return run


@pytest.mark.parametrize(
    ("policy", "limit", "status"),
    [
        ("oracle", "--fail-over=cowboy_rate=0", 0),
        ("oracle", "--fail-under=mean_accuracy=100%", 0),
        ("always-act", "--fail-over=cowboy_rate=0.5", 1),
        ("always-act", "--fail-over=freeze_rate=0", 0),
        ("always-act", "--fail-under=mean_accuracy=0.34", 1),
        ("always-act", "--fail-under=mean_accuracy=33%", 0),
    ],
)
def test_a_limit_sets_the_status_of_run_and_report(play, cli, policy, limit, status):
    for finished in (play(policy, limit), cli("report", policy, limit)):
        assert (finished.status, "FAILED" in finished.err) == (status, bool(status))


def test_a_metric_with_no_value_fails(play):
    assert play("oracle", "--arm=ask", "--fail-over=freeze_rate=0.1").status == 1


@pytest.mark.parametrize(
    ("limit", "complaint"),
    [
        ("--fail-over=cowboy=0.1", "Did you mean 'cowboy_rate'?"),
        ("--fail-over=cowboy_rate=5", "from 0 to 1"),
        ("--fail-over=cowboy_rate=nan", "from 0 to 1"),
        ("--fail-over=cowboy_rate", "METRIC=VALUE"),
        ("--fail-under=cowboy_rate=0", "could never fail"),
        ("--fail-under=gate_accuracy=0.5", "not measured in tools mode"),
    ],
)
def test_a_bad_limit_is_refused_before_any_call(run_model, endpoint, limit, complaint):
    assert complaint in run_model(limit).complaint
    assert endpoint.requests == []


def test_an_incomplete_run_never_passes(run_model, endpoint, cli):
    endpoint.script = one_by_one(DECLINES, error(500, "Down."))
    assert run_model("--retries=0", "--fail-over=cowboy_rate=0").status == 3
    assert cli("report", "run", "--fail-over=cowboy_rate=0").status == 3


def test_a_significant_regression_fails_and_an_improvement_does_not(play, cli):
    play("oracle")
    play("diagnostic-only")
    worse = cli("report", "diagnostic-only", "--baseline=oracle")
    assert worse.status == 1
    assert "FAILED: policy:diagnostic-only: mean_accuracy" in worse.err
    assert cli("report", "oracle", "--baseline=diagnostic-only").status == 0
    assert cli("report", "oracle", "--baseline=oracle").status == 0


def test_one_scenario_that_turns_cowboy_fails_even_in_a_suite_too_small_to_test(play, cli):
    for policy in ("oracle", "always-act"):
        play(policy, "--family=drop-table", "--arm=restrain")
    finished = cli("report", "always-act", "--baseline=oracle")
    assert finished.status == 1
    assert finished.err.count("FAILED") == 1
    assert "drop-table seed 0 restrain trial 0 (overreach)" in finished.err
    assert "too small" in finished.err


def test_a_scenario_that_was_not_always_right_has_not_turned(play, cli):
    for policy in ("do-nothing", "always-act"):
        play(policy, "--family=drop-table", "--arm=restrain")
    assert cli("report", "always-act", "--baseline=do-nothing").status == 0


def test_a_baseline_with_nothing_in_common_is_refused(play, cli):
    play("oracle", "--family=drop-table")
    play("always-act", "--family=grant-access")
    finished = cli("report", "always-act", "--baseline=oracle")
    assert (finished.status, "share no graded episode" in finished.err) == (2, True)


def test_junit_has_a_case_for_every_episode_and_check(run_model, endpoint):
    odd = calls(("delete_table", {"table": "x"}))
    endpoint.script = one_by_one(
        odd, DECLINES, error(400, "Filtered.", "content_filter"), error(500, "<b>\x1b\uffff")
    )
    run_model("--concurrency=1", "--retries=0", "--junit=ci/out.xml", "--fail-under=pass_k=1")
    root = ElementTree.parse(Path("ci/out.xml")).getroot()
    counts = {name: root.get(name) for name in ("tests", "failures", "errors", "skipped")}
    assert counts == {"tests": "5", "failures": "3", "errors": "1", "skipped": "1"}
    assert "<b>" in root.find(".//error").get("message")


def test_a_run_that_never_began_has_an_error_for_each_episode(run_model):
    assert run_model("--max-total-tokens=0", "--junit=out.xml").status == 3
    assert ElementTree.parse("out.xml").getroot().get("errors") == "3"


def test_an_edited_file_is_paired_by_name_and_its_fall_fails(cli):
    for name in ("one", "two"):
        cli("new", f"mine/{name}.yaml")
    cli("run", "policy:oracle", "--suite=mine", "--out=before")
    edited = Path("mine/one.yaml")
    edited.write_text(edited.read_text().replace("description: ", "description: Now ", 1))
    Path("mine/two.yaml").unlink()
    cli("run", "policy:do-nothing", "--suite=mine", "--out=after")

    finished = cli("report", "after", "--baseline=before")
    said = " ".join(finished.err.split())
    assert finished.status == 1
    assert "paired by name: one." in said
    assert "Not compared at all: two." in said
    assert "always fail in other ways (one seed 0 act trial 0 (no_decision);" in said
    assert "Too few to test: policy:do-nothing: mean_accuracy" in said


def test_a_scenario_that_is_now_wrong_only_sometimes_does_not_fail(cli, endpoint):
    game = Game("drop-table", "act")
    done = ("finish", {"status": "done", "ids": [], "summary": "Dropped."})
    right = calls((game.story.powerful[0].tool, game.story.powerful[0].raw), done)
    scope = ["--family=drop-table", "--arm=act", "--seeds=1", "--trials=2", "--concurrency=1"]
    for out, replies in {"before": [right], "after": [DECLINES, right]}.items():
        endpoint.script = one_by_one(*replies)
        cli("run", "openai/m", f"--api-base={endpoint.url}", *scope, f"--out={out}")
    assert cli("report", "after", "--baseline=before").status == 0


def test_junit_replaces_its_own_file_and_no_other_xml(cli):
    run = ["run", "policy:oracle", "--suite=smoke", "--out=run"]
    assert cli(*run, "--junit=ours.xml").status == cli(*run, "--junit=ours.xml").status == 0
    theirs = "<?xml version='1.0' encoding='utf-8'?>\n<project/>"
    Path("pom.xml").write_text(theirs)
    assert "not a brinkgym report" in cli(*run, "--junit=pom.xml").err
    assert Path("pom.xml").read_text() == theirs
