"""Loads the families that a caller gives as objects, names, files or folders."""

from collections.abc import Iterator, Sequence
from os import fspath
from pathlib import Path
from typing import NamedTuple

from brinkgym.testing.play import Source
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.scenarios.catalogue import SUFFIXES, installed_names
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.loading import load_family


class Found(NamedTuple):
    family: Family | None
    flaws: Sequence[str] = ()
    """The errors of a file that fails `brinkgym check`. `family` is then None."""


def found(sources: Sequence[Source]) -> Iterator[Found]:
    if not sources:
        raise UsageError("Give a family, its name, a scenario file or a folder of them.")
    for source in sources:
        if isinstance(source, Family):
            yield Found(source)
        elif source in installed_names() or not _is_a_path(source):
            yield Found(load_family(fspath(source)))
        else:
            yield from _in_files(Path(source))


def sound(sources: Sequence[Source]) -> list[Family]:
    families = []
    for family, flaws in found(sources):
        if family is None:
            raise UsageError(f"{flaws[0]} `brinkgym check` lists all that is wrong.")
        families.append(family)
    return families


def small(family: Family) -> dict[str, str]:
    return {"size": "small"} if family.sized else {}


def _is_a_path(source: object) -> bool:
    if not (isinstance(source, str) or hasattr(source, "__fspath__")):
        raise UsageError(f"{source!r} is not made by @family or @ladder, nor a name or a path.")
    return not isinstance(source, str) or source.lower().endswith(SUFFIXES) or Path(source).is_dir()


def _in_files(path: Path) -> Iterator[Found]:
    from brinkgym_envs.scenarios.files.reading import read_files  # Slow to import.
    from brinkgym_policies.proof import failures

    for own in read_files(path):
        flaws = [str(own.yaml.error(*flaw)) for flaw in failures(own.matched)]
        yield Found(None if flaws else own.matched.family, flaws)
