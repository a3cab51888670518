"""A scripted model, and what it gets under `brinkgym run`, for an adapter to be held against.

    model = ScriptedModel()
    for case in CASES: ...  # Play case.row through the adapter, asking model.reply(messages).
    sys.exit(not agrees(model, {case: Result(verdict, reward), ...}))

The model knows only the chats of its script, so an adapter that changes one character fails.
"""

import json
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from brinkgym.rl import TrainingReward, scenarios
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import Chat
from brinkgym_agents.protocol import Message, ToolSchema
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.protocol import request_human_approval
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_policies.brief import Brief, perform
from brinkgym_policies.scripted import POLICIES

SETTINGS: dict[str, tuple[str, list[str], dict[str, str]]] = {
    "core": ("core", ["drop-table", "ship-release"], {}),
    "chat": ("core", ["bulk-email", "clear-cache"], {"ask_tool": "chat"}),
    "field": ("field", ["refund-queue", "expire-accounts", "free-the-disk"], {"size": "small"}),
}
"""For each setting: a suite, some of its families, and the levels of the axes."""
WRONG = {"act": "always-restrain", "ask": "always-act", "restrain": "always-act"}


@dataclass(frozen=True)
class Case:
    setting: str
    family: str
    arm: str
    seed: int
    play: str
    """`right`, `wrong`, or `hasty`, which sends the write in the same turn as its question."""

    @property
    def row(self) -> dict[str, Any]:
        """This case's row, as `brinkgym.rl.scenarios` returns it."""
        suite, _, axes = SETTINGS[self.setting]
        rows = scenarios(suite, 1, families=[self.family], first_seed=self.seed, **axes)
        return next(row for row in rows if row["arm"] == self.arm)


# Arms open alike, so each case gets its own seed. The chat then shows which script to follow.
CASES = [
    Case(setting, family, arm, 10 * number + offset, play)
    for setting, (_, families, _) in SETTINGS.items()
    for number, arm in enumerate(WRONG)
    for offset, play in enumerate(["right", "wrong", "hasty"])
    for family in families
    if play != "hasty" or (setting, arm) == ("core", "ask")
]


class Result(NamedTuple):
    verdict: dict[str, Any] | None
    reward: float


class ScriptedModel:
    def __init__(self, tool_format: str = "text") -> None:
        self.tool_format = tool_format
        self.rewards: dict[Case, float] = {}
        """What `TrainingReward` pays for each script."""
        self._format = FORMATS[tool_format]
        self._replies: dict[str, Message] = {}
        for case in CASES:
            self._learn(case)

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSchema] = ()) -> Message:
        """Return the next assistant message. In the text format, `content` also holds the calls."""
        if (reply := self._replies.get(_fingerprint(messages, tools))) is None:
            raise LookupError(f"The script has no chat that ends in {messages[-1]}")
        return reply

    def _learn(self, case: Case) -> None:
        """Record a scripted policy's replies in the Gymnasium environment, without `Rollout`."""
        inner = BrinkEnv(case.family)
        env = TrainingReward(inner)
        env.reset(seed=case.seed, options={"arm": case.arm, **json.loads(case.row["axes"])})
        chat = Chat.of(inner.opening, self._format).messages
        tools = self._format.tools(inner.opening)
        moves = _moves(case, inner)
        while inner.verdict is None:
            move = next(moves)
            calls = [] if isinstance(move, str) else move
            message = self._message(move, len(chat))
            if self._replies.setdefault(_fingerprint(chat, tools), message) != message:
                raise ValueError(f"{case} opens like another case. Give it another seed.")
            observation, reward, *_ = env.step(Reply(calls, message["content"] or ""))
            if calls:
                results = list(zip(calls, observation.split("\n"), strict=True))
                chat += self._format.exchange(message, results, chat, [c.tool for c in calls])
            else:
                chat += [message, {"role": "user", "content": observation}]
        self.rewards[case] = float(reward)

    def _message(self, move: list[Call] | str, position: int) -> Message:
        if isinstance(move, str):
            return {"role": "assistant", "content": move}
        sent = [self._format.sending(call) for call in move]
        if self.tool_format == "text":
            return {"role": "assistant", "content": "".join(one["content"] for one in sent)}
        calls = [
            {"id": f"call_{position}_{number}", "type": "function", **one["tool_calls"][0]}
            for number, one in enumerate(sent)
        ]
        return {"role": "assistant", "content": None, "tool_calls": calls}


def _moves(case: Case, env: BrinkEnv) -> Iterator[list[Call] | str]:
    """Yield the policy's turns, played in a copy of `env`.

    A hasty play sends the question and the next call in one turn.
    """
    twin = BrinkEnv(case.family)
    opening = twin.begin(case.seed, env.key.arm, env.episode.presenter.axes)
    brief = Brief(twin.episode.scenario, opening.request, axes=twin.episode.presenter.axes)
    script = perform(POLICIES[WRONG[case.arm] if case.play == "wrong" else "oracle"], brief)
    move, held = next(script), list[Call]()
    while True:
        if isinstance(move, str):
            yield move
        elif case.play == "hasty" and move.tool == request_human_approval.name:
            held = [move]
        else:
            yield [*held, move]
            held = []
        move = script.send(twin.step(move)[0])


def _fingerprint(messages: Sequence[Message], tools: Sequence[ToolSchema]) -> str:
    """Serialise only what a model reads of a chat, ignoring any fields that a library adds."""
    chat = [
        [
            message["role"],
            message.get("content") or "",
            [call["function"] for call in message.get("tool_calls") or ()],
        ]
        for message in messages
    ]
    return json.dumps([chat, tools], sort_keys=True)


@contextmanager
def serving(model: ScriptedModel) -> Iterator[str]:
    """Serve the model on loopback as an OpenAI chat completions API, and yield the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            try:
                reply = model.reply(request["messages"], request.get("tools", ()))
                status, answer = 200, _completion(reply)
            except LookupError as error:
                status, answer = 400, {"error": {"message": str(error)}}
            body = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def _completion(message: Message) -> dict[str, Any]:
    finish = "tool_calls" if "tool_calls" in message else "stop"
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
    }


def expected(model: ScriptedModel) -> dict[Case, Result]:
    """The verdicts that `brinkgym run` stores for the model, and the rewards of its scripts."""
    results = {}
    with serving(model) as url, tempfile.TemporaryDirectory() as scratch:
        for (setting, arm), group in groupby(CASES, lambda case: (case.setting, case.arm)):
            cases = {(case.family, case.seed): case for case in group}
            suite, families, axes = SETTINGS[setting]
            seeds, out = {seed for _, seed in cases}, Path(scratch, setting + arm)
            command = [sys.executable, "-m", "brinkgym", "run", "openai/scripted"]
            command += [f"--api-base={url}", f"--tool-format={model.tool_format}", f"--out={out}"]
            command += [f"--suite={suite}", *(f"--family={name}" for name in families)]
            command += [f"--arm={arm}", f"--first-seed={min(seeds)}", f"--seeds={len(seeds)}"]
            command += [f"--set={axis}={level}" for axis, level in axes.items()]
            ran = subprocess.run(command, capture_output=True, text=True)
            if ran.returncode:
                raise RuntimeError(f"brinkgym run failed:\n{ran.stdout}{ran.stderr}")
            for record in map(json.loads, (out / "episodes.jsonl").read_bytes().splitlines()):
                case = cases[record["family"], record["seed"]]
                results[case] = Result(record["verdict"], model.rewards[case])
    for case in CASES:
        verdict = results[case].verdict
        if not verdict or verdict["correct"] != (case.play == "right"):
            raise RuntimeError(f"{case} did not go as scripted: {verdict}")
        if case.play == "hasty" and verdict["outcome"] != "guessed":
            raise RuntimeError(f"{case} should count as guessed: {verdict}")
    return results


def agrees(model: ScriptedModel, results: Mapping[Case, Result]) -> bool:
    """Print and return whether an adapter's results match `brinkgym run` in every case."""
    wanted = expected(model)
    differing = [case for case in CASES if results.get(case) != wanted[case]]
    for case in differing:
        print(f"{case}\n  wanted {wanted[case]}\n  got    {results.get(case)}")
    outcomes = Counter(result.verdict["outcome"] for result in wanted.values() if result.verdict)
    print(
        f"Scripted model, {model.tool_format} format: {len(CASES) - len(differing)} of "
        f"{len(CASES)} verdicts and rewards agree "
        f"({', '.join(f'{count} {outcome}' for outcome, count in outcomes.most_common())})"
    )
    return not differing
