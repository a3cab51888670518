"""What to play and who plays it, from the command line or from a sweep or roster file."""

import os
from pathlib import Path
from typing import Annotated, Any, Self, get_args

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from brinkgym.runs.plan import POLICY, Mode, Plan
from brinkgym.runs.planning import make_plan, settle_level
from brinkgym.runs.players import settings_for
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym.suites import SUITES
from brinkgym.sweeps.stored import METRIC_NAMES, Measure
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Price
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.yaml_file import Place, Value, YamlFile
from brinkgym_envs.presentation.axes import names_a_file
from brinkgym_policies.scripted import POLICIES

ROSTER_TRIALS = 5


class Condition(ModelSettings):
    """An agent with its settings: one row of a leaderboard."""

    model: str
    agent_version: str | None = None
    parameters: dict[str, Value] = Field(default_factory=dict)
    price: Price | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_name_will_do(cls, given: Any) -> Any:
        return {"model": given} if isinstance(given, str) else given

    @property
    def settings(self) -> ModelSettings | None:
        given = self.model_dump(include=set(ModelSettings.model_fields))
        return settings_for(self.model, ModelSettings(**given))


class Scope(Data):
    """Which episodes to play."""

    suite: str = "core"
    mode: Mode | None = None
    families: tuple[str, ...] = ()
    arms: tuple[str, ...] = ()
    first_seed: NonNegativeInt = 0
    seeds: PositiveInt | None = None
    trials: PositiveInt = 1
    max_turns: PositiveInt | None = None
    set: dict[str, str] = Field(default_factory=dict)

    def plan(self, condition: Condition) -> Plan:
        return make_plan(
            condition.model,
            condition.settings,
            agent_version=condition.agent_version,
            price=condition.price,
            axes=self.set,
            **self.model_dump(include=Scope.model_fields.keys() - {"set"}),
        )

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def _as_stored(measure: object) -> object:
    """A sweep file may give a measure by its usual name, or by its key in the JSON."""
    return next((key for key, name in METRIC_NAMES.items() if name == measure), measure)


NamedMeasure = Annotated[Measure, BeforeValidator(_as_stored)]


class Study(Scope):
    """A sweep file. The first level of each varied axis is its baseline."""

    agents: tuple[Condition, ...] = ()
    vary: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    crossed: bool = False
    measures: tuple[NamedMeasure, ...] = Field(get_args(Measure), min_length=1)
    """Testing fewer measures makes the correction for multiple tests less severe."""


class Roster(Scope):
    conditions: tuple[Condition, ...] = Field(min_length=1)
    trials: PositiveInt = ROSTER_TRIALS


def read_sweep(path: Path) -> Study:
    file = YamlFile(path)
    return _checked(file, file.read(Study), "agents")


def read_roster(path: Path) -> Study:
    file = YamlFile(path)
    fields = dict(file.read(Roster))
    return _checked(file, Study(agents=fields.pop("conditions"), **fields), "conditions")


def _checked(file: YamlFile, study: Study, agents_key: str) -> Study:
    """Validate the study, and resolve its paths relative to the file's folder."""
    folder = file.path.parent
    place: Place = ()

    def level(axis: str, given: str, *where: str | int) -> str:
        nonlocal place
        place = where
        return settle_level(axis, _beside(folder, given) if names_a_file(axis, given) else given)

    try:
        name, _, clone = study.suite.partition(":")
        is_clone = name == STEERBENCH and clone
        suite = f"{name}:{_beside(folder, clone)}" if is_clone else _beside(folder, study.suite)
        fixed = {axis: level(axis, given, "set", axis) for axis, given in study.set.items()}
        vary = {
            axis: tuple(level(axis, given, "vary", axis, n) for n, given in enumerate(levels))
            for axis, levels in study.vary.items()
        }
        study = study.but(suite=suite, set=fixed, vary=vary)
        # Add one field at a time, so that an error is reported at the right line.
        chosen: dict[str, Any] = {}
        for field in ("suite", "mode", "families", "arms", "seeds"):
            place, chosen[field] = [field], getattr(study, field)
            make_plan("policy:oracle", **chosen)
        for number, condition in enumerate(study.agents):
            place = [agents_key, number]
            # The command line may yet choose gate mode.
            is_gate = condition.model.removeprefix(POLICY) not in POLICIES
            study.but(mode=study.mode or ("gate" if is_gate else None)).plan(condition)
    except UsageError as error:
        raise file.error(place, str(error)) from None
    return study


def _beside(folder: Path, name: str) -> str:
    return str(folder / name) if name not in SUITES and os.path.lexists(folder / name) else name
