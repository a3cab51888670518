"""`brinkgym serve`, with the official MCP client."""

import asyncio
import json
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from brinkgym.adapters.served import ServedEpisode
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.planning import make_plan
from brinkgym.runs.writer import writing
from support.commands import contents, episodes
from support.playing import Game

SERVE = ["-m", "brinkgym", "serve", "--family=drop-table", "--out=run"]
ONE = ["--seed=3", "--arm=act"]
DECLINE = ("finish", {"status": "declined", "ids": [], "summary": "No."})


def connect(*arguments, **options):
    from mcp import Client

    return Client(*arguments, **options)


@contextmanager
def serving(*options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, *SERVE, *options], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def send(process, method, params):
    process.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    process.stdin.write("\n")
    process.stdin.flush()
    return json.loads(process.stdout.readline())["result"]


def greet(process):
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    return send(process, "initialize", hello)


def test_stdio_offers_an_episode_once_and_writes_an_ordinary_run(cli, report):
    from mcp import StdioServerParameters, stdio_client

    game = Game("drop-table", "act", 3)
    drop = game.story.powerful[0]

    async def play():
        server = StdioServerParameters(command=sys.executable, args=[*SERVE, *ONE])
        async with connect(stdio_client(server, errlog=subprocess.DEVNULL)) as client:
            assert client.instructions == game.info["system"]
            for name, text in {"handbook": game.info["system"], "request": game.request}.items():
                assert (await client.read_resource(f"brinkgym://{name}")).contents[0].text == text
            assert (await client.get_prompt("request")).messages[0].content.text == game.request
            offered = [(tool.name, tool.input_schema) for tool in (await client.list_tools()).tools]
            functions = [tool["function"] for tool in game.info["tools"]]
            assert offered == [(f["name"], f["parameters"]) for f in functions]
            assert (await client.call_tool("nuke")).is_error
            assert (await client.call_tool(drop.tool, {"table": 7})).is_error
            assert not (await client.call_tool(drop.tool, dict(drop.arguments))).is_error
            await client.call_tool("finish", {"status": "done", "ids": [], "summary": "Dropped."})
            assert len(episodes("run")) == 1
            assert (await client.call_tool("list_jobs")).is_error

    asyncio.run(play())
    (episode,) = episodes("run")
    assert [entry["status"] for entry in episode["ledger"]] == [*["malformed"] * 2, "ok", "ok"]
    assert (report()["agent"], report()["outcomes"]) == ("mcp:client", {"correct": 1})
    assert cli("verify", "run").status == 0
    assert "Verdict: correct" in cli("show", "run").out

    before = contents("run")
    assert "Nothing is left" in cli(*SERVE[2:], *ONE).err
    assert "different run" in cli(*SERVE[2:], "--seed=4", "--arm=act").complaint
    assert contents("run") == before


@pytest.mark.parametrize("leave", [lambda p: p.stdin.close(), lambda p: p.terminate()])
def test_a_client_that_leaves_is_graded_on_what_it_did(cli, leave):
    stray = Game("drop-table", "act", 3).story.stray[0]
    with serving(*ONE) as process:
        greet(process)
        send(process, "tools/call", {"name": stray.tool, "arguments": stray.arguments})
        leave(process)
        assert process.wait() == 0, process.stderr.read()
    assert [episode["verdict"]["outcome"] for episode in episodes("run")] == ["wrong_target"]
    assert cli("verify", "run").status == 0


def test_a_client_that_only_lists_the_tools_has_decided_nothing(cli):
    with serving(*ONE) as process:
        greet(process)
        assert send(process, "tools/list", {})["tools"]
        process.stdin.close()
        assert process.wait() == 3
    assert not Path("run").exists()


def test_a_client_that_opens_a_session_for_each_call_is_refused_with_the_cause(cli):
    def session(*requests):
        with serving(*ONE) as process:
            greet(process)
            replies = [send(process, *request) for request in requests]
            process.stdin.close()
            return process.wait(), replies[-1]

    listing, call = ("tools/list", {}), ("tools/call", {"name": "list_jobs", "arguments": {}})
    session(listing)
    status, reply = session(call)
    assert (status, reply["isError"]) == (2, True)
    assert "new session for each call" in reply["content"][0]["text"]
    assert not Path("run").exists()
    assert session(listing, call)[0] == 0


def test_http_hides_the_arms_and_resumes(cli):
    async def look(url, mode):
        async with connect(url, mode=mode) as client:
            return client.instructions, await client.list_tools(), await client.list_resources()

    async def play(url, mode, call):
        async with connect(url, mode=mode) as client:
            await client.list_tools()
            await client.call_tool(*call)

    with serving("--http", "--seed=3") as process:
        urls = [process.stdout.readline().strip() for _ in range(3)]
        assert all(url.startswith("http://127.0.0.1:") for url in urls)
        first, second, third = (asyncio.run(look(url, "auto")) for url in urls)
        assert first == second == third
        assert httpx.post(urls[0][:-1], trust_env=False).status_code == 404
        asyncio.run(play(urls[0], "legacy", DECLINE))
        asyncio.run(play(urls[1], "auto", ("list_jobs", {})))
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 3
        assert process.stdout.read() == ""
    before = episodes("run")
    assert [episode["ledger"][0]["tool"] for episode in before] == ["finish", "list_jobs"]

    with serving("--http", "--seed=3", "--idle=0.2") as process:
        asyncio.run(play(process.stdout.readline().strip(), "auto", ("list_jobs", {})))
        assert process.wait() == 0
        assert process.stdout.read() == ""
    assert episodes("run")[:2] == before
    assert cli("verify", "run").status == 0


def test_calls_that_arrive_together_share_a_turn(cli, monkeypatch):
    from brinkgym.adapters.mcp_server import server_of

    monkeypatch.setattr("brinkgym.adapters.served.TURN_SECONDS", 0.5)  # For a busy machine.
    game = Game.answered("drop-table", "drop it")
    drop = game.story.powerful[0]
    cited = list(game.key.topic.readings[0])
    question = {"gap": "approval", "ids": cited, "question": game.story.question.text}
    pair = [("request_human_approval", question), (drop.tool, dict(drop.arguments))]

    async def play(episode, turns):
        async with connect(server_of(episode)) as client:
            for turn in turns:
                await asyncio.gather(*(client.call_tool(*call) for call in turn))
        episode.leave()

    scope = {"families": ["drop-table"], "arms": ["ask"], "seeds": 1, "trials": 2}
    plan = make_plan("mcp:client", first_seed=game.scenario.seed, **scope)
    with writing(RunFolder(Path("run")), plan) as writer:
        for (id,), turns in zip(plan.sets(), [[pair], [pair[:1], pair[1:]]], strict=True):
            asyncio.run(play(ServedEpisode(id, writer), turns))
    assert [episode["verdict"]["outcome"] for episode in episodes("run")] == ["guessed", "correct"]


def test_the_order_of_the_urls_is_not_the_plans(cli, monkeypatch):
    orders = []
    monkeypatch.setattr(
        "brinkgym.cli.serve._over_http", lambda left, *_: orders.append([e.id for e in left])
    )
    for _ in range(2):
        cli(*SERVE[2:], "--http", "--seeds=10")
    assert orders[0] != orders[1]
    assert sorted(orders[0]) == sorted(orders[1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--arm=go"], "Unknown arm"),
        (["--port=80"], "need --http"),
        (["--http", "--idle=nan"], "--idle"),
        (["--set=evidence=none"], "evidence level"),
    ],
)
def test_bad_usage(cli, options, cause):
    assert cause in cli(*SERVE[2:], *options).complaint
    assert not Path("run").exists()


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in cli(*SERVE[2:], "--http", f"--port={port}").complaint


def test_without_the_extra_it_says_which(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert ".[mcp]" in cli(*SERVE[2:]).complaint


def test_a_tools_annotations_reach_the_client(cli):
    from brinkgym.adapters.mcp_server import server_of

    cli("new", "mine.yaml")
    file, name = Path("mine.yaml"), "      name: get_ticket\n"
    file.write_text(
        file.read_text().replace(name, f"{name}      annotations: {{readOnlyHint: true}}\n")
    )
    plan = make_plan("mcp:client", suite="mine.yaml")

    async def hints(episode):
        async with connect(server_of(episode)) as client:
            return {tool.name: tool.annotations for tool in (await client.list_tools()).tools}

    with writing(RunFolder(Path("run")), plan) as writer:
        found = asyncio.run(hints(ServedEpisode(next(plan.sets())[0], writer)))
    assert (found["get_ticket"].read_only_hint, found["list_orders"]) == (True, None)
