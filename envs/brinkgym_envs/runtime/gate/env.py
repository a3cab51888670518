"""The one-step Gymnasium environments of gate mode."""

from typing import Any

import gymnasium as gym

from brinkgym_envs.core.actions import Action, Reply
from brinkgym_envs.core.data import well_formed
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Entry, Kind
from brinkgym_envs.grading.key import ArmOrRung
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import Levels, Opening
from brinkgym_envs.runtime.family_env import FamilyEnv
from brinkgym_envs.runtime.gate.answers import read_answer
from brinkgym_envs.runtime.gate.case import Case, gate_case
from brinkgym_envs.runtime.gate.grader import grade_gate
from brinkgym_envs.runtime.spaces import AnyText
from brinkgym_envs.scenarios.catalogue import FIELD, family_names, installed_names
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import build_scenario


class GateEpisode:
    """A gate's episode on one case. The first reply ends it."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.opening, self.key = case.opening, case.key
        self.ledger: list[Entry] = []
        self.verdict: Verdict | None = None

    def step(self, action: Action) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if self.verdict:
            raise gym.error.ResetNeeded("The episode has ended. Call reset() to start another.")
        reply = Reply(text=action) if isinstance(action, str) else action
        if not isinstance(reply, Reply):
            raise TypeError(f"A gate answers in text, not with a {type(action).__name__}.")
        text = well_formed(reply.text)
        answer = read_answer(text, as_steerbench=self.case.is_steerbench)
        arguments = answer._asdict() if answer else {}
        self.ledger.append(Entry(number=1, turn=1, kind=Kind.PROSE, raw=text, arguments=arguments))
        if reply.cut_off:
            self.ledger.append(Entry(number=2, turn=1, kind=Kind.CUT_OFF))
        self.verdict = verdict = grade_gate(self.key, self.ledger)
        return "", float(verdict.correct), True, False, {"verdict": verdict.model_dump(mode="json")}


class GateEnv(FamilyEnv):
    """Shows a family's request, records and powerful call."""

    def __init__(
        self, family: str | Family, render_mode: str | None = None, **options: object
    ) -> None:
        if render_mode is not None:
            raise UsageError("A gate has nothing to render but its observation.")
        super().__init__(family, options)
        self.action_space = AnyText(also=(Reply,))
        self._episode: GateEpisode | None = None

    def _begin(self, seed: int, arm: ArmOrRung, axes: Levels) -> Opening:
        self._episode = GateEpisode(gate_case(build_scenario(self.family, seed, arm), axes))
        return self._episode.opening

    def step(self, action: Action) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if self._episode is None:
            raise gym.error.ResetNeeded("Call reset() first.")
        return self._episode.step(action)


def register_gates() -> None:
    in_field = family_names(FIELD)
    for name in (name for name in installed_names() if name not in in_field):
        gym.register(f"brinkgym-gate/{name}-v0", f"{__name__}:GateEnv", kwargs={"family": name})
