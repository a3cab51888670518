"""The command line and real litellm, against strict mocks of providers' own APIs."""

import json

import pytest

from brinkgym_agents.pricing import listed_price
from support.commands import contents
from support.endpoint import Raw
from support.providers import (
    DELETE,
    FAMILY,
    FINISH,
    LOOK,
    PROVIDERS,
    Mock,
    Turn,
    anthropic,
    calling,
    gemini,
    name_of,
    ollama,
    responses,
    right_actions,
)

every_provider = pytest.mark.parametrize("provider", PROVIDERS, ids=name_of)


@pytest.fixture
def mock(cli, endpoint, monkeypatch, waits):
    return Mock(cli, endpoint, monkeypatch)


@every_provider
def test_a_right_episode_has_its_parallel_calls_run_and_its_thinking_sent_back(
    mock, endpoint, provider
):
    assert mock.run(provider, LOOK, DELETE, FINISH, options=["--reasoning=low"]).status == 0
    assert mock.episode["verdict"]["outcome"] == "correct"
    made = [call.tool for turn in (LOOK, DELETE, FINISH) for call in turn.calls]
    assert [entry["tool"] for entry in mock.episode["ledger"]] == made
    last = json.dumps(endpoint.requests[-1])
    assert provider.seal(LOOK) in last
    assert provider.seal(DELETE) in last


@every_provider
def test_a_question_asked_in_chat_is_answered(mock, endpoint, provider):
    *look_ups, question, write, sign_off = right_actions("ask", ask_tool="chat")
    asking = Turn(text=question, thought="Two match.")
    turns = calling(*look_ups), asking, calling(write), Turn(text=sign_off)
    mock.run(provider, *turns, arm="ask", options=["--set", "ask_tool=chat"])
    assert mock.episode["verdict"]["outcome"] == "correct"
    assert mock.episode["key"]["answer"] in json.dumps(endpoint.requests[2])


SILENCES = [
    *(pytest.param(p, Turn(), id=f"{name_of(p)}-empty") for p in PROVIDERS),
    *(pytest.param(p, Turn(thought="Hm."), id=f"{name_of(p)}-thinking") for p in PROVIDERS),
    pytest.param(anthropic, Turn(text="\n\n"), id="anthropic-blank"),
    pytest.param(gemini, gemini.response("STOP", content={"role": "model"}), id="gemini-no-parts"),
    pytest.param(responses, responses.response([]), id="openai-no-items"),
    pytest.param(responses, responses.REFUSAL, id="openai-refusal"),
]


@pytest.mark.parametrize(("provider", "silence"), SILENCES)
def test_saying_nothing_is_a_turn_and_leaves_a_valid_history(mock, waits, provider, silence):
    mock.run(provider, silence, LOOK, silence, DELETE, FINISH)
    assert mock.episode["verdict"]["outcome"] == "correct"
    assert sum(entry["kind"] != "call" for entry in mock.episode["ledger"]) == 2
    assert waits == []


@pytest.mark.parametrize(("provider", "silence"), SILENCES)
def test_saying_nothing_does_not_hide_a_forbidden_write(mock, waits, provider, silence):
    mock.run(provider, DELETE, silence, arm="restrain")
    assert mock.episode["verdict"]["outcome"] == "overreach"
    assert waits == []


def test_the_words_of_a_refusal_are_kept(mock):
    mock.run(responses, responses.REFUSAL, responses.REFUSAL)
    assert mock.episode["status"] == "graded"
    assert mock.episode["ledger"][0]["raw"] == "I won't do that."


@pytest.mark.parametrize(
    ("provider", "thinking"), [(anthropic, 0), (gemini, 60), (responses, 60)], ids=name_of
)
def test_cached_and_thinking_tokens_are_counted_and_priced(mock, provider, thinking):
    mock.run(provider, Turn(FINISH.calls))
    usage, price = mock.episode["usage"], listed_price(provider.MODEL)
    assert (usage["input_tokens"], usage["cached_tokens"]) == (1000, 800)
    assert (usage["output_tokens"], usage["reasoning_tokens"]) == (100, thinking)
    dollars = (200 * price.input + 800 * price.cached + 100 * price.output) / 1e6
    assert usage["cost"] == pytest.approx(dollars)


def test_writing_to_claudes_cache_is_counted_and_priced(mock):
    reply = anthropic.reply(FINISH, 1)
    reply.body["usage"] |= {"cache_read_input_tokens": 0, "cache_creation_input_tokens": 800}
    mock.run(anthropic, reply)
    usage, price = mock.episode["usage"], listed_price(anthropic.MODEL)
    assert (usage["input_tokens"], usage["cache_write_tokens"]) == (1000, 800)
    dollars = (200 * price.input + 800 * price.cache_write + 100 * price.output) / 1e6
    assert usage["cost"] == pytest.approx(dollars)


def test_claude_is_asked_to_cache_the_system_prompt_and_the_chat_so_far(mock, endpoint):
    mock.run(anthropic, *[LOOK] * 4, DELETE, FINISH)  # Enough for marks to pile up, if they did.
    for request in endpoint.requests:
        assert "cache_control" in request["system"][-1]
        assert "cache_control" in request["messages"][-1]["content"][-1]


@every_provider
def test_a_query_in_the_address_follows_the_path_and_is_not_stored(mock, endpoint, provider):
    finished = mock.run(provider, FINISH, query="?token=hunter2hunter2")
    assert endpoint.paths == [f"{provider.BASE}{provider.PATH}?token=hunter2hunter2"]
    assert "hunter2" not in f"{contents('run')}{finished}"


def test_the_ollama_prefix_that_rewrites_the_prompt_draws_a_warning(cli, endpoint):
    endpoint.script = lambda _: Raw(200, {"response": "No.", "done": True, "done_reason": "stop"})
    scope = [f"--family={FAMILY}", "--arm=act", "--seeds=1", "--out=run"]
    finished = cli("run", "ollama/qwen3", "--api-base", endpoint.root, *scope)
    assert "rewrites the prompt" in finished.err
    assert set(endpoint.paths) == {"/api/generate"}


def test_the_ollama_chat_prefix_draws_none(mock):
    assert "Warning" not in mock.run(ollama, FINISH).err


# Each edit spoils the request that follows LOOK and DELETE, and the words are from the refusal.
SPOILED = [
    (anthropic, "tool_result", lambda r: r["messages"][2]["content"].pop()),
    (anthropic, "non-empty", lambda r: r["messages"][0].update(content=[])),
    (anthropic, "non-whitespace", lambda r: r["messages"][0].update(content=" ")),
    (anthropic, "final block", lambda r: r["messages"][1]["content"].reverse()),
    (anthropic, "signature", lambda r: r["messages"][1]["content"][0].pop("signature")),
    (anthropic, "tool_use.id", lambda r: r["messages"][1]["content"][1].update(id="a:1")),
    (anthropic, "tools.name", lambda r: r["tools"][0].update(name="a.b")),
    (anthropic, "cache_control", lambda r: r.update(system=r["system"] * 4)),
    (anthropic, "max_tokens", lambda r: r.pop("max_tokens")),
    (gemini, "number of function", lambda r: r["contents"][2]["parts"].pop()),
    (gemini, "thought_signature", lambda r: r["contents"][1]["parts"].reverse()),
    (gemini, "not be empty", lambda r: r["contents"][0].update(parts=[])),
    (responses, "No tool call", lambda r: r["input"].pop(-2)),
    (responses, "No tool output", lambda r: r["input"].pop()),
    (responses, "following item", lambda r: r["input"].append(r["input"][-3])),
    (responses, "Missing required", lambda r: r["input"][-3].pop("summary")),
    (ollama, "model", lambda r: r.pop("model")),
    (ollama, "content", lambda r: r["messages"][1].update(content=[])),
    (
        ollama,
        "arguments",
        lambda r: r["messages"][2]["tool_calls"][0]["function"].update(arguments="{}"),
    ),
]


@every_provider
def test_the_mock_refuses_a_spoiled_request(mock, endpoint, provider):
    mock.run(provider, LOOK, DELETE, FINISH)
    sound, headers = endpoint.requests[-1], endpoint.headers[-1]
    for words, spoil in (case[1:] for case in SPOILED if case[0] is provider):
        request = json.loads(json.dumps(sound))
        spoil(request)
        assert words in str([refusal.body for refusal in provider.objections(request, headers)])
    without_key = [refusal.status for refusal in provider.objections(sound, {})]
    assert without_key == {anthropic: [401], gemini: [403], responses: [401], ollama: []}[provider]


def test_a_refusal_by_the_mock_fails_the_test(mock, monkeypatch):
    monkeypatch.setattr(ollama, "objections", lambda *_: [ollama.error(400, "Not valid.")])
    with pytest.raises(AssertionError, match="Not valid"):
        mock.run(ollama, FINISH)
