"""The layout of a release's folder."""

from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints

from brinkgym.runs.folder import RunFolder, read_versioned
from brinkgym.runs.plan import Plan
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.errors import UsageError

FORMAT_VERSION = 1
NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
MANIFEST, LEADERBOARD, PAGE = "release.json", "leaderboard.json", "index.html"
CLONE = "steerbench-work"
"""The folder for the SteerBench-Work files that the runs need.

A released plan stores this path, which is relative to the bundle's root.
"""

Name = Annotated[str, StringConstraints(pattern=f"^{NAME}$")]


class Manifest(Data):
    format_version: int = FORMAT_VERSION
    package_version: str
    name: Name
    created: date
    runs: tuple[Name, ...] = Field(min_length=1)
    published: bool
    """Whether the leaderboard includes SteerBench-Work's published rows."""


class Bundle:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest_file = path / MANIFEST
        self.checksums_file = path / "SHA256SUMS"

    def exists(self) -> bool:
        """Whether the folder is a release, even one that has lost its manifest."""
        is_like_one = self.checksums_file.exists() and (self.path / LEADERBOARD).exists()
        return self.manifest_file.exists() or is_like_one

    def manifest(self) -> Manifest:
        return read_versioned(Manifest, self.manifest_file, FORMAT_VERSION)

    def run(self, name: str) -> RunFolder:
        return RunFolder(self.path / "runs" / name)

    def plans(self) -> dict[Path, Plan]:
        """Map each run's folder to its plan, pointed at this bundle's copy of the clone."""
        folders = map(self.run, self.manifest().runs)
        return {run.path: with_clone(run.plan(), str(self.path / CLONE)) for run in folders}


def check_not_frozen(path: Path) -> None:
    """Refuse a path inside a finished release. A draft has no checksums yet, so it passes."""
    for folder in (path.resolve(), *path.resolve().parents):
        if Bundle(folder).manifest_file.exists() and Bundle(folder).checksums_file.exists():
            raise UsageError(f"Nothing may be written in {folder}, which is a release.")


def plan_of(run: RunFolder) -> Plan:
    """Return a run's plan. If the run is in a bundle, point the plan at the bundle's clone."""
    plan, bundle = run.plan(), Bundle(run.path.parent.parent)
    is_released = plan.source and plan.source.path == CLONE and bundle.exists()
    return with_clone(plan, str(bundle.path / CLONE)) if is_released else plan


def with_clone(plan: Plan, path: str) -> Plan:
    source = plan.source and plan.source.model_copy(update={"path": path})
    return plan.model_copy(update={"source": source})
