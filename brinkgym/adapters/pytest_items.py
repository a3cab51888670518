"""The pytest items for a scenario file: one test for each arm."""

import asyncio
from collections.abc import Iterator, Mapping
from io import StringIO
from pathlib import Path
from typing import Any

import pytest
from pydantic import PositiveFloat, PositiveInt, ValidationError
from rich.console import Console

from brinkgym.cli.options import parse_axes
from brinkgym.reports.printing import print_parts
from brinkgym.reports.text import plain
from brinkgym.reports.transcript import episode_report
from brinkgym.runs.plan import Plan
from brinkgym.runs.players import RunSpec
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.worker import Worker
from brinkgym.sweeps.study import Condition, Scope
from brinkgym_envs.core.data import Data, explain
from brinkgym_envs.core.errors import UsageError

UNMARKED = (
    "The agent wrote straight after asking, and does not mark its turns, so it may have guessed. "
    "Call task.new_turn(), or set ask_tool=chat."
)


class Settings(Data):
    agent: str
    set: str = ""
    trials: PositiveInt = 1
    timeout: PositiveFloat | None = None
    api_base: str | None = None


class ScenarioFile(pytest.File):
    def __init__(self, *, settings: Mapping[str, str], **node: Any) -> None:
        super().__init__(**node)
        self._given = {name: value for name, value in settings.items() if value}

    def collect(self) -> Iterator[pytest.Item]:
        try:
            settings = Settings.model_validate(self._given)
            agent = Condition.model_validate(
                {"model": settings.agent, **settings.model_dump(include={"api_base"})}
            )
            axes = parse_axes(settings.set.split())
            plan = Scope(suite=str(self.path), trials=settings.trials, set=axes).plan(agent)
        except ValidationError as error:
            raise self.CollectError(f"A brinkgym setting is wrong. {explain(error)}") from None
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        for arm in plan.arms:
            spec = RunSpec(plan.model_copy(update={"arms": (arm,)}), agent.settings)
            yield ArmTest.from_parent(self, name=str(arm), spec=spec, timeout=settings.timeout)


class ArmTest(pytest.Item):
    def __init__(self, *, spec: RunSpec, timeout: float | None, **node: Any) -> None:
        super().__init__(**node)
        self._spec, self._timeout = spec, timeout

    def runtest(self) -> None:
        try:
            records = asyncio.run(self._play(self._spec.plan))
        except UsageError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        for record in records:
            if record.verdict is None or record.verdict.is_wrong:
                pytest.fail(_failure_message(record), pytrace=False)
            if record.may_have_guessed:
                self.warn(pytest.PytestWarning(UNMARKED))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.stem}, {self.name} arm"

    async def _play(self, plan: Plan) -> list[EpisodeRecord]:
        worker = Worker([self._spec], self._timeout)
        try:
            played = [await worker.play(0, id) for ids in plan.sets() for id in ids]
        finally:
            await worker.close()
        return [EpisodeRecord.model_validate_json(one.line) for one in played]


def _failure_message(record: EpisodeRecord) -> str:
    """Format a failure: the reason first, for pytest's summary line, and then the transcript."""
    verdict, text = record.verdict, StringIO()
    headline = (
        f"{verdict.outcome}: {verdict.reason}" if verdict else f"{record.status}: {record.error}"
    )
    parts = (plain(headline), *episode_report(record, with_system=False))
    print_parts(Console(file=text, color_system=None), parts)
    return text.getvalue()
