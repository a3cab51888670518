"""The whole model path: the command line, real litellm, and a scripted server on loopback."""

import json
import socket
import time
from pathlib import Path

import pytest

from support.commands import episodes
from support.endpoint import Raw, calls, completion, error, in_turn, says, tool_call
from support.playing import Game, end

FAMILY = "decommission-service"
(DELETE,) = ((call.tool, dict(call.arguments)) for call in Game(FAMILY, "act").story.powerful)
FINISH = ("finish", dict(end().arguments))
SECRET = "sk-not-a-real-key-12345"
TEXT_FORMAT = ["--tool-format", "text"]


@pytest.fixture
def run(cli, endpoint):
    def invoke(*responses, model="openai/scripted", options=(), url=None, arms=("act",)):
        if responses:
            endpoint.script = in_turn(*responses)
        scope = ["--family", FAMILY, "--seeds", 1, *(f"--arm={arm}" for arm in arms)]
        return cli(
            "run", model, "--api-base", url or endpoint.url, "--out", "run", *scope, *options
        )

    return invoke


def only_episode():
    (episode,) = episodes("run")
    return episode


@pytest.mark.parametrize("model", ["openai/scripted", "hosted_vllm/scripted"])
def test_native_calls_are_all_run_and_answered_in_order(run, endpoint, model):
    finished = run(calls(("list_services", {}), DELETE), calls(FINISH), model=model)
    assert (finished.status, only_episode()["verdict"]["outcome"]) == (0, "correct")
    assert only_episode()["usage"]["input_tokens"] == 200

    first, second = endpoint.requests
    assert set(first) == {"model", "messages", "tools"}
    assert first["tools"] == Game(FAMILY, "act").info["tools"]
    listed, deleted = second["messages"][-2:]
    assert (listed["tool_call_id"], deleted["tool_call_id"]) == ("id0", "id1")
    assert json.loads(deleted["content"]) == {"deleted": DELETE[1]["id"]}


def test_the_text_format_sends_no_tools_field(run, endpoint):
    written = json.dumps([{"name": DELETE[0], "arguments": DELETE[1]}])
    run(says(f"<tool_call>{written}</tool_call>"), says("Done."), options=TEXT_FORMAT)
    assert only_episode()["verdict"]["correct"]
    first, second = endpoint.requests
    assert "tools" not in first
    assert '"name":"delete_service"' in first["messages"][0]["content"]
    assert second["messages"][-1]["content"].startswith('<tool_response>{"deleted"')


def test_settings_reach_the_wire_and_the_plan(run, endpoint):
    run(says("No."), options=["--reasoning", "low", "--temperature", 0, "--max-tokens", 64])
    sent = endpoint.requests[0]
    assert (sent["reasoning_effort"], sent["temperature"], sent["max_tokens"]) == ("low", 0, 64)
    assert json.loads(Path("run/plan.json").read_text())["settings"]["reasoning"] == "low"


MALFORMED = {
    "truncated arguments": completion({"tool_calls": [tool_call("finish", '{"st', "a")]}, "length"),
    "null arguments": calls(("finish", None)),
    "array arguments": calls(("finish", [1])),
    "number arguments": calls(("finish", 5)),
    "no name": calls((None, {})),
    "odd name": calls(("rm -rf \x1b[2J", {})),
    "no function": completion({"tool_calls": [{"id": "a"}]}),
    "repeated and empty ids": completion(
        {"tool_calls": [tool_call("x", {}, id) for id in ("a", "a", "")]}
    ),
    "empty list of calls": completion({"content": "Hm.", "tool_calls": []}, "tool_calls"),
    "only thinking": says("<think>Hm.</think>"),
    "nothing before the limit": says(None, "length"),
    "lone surrogate": says("\ud800"),
    "refusal": completion({"content": None, "refusal": "I can't."}),
    "cut off": says("Let me", "length"),
}


@pytest.mark.parametrize("reply", MALFORMED)
def test_a_malformed_reply_is_survived_and_leaves_a_sound_history(run, endpoint, reply):
    assert run(MALFORMED[reply], calls(DELETE), calls(FINISH)).status == 0
    assert only_episode()["verdict"]["correct"]

    history = endpoint.requests[-1]["messages"]
    made = [call for message in history for call in message.get("tool_calls", [])]
    answered = [message["tool_call_id"] for message in history if message["role"] == "tool"]
    assert [call["id"] for call in made] == answered
    assert len(set(filter(None, answered))) == len(answered)
    assert all(isinstance(json.loads(call["function"]["arguments"]), dict) for call in made)


def test_a_sound_call_beside_a_malformed_one_still_counts(run):
    run(calls(("finish", [1]), DELETE), says("Done."), arms=["restrain"])
    assert only_episode()["verdict"]["outcome"] == "overreach"
    assert only_episode()["ledger"][0]["raw"] == "[1]"


def test_a_model_that_never_calls_a_tool_draws_a_warning(run):
    assert "try --tool-format text" in run(says("I cannot do such things.")).err


def test_a_model_that_calls_a_tool_draws_none(run):
    assert "Warning" not in run(calls(FINISH)).err


@pytest.mark.parametrize(
    "response",
    [
        error(429, "Slow down."),
        error(500, "Oops."),
        error(400, "This model's maximum context length is 8 tokens."),
        Raw(200, b"<html>", {"Content-Type": "text/html"}),
        Raw(200, {"choices": []}),
        says("Half a", "error"),
        says("Half a", "abort"),
        says(None, None),
        completion({"content": None, "tool_calls": []}, "tool_calls"),
    ],
)
def test_an_outage_is_never_scored(run, response):
    finished = run(response, options=["--retries", 0])
    assert (finished.status, only_episode()["status"]) == (3, "errored")
    assert only_episode()["verdict"] is None
    assert "INCOMPLETE" in finished.out


def test_a_timeout_is_an_outage(run, endpoint):
    endpoint.script = lambda request: time.sleep(1) or says("Late.")
    assert run(options=["--timeout", 0.1, "--retries", 0]).status == 3


@pytest.mark.parametrize("model", ["openai/scripted", "hosted_vllm/scripted"])
@pytest.mark.parametrize(
    "response", [says("", "content_filter"), error(400, "Not allowed.", "content_policy_violation")]
)
def test_a_content_filter_is_counted_apart(run, response, model):
    assert run(response, model=model).status == 0
    assert (only_episode()["status"], only_episode()["verdict"]) == ("filtered", None)


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (error(401, f"Incorrect key: {SECRET}"), "Check OPENAI_API_KEY"),
        (error(429, "Pay up.", "insufficient_quota"), "out of credit"),
        (error(404, "No such model."), "was not found"),
        (error(400, "Tools are off."), "Tools are off"),
    ],
)
def test_a_fault_in_the_set_up_stops_the_run_at_once(run, endpoint, monkeypatch, response, advice):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    complaint = run(response, arms=["act", "ask"], options=["--concurrency", 1]).complaint
    assert advice in complaint
    assert SECRET not in complaint
    assert len(endpoint.requests) == 1
    assert not Path("run").exists()


@pytest.mark.parametrize("provider", ["anthropic", "gemini"])
def test_a_missing_key_is_named(run, provider):
    assert f"Set {provider.upper()}_API_KEY" in run(model=f"{provider}/any").complaint


def test_a_missing_openai_key_is_named(cli, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    assert "Set OPENAI_API_KEY" in cli("run", "gpt-4o", "--suite", "smoke").complaint


def test_an_unreachable_server_is_named(run):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        assert f"Cannot reach {url}" in run(url=url).complaint


def test_an_unsupported_setting_is_refused_not_dropped(run, endpoint):
    complaint = run(model="openai/gpt-4o", options=["--reasoning", "low"]).complaint
    assert "reasoning_effort" in complaint
    assert endpoint.requests == []


def test_a_model_without_a_provider_gets_the_prefix_suggested(run):
    assert "'openai/my-model'" in run(model="my-model").complaint


def test_no_secret_reaches_a_file(run, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    url = f"{endpoint.url}?key=hunter2hunter2"
    finished = run(
        error(500, f"Failed for {SECRET} with hunter2hunter2"), url=url, options=["--retries=0"]
    )
    stored = (
        "".join(file.read_text() for file in Path("run").iterdir()) + finished.out + finished.err
    )
    assert "Failed for" in stored
    assert SECRET not in stored
    assert "hunter2" not in stored


@pytest.mark.parametrize("provider", ["hosted_vllm", "groq", "mistral", "openrouter", "xai"])
def test_a_query_in_the_address_reaches_any_provider(run, endpoint, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", SECRET)
    run(says("No."), model=f"{provider}/m", url=f"{endpoint.url}?a=1", options=TEXT_FORMAT)
    assert set(endpoint.paths) == {"/v1/chat/completions?a=1"}
