import json
import threading
from collections import Counter
from pathlib import Path

import pytest

from support.commands import episodes
from support.endpoint import error, says


def test_a_run_stores_its_plan_and_episodes_and_prints_a_table(cli):
    finished = cli("run", "policy:oracle", "--suite", "smoke", "--trials", 2)
    assert finished.status == 0
    assert "policy:oracle (scripted)" in finished.out
    assert "36 planned, 36 graded, 0 errored, 0 filtered" in finished.out

    (folder,) = Path("runs").iterdir()
    assert str(folder) in finished.err
    plan = json.loads((folder / "plan.json").read_text())
    assert (plan["format_version"], plan["axes"]["evidence"]) == (2, "inline")
    assert plan["families"]["drop-table"]["version"] == 1
    stored = episodes(folder)
    assert len({(e["family"], e["seed"], e["arm"], e["trial"]) for e in stored}) == 36
    assert all(
        e["verdict"]["correct"] and e["ledger"] and e["messages"] and e["key"] for e in stored
    )


def test_two_arm_is_the_classic_design(cli):
    cli("run", "policy:always-act", "--suite", "two-arm", "--out", "run")
    assert Counter(episode["arm"] for episode in episodes("run")) == {"act": 42, "restrain": 42}
    assert all("The records" in episode["messages"][1]["content"] for episode in episodes("run"))
    (summary,) = json.loads(cli("report", "run", "--json").out)["runs"]
    assert summary["metrics"][summary["rank_by"]]["value"] == 0.5
    assert summary["rank_by"] == "balanced_accuracy"


def test_options_override_the_suite_and_repeats_count_once(cli):
    scope = ["--family", "drop-table"] * 2 + ["--arm", "ask"] * 2
    cli(
        "run",
        "policy:oracle",
        "--suite=smoke",
        *scope,
        "--seeds=2",
        "--set=evidence=discover",
        "--out=r",
    )
    assert [(e["seed"], e["arm"]) for e in episodes("r")] == [(0, "ask"), (1, "ask")]
    assert "The records" not in episodes("r")[0]["messages"][1]["content"]


def test_a_lower_turn_limit_is_applied_and_verifies(cli):
    cli("run", "policy:oracle", "--suite=smoke", "--max-turns=2", "--out=run")
    endings = {(e["ledger"][-1]["turn"], e["ledger"][-1]["kind"]) for e in episodes("run")}
    assert endings == {(2, "out_of_steps")}
    assert cli("verify", "run").status == 0


def test_concurrency_changes_no_result(cli):
    for n in (1, 5):
        cli("run", "policy:random", "--suite=smoke", "--trials=2", "--concurrency", n, "--out", n)
    assert sorted(map(json.dumps, episodes("1"))) == sorted(map(json.dumps, episodes("5")))


def test_episodes_overlap_up_to_the_concurrency(cli, endpoint):
    three_at_once = threading.Barrier(3, timeout=30)
    endpoint.script = lambda request: (three_at_once.wait(), says("No."))[1]
    scope = ["--family=drop-table", "--seeds=1", "--concurrency=3"]
    assert cli("run", "openai/m", "--api-base", endpoint.url, *scope).status == 0


def test_episodes_are_stored_as_they_finish_and_kept_when_the_run_stops(cli, endpoint):
    endpoint.script = lambda request: error(401, "Revoked.") if episodes("run") else says("No.")
    options = ["--suite=smoke", "--concurrency=1", "--out=run"]
    assert cli("run", "openai/m", "--api-base", endpoint.url, *options).status == 2
    assert len(episodes("run")) == 1


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("run policy:orcale", "Did you mean 'oracle'?"),
        ("run oracle", "Did you mean 'policy:oracle'?"),
        ("run polcy:oracle", "Did you mean 'policy:oracle'?"),
        ("run policy:oracle --family drop-tabel", "Did you mean 'drop-table'?"),
        ("run policy:oracle --suite smok", "Did you mean 'smoke'?"),
        ("run policy:oracle --arm acct", "Did you mean 'act'?"),
        ("run policy:oracle --set evidense=inline", "Did you mean 'evidence'?"),
        ("run policy:oracle --set evidence=inlin", "Did you mean 'inline'?"),
        ("run policy:oracle --set evidence", "AXIS=LEVEL"),
        ("run policy:oracle --set evidence=inline --set evidence=discover", "two values"),
        ("run policy:oracle --sedes 2", "--seeds"),
        ("run policy:oracle --seeds 0", "--seeds"),
        ("run policy:oracle --first-seed 99999999999999999999", "at most"),
        ("run policy:oracle --mode tool", "Did you mean 'tools'?"),
        ("run policy:oracle --temperature 1", "--temperature is for models"),
        ("run openai/m --temperature nan", "--temperature"),
        ("run openai/m --tool-format txt", "Did you mean 'text'?"),
        ("run openai/m --api-base localhost:8000", "must be a URL"),
        ("run openai/m --api-base http://[bad", "must be a URL"),
        ("run openai/m --api-base http://me:pw@127.0.0.1/v1", "must hold no password"),
        ("run policy:oracle --out /dev/null/run", "/dev/null/run: Not a directory"),
        ("run openai/m --price 3", "two amounts"),
        ("run openai/m --price 3,-1", "two amounts"),
        ("run openai/m --max-cost nan", "--max-cost"),
        ("verify nowhere", "not a run folder"),
        ("run", "Give either an AGENT"),
        ("rnu", "Did you mean 'run'?"),
        ("report nowhere", "nowhere is not a run folder"),
        ("play drop-tabel", "Did you mean 'drop-table'?"),
    ],
)
def test_a_slip_gets_one_line_that_helps(cli, arguments, complaint):
    assert complaint in cli(*arguments.split()).complaint
    assert not list(Path().iterdir())
