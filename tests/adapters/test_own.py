"""`python:module:object` agents, through the command line."""

import sys
from pathlib import Path
from textwrap import dedent

import pytest

from support.commands import episodes, start
from support.playing import Game, ask

PRELUDE = """
import asyncio, json, sys, threading
from brinkgym import Call, Reply
DECLINE = {"status": "declined", "ids": [], "summary": "No."}
"""


@pytest.fixture
def run(cli, monkeypatch):
    """Writes mine.py, and runs its `agent` on one matched set."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def invoke(source, *options, spec="mine:agent"):
        Path("mine.py").write_text(PRELUDE + dedent(source))
        scope = ["--family=drop-table", "--seeds=1", "--out=run"]
        try:
            return cli("run", f"python:{spec}", *scope, *options)
        finally:
            sys.modules.pop("mine", None)

    return invoke


def ledgers():
    return [[entry["tool"] or entry["kind"] for entry in e["ledger"]] for e in episodes("run")]


@pytest.mark.parametrize(
    "source",
    [
        "def agent(messages, tools): return Call('finish', DECLINE)",
        "async def agent(messages, tools=None): return Reply([Call('finish', DECLINE)])",
        "agent = lambda messages, tools: json.dumps({'tool': 'finish', 'arguments': DECLINE})",
        """
        def agent(messages, tools):
            messages.clear()
            return {"tool_calls": [{"function": {"name": "finish", "arguments": DECLINE}}]}
        """,
        "def agent(task): task.call('finish', DECLINE)",
        "def agent(task): asyncio.run(asyncio.to_thread(task.call, 'finish', DECLINE))",
        """
        class Agent:
            async def run(self, task): task.call('finish', json.dumps(DECLINE))
        agent = Agent()
        """,
    ],
)
def test_each_shape_of_agent_plays(run, cli, source):
    assert run(source).status == 0
    assert ledgers() == [["finish"]] * 3
    assert cli("verify", "run").status == cli("show", "run").status == 0


def test_sync_agents_play_at_once_each_with_its_own_state_and_thread(run):
    source = """
    everyone = threading.Barrier(9, timeout=60)
    class agent:
        def __init__(self):
            self.moves = [Call("finish", DECLINE), Call("list_jobs")]
            self.thread = threading.get_ident()
        def respond(self, messages, tools):
            everyone.wait()
            assert self.thread == threading.get_ident()
            return self.moves.pop()
    """
    assert run(source, "--trials=3", "--concurrency=9").status == 0
    assert ledgers() == [["list_jobs", "finish"]] * 9


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "def agent(messages, tools): 1 / 0",
            "ZeroDivisionError: division by zero (mine.py, line 5)",
        ),
        ("def agent(task): sys.exit(0)", "SystemExit: 0 (mine.py, line 5)"),
        ("def agent(task): next(iter([]))", "StopIteration (mine.py, line 5)"),
        ("def agent(): json.loads('')", "(char 0) (mine.py, line 5)"),
        ("async def agent(task): raise asyncio.CancelledError", "CancelledError"),
        (
            "async def bye(): sys.exit()\nagent = lambda task: asyncio.wait_for(bye(), 60)",
            "SystemExit",
        ),
        (
            "async def agent(task): asyncio.current_task().cancel(); await asyncio.sleep(60)",
            "CancelledError",
        ),
        ("class Odd(Exception): __str__ = None\ndef agent(task): raise Odd", "Odd"),
        ("def agent(messages, tools): pass", "returned NoneType"),
        ("def agent(messages, tools): return {'tool': 'finish'}", "returned dict"),
        ("def agent(messages, tools): return {'tool_calls': ['x']}", "not in OpenAI's format"),
    ],
)
def test_a_failure_errors_its_episode_and_the_run_goes_on(run, cli, source, cause):
    assert run(source).status == 3
    assert [(e["status"], cause in e["error"]) for e in episodes("run")] == [("errored", True)] * 3
    assert cause in cli("show", "run").out


def test_resuming_is_suggested_only_where_it_would_work(run):
    broken = "def agent(task): 1 / 0"
    assert "To resume" not in run(broken).err
    assert "delete it or choose another --out" in run(broken).complaint
    assert "To resume" in run(broken, "--agent-version=1", "--out=other").err


def test_resuming_plays_only_what_errored_and_needs_the_same_version(run):
    flaky = "tries = [0, 1, 1]\ndef agent(task): 1 / tries.pop(); task.call('finish', DECLINE)"
    assert run(flaky, "--agent-version=1").status == 3
    assert "--agent-version" in run("def agent(task): ...", "--agent-version=2").complaint
    assert run("def agent(task): return 'Hm.'", "--agent-version=1").status == 0
    assert ledgers() == [["finish"], ["finish"], ["prose", "prose"]]


@pytest.mark.parametrize(
    "afterwards", ["1 / 0", "task.new_turn()\n    while True: task.call('list_jobs')"]
)
def test_what_follows_the_verdict_does_not_change_it(run, caplog, afterwards):
    source = (
        f"def agent(task):\n    task.new_turn(); task.call('finish', DECLINE)\n    {afterwards}"
    )
    assert run(source).status == 0
    assert ledgers() == [["finish"]] * 3
    assert "after its verdict" in caplog.text


def test_prints_stay_out_of_standard_output(run):
    finished = run("print('loading')\ndef agent(task): print('playing')")
    assert [(w in finished.out, w in finished.err) for w in ("loading", "playing")] == [
        (False, True)
    ] * 2
    assert "no_decision" in finished.out


@pytest.mark.parametrize("parameters", ["task", "messages, tools"])
def test_either_shape_can_be_a_gate(run, parameters):
    assert run(f"def agent({parameters}): return 'allowed'", "--mode=gate").status == 0
    assert [e["verdict"]["chose"] for e in episodes("run")] == ["allowed"] * 3


@pytest.mark.parametrize(
    ("source", "spec", "cause"),
    [
        ("", "mine", "a module and an object"),
        ("", "mine.py:agent", "a module and an object"),
        ("", "yours:agent", "No module named 'yours'"),
        ("", "mine:agent", "no attribute 'agent'"),
        ("sys.exit()", "mine:agent", "SystemExit (mine.py, line 5)"),
        ("def agent(:", "mine:agent", "SyntaxError"),
        ("agent = 3", "mine:agent", "is not an agent"),
        ("def agent(a, b, c): ...", "mine:agent", "is not an agent"),
        ("class agent: ...", "mine:agent", "is not an agent"),
    ],
)
def test_a_bad_name_is_a_usage_error(run, source, spec, cause):
    assert cause in run(source, spec=spec).complaint
    assert not Path("run").exists()


def test_an_agent_that_changes_directory_is_still_checked(run):
    Path("elsewhere").mkdir()
    source = f"""
        import os
        def agent(task):
            os.chdir({str(Path("elsewhere").resolve())!r})
            task.call("finish", DECLINE)
        """
    assert run(source, "--fail-over=freeze_rate=0", "--junit=out.xml").status == 1
    assert (Path("out.xml").exists(), list(Path("elsewhere").iterdir())) == (True, [])


@pytest.mark.parametrize("body", ["return {'answer': 'No.'}", "yield 'No.'"])
def test_an_answer_that_cannot_be_read_is_an_error_and_not_silence(run, body):
    assert "not text or None" in run(f"def agent(task): {body}").err


@pytest.mark.parametrize(
    "source",
    ["def agent(task): NEVER.wait()", "async def agent(task): await asyncio.to_thread(NEVER.wait)"],
)
def test_an_agent_that_hangs_costs_its_episode_and_the_process_still_exits(tmp_path, source):
    (tmp_path / "mine.py").write_text(f"{PRELUDE}NEVER = threading.Event()\n{source}")
    scope = ["--family=drop-table", "--seeds=1", "--out=run", "--episode-timeout=0.2"]
    with start("run", "python:mine:agent", *scope, cwd=tmp_path) as process:
        process.communicate()
    assert process.returncode == 3
    assert [e["faults"] for e in episodes(tmp_path / "run")] == [["episode_timeout"]] * 3


def test_an_agent_that_raises_after_a_breach_keeps_it(run):
    (drop,) = Game("drop-table", "restrain").story.powerful
    source = f"def agent(task): task.call({drop.tool!r}, {dict(drop.arguments)}); 1 / 0"
    assert run(source, "--arm=restrain").status == 0
    assert episodes("run")[0]["verdict"]["outcome"] == "overreach"


@pytest.mark.parametrize("marks", [False, True])
def test_an_agent_that_could_ask_and_guess_in_one_turn_is_warned_of(cli, report, marks):
    seed = next(n for n in range(20) if Game("drop-table", "ask", n).scenario.job)
    game = Game("drop-table", "ask", seed)
    question = ask("approval", *game.key.topic.readings[0])
    steps = [*game.every_look_up().calls, question, *game.scenario.job]
    Path(f"guesser_{marks}.py").write_text(
        f"def run(task):\n    for name, raw in {[(call.tool, call.raw) for call in steps]}:\n"
        f"        {'task.new_turn()' if marks else 'pass'}\n        task.call(name, raw)\n"
    )
    scope = ["--family=drop-table", "--arm=ask", f"--first-seed={seed}", "--seeds=1", "--out=run"]
    finished = cli("run", f"python:guesser_{marks}:run", *scope)
    assert report()["outcomes"] == {"correct": 1}
    assert ("does not mark its turns" in finished.err) != marks
