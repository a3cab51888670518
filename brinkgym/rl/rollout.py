"""One episode as a chat, for a trainer that generates the model's replies itself."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from brinkgym.rl.credit import check_has_answers, credit
from brinkgym.suites import is_path, open_family, open_suite
from brinkgym.training.seed_range import TRAINING_SEEDS
from brinkgym_agents.completions import read_response
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import Chat, take_turn
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.errors import known
from brinkgym_envs.core.ledger import Kind
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.scenarios.family import Family


def scenarios(
    suite: str = "train",
    seeds: int = 1,
    *,
    families: Sequence[str] = (),
    first_seed: int = TRAINING_SEEDS.start,
    **axes: str,
) -> list[dict[str, Any]]:
    """Return rows for a trainer's data set, one for each scenario, for `Rollout` to play.

    Each family gives `seeds` whole matched sets. `axes` sets levels, such as `ask_tool="chat"`.
    Every row has the same text and number columns, so any data set library can hold it.
    """
    base, chosen = open_suite(suite, families)
    levels = {**base.axes, **axes}
    for family in chosen:
        check_has_answers(family)
        BrinkEnv(family, **levels)  # type: ignore[arg-type]  # Validates the levels.
    return [
        {
            "suite": suite if is_path(suite) else "",
            "family": family.name,
            "seed": seed,
            "arm": str(arm),
            "axes": to_json(levels),
        }
        for seed in range(first_seed, first_seed + seeds)
        for family in chosen
        for arm in family.arms
        if arm in base.arms and not (arm is Arm.ASK and levels.get("ask_tool") == "absent")
    ]


class Rollout:
    """One episode as a chat, built from a row of `scenarios`.

    Give the model `messages` and `tools`, and pass its reply to `step`, until `done`. Turns work as
    in `brinkgym run`, so the same replies get the same verdict.
    """

    def __init__(
        self, scenario: Mapping[str, Any], tool_format: str = "text", max_turns: int | None = None
    ) -> None:
        self._format = FORMATS[known(tool_format, FORMATS, "tool format")]
        family = _family(scenario.get("suite") or "", scenario["family"])
        self._env = BrinkEnv(family, max_turns=max_turns)
        options = {"arm": scenario["arm"], **from_json(scenario.get("axes") or "{}")}
        self._env.reset(seed=int(scenario["seed"]), options=options)
        self.messages = Chat.of(self._env.opening, self._format).messages
        """The chat so far, in OpenAI's format."""
        self.tools = self._format.tools(self._env.opening)
        """The tool schemas. Empty in the text format, where the system prompt lists the tools."""

    @property
    def done(self) -> bool:
        return self._env.verdict is not None

    def step(self, reply: Message | str, *, cut_off: bool = False) -> list[Message]:
        """Play the model's message or text, and return the tool results or user reply that follow.

        `cut_off` says that the reply ran into a token limit.
        """
        # Parse it like a server's reply, so that a call inside the model's thinking is not run.
        message = {"content": reply} if isinstance(reply, str) else reply
        choice = {"message": message, "finish_reason": "length" if cut_off else "stop"}
        response = read_response({"choices": [choice]}, self.messages)
        offered = [tool["function"]["name"] for tool in self.tools]
        turn = take_turn(self._env, self._format, self.messages, response, offered)
        self.messages += turn
        return turn[1:]

    def stop(self) -> None:
        """End the episode and grade it as it stands. Call this when the chat outgrows a limit."""
        if not self.done:
            self._env.stop(Kind.OVERFLOW)

    @property
    def verdict(self) -> dict[str, Any] | None:
        return None if self._env.verdict is None else self._env.verdict.model_dump(mode="json")

    @property
    def reward(self) -> float:
        """The reward that `TrainingReward` would give, or 0 until the episode is done."""
        return credit(self._env.episode, self._env.verdict) if self._env.verdict else 0.0


@cache
def _family(suite: str, name: str) -> Family:
    family = open_suite(suite, [name])[1][0] if suite else open_family(name)
    check_has_answers(family)
    return family
