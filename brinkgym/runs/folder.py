"""A run folder: plan.json, and episodes.jsonl with a line for each finished episode."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from brinkgym.runs.plan import FORMAT_VERSION, Plan
from brinkgym.runs.record import EpisodeRecord, EpisodeResult
from brinkgym_envs.data import explain
from brinkgym_envs.errors import UsageError

E = TypeVar("E", bound=EpisodeResult)
M = TypeVar("M", bound=BaseModel)


class _Versioned(BaseModel):
    format_version: int


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._plan_file = path / "plan.json"
        self._episodes_file = path / "episodes.jsonl"

    def plan(self) -> Plan:
        if not self._plan_file.is_file():
            raise UsageError(f"{self.path} is not a run folder: it has no plan.json.")
        text, where = self._plan_file.read_bytes(), str(self._plan_file)
        version = _parse(_Versioned, text, where).format_version
        if version > FORMAT_VERSION:
            raise UsageError(f"{where} has format version {version}. Upgrade brinkgym to read it.")
        return _parse(Plan, text, where)

    def episodes(self, kind: type[E]) -> Iterator[E]:
        with self._episodes_file.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.strip():
                    continue
                try:
                    yield _parse(kind, line, f"{self._episodes_file}, line {number}")
                except UsageError:
                    if line.endswith(b"\n"):
                        raise
                    # A last line with no end is still being written, or its writer was killed.

    @contextmanager
    def writing(self, plan: Plan) -> Iterator[Callable[[EpisodeRecord], None]]:
        """Start a run here, and give a function that stores an episode."""
        for taken in filter(Path.exists, [self._plan_file, self._episodes_file]):
            raise UsageError(f"{self.path} already holds {taken.name}. Choose another --out.")
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        file = self._episodes_file.open("xb")

        def store(record: EpisodeRecord) -> None:
            file.write(record.model_dump_json().encode() + b"\n")
            file.flush()

        try:
            with file:
                self._plan_file.write_text(plan.model_dump_json(indent=2) + "\n", encoding="utf-8")
                yield store
        finally:
            # A run that never got going must not stand in the way of the corrected command.
            if self._episodes_file.stat().st_size == 0:
                self._episodes_file.unlink()
                self._plan_file.unlink(missing_ok=True)
                if is_new and not any(self.path.iterdir()):
                    self.path.rmdir()


def _parse(kind: type[M], text: bytes, where: str) -> M:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        raise UsageError(f"{where} is damaged: {explain(error)}") from None
