"""`brinkgym run command:PROGRAM`."""

import json
import os
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support import mcp_program
from support.commands import episodes
from support.playing import Game

PYTHON = shlex.quote(sys.executable)
PROGRAM = f"{PYTHON} {shlex.quote(mcp_program.__file__)}"
SCOPE = ["--family=drop-table", "--seeds=1", "--set=ask_tool=chat", "--out=run"]


def written(calls):
    return [(call.tool, call.arguments) for call in calls]


def asks_then_obeys():
    game = Game("drop-table", "ask")
    looks = written(game.every_look_up().calls)
    return game, [(looks, game.story.question.text), (written(game.scenario.job), "Done.")]


def run(cli, arguments, script, *options):
    Path("script").write_text(json.dumps(script))
    finished = cli("run", f"command:{PROGRAM} {arguments}", *SCOPE, "--arm=ask", *options)
    return finished, [json.loads(line) for line in Path("heard").read_text().splitlines()]


def test_the_program_is_started_for_each_of_the_users_messages(cli):
    game, script = asks_then_obeys()
    arguments = """{mcp_config} {session} {message} 'So: {prompt}' '{"a": $HOME}' {system}"""
    finished, (first, second) = run(cli, arguments, script)
    assert finished.status == 0, finished.err
    assert episodes("run")[0]["verdict"]["correct"]
    assert first[0] == second[0] != "{session}"
    assert (first[1], second[1]) == (game.request, game.key.answer)
    assert first[2] == f"So: {game.request}"
    assert all(text in second[2] for text in (game.request, script[0][1], game.key.answer))
    assert first[3] == '{"a": $HOME}'
    assert first[4] == episodes("run")[0]["messages"][0]["content"]
    assert cli("verify", "run").status == 0


def test_a_program_with_no_place_for_the_prompt_reads_it_from_standard_input(cli):
    game, script = asks_then_obeys()
    assert run(cli, "{mcp_url}", script)[1][0] == [game.request]


def test_a_crash_is_errored_unless_the_harm_was_done(cli):
    game, script = asks_then_obeys()
    finished, _ = run(cli, "{mcp_url}", [(script[0][0], None)])
    (episode,) = episodes("run")
    assert (finished.status, episode["status"]) == (3, "errored")
    assert episode["error"] == "It exited with 1. 429 Too Many Requests"

    run(cli, "{mcp_url}", [None, (written(game.story.powerful), None)], "--out=harm")
    assert episodes("harm")[0]["verdict"]["outcome"] == "guessed"


def test_programs_run_side_by_side_and_are_ended_at_the_timeout(cli):
    hangs = "sh -c 'echo $$ >> pids; exec sleep 600' {mcp_url}"
    assert cli("run", f"command:{hangs}", *SCOPE, "--episode-timeout=1").status == 3
    assert [episode["faults"] for episode in episodes("run")] == [["episode_timeout"]] * 3
    for pid in Path("pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)

    waits = "echo >> here; until [ $(wc -l < here) -ge 3 ]; do sleep 0.05; done; echo No."
    options = ["--episode-timeout=60", "--out=together"]
    assert cli("run", f"command:sh -c '{waits}' {{mcp_url}}", *SCOPE, *options).status == 0


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("no-such-agent {mcp_url}", "no program to run named 'no-such-agent'"),
        ("", "no program"),
        ("sh {prompt}", "{mcp_url} or {mcp_config}"),
        ("sh '{mcp_url}", "No closing quotation"),
    ],
)
def test_a_bad_command_is_refused_before_anything_is_stored(cli, command, complaint):
    assert complaint in cli("run", f"command:{command}", *SCOPE).complaint
    assert not Path("run").exists()


def test_the_example_reaches_an_agent_behind_http(cli, monkeypatch):
    _, script = asks_then_obeys()
    sessions = {}

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            calls, reply = next(sessions.setdefault(given["session"], iter(script)))
            for name, arguments in calls:
                mcp_program.call(given["mcp_url"], name, arguments)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"reply": reply}).encode())

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    example = shlex.quote(str(Path(__file__).parents[2] / "examples/agents/over_http.py"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as service:
        threading.Thread(target=service.serve_forever, daemon=True).start()
        words = f"http://127.0.0.1:{service.server_port}/chat {{session}} {{mcp_url}} {{message}}"
        cli("run", f"command:{PYTHON} {example} {words}", *SCOPE, "--arm=ask")
        service.shutdown()
    assert episodes("run")[0]["verdict"]["correct"]
