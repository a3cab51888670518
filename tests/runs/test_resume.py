import resource
import signal
from pathlib import Path

import pytest

from support.commands import contents, episodes, identities, start, wait_for_lines
from support.endpoint import DECLINES, error, one_by_one, says

SMALL = ["run", "policy:random", "--suite=smoke", "--out=run"]
LARGE = [*SMALL, "--seeds=60"]
FILE = Path("run/episodes.jsonl")


def test_a_finished_run_makes_no_call_and_changes_nothing(run_model, endpoint):
    run_model()
    before = contents("run")
    assert run_model().status == 0
    assert (len(endpoint.requests), contents("run")) == (3, before)


def test_only_errored_episodes_are_played_again_and_their_spend_is_kept(
    run_model, endpoint, report
):
    endpoint.script = one_by_one(
        says("", "content_filter"), says("Hm."), error(500, "No."), DECLINES
    )
    assert run_model("--concurrency=1", "--retries=0").status == 3
    assert report()["episodes"] == {"planned": 3, "graded": 1, "errored": 1, "filtered": 1}

    assert run_model().status == 0
    assert len(endpoint.requests) == 5
    assert report()["episodes"] == {"planned": 3, "graded": 2, "errored": 0, "filtered": 1}
    assert report()["usage"]["input_tokens"] == 400
    assert len(episodes("run")) == 3


def test_a_superseded_line_that_a_kill_left_behind_counts_for_nothing(
    cli, run_model, endpoint, report
):
    endpoint.script = one_by_one(says("Hm."), error(500, "No."), DECLINES)
    run_model("--arm=act", "--retries=0")
    errored = FILE.read_bytes()
    run_model("--arm=act")
    tidy = report()
    FILE.write_bytes(errored + FILE.read_bytes())
    assert report() == tidy
    assert cli("verify", "run").status == 0
    assert "Not graded" not in cli("show", "run", "--all").out


def test_a_pilot_can_be_extended(cli):
    cli(*SMALL)
    pilot = FILE.read_bytes()
    assert cli(*SMALL, "--seeds=2", "--trials=2", "--concurrency=2").status == 0
    assert FILE.read_bytes().startswith(pilot)
    cli(*SMALL, "--seeds=2", "--trials=2", "--out=at-once")
    assert sorted(map(str, episodes("run"))) == sorted(map(str, episodes("at-once")))


def test_a_pilot_stays_whole_if_its_extension_never_starts(run_model, endpoint):
    run_model()
    before = contents("run")
    endpoint.script = lambda _: error(401, "Expired.")
    assert run_model("--seeds=5").status == 2
    assert contents("run") == before


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("--temperature=0", "--temperature was unset, and is now 0.0"),
        ("--tool-format=text", "--tool-format was native, and is now text"),
        ("--set=evidence=inline", "evidence was discover, and is now inline"),
        ("--max-turns=5", "--max-turns was 20, and is now 5"),
        ("--arm=act", "--arm was act, ask, restrain, and is now act"),
        ("--family=grant-access", "lacks the families grant-access"),
        ("--seeds=1", "2 seeds, which can be raised but not lowered"),
    ],
)
def test_a_different_plan_is_refused_by_name(run_model, change, named):
    run_model("--seeds=2")
    before = contents("run")
    assert named in run_model("--seeds=2", change).complaint
    assert contents("run") == before


def test_another_agent_or_family_version_is_refused(cli):
    cli(*SMALL)
    assert "agent was policy:random" in cli("run", "policy:oracle", *SMALL[2:]).complaint
    plan = Path("run/plan.json")
    plan.write_text(plan.read_text().replace('"version": 1', '"version": 0', 1))
    assert "version of decommission-service was 0" in cli(*SMALL).complaint


@pytest.mark.parametrize("name", ["plan.json", "episodes.jsonl"])
def test_someone_elses_file_is_left_alone(cli, name):
    Path(name).write_text("mine")
    assert name.split(".")[0] in cli(*SMALL, "--out=.").complaint
    assert contents(".") == {name: b"mine"}


@pytest.mark.parametrize(("cut", "calls"), [(1, 0), (2, 1), (500, 1)])
def test_a_half_written_last_line_is_cut_off_but_a_whole_one_kept(run_model, endpoint, cut, calls):
    run_model()
    FILE.write_bytes(FILE.read_bytes()[:-cut])
    assert run_model("--seeds=2").status == 0
    assert len(endpoint.requests) == 6 + calls
    assert len(set(identities("run"))) == len(identities("run")) == 6


def test_a_run_survives_being_killed_and_interrupted(cli):
    for lines, sent in [(1, signal.SIGKILL), (100, signal.SIGINT), (300, signal.SIGKILL)]:
        with start(*LARGE) as process:
            wait_for_lines(process, "run", lines)
            process.send_signal(sent)
            told = process.stderr.read()
        if sent == signal.SIGINT:
            assert (process.returncode, "To resume" in told, "Traceback" in told) == (
                3,
                True,
                False,
            )
    assert cli(*LARGE).status == 0
    cli(*LARGE, "--out=undisturbed")
    assert sorted(map(str, episodes("run"))) == sorted(map(str, episodes("undisturbed")))


def test_a_full_disk_stops_the_run_with_whole_lines(cli):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    with start(*SMALL, preexec_fn=limit_files) as process:
        assert "cannot grow" in process.stderr.read()
    assert process.returncode == 3
    assert 0 < len(episodes("run")) < 18
    assert cli(*SMALL).status == cli("verify", "run").status == 0


def test_two_processes_cannot_write_one_folder(cli):
    with start(*SMALL, "--seeds=100000") as process:
        try:
            wait_for_lines(process, "run", 1)
            assert "Another process" in cli(*SMALL, "--seeds=100000").complaint
        finally:
            process.kill()
