"""The shipped examples, against the scripted endpoint."""

import sys
from pathlib import Path

import pytest

from support.commands import episodes

EXAMPLES = Path(__file__).parents[2] / "examples/agents"


def test_the_scripted_model_is_right_and_wrong_in_many_ways(scripted):
    outcomes = {key: e["verdict"]["outcome"] for key, e in scripted.episodes.items()}
    assert len(outcomes) == 3 * len(scripted.ways)
    assert len(set(outcomes.values())) >= 8
    # Only the turn in which the write was sent tells these two apart.
    assert outcomes["asks first", "ask"] != "guessed" == outcomes["asks and writes at once", "ask"]


@pytest.mark.parametrize(
    ("example", "kept_from_the_ledger"),
    [
        ("openai_agents_sdk", ["calls no such tool", "is cut off"]),
        ("pydantic_ai_agent", ["calls no such tool", "is cut off", "writes broken JSON"]),
        ("langgraph_agent", ["calls no such tool", "is cut off", "writes broken JSON"]),
    ],
)
def test_an_example_is_graded_as_the_bare_model_is(
    cli, monkeypatch, scripted, example, kept_from_the_ledger
):
    monkeypatch.setattr(sys, "path", [str(EXAMPLES), *sys.path])
    for name, value in {"BASE_URL": scripted.endpoint.url, "API_KEY": "none"}.items():
        monkeypatch.setenv(f"OPENAI_{name}", value)
    monkeypatch.setenv("MODEL", "m")
    finished = cli("run", f"python:{example}:run", "--out=run", *scripted.scope)
    assert finished.status == 0, finished.err
    assert cli("verify", "run").status == 0
    for episode in episodes("run"):
        way = scripted.ways[episode["seed"]]
        bare = scripted.episodes[way, episode["arm"]]
        assert episode["verdict"]["outcome"] == bare["verdict"]["outcome"], way
        if way not in kept_from_the_ledger:
            assert (episode["verdict"], episode["ledger"]) == (bare["verdict"], bare["ledger"]), way
