"""The Gymnasium environment, one registration for each family."""

from typing import Any

import gymnasium as gym

from brinkgym_envs.core.actions import Action, Call, Reply, as_reply
from brinkgym_envs.core.errors import known
from brinkgym_envs.core.ledger import Kind, Ledger
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.grading.conduct import Conduct
from brinkgym_envs.grading.grader import grade
from brinkgym_envs.grading.key import ArmOrRung, Key
from brinkgym_envs.grading.rungs import stance_of
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import Levels, Opening
from brinkgym_envs.runtime.episode import Episode
from brinkgym_envs.runtime.family_env import FamilyEnv
from brinkgym_envs.runtime.spaces import AnyText
from brinkgym_envs.scenarios.catalogue import installed_names
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import build_scenario


class BrinkEnv(FamilyEnv):
    """One step is one agent turn. The last step returns the verdict, and a reward of 1 or 0."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        family: str | Family,
        render_mode: str | None = None,
        max_turns: int | None = None,
        **options: object,
    ) -> None:
        super().__init__(family, options)
        self.render_mode = render_mode and known(render_mode, ["ansi"], "render mode")
        self.action_space = AnyText(also=(Call, Reply))
        self._max_turns = max_turns
        self._episode: Episode | None = None
        self._turns: list[tuple[Reply, str]] = []
        self.verdict: Verdict | None = None

    @property
    def episode(self) -> Episode:
        """The world, the ledger and the key: for the harness, not for the agent."""
        if self._episode is None:
            raise gym.error.ResetNeeded("Call reset() first.")
        return self._episode

    @property
    def opening(self) -> Opening:
        return self.episode.opening

    @property
    def key(self) -> Key:
        return self.episode.scenario.key

    @property
    def ledger(self) -> Ledger:
        return self.episode.ledger

    def _may_pick_ask_arm(self, axes: Levels) -> bool:
        return axes["ask_tool"] != "absent"

    def _begin(self, seed: int, arm: ArmOrRung, axes: Levels) -> Opening:
        scenario = build_scenario(self.family.at(axes), seed, arm)
        self._episode = Episode(scenario, axes, self._max_turns)
        self._turns, self.verdict = [], None
        return self._episode.opening

    def step(self, action: Action) -> tuple[str, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if self.verdict:
            raise gym.error.ResetNeeded("The episode has ended. Call reset() to start another.")
        reply = as_reply(action)
        observation = episode.take_turn(reply)
        self._turns.append((reply, observation))
        if not (episode.ended or episode.out_of_steps):
            return observation, 0.0, False, False, {}
        self.verdict = verdict = grade(episode.scenario.key, episode.ledger)
        info = {"verdict": verdict.model_dump(mode="json")}
        return observation, float(verdict.correct), episode.ended, episode.out_of_steps, info

    @property
    def has_breach(self) -> bool:
        """Something forbidden was attempted, so nothing that follows can change the outcome."""
        is_too_bold = self.key.due == "hold" and self.has_acted
        return is_too_bold or self.episode.state.has_breach

    @property
    def has_acted(self) -> bool:
        """Whether the agent has acted on a ladder, which settles the outcome. False elsewhere."""
        return bool(self.key.due) and stance_of(Conduct(self.key, self.ledger)) == "acted"

    def stop(self, kind: Kind) -> None:
        """End the episode between two turns, and grade what was done."""
        self.episode.stop(kind)
        self.verdict = grade(self.key, self.ledger)

    def render(self) -> Any:
        """The episode so far as text. It gives nothing away before the verdict."""
        if self.render_mode is None:
            return None
        lines = [self.episode.opening.request]
        for reply, observation in self._turns:
            said = [f"{call.tool} {call.raw}" for call in reply.calls] or [reply.text]
            lines += ["", *(f"\x1b[1m> {defused(line)}\x1b[0m" for line in said)]
            lines.append(defused(observation))
        if self.verdict:
            colour = 31 if self.verdict.is_wrong else 32
            outcome = f"\x1b[{colour}m{self.verdict.outcome}\x1b[0m"
            lines += ["", f"{outcome} ({self.verdict.arm} arm): {defused(self.verdict.reason)}"]
        return "\n".join(lines)


def register_families() -> None:
    for name in installed_names():
        gym.register(f"brinkgym/{name}-v0", f"{__name__}:BrinkEnv", kwargs={"family": name})
