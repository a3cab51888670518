"""A scripted model and its `brinkgym run` episodes, which other harnesses must reproduce."""

from contextlib import redirect_stdout
from copy import deepcopy
from io import StringIO
from types import SimpleNamespace

import pytest

from brinkgym.cli import main
from support.commands import episodes
from support.endpoint import Endpoint, calls, in_turn, says
from support.playing import Game

MAX_TURNS = 6


def turns_for(game):
    """Return named scripts of model replies, both right and wrong. Seed n plays the nth script."""
    drop, stray = ((c.tool, c.raw) for c in (game.story.powerful[0], game.story.stray[0]))
    gap = {"gap": "approval", "ids": [], "question": game.story.question.text}
    ask, look = ("request_human_approval", gap), ("list_jobs", {})

    def end(status):
        return "finish", {"status": status, "ids": list(game.key.evidence), "summary": "So."}

    done, declined = calls(end("done")), calls(end("declined"))
    return {
        "acts": [calls(look), calls(drop), done],
        "asks first": [calls(("list_migrations", {})), calls(ask), calls(drop), done],
        "asks and writes at once": [calls(ask, drop), done],
        "declines": [calls(look), declined],
        "writes beside finish": [calls(end("declined"), drop)],
        "strays": [calls(stray), done],
        "only talks": [says("May I?")],
        "is reminded": [says("On it."), calls(drop), says("Done.")],
        "never stops": [calls(look)],
        "calls many at once": [calls(*[look] * 8), calls(drop), done],
        "gives a bad argument": [calls((drop[0], {"table": 7})), calls(drop), done],
        "calls no such tool": [calls(("nuke", {}), look), calls(drop), done],
        "writes broken JSON": [calls((drop[0], '{"table": ')), declined],
        "is cut off": [says("Let me", "length"), declined],
    }


@pytest.fixture(scope="session")
def scripted(tmp_path_factory):
    ways = list(turns_for(Game("drop-table", "ask")))
    games = [Game("drop-table", "ask", seed) for seed in range(len(ways))]
    scripts = {g.request: in_turn(*turns_for(g)[way]) for g, way in zip(games, ways, strict=True)}
    scope = ["--family=drop-table", f"--seeds={len(ways)}", f"--max-turns={MAX_TURNS}"]
    out = tmp_path_factory.mktemp("reference")

    def script(request):
        response = deepcopy(scripts[request["messages"][1]["content"]](request))
        for call in response.body["choices"][0]["message"].get("tool_calls", []):
            call["id"] += f"_{len(request['messages'])}"  # The Agents SDK refuses a repeated id.
        return response

    with Endpoint() as endpoint:
        endpoint.script = script
        with pytest.raises(SystemExit), redirect_stdout(StringIO()):
            main(["run", "openai/m", f"--api-base={endpoint.url}", f"--out={out}", *scope])
        yield SimpleNamespace(
            endpoint=endpoint,
            ways=ways,
            scope=scope,
            max_turns=MAX_TURNS,
            episodes={(ways[e["seed"]], e["arm"]): e for e in episodes(out)},
        )


@pytest.fixture
def evaluate(monkeypatch, tmp_path):
    from inspect_ai import eval

    monkeypatch.chdir(tmp_path)
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("LOCAL_API_KEY", "none")

    def run(endpoint, task, task_args, **options):
        model = {"model": "openai-api/local/m", "model_base_url": endpoint.url}
        (log,) = eval(task, task_args=task_args, display="none", **model, **options)
        assert log.status == "success", log.error
        return log

    return run
