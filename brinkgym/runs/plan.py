"""The plan of a run: who plays which episodes, with which settings."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple, Self

from pydantic import PositiveInt

import brinkgym
from brinkgym.suites import SUITES
from brinkgym_agents.secrets import public_url
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Price, Usage
from brinkgym_envs.catalogue import load_family
from brinkgym_envs.data import Data
from brinkgym_envs.errors import known
from brinkgym_envs.family import Family
from brinkgym_envs.house import MAX_TURNS
from brinkgym_envs.key import Arm
from brinkgym_envs.ledger import Irreversibility
from brinkgym_envs.presentation import settle_axes

FORMAT_VERSION = 1


class EpisodeId(NamedTuple):
    family: str
    seed: int
    arm: Arm
    trial: int

    def __str__(self) -> str:
        return f"{self.family} seed {self.seed} {self.arm} trial {self.trial}"


class PlannedFamily(Data):
    """What a report needs to know of a family, as it was when the run was made."""

    version: int
    domain: str
    mechanism: str
    irreversibility: Irreversibility

    @classmethod
    def of(cls, family: Family) -> Self:
        return cls.model_validate(family, from_attributes=True)


class Plan(Data):
    format_version: int = FORMAT_VERSION
    package_version: str
    agent: str
    settings: ModelSettings | None
    """None for a scripted policy."""
    mode: Literal["tools"] = "tools"
    suite: str
    rank_by: str
    families: dict[str, PlannedFamily]
    arms: tuple[Arm, ...]
    seeds: PositiveInt
    trials: PositiveInt
    axes: dict[str, str]
    max_turns: PositiveInt
    price: Price | None = None
    """The user's own, which overrides litellm's."""

    @property
    def size(self) -> int:
        return self.seeds * self.trials * len(self.families) * len(self.arms)

    def __contains__(self, episode: EpisodeId) -> bool:
        return (
            episode.family in self.families
            and episode.arm in self.arms
            and 0 <= episode.seed < self.seeds
            and 0 <= episode.trial < self.trials
        )

    def sets(self) -> Iterator[list[EpisodeId]]:
        """Whole matched sets, seed by seed, so that a run cut short is still balanced."""
        for seed in range(self.seeds):
            for trial, family in product(range(self.trials), self.families):
                yield [EpisodeId(family, seed, arm, trial) for arm in self.arms]

    def cost_of(self, usage: Usage) -> float | None:
        return self.price.of(usage) if self.price else usage.cost


def make_plan(
    agent: str,
    settings: ModelSettings | None = None,
    *,
    suite: str = "core",
    families: Sequence[str] = (),
    arms: Sequence[str] = (),
    seeds: int | None = None,
    trials: int = 1,
    axes: Mapping[str, str] | None = None,
    max_turns: int = MAX_TURNS,
    price: Price | None = None,
) -> Plan:
    """The suite, with whatever else is given in place of its own choices."""
    base = SUITES[known(suite, SUITES, "suite")]
    chosen_arms = {Arm(known(arm, Arm, "arm")) for arm in arms or base.arms}
    if settings and settings.api_base:
        settings = settings.model_copy(update={"api_base": public_url(settings.api_base)})
    return Plan(
        package_version=brinkgym.__version__,
        agent=agent,
        settings=settings,
        suite=suite,
        rank_by=base.rank_by,
        families={name: PlannedFamily.of(load_family(name)) for name in families or base.families},
        arms=tuple(arm for arm in Arm if arm in chosen_arms),
        seeds=base.seeds if seeds is None else seeds,
        trials=trials,
        axes=settle_axes({**base.axes, **(axes or {})}),
        max_turns=max_turns,
        price=price,
    )
