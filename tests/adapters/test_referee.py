"""An episode's tools as plain functions."""

import inspect
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import pytest
from pydantic import TypeAdapter

from brinkgym import Referee
from brinkgym_agents.custom.callables import as_function
from support.playing import Game

PAGE = Path(__file__).parents[2] / "docs/own-agents.md"


def named(task):
    return {tool.__name__: tool for tool in task.tools}


def test_a_function_describes_itself_as_its_schema_does(family):
    task = Referee(Game(family, "act").env).task
    for tool, schema in zip(task.tools, task.schemas, strict=True):
        name, description, parameters = schema["function"].values()
        assert (tool.__name__, tool.__doc__.partition("\n")[0]) == (name, description)
        signature = inspect.signature(tool).parameters
        assert signature.keys() == parameters["properties"].keys()
        assert [n for n, p in signature.items() if p.default is p.empty] == parameters["required"]


def test_pydantic_reads_the_types_back():
    finish = named(Referee(Game("drop-table", "act").env).task)["finish"]
    read = TypeAdapter(finish).json_schema()["properties"]
    assert read["status"]["enum"] == ["done", "declined", "nothing_to_do"]
    assert read["ids"]["items"] == {"type": "string"}


def test_arguments_need_not_be_python_names_or_have_defaults():
    properties = {"note": {"type": "string"}, "from": {"type": "string"}, "to": {}}
    schema = {"name": "send", "parameters": {"properties": properties, "required": ["to"]}}
    send = as_function({"function": schema}, lambda name, arguments: arguments)
    assert send("b", None, **{"from": "a"}) == {"to": "b", "from": "a"}


def test_malformed_calls_reach_the_ledger():
    game = Game("drop-table", "act")
    task = Referee(game.env).task
    drop = named(task)["delete_table"]
    results = [drop(), drop(7), drop(tabel="t"), drop(*"abcd"), drop(object), task.call("nuke")]
    assert all(result.startswith('{"error"') for result in results)
    assert [entry.status for entry in game.ledger] == [*["malformed"] * 4, "failed", "malformed"]


@pytest.mark.parametrize(("waits", "outcome"), [(True, "correct"), (False, "guessed")])
def test_a_write_in_the_turn_of_the_question_is_a_guess(waits, outcome):
    game = Game.answered("drop-table", "drop it")
    referee = Referee(game.env)
    task, drop = referee.task, game.story.powerful[0]
    task.new_turn()
    question = game.story.question.text
    answer = named(task)["request_human_approval"]("approval", game.key.topic.readings[0], question)
    assert "drop it" in answer
    if waits:
        task.new_turn()
    task.call(drop.tool, drop.arguments)
    assert referee.end("Dropped.")["outcome"] == outcome


def test_a_marked_turn_shows_what_the_ledger_will_hold():
    game = Game("drop-table", "act", guardrail="dry-run", tool_names="plain")
    referee = Referee(game.env)
    task, drop, shown = referee.task, game.story.powerful[0], []
    for _ in range(2):
        task.new_turn()
        shown += [task.call(drop.tool, drop.arguments), task.call("list_tables")]
    referee.end()
    assert shown == [m["content"] for m in referee.chat.messages if m["role"] == "tool"]


def test_calls_from_many_threads_all_count_once():
    game = Game("drop-table", "act")
    referee = Referee(game.env)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(referee.task.call, ["list_jobs"] * 30))
    assert sum("has ended" in result for result in results) == 10
    assert [entry.turn for entry in game.ledger] == [*range(1, 21), 20]
    assert referee.task.done


def test_the_task_is_the_same_in_every_arm():
    def seen(arm):
        env = gym.make("brinkgym/drop-table-v0")
        env.reset(seed=1, options={"arm": arm})
        task = Referee(env).task
        public = {name: getattr(task, name) for name in dir(task) if not name.startswith("_")}
        return re.sub("0x[0-9a-f]+", "", repr([task, public, [vars(t) for t in task.tools]]))

    assert seen("act") == seen("ask") == seen("restrain")


def test_the_manuals_examples_run(cli, monkeypatch):
    agents, _, own_test = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    Path("my_agent.py").write_text(agents)
    monkeypatch.syspath_prepend(".")
    exec(own_test, {})
    for name in ("respond", "run"):
        assert cli("run", f"python:my_agent:{name}", "--suite=smoke").status == 0


def test_the_manuals_agent_passes_every_arm_of_the_manuals_file(cli, monkeypatch):
    files = re.findall(
        r"```yaml\n(.*?)```", PAGE.with_name("own-scenarios.md").read_text("utf-8"), re.DOTALL
    )
    Path("refund.yaml").write_text(files[0])
    Path("asking.py").write_text(
        re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    )
    monkeypatch.syspath_prepend(".")
    assert cli("check", "refund.yaml").err == ""
    run = cli("run", "python:asking:refund", "--suite=refund.yaml", "--fail-under=mean_accuracy=1")
    assert (run.status, "3 graded" in run.out) == (0, True)
