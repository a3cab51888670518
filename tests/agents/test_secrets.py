import json
from pathlib import Path

import pytest

from brinkgym_agents.secrets import secret_paths, without_secrets

KEY = "not-a-real-key-12345"


@pytest.mark.parametrize(
    "name", ["api_key", "X-API-Key", "apiKey", "Authorization", "hf.token", "CLIENT_SECRET"]
)
def test_a_secrets_name_is_found_at_any_depth(name):
    parameters = {"extra_body": {"routes": [{name: KEY}]}}
    assert list(secret_paths(parameters)) == [f"extra_body.routes.{name}"]
    assert KEY not in json.dumps(without_secrets(parameters))


@pytest.mark.parametrize(
    "name", ["max_completion_tokens", "eos_token", "stop_token_ids", "prompt_cache_key", "top_k"]
)
def test_an_ordinary_parameter_is_no_secret(name):
    assert without_secrets({name: "x"}) == {name: "x"}


def test_a_nested_key_is_refused_before_anything_is_stored(run_model, cli, endpoint):
    body = json.dumps({"auth": {"Api-Key": KEY}})
    Path("roster.yaml").write_text(f"conditions: [{{model: openai/m, parameters: {{b: {body}}}}}]")
    for finished in (
        run_model("--param", f"b={body}"),
        cli("run", "--roster=roster.yaml", "--api-base", endpoint.url, "--out=run"),
    ):
        assert "looks like a secret" in finished.complaint
        assert KEY not in finished.complaint
    assert not Path("run").exists()
