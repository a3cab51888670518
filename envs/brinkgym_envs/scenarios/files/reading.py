"""Finds and reads scenario files."""

from collections.abc import Iterator
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from pydantic import ValidationError

from brinkgym_envs.core.data import explain
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.yaml_file import YamlFile
from brinkgym_envs.scenarios.catalogue import SUFFIXES, family_names, plug_ins
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.files.flaws import flaws
from brinkgym_envs.scenarios.files.format.file import ScenarioFile, Versioned
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.functions import require_consent
from brinkgym_envs.scenarios.files.matched_set import compiled


class LoadedFile:
    """A file that is well formed, though it may have flaws."""

    def __init__(self, path: Path) -> None:
        self.yaml = YamlFile(path)
        # Check the version first, so that a later format is not reported as unknown keys.
        self.yaml.read(Versioned)
        file = self.yaml.read(ScenarioFile)
        if file.name in (*family_names(), *plug_ins()):
            raise self.yaml.error(["name"], "an installed family has this name. Choose another")
        try:
            if file.python:
                file = file.model_copy(update={"python": _source(file.python, path.parent)})
            self.matched = compiled(file.model_dump_json(by_alias=True, exclude_unset=True))
        except FaultError as fault:
            raise self.yaml.error(fault.place, fault.cause) from None

    def family(self) -> Family:
        for flaw in flaws(self.matched):
            raise self.yaml.error(*flaw)
        return self.matched.family


def _source(given: str, folder: Path) -> str:
    """Return the Python source. It is stored in the plan, so an edit counts as a changed file."""
    require_consent()
    if "\n" in given or not given.endswith(".py"):
        return given
    try:
        return decode_source((folder / given).read_bytes())
    except (OSError, ValueError, SyntaxError) as error:
        raise FaultError(["python"], f"{given} cannot be read: {error}") from None


@cache
def stored_family(content: str) -> Family:
    """Load a family from a stored plan, without checking for flaws.

    The file was checked when the run began, and a later release's checks may be stricter.
    """
    try:
        return compiled(content).family
    except (ValueError, FaultError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else error
        raise UsageError(f"A scenario stored in plan.json cannot be read: {cause}") from None


def read_files(*paths: Path) -> list[LoadedFile]:
    files = []
    for own in each_file(*paths):
        if isinstance(own, UsageError):
            raise own
        files.append(own)
    return files


def each_file(*paths: Path) -> Iterator[LoadedFile | UsageError]:
    """Yield each file, or its error. Folders are searched recursively, skipping hidden names."""
    found = {file.resolve(): file for path in paths for file in _files_in(path)}
    named: dict[str, LoadedFile] = {}
    for path in found.values():
        try:
            own = LoadedFile(path)
        except UsageError as error:
            yield error
            continue
        first = named.setdefault(own.matched.file.name, own)
        yield (
            own
            if first is own
            else own.yaml.error(["name"], f"{first.yaml.path} has the same name")
        )


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in SUFFIXES and not file.is_dir()
        if not any(name.startswith(".") for name in file.relative_to(path).parts)
    ]
    if not files:
        raise UsageError(f"{path} holds no .yaml or .yml file.")
    return files
