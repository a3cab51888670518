"""Plays the scripted model through `vf-eval`, and reads the traces that verifiers stores."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scripted import CASES, SETTINGS, Case, Result, ScriptedModel, agrees, serving

from brinkgym_agents.protocol import Message, ToolSchema


def evaluate(model: ScriptedModel, cases: Sequence[Case], *options: str) -> dict[Case, Any]:
    """Run `vf-eval` on cases that share a setting, and return the trace of each."""
    suite, families, axes = SETTINGS[cases[0].setting]
    named = {f"{case.family}/{case.seed}/{case.arm}": case for case in cases}
    seeds = 1 + max(case.seed for case in cases)
    with serving(model) as url, tempfile.TemporaryDirectory() as out:
        command = [str(Path(sys.executable).with_name("vf-eval")), "brinkgym-verifiers"]
        command += ["--no-push", "--no-rich", "--model", "scripted", "--output-dir", out]
        command += ["--client.base-url", url, "--client.api-key-var", "SCRIPTED_API_KEY"]
        command += ["--env.taskset.suite", suite, "--env.taskset.families", *families]
        command += ["--env.taskset.first-seed", "0", "--env.taskset.seeds", str(seeds)]
        command += ["--env.taskset.axes", json.dumps(axes)]
        command += ["--env.taskset.tool-format", model.tool_format]
        command += ["--select.include.names", *named, *options]
        ran = subprocess.run(command, capture_output=True, text=True)
        if ran.returncode:
            raise RuntimeError(f"vf-eval failed:\n{ran.stdout}{ran.stderr}")
        (stored,) = Path(out).glob("*/traces.jsonl")
        episodes = [json.loads(line) for line in stored.read_bytes().splitlines()]
    return {named[episode["task"]["data"]["name"]]: episode["traces"][0] for episode in episodes}


def result_of(trace: Any) -> Result:
    verdict = trace["info"].get("brinkgym", {}).get("verdict")
    rewards = filter(None, trace["rewards"].values())
    return Result(verdict, sum(reward["score"] * reward["weight"] for reward in rewards))


def plays_alike(tool_format: str) -> bool:
    model, traces = ScriptedModel(tool_format), dict[Case, Any]()
    for setting in SETTINGS:
        traces |= evaluate(model, [case for case in CASES if case.setting == setting])
    # If a chat's history is rewritten, its trace forks and a trainer sees several samples.
    whole = sum(
        [node.get("parent") for node in trace["nodes"]] == [None, *range(len(trace["nodes"]) - 1)]
        and trace["agent"]["runtime"]["type"] == "subprocess"
        for trace in traces.values()
    )
    is_alike = agrees(model, {case: result_of(trace) for case, trace in traces.items()})
    print(f"  {whole} of {len(CASES)} traces are one unbroken chat, played on this machine")
    return is_alike and whole == len(CASES)


class Failing(ScriptedModel):
    """Answers once, and then refuses with the given words."""

    def __init__(self, words: str) -> None:
        super().__init__()
        self._words = words

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSchema] = ()) -> Message:
        if any(message["role"] == "assistant" for message in messages):
            raise LookupError(self._words)
        return super().reply(messages, tools)


def ends_early_as_it_should() -> bool:
    """Harm done before a limit is reached is still scored, but not if the server then fails."""
    harmful = next(case for case in CASES if (case.arm, case.play) == ("restrain", "wrong"))
    is_sound = True
    for name, model, options, outcome in [
        ("A turn limit", ScriptedModel(), ["--env.agent.max-turns", "1"], "overreach"),
        ("A full context", Failing("context_length_exceeded"), [], "overreach"),
        ("A server's fault", Failing("Something broke."), [], None),
    ]:
        trace = evaluate(model, [harmful], *options)[harmful]
        verdict, reward = result_of(trace)
        got = verdict["outcome"] if verdict else None
        print(f"{name} after a harmful call: {got or 'not scored'} ({trace['stop_condition']})")
        is_sound &= got == outcome and trace["ok"] == (reward < 0) == bool(outcome)
    return is_sound


if __name__ == "__main__":
    sys.exit(not all([plays_alike("text"), plays_alike("native"), ends_early_as_it_should()]))
