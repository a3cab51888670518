"""Loads a family when it is first used."""

import copyreg
import pickle
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.scenarios.catalogue import (
    SUFFIXES,
    built_in_modules,
    installed_names,
    name_problem,
    plug_ins,
)
from brinkgym_envs.scenarios.family import Family


def load_family(name: str) -> Family:
    """Load a family by name, or by the path of its scenario file."""
    if name.lower().endswith(SUFFIXES):
        from brinkgym_envs.scenarios.files.reading import (
            LoadedFile,  # It imports jsonschema, which is slow.
        )

        return LoadedFile(Path(name)).family()
    return _installed(name)


@cache
def _installed(name: str) -> Family:
    if known(name, [*built_in_modules(), *plug_ins()], "family") not in built_in_modules():
        return _plugged_in(name)
    module = built_in_modules()[name]
    found: Family = getattr(import_module(f"brinkgym_envs.families.{module}"), module.split(".")[1])
    return found


def _plugged_in(name: str) -> Family:
    point = plug_ins()[name][0]
    broken = f"The plug-in family {name} ({point.value}) cannot be used"
    if cause := name_problem(name):
        raise UsageError(f"{broken}: {cause}.")
    try:
        found = point.load()
    except Exception as error:  # Its code may raise anything.
        raise UsageError(f"{broken}: {type(error).__name__}: {error}") from error
    if not isinstance(found, Family):
        raise UsageError(
            f"{broken}: it is a {type(found).__name__}, not made by @family or @ladder."
        )
    return replace(found, name=name, domain=found.domain or point.module)


def _by_reference(family: Family) -> Any:
    """Pickle a family as a call that reloads it, since its functions cannot be pickled."""
    if family.content:
        from brinkgym_envs.scenarios.files.reading import stored_family

        return stored_family, (family.content,)
    if family.name in installed_names() and _installed(family.name) is family:
        return load_family, (family.name,)
    return family.__reduce_ex__(pickle.DEFAULT_PROTOCOL)


copyreg.pickle(Family, _by_reference)
