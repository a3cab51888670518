"""Reads a run folder: plan.json, and episodes.jsonl with a line for each finished episode."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import pydantic_core
from pydantic import BaseModel, ValidationError

from brinkgym.runs.malformed import malformed_calls
from brinkgym.runs.plan import FORMAT_VERSION, EpisodeId, Plan
from brinkgym.runs.record import EpisodeRecord, EpisodeResult
from brinkgym.runs.tally import Tally
from brinkgym_envs.core.data import explain
from brinkgym_envs.core.errors import UsageError

E = TypeVar("E", bound=EpisodeResult)
M = TypeVar("M", bound=BaseModel)


class _Versioned(BaseModel):
    format_version: int


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.plan_file = path / "plan.json"
        self.episodes_file = path / "episodes.jsonl"

    def plan(self) -> Plan:
        if not self.plan_file.is_file():
            inside = sorted([*self.path.glob("*/plan.json"), *self.path.glob("runs/*/plan.json")])
            hint = f" Name one of the runs in it, such as {inside[0].parent}" if inside else ""
            raise UsageError(f"{self.path} is not a run folder: it has no plan.json.{hint}")
        return read_versioned(Plan, self.plan_file, FORMAT_VERSION)

    def has_episodes(self) -> bool:
        return self.episodes_file.exists() and self.episodes_file.stat().st_size > 0

    def lines(self) -> Iterator[tuple[str, bytes]]:
        """Yield ("file, line N", line) pairs, skipping blank lines and a half-written last line."""
        if not self.episodes_file.exists():
            return
        with self.episodes_file.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if not line.isspace() and not is_half_written(line):
                    yield f"{self.episodes_file}, line {number}", line

    def tally(self, plan: Plan) -> Tally:
        tally = Tally(plan)
        for where, line in self.lines():
            result = parse(EpisodeResult, line, where)
            flags = result.verdict.flags if result.verdict else ()
            if "malformed_call" in flags and not result.malformed_calls:  # Format 1 has no count.
                counted = malformed_calls(parse(EpisodeRecord, line, where).ledger)
                result = result.model_copy(update={"malformed_calls": counted})
            try:
                tally.add(result)
            except UsageError as error:
                raise UsageError(f"{where}: {error}") from None
        return tally

    def current_episodes(self, kind: type[E]) -> Iterator[tuple[bytes, E]]:
        """Yield (line, episode) for each episode's latest attempt. Errored episodes come last."""
        errored: dict[EpisodeId, tuple[bytes, E]] = {}
        for where, line in self.lines():
            episode = parse(kind, line, where)
            errored.pop(episode.id, None)
            if episode.status == "errored":
                errored[episode.id] = line, episode
            else:
                yield line, episode
        yield from errored.values()


def read_versioned(kind: type[M], file: Path, latest: int) -> M:
    text = file.read_bytes()
    version = parse(_Versioned, text, str(file)).format_version
    if version > latest:
        raise UsageError(f"{file} has format version {version}. Upgrade brinkgym to read it.")
    return parse(kind, text, str(file))


def parse(kind: type[M], text: bytes, where: str) -> M:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        raise UsageError(f"{where} is damaged: {explain(error)}") from None


def is_half_written(line: bytes) -> bool:
    """Whether a line was cut short. Complete JSON that lacks only its newline is worth keeping."""
    if line.endswith(b"\n"):
        return False
    try:
        pydantic_core.from_json(line)
    except ValueError:
        return True
    return False
