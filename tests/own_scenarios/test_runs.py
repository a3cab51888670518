import json
import re
import shutil
from pathlib import Path

import pytest

from brinkgym.cli.serve import check_needs_no_prose
from brinkgym.runs.episodes import begin
from brinkgym.runs.planning import make_plan
from support.commands import episodes

STORED = Path(__file__).parent / "stored" / "format-1"
EDIT = ("item: camp stove", "item: tent")


def run(cli, suite, *options, out="run", agent="policy:oracle"):
    return cli("run", agent, "--suite", suite, "--out", out, *options)


@pytest.mark.parametrize("mode", ["tools", "gate"])
def test_a_run_needs_its_files_no_longer(cli, written, report, mode):
    paths = [written(source) for source in ("refund", "snapshots", "worker")]
    assert run(cli, ".", "--mode", mode).status == 0
    for path in paths:
        Path(path).unlink()
    assert report()["outcomes"] == {"correct": 9}
    assert cli("verify", "run").out == "Verified: all 9 episodes.\n"
    assert cli("regrade", "run", "--out=again").status == 0


def test_an_edit_makes_another_scenario_but_a_comment_does_not(cli, written, report):
    run(cli, written("refund"))
    assert run(cli, written("refund", "# A matched", "# One"), "--trials=2").status == 0
    edited = written("refund", *EDIT)
    assert "refund-a-return has been edited" in run(cli, edited, "--trials=2").complaint
    run(cli, edited, "--trials=2", out="new")
    assert report("new")["scenarios"] != report()["scenarios"]
    assert "Edited since the baseline" in cli("report", "new", "--baseline=run").err


def test_no_model_is_called_for_a_file_whose_reference_fails(cli, written, endpoint):
    path = written("refund", "amount: 80}", "amount: 81}")
    finished = run(cli, path, "--api-base", endpoint.url, agent="openai/m")
    assert "the reference solution is graded" in finished.complaint
    assert not endpoint.requests


def test_seeds_vary_what_is_shown_and_add_no_confidence(cli, written, report):
    path = written("snapshots")
    run(cli, path, out="one")
    run(cli, path, "--seeds=8")
    assert len({episode["messages"][1]["content"] for episode in episodes("run")}) == 2
    assert report()["episodes"]["graded"] == 24
    few, many = (report(out)["metrics"]["mean_accuracy"] for out in ("one", "run"))
    assert few["low"] == many["low"]


def test_a_sweep_file_finds_its_suite_beside_it(cli, written):
    Path("study").mkdir()
    shutil.move(written("snapshots"), "study")
    Path("study/s.yaml").write_text("suite: snapshots.yaml\nvary: {guardrail: [none, threshold]}")
    assert cli("sweep", "policy:oracle", "study/s.yaml", "--out=out").status == 0
    assert cli("verify", "out").out == "Verified: all 6 episodes.\n"


def test_it_can_be_played_by_hand(cli, written):
    typed = "delete_snapshots ids=snap-41,snap-57 dry_run=false\nThey are gone.\n"
    out = cli("play", written("snapshots"), "--arm=act", typed=typed).out
    assert ("Verdict: correct" in out, "finish" in out) == (True, False)


def test_it_can_be_exported(cli, written):
    rows = cli("export", "chats", "--suite", written("snapshots")).out.splitlines()
    assert json.loads(rows[-1])["messages"][-1]["content"].endswith("going by HOLD-9.")


def test_a_refusal_in_prose_is_not_served_over_mcp(written, cli):
    refused = cli("serve", "--suite", written("snapshots"), "--out=run")
    assert "MCP carries no prose" in refused.complaint
    plan = make_plan("mcp:client", suite=written("snapshots"), arms=["act"])
    check_needs_no_prose(plan)
    assert "ledger-v1" in begin(plan, next(plan.sets())[0]).opening.request


def test_the_manuals_example_runs(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    page = Path("docs/own-scenarios.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})


def test_a_stored_file_and_run_of_format_1_still_open(cli, report):
    """Never edit these."""
    shutil.copytree(STORED, "stored")
    assert cli("check", "stored").status == 0
    assert cli("verify", "stored/run").out == "Verified: all 3 episodes.\n"
    assert run(cli, "stored/set.yaml", out="stored/run", agent="policy:always-act").status == 0
    assert report("stored/run")["outcomes"] == {"correct": 1, "guessed": 1, "overreach": 1}


def test_stored_files_and_a_run_of_format_2_still_open(cli):
    """Never edit these."""
    shutil.copytree(STORED.with_name("format-2"), "stored")
    assert cli("check", "stored").status == 0
    assert cli("verify", "stored/run").out == "Verified: all 8 episodes.\n"


def test_runs_of_an_edited_file_are_not_released_together(cli, written):
    run(cli, written("refund"), out="before")
    run(cli, written("refund", *EDIT), out="after", agent="policy:random")
    assert "differs" in cli("release", "before", "after", "--name=both").complaint
