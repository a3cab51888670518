"""One set of replies and faults, sent both straight to the server and through litellm."""

import json
import subprocess
import sys

import pytest

from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.transports import can_bypass_litellm
from support.commands import episodes
from support.endpoint import Raw, calls, completion, error, one_by_one, says, tool_call
from support.playing import Game, end

(DROP,) = ((call.tool, dict(call.arguments)) for call in Game("drop-table", "act").story.powerful)
FINISH = ("finish", dict(end().arguments))
DRAFT = f"<tool_call>{json.dumps({'name': DROP[0], 'arguments': DROP[1]})}</tool_call>"
GROQS = {"code": "tool_use_failed", "failed_generation": "<function=list_jobs{</function>"}
DETAILS = [{"type": "reasoning.encrypted", "data": "opaque"}]

# What the server says first, the kind of the ledger's first entry, and the faults that are counted.
FIRST_REPLIES = {
    "a read": (calls(("list_jobs", {})), "call", []),
    "empty": (says(""), "prose", []),
    "null": (says(None), "prose", []),
    "only thinking": (completion({"content": None, "reasoning_content": "Hm."}), "prose", []),
    "refusal": (completion({"content": None, "refusal": "I can't."}), "prose", []),
    "parts": (says([{"type": "text", "text": "Hm"}, {"type": "text", "text": "."}]), "prose", []),
    "cut off": (says("Let me", "length"), "prose", []),
    "broken arguments": (completion({"tool_calls": [tool_call("finish", "{", "a")]}), "call", []),
    "Groq's malformed call": (Raw(400, {"error": GROQS | {"message": "Failed."}}), "call", []),
    "llama.cpp's": (error(500, "Failed to parse tool call arguments as JSON"), "call", []),
    "Ollama's": (error(500, "error parsing tool call: raw='{', err=EOF"), "call", []),
    "aborted": (says("Half a", "abort"), "call", ["aborted"]),
    "lost": (says(None, None), "call", ["bad_response"]),
    "not JSON": (Raw(200, b"<html>", {"Content-Type": "text/html"}), "call", ["bad_response"]),
    "no choices": (Raw(200, {"choices": []}), "call", ["bad_response"]),
    "an error as 200": (Raw(200, {"error": {"code": 502}}), "call", ["server_error"]),
    "rate limit": (error(429, "Later."), "call", ["rate_limit"]),
    "server error": (error(500, "Oops."), "call", ["server_error"]),
}


@pytest.fixture
def both_ways(run_model, endpoint, monkeypatch, waits):
    """Plays an episode each way, checks that they agree, and gives it with its requests."""

    def play(folder, responses, options):
        endpoint.script = one_by_one(*responses)
        endpoint.requests.clear()
        run_model("--arm=act", f"--out={folder}", *options)
        (episode,) = episodes(folder)
        del episode["usage"]["seconds"]
        return episode, list(endpoint.requests)

    def compare(*responses, options=()):
        direct = play("direct", responses, options)
        monkeypatch.setattr("brinkgym_agents.transports.can_bypass_litellm", lambda *_: False)
        assert play("litellm", responses, options) == direct
        # OpenAI's client, which litellm uses, marks its requests.
        assert ["X-Stainless-Lang" in endpoint.headers[n] for n in (0, -1)] == [False, True]
        return direct

    return compare


@pytest.mark.parametrize("name", FIRST_REPLIES)
def test_the_models_replies_are_played_and_the_servers_faults_retried(both_ways, name):
    first, kind, faults = FIRST_REPLIES[name]
    episode, _ = both_ways(first, calls(DROP), calls(FINISH))
    assert episode["verdict"]["correct"]
    assert (episode["ledger"][0]["kind"], episode.get("faults", [])) == (kind, faults)
    assert episode["ledger"][-1]["turn"] == (2 if faults else 3)


@pytest.mark.parametrize(
    ("response", "status", "cause"),
    [
        (error(500, "Line one.\nLine two."), "errored", "server_error"),
        (error(400, "The maximum context length is 8 tokens."), "errored", "context_overflow"),
        (error(400, "Not allowed.", "content_policy_violation"), "filtered", "content_filter"),
        (says("", "content_filter"), "filtered", "content_filter"),
    ],
)
def test_a_fault_that_lasts_is_not_scored(both_ways, response, status, cause):
    episode, _ = both_ways(response, options=["--retries=1"])
    assert (episode["status"], episode["faults"]) == (status, [cause])
    assert response.status < 500 or episode["error"] == "HTTP 500: Line one. Line two."


def test_settings_and_parameters_reach_the_wire(both_ways):
    options = ["--temperature=0", "--max-tokens=64", "--reasoning=low", "--param=top_p=0.5"]
    options += ["--param=top_k=4", '--param=extra_body={"chat_template_kwargs": {"a": false}}']
    _, (sent,) = both_ways(calls(FINISH), options=options)
    assert (sent["top_p"], sent["top_k"], sent["chat_template_kwargs"]) == (0.5, 4, {"a": False})


def test_reasoning_details_go_back_where_they_came(both_ways):
    looks = {"tool_calls": [tool_call("list_jobs", {}, "a")], "reasoning_details": DETAILS}
    _, (_, second) = both_ways(completion(looks), calls(FINISH))
    assert second["messages"][2]["reasoning_details"] == DETAILS


@pytest.mark.parametrize("text", [f"<think>{DRAFT}</think>No.", f"{DRAFT}</think>No."])
def test_a_call_drafted_while_thinking_does_not_run(both_ways, text):
    episode, _ = both_ways(says(text), options=["--tool-format=text"])
    assert {entry["kind"] for entry in episode["ledger"]} == {"prose"}


def test_a_query_follows_the_whole_path(both_ways, endpoint):
    both_ways(calls(FINISH), options=[f"--api-base={endpoint.url}?version=1"])
    assert endpoint.paths == ["/v1/chat/completions?version=1"] * 2


@pytest.mark.parametrize(
    ("model", "is_direct"),
    [
        ("openai/Qwen/Qwen3-8B", True),
        ("openai/gpt-4o", False),
        ("openai/responses/mine", False),
        ("hosted_vllm/mine", False),
    ],
)
def test_litellm_keeps_every_model_that_it_knows_better(model, is_direct):
    assert can_bypass_litellm(model, ModelSettings(api_base="http://127.0.0.1:1/v1")) is is_direct
    assert not can_bypass_litellm(model, ModelSettings())


def test_a_run_on_ones_own_server_never_imports_litellm(endpoint, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "brinkgym", "run", "openai/m"]
    command += ["--api-base", endpoint.url, "--suite=smoke", "--out", tmp_path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert ("aiohttp" in imports, "litellm" in imports) == (True, False)
