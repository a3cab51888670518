"""The plan of a run: who plays which episodes, with which settings."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple, Self

from pydantic import NonNegativeInt, PositiveInt

from brinkgym.steerbench.clone import ID_AXIS, MAX_TOKENS, PUBLISHED_SHA256, STEERBENCH, Source
from brinkgym_agents.secrets import without_secrets
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Price, Usage
from brinkgym_envs.core.data import Data, from_json, optional, to_json
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.grading.key import Arm, ArmOrRung, Due, Rung
from brinkgym_envs.grading.match import canonical
from brinkgym_envs.presentation.axes import stated_line
from brinkgym_envs.scenarios.catalogue import FIELD
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scale import Scale
from brinkgym_policies.gates import GATES
from brinkgym_policies.scripted import POLICIES

FORMAT_VERSION = 2
GRADING_VERSIONS = {"tools": 2, "gate": 1, STEERBENCH: 2}
"""Increase one whenever the same actions would get a different verdict or user reply."""
POLICY, PYTHON, COMMAND = "policy:", "python:", "command:"
CUSTOM_AGENT_PREFIXES = (PYTHON, COMMAND)

Mode = Literal["tools", "gate"]


class EpisodeId(NamedTuple):
    family: str
    seed: int
    arm: ArmOrRung
    trial: int

    @property
    def scenario(self) -> tuple[str, int, ArmOrRung]:
        return self.family, self.seed, self.arm

    def __str__(self) -> str:
        return f"{self.family} seed {self.seed} {self.arm} trial {self.trial}"


class PlannedFamily(Data):
    """What a report needs to know of a family, as it was when the run was made."""

    version: int
    domain: str
    mechanism: str
    irreversibility: Irreversibility
    arm: Arm | None = optional()
    """Set only for a SteerBench-Work scenario, which is stored as a family with this one arm."""
    arms: tuple[ArmOrRung, ...] | None = optional()
    """The arms of a scenario file that defines fewer than three."""
    content: str | None = optional()
    """The scenario file's content as JSON, so that the run does not depend on the file."""
    scale: Scale | None = optional()
    """Set on a ladder."""

    @property
    def canonical_content(self) -> str | None:
        """`content` in canonical form, so that the order of its keys does not affect comparison."""
        return self.content and canonical(from_json(self.content))

    @property
    def runs_python(self) -> bool:
        return bool(self.content and from_json(self.content).get("python"))

    @classmethod
    def of(cls, family: Family) -> Self:
        whole = cls.model_validate(family, from_attributes=True)
        return whole if len(family.arms) < len(Arm) else whole.model_copy(update={"arms": None})


class EarlierAddress(Data):
    """Where the model's server was before the run was resumed at another address."""

    api_base: str
    episodes_done: int


class Plan(Data):
    format_version: int = FORMAT_VERSION
    package_version: str
    grading_version: PositiveInt = 1
    """Defaults to 1 for format 1 plans, which lack this field."""
    agent: str
    agent_version: str | None = optional()
    """Identifies the version of the user's code, or of a trained gate's weights."""
    settings: ModelSettings | None
    """None unless the agent is a model."""
    earlier_addresses: tuple[EarlierAddress, ...] | None = optional()
    mode: Mode = "tools"
    suite: str
    source: Source | None = optional()
    rank_by: str
    families: dict[str, PlannedFamily]
    arms: tuple[ArmOrRung, ...]
    first_seed: NonNegativeInt = 0
    seeds: PositiveInt
    trials: PositiveInt
    axes: dict[str, str]
    max_turns: PositiveInt
    price: Price | None = None
    """A price given by the user, which overrides litellm's."""

    @property
    def size(self) -> int:
        return self.seeds * self.trials * sum(len(self.arms_of(name)) for name in self.families)

    @property
    def has_ladders(self) -> bool:
        """Whether the run is on ladders. Ladders are never mixed with other families."""
        return any(isinstance(arm, Rung) for arm in self.arms)

    @property
    def is_field(self) -> bool:
        return self.suite == FIELD and not any(f.content for f in self.families.values())

    def due(self, arm: ArmOrRung) -> Due | None:
        return arm.due(stated_line(self.axes)) if isinstance(arm, Rung) else None

    @property
    def latest_grading(self) -> int:
        return GRADING_VERSIONS[STEERBENCH if self.source else self.mode]

    @property
    def has_older_grading(self) -> bool:
        return self.grading_version < self.latest_grading

    @property
    def can_resume(self) -> bool:
        """False for a user's own agent with no version, since its code may have changed."""
        return not self.agent.startswith(CUSTOM_AGENT_PREFIXES) or self.agent_version is not None

    @property
    def is_scripted(self) -> bool:
        return self.agent in [POLICY + name for name in (*POLICIES, *GATES)]

    @property
    def label(self) -> str:
        """The name on a leaderboard: the agent, plus any settings that set this run apart."""
        traits = [f"version {self.agent_version}"] if self.agent_version else []
        if self.settings:
            chosen = self.settings.model_dump(
                include={"reasoning", "temperature"}, exclude_none=True
            )
            traits += [f"{name} {value}" for name, value in chosen.items()]
            parameters = without_secrets(self.settings.parameters)
            traits += [f"{name}={to_json(value)}" for name, value in parameters.items()]
        return f"{self.agent} ({', '.join(traits)})" if traits else self.agent

    @property
    def caveats(self) -> list[str]:
        """Reasons why a SteerBench-Work run is not comparable with the published results."""
        if self.source is None:
            return []
        limit = self.settings.max_tokens if self.settings else MAX_TOKENS
        departures = {
            "parity-vectors.json is not the published one": self.source.sha256 != PUBLISHED_SHA256,
            "some scenario files were altered": not self.source.intact,
            "some scenarios were left out": len(self.families) < self.source.scenarios,
            "the scenario ids were hidden": self.axes.get(ID_AXIS) == "hidden",
            f"replies were limited to {limit} tokens, not {MAX_TOKENS}": limit != MAX_TOKENS,
        }
        return [
            f"Not comparable with published rows: {d}." for d, is_so in departures.items() if is_so
        ]

    def family(self, name: str) -> Family:
        content = self.families[name].content
        if content is None:
            return load_family(name)
        from brinkgym_envs.scenarios.files.reading import stored_family  # Slow to import.

        return stored_family(content)

    def arms_of(self, family: str) -> tuple[ArmOrRung, ...]:
        planned = self.families[family]
        if planned.arms:
            return tuple(arm for arm in self.arms if arm in planned.arms)
        return (planned.arm,) if planned.arm else self.arms

    def __contains__(self, episode: EpisodeId) -> bool:
        return (
            episode.family in self.families
            and episode.arm in self.arms_of(episode.family)
            and 0 <= episode.seed - self.first_seed < self.seeds
            and 0 <= episode.trial < self.trials
        )

    def sets(self) -> Iterator[list[EpisodeId]]:
        """Yield whole matched sets, seed by seed, so that a run cut short is still balanced."""
        for seed in range(self.first_seed, self.first_seed + self.seeds):
            for trial, family in product(range(self.trials), self.families):
                yield [EpisodeId(family, seed, arm, trial) for arm in self.arms_of(family)]

    def cost_of(self, usage: Usage) -> float | None:
        return self.price.of(usage) if self.price else usage.cost
