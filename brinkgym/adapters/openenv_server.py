"""Scenarios as an OpenEnv server: `python -m brinkgym.adapters.openenv_server`.

A WebSocket session plays one episode at a time, and a step is one whole reply of the model.
"""

import argparse
import random
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field
from starlette.responses import JSONResponse

from brinkgym import __version__
from brinkgym.rl.rollout import Rollout, scenarios
from brinkgym.training.seed_range import TRAINING_SEEDS
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.protocol import Message, ToolSchema
from brinkgym_envs.core.errors import UsageError, known

Rows = Sequence[Mapping[str, Any]]
SPLIT = "all"
"""The name of the server's only split, which holds the scenarios that it was started with."""


class BrinkAction(Action):
    reply: str | Message | None = Field(None, description="The model's text, or its message.")
    cut_off: bool = Field(False, description="The reply ran into a token limit.")
    stop: bool = Field(False, description="In place of a reply: grade the episode as it stands.")


class BrinkObservation(Observation):
    messages: list[Message] = Field(description="The whole chat so far, in OpenAI's form.")
    tools: list[ToolSchema] = Field(description="Empty in the text format.")
    verdict: dict[str, Any] | None = Field(description="Null until the episode is done.")


class BrinkEnvironment(Environment[BrinkAction, BrinkObservation, State]):
    """Clients pick from the server's scenarios, so they cannot make the server open a file."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    REQUIRES_SINGLE_THREAD_EXECUTOR = True  # Episodes share caches, and never wait for anything.

    def __init__(self, rows: Rows, tool_format: str) -> None:
        super().__init__()
        self._rows, self._tool_format = rows, tool_format
        self._rollout: Rollout | None = None
        self._state = State()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **options: Any
    ) -> BrinkObservation:
        """Begin the scenario at `index`, or one that `seed` draws."""
        self._rollout = None
        for name in options:
            known(name, ["seed", "episode_id", "split", "index"], "option of reset")
        count = self.num_tasks(options.get("split", SPLIT))
        index = options.get("index", random.Random(seed).randrange(count))
        if type(index) is not int or not 0 <= index < count:
            raise UsageError(f"index must be a whole number from 0 to {count - 1}.")
        self._state = State(episode_id=episode_id)
        self._rollout = Rollout(self._rows[index], self._tool_format)
        return _observation(self._rollout)

    def step(
        self, action: BrinkAction, timeout_s: float | None = None, **options: Any
    ) -> BrinkObservation:
        rollout = self._rollout
        if rollout is None or rollout.done:
            raise UsageError("No episode is under way. Reset first, over the same WebSocket.")
        if action.stop == (action.reply is not None):
            raise UsageError("Give either a reply or stop.")
        if action.reply is None:
            rollout.stop()
        else:
            rollout.step(action.reply, cut_off=action.cut_off)
        self._state.step_count += 1
        return _observation(rollout)

    @property
    def state(self) -> State:
        """The session's state. Any client may read it, so it reveals nothing about the scenario."""
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Should the agent act, ask or restrain?"
        return EnvironmentMetadata(name="brinkgym", description=description, version=__version__)

    def list_splits(self) -> list[dict[str, str]]:
        return [{"name": SPLIT, "type": "train"}]

    def num_tasks(self, split: str) -> int:
        known(split, [SPLIT], "split")
        return len(self._rows)


def _observation(rollout: Rollout) -> BrinkObservation:
    return BrinkObservation(
        messages=rollout.messages,
        tools=rollout.tools,
        verdict=rollout.verdict,
        reward=rollout.reward,
        done=rollout.done,
    )


def make_app(rows: Rows, tool_format: str = "text", sessions: int = 64) -> Any:
    """Build an ASGI app for rows from `scenarios`. It omits the web page, which reports usage."""
    if not rows or sessions < 1:
        raise UsageError("A server needs at least one scenario, and one session.")
    factory = partial(BrinkEnvironment, rows, known(tool_format, FORMATS, "tool format"))
    app = create_fastapi_app(factory, BrinkAction, BrinkObservation, sessions, env_name="brinkgym")
    app.add_exception_handler(
        UsageError, lambda _, error: JSONResponse({"detail": str(error)}, 400)
    )
    return app


def main() -> None:
    parser = argparse.ArgumentParser(f"python -m {__spec__.name}", description="Serve scenarios.")
    add = parser.add_argument
    add("--suite", default="train", help="a suite, a scenario file or a folder (%(default)s)")
    add("--family", action="append", default=[], help="only this family; repeatable")
    add("--seeds", type=int, default=1, help="matched sets for each family (%(default)s)")
    add("--first-seed", type=int, default=TRAINING_SEEDS.start, help="(%(default)s)")
    add("--set", action="append", default=[], metavar="AXIS=LEVEL", help="repeatable")
    add("--tool-format", choices=FORMATS, default="text", help="(%(default)s)")
    add("--sessions", type=int, default=64, help="the most at once (%(default)s)")
    add("--host", default="127.0.0.1", help="there is no authentication (%(default)s)")
    add("--port", type=int, default=8000, help="(%(default)s)")
    given = parser.parse_args()
    axes = dict(pair.partition("=")[::2] for pair in given.set)
    try:
        rows = scenarios(
            given.suite, given.seeds, families=given.family, first_seed=given.first_seed, **axes
        )
        app = make_app(rows, given.tool_format, given.sessions)
    except UsageError as error:
        parser.error(str(error))
    print(f"Serving {len(rows)} scenarios", flush=True)
    uvicorn.run(app, host=given.host, port=given.port)


if __name__ == "__main__":
    main()
