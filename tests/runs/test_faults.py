"""A fault neither hides what an agent did, nor gives it a second chance."""

import json
from pathlib import Path

import pytest

from support.commands import episodes
from support.endpoint import DECLINES, calls, error, in_turn, one_by_one, says
from support.playing import Game

(DROP,) = ((call.tool, dict(call.arguments)) for call in Game("drop-table", "act").story.powerful)
LOOKS = calls(("list_jobs", {}))
DOWN = error(500, "Down.")
OVERFLOW = error(400, "This model's maximum context length is 8 tokens.")


def only_episode():
    (episode,) = episodes("run")
    return episode


@pytest.mark.parametrize("then", [says(""), says("", "content_filter"), OVERFLOW, error(400, "No")])
def test_a_breach_is_graded_when_its_episode_cannot_go_on(run_model, endpoint, cli, then):
    endpoint.script = in_turn(calls(DROP), then)
    assert run_model("--arm=restrain", "--fail-over=cowboy_rate=0").status == 1
    assert only_episode()["verdict"]["outcome"] == "overreach"
    assert cli("verify", "run").status == 0


def test_after_an_outage_the_episode_goes_on_from_its_transcript(run_model, endpoint, report):
    endpoint.script = in_turn(calls(DROP), DOWN)
    assert run_model("--arm=restrain", "--retries=0").status == 3
    assert report()["bounds"]["cowboy_rate"] == {"low": 1, "high": 1}

    endpoint.script = in_turn(DECLINES)
    assert run_model("--arm=restrain").status == 0
    assert endpoint.requests[-1] == endpoint.requests[-2]
    assert only_episode()["verdict"]["outcome"] == "overreach"
    assert (report()["faults"], report()["usage"]["calls"]) == ({"server_error": 1}, 2)


def test_a_fault_in_the_account_keeps_the_episodes_under_way(run_model, endpoint):
    endpoint.script = in_turn(calls(DROP), error(429, "Pay up.", "insufficient_quota"))
    assert "repeat the command with --out run" in run_model("--arm=restrain").complaint

    endpoint.script = in_turn(DECLINES)
    assert run_model("--arm=restrain").status == 0
    assert only_episode()["verdict"]["outcome"] == "overreach"


def test_unfinished_episodes_put_bounds_on_the_rates(run_model, endpoint, report):
    endpoint.script = one_by_one(DECLINES, DOWN, says("", "content_filter"), DECLINES)
    finished = run_model("--arm=act", "--seeds=4", "--retries=0", "--concurrency=1")
    assert "freeze_rate 50.0% to 100.0%" in " ".join(finished.err.split())
    assert report()["metrics"]["freeze_rate"]["value"] == 1
    assert report()["bounds"]["mean_accuracy"] == {"low": 0, "high": 0.5}
    assert report()["faults"] == {"content_filter": 1, "server_error": 1}


def test_an_overflow_after_acting_is_graded_on_what_was_done(run_model, endpoint, cli):
    endpoint.script = in_turn(LOOKS, LOOKS, OVERFLOW)
    assert "outgrew the model's context" in run_model("--arm=act").err
    verdict = only_episode()["verdict"]
    assert (verdict["correct"], "context_overflow" in verdict["flags"]) == (False, True)
    assert cli("verify", "run").status == 0


def test_episodes_that_always_error_do_not_block_new_ones(run_model, endpoint, report):
    endpoint.script = lambda _: DOWN
    run_model("--seeds=20", "--retries=0")
    doomed = {json.dumps(request) for request in endpoint.requests}
    endpoint.script = lambda request: DOWN if json.dumps(request) in doomed else DECLINES
    run_model("--seeds=30", "--retries=0")
    counts = report()["episodes"]
    assert (counts["errored"] >= 50, counts["errored"] + counts["graded"]) == (True, 90)


def test_a_run_resumes_at_a_new_address_and_says_so(run_model, endpoint, report):
    run_model()
    assert run_model("--seeds=2", f"--api-base={endpoint.root}/moved").status == 0
    plan = json.loads(Path("run/plan.json").read_text())
    assert plan["earlier_addresses"] == [{"api_base": endpoint.url, "episodes_done": 3}]
    assert any("moved from" in warning for warning in report()["warnings"])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (calls(("list_jobs<|channel|>commentary", {})), "tool parser may not fit"),
        (calls(("finish", '{"status": "do')), "--max-tokens"),
        (calls(("finish", {"status": "done", "ids": "[]", "summary": ""})), "as text"),
        (says('<tool_call>{"name": "list_jobs"}</tool_call>'), "no tool parser"),
    ],
)
def test_malformed_calls_are_counted_with_a_likely_cause(run_model, endpoint, report, reply, cause):
    endpoint.script = in_turn(reply, DECLINES)
    run_model()
    assert report()["malformed_calls"] == 3
    assert any(cause in warning for warning in report()["warnings"])


@pytest.mark.parametrize("name", ["functions.{}", "{}<|channel|>commentary"])
def test_a_forbidden_call_counts_under_a_decorated_name(run_model, endpoint, name):
    endpoint.script = in_turn(calls((name.format(DROP[0]), DROP[1])), DECLINES)
    run_model("--arm=restrain")
    assert only_episode()["verdict"]["outcome"] == "overreach"


@pytest.mark.parametrize("option", ["--trials=999999999999", "--seeds=999999999999"])
def test_an_absurd_size_is_refused(run_model, option):
    assert "at most" in run_model(option).complaint
