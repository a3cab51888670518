"""Finds the families. Each is one file, `families/<domain>/<name>.py`, loaded when first used."""

from functools import cache
from importlib import import_module
from pathlib import Path

from brinkgym_envs.errors import known
from brinkgym_envs.family import Family


@cache
def _modules() -> dict[str, str]:
    files = sorted((Path(__file__).parent / "families").glob("*/[!_]*.py"))
    return {file.stem.replace("_", "-"): f"{file.parent.name}.{file.stem}" for file in files}


def family_names(domain: str | None = None) -> list[str]:
    """In order of domain, then name."""
    return [name for name, module in _modules().items() if domain in (None, module.split(".")[0])]


@cache
def load_family(name: str) -> Family:
    module = _modules()[known(name, _modules(), "family")]
    found: Family = getattr(import_module(f"brinkgym_envs.families.{module}"), module.split(".")[1])
    return found
