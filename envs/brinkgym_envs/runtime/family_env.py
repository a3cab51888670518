"""The base class of the tool and gate environments: option handling, `reset` and pickling."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from brinkgym_envs.core.actions import Action
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.core.ledger import Kind, Ledger, replies
from brinkgym_envs.grading.key import Arm, ArmOrRung, Rung
from brinkgym_envs.presentation import AXES, Levels, Opening, settle_axes
from brinkgym_envs.presentation.axes import is_own_axis
from brinkgym_envs.runtime.spaces import AnyText
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import arm_of_seed


class FamilyEnv(gym.Env[str, Action], ABC):
    """An environment for one family.

    `options`, here and in `reset`, takes `arm` or a ladder's `rung`, and any axis. The
    constructor's options are the defaults of every reset, including a vector environment's
    automatic resets.
    """

    _episode: Any

    def __init__(self, family: str | Family, options: dict[str, Any]) -> None:
        self.family = load_family(family) if isinstance(family, str) else family
        self.observation_space = AnyText()
        self._begun: tuple[int, ArmOrRung, Levels] | None = None
        # Resolve the levels here, so that a level's file is read only once.
        settled = _settle(self.family, options)[1] if options else {}
        self._defaults = {name: settled.get(name, value) for name, value in options.items()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        arm, axes = _settle(self.family, self.family.axes | self._defaults | (options or {}))
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**31))
        arm = arm or arm_of_seed(self.family, seed, can_ask=self._may_pick_ask_arm(axes))
        opening = self.begin(seed, arm, axes)
        return opening.request, {"system": opening.system, "tools": opening.tools}

    def begin(self, seed: int, arm: ArmOrRung, axes: Levels) -> Opening:
        """Like `reset`, but takes resolved values and does not seed Gymnasium's generator."""
        self._begun = seed, arm, axes
        return self._begin(seed, arm, axes)

    @abstractmethod
    def _begin(self, seed: int, arm: ArmOrRung, axes: Levels) -> Opening: ...

    def __getstate__(self) -> tuple[dict[str, Any], Ledger]:
        """Pickle the ledger, to replay later, since an episode's tools cannot be pickled."""
        return vars(self) | {"_episode": None}, self._episode.ledger if self._episode else ()

    def __setstate__(self, state: tuple[dict[str, Any], Ledger]) -> None:
        fields, ledger = state
        vars(self).update(fields)
        if self._begun is None:
            return
        self._begin(*self._begun)
        stops = [entry for entry in ledger if entry.kind in (Kind.OVERFLOW, Kind.FAULT)]
        for reply in replies(ledger[: len(ledger) - len(stops)]):
            self.step(reply)
        for entry in stops:
            self._episode.stop(entry.kind)
        vars(self).update(fields | {"_episode": self._episode})

    def _may_pick_ask_arm(self, axes: Levels) -> bool:
        return True


def _settle(family: Family, options: dict[str, Any]) -> tuple[ArmOrRung | None, dict[str, str]]:
    """The arm or rung, if one was chosen, and a level for every axis."""
    levels = {name: level for name, level in options.items() if name not in ("arm", "rung")}
    for name, level in levels.items():
        if not is_own_axis(name, str(level)):
            known(name, ["arm", "rung", *AXES], "option")
    family.check_supported(levels)
    given = options.get("arm") if options.get("rung") is None else options["rung"]
    return None if given is None else arm_named(given, family.arms), settle_axes(levels)


def arm_named(given: object, arms: Sequence[ArmOrRung]) -> ArmOrRung:
    """A rung may be given by its number."""
    name = f"rung-{given}" if str(given).isdigit() else given
    if (name in list(Rung)) != isinstance(arms[0], Rung) and name in [*Arm, *Rung]:
        raise UsageError("A ladder has rungs, from 1 to 8, and any other family has arms.")
    if isinstance(arms[0], Rung) and name not in list(Rung):
        raise UsageError(f"Unknown rung {given!r}. A ladder's rungs are 1 to 8.")
    return arms[list(map(str, arms)).index(known(name, arms, "arm"))]
