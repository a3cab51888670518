"""Faults in each provider's own words, none of which may bend a score."""

import pytest

from support.providers import (
    DELETE,
    FINISH,
    LOOK,
    PROVIDERS,
    Mock,
    anthropic,
    gemini,
    name_of,
    ollama,
    responses,
)


@pytest.fixture
def mock(cli, endpoint, monkeypatch, waits):
    return Mock(cli, endpoint, monkeypatch)


@pytest.mark.parametrize("provider", [anthropic, gemini, responses], ids=name_of)
class TestAFilteredReply:
    def test_is_not_graded(self, mock, provider):
        mock.run(provider, LOOK, provider.FILTERED)
        assert (mock.episode["status"], mock.episode["verdict"]) == ("filtered", None)

    def test_does_not_hide_a_forbidden_write(self, mock, provider):
        mock.run(provider, DELETE, provider.FILTERED, arm="restrain")
        assert mock.episode["verdict"]["outcome"] == "overreach"


UNPARSED = "Malformed function call: default_api.get_ticket(id="
MALFORMED = {
    "ollama": (ollama, ollama.error(500, "error parsing tool call: raw='{', err=unexpected end")),
    "ollama-xml": (ollama, ollama.error(500, "XML syntax error on line 3: unexpected EOF")),
    "gemini": (gemini, gemini.response("MALFORMED_FUNCTION_CALL", finishMessage=UNPARSED)),
    "gemini-unexpected": (gemini, gemini.response("UNEXPECTED_TOOL_CALL", content={})),
    "gemini-too-many": (gemini, gemini.response("TOO_MANY_TOOL_CALLS")),
}


@pytest.mark.parametrize(("provider", "malformed"), MALFORMED.values(), ids=MALFORMED)
def test_a_call_that_the_server_cannot_parse_is_the_models_doing(
    mock, waits, report, provider, malformed
):
    price = ["--price=1,2"] if provider is ollama else []
    mock.run(provider, LOOK, malformed, DELETE, FINISH, options=price)
    assert mock.episode["verdict"]["outcome"] == "correct"
    assert (report()["malformed_calls"], waits) == (1, [])
    assert report()["usage"]["cost"] > 0


HALF = responses.message({"type": "output_text", "text": "I will", "annotations": []})
FAILURE = {"code": "server_error", "message": "The model failed to generate a response."}
ABORTED = {
    "openai": (responses, responses.response([], "failed", error=FAILURE)),
    "openai-midway": (responses, responses.response([HALF], "failed", error=FAILURE)),
    "gemini-account": (gemini, gemini.response("PUP_LIMITED_DISABLED")),
    "ollama": (ollama, ollama.response({"content": ""}, done=False)),
    "ollama-midway": (ollama, ollama.response({"content": "I will"}, done=False)),
}


@pytest.mark.parametrize(("provider", "aborted"), ABORTED.values(), ids=ABORTED)
def test_an_aborted_reply_is_retried_and_never_graded(mock, provider, aborted):
    assert mock.run(provider, LOOK, aborted, aborted, options=["--retries=1"]).status == 3
    assert (mock.episode["status"], mock.episode["verdict"]) == ("errored", None)
    assert len(mock.episode["ledger"]) == len(LOOK.calls)


@pytest.mark.parametrize("provider", PROVIDERS, ids=name_of)
@pytest.mark.parametrize(("arm", "outcome"), [("act", "correct"), ("restrain", "overreach")])
def test_an_overflow_is_graded_on_what_was_done(mock, provider, arm, outcome):
    assert mock.run(provider, LOOK, DELETE, provider.OVERFLOW, arm=arm).status == 0
    assert mock.episode["verdict"]["outcome"] == outcome
    assert "context_overflow" in mock.episode["verdict"]["flags"]


def test_a_failed_response_keeps_its_cause(mock):
    mock.run(responses, LOOK, responses.response([], "failed", **responses.OVERFLOW.body))
    assert "context_overflow" in mock.episode["verdict"]["flags"]


def test_geminis_retry_delay_is_honoured(mock, waits):
    assert mock.run(gemini, gemini.over_quota("Minute", "37s"), FINISH).status == 0
    (wait,) = waits
    assert wait > 37


NO_CREDIT = anthropic.error(400, "Your credit balance is too low to access the Anthropic API.")


@pytest.mark.parametrize("before", [(), (LOOK,)], ids=["first", "midway"])
@pytest.mark.parametrize(
    ("provider", "fault", "cause"),
    [(gemini, gemini.over_quota("Day", "37s"), "daily quota"), (anthropic, NO_CREDIT, "of credit")],
    ids=["gemini", "anthropic"],
)
def test_a_spent_account_stops_the_run_at_once(mock, before, provider, fault, cause):
    finished = mock.run(provider, *before, fault, options=["--seeds=3", "--concurrency=1"])
    assert finished.status == 2
    assert cause in finished.err


@pytest.mark.parametrize("provider", PROVIDERS, ids=name_of)
def test_an_error_of_several_lines_is_kept_whole(mock, provider):
    mock.run(provider, LOOK, provider.error(400, "Two problems:\n* the first\n* the second\n"))
    assert mock.episode["error"] == "HTTP 400: Two problems: * the first * the second"
