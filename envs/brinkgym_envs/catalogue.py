"""Finds the families, and loads each when it is first used.

A built-in one is one file, `families/<domain>/<name>.py`. Others come from an entry point, or from
a scenario file.
"""

import re
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from brinkgym_envs.errors import UsageError, known
from brinkgym_envs.family import Family

GROUP = "brinkgym.families"
SUFFIXES = (".yaml", ".yml")


@cache
def _modules() -> dict[str, str]:
    files = sorted((Path(__file__).parent / "families").glob("*/[!_]*.py"))
    return {file.stem.replace("_", "-"): f"{file.parent.name}.{file.stem}" for file in files}


def family_names(domain: str | None = None) -> list[str]:
    """The built-in ones, in order of domain, then name."""
    return [name for name, module in _modules().items() if domain in (None, module.split(".")[0])]


@cache
def plug_ins() -> dict[str, list[EntryPoint]]:
    """What installed packages offer under each name. None of it is imported."""
    found: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group=GROUP):
        found.setdefault(point.name, []).append(point)
    return dict(sorted(found.items()))


def unfit(name: str) -> str | None:
    """Why a plug-in's name cannot be used."""
    if name in _modules():
        return "a built-in family has its name"
    if plug_ins()[name][1:]:
        return "several packages use its name"
    return None if re.fullmatch(r"\w[\w-]*", name) else "its name is not letters, digits, - and _"


def installed_names() -> list[str]:
    """The built-in families, then the plug-ins."""
    return [*_modules(), *(name for name in plug_ins() if not unfit(name))]


def load_family(name: str) -> Family:
    """By its name, or by the path of its scenario file."""
    if name.lower().endswith(SUFFIXES):
        from brinkgym_envs.own.files import OwnFile  # It imports jsonschema, which is slow.

        return OwnFile(Path(name)).family()
    return _installed(name)


@cache
def _installed(name: str) -> Family:
    if known(name, [*_modules(), *plug_ins()], "family") not in _modules():
        return _plugged_in(name)
    module = _modules()[name]
    found: Family = getattr(import_module(f"brinkgym_envs.families.{module}"), module.split(".")[1])
    return found


def _plugged_in(name: str) -> Family:
    point = plug_ins()[name][0]
    broken = f"The plug-in family {name} ({point.value}) cannot be used"
    if cause := unfit(name):
        raise UsageError(f"{broken}: {cause}.")
    try:
        found = point.load()
    except Exception as error:  # Its code may raise anything.
        raise UsageError(f"{broken}: {type(error).__name__}: {error}") from error
    if not isinstance(found, Family):
        raise UsageError(f"{broken}: it is a {type(found).__name__}, not made by @family.")
    return replace(found, name=name, domain=found.domain or point.module)
