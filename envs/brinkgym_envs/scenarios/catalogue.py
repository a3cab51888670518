"""The names of the installed families.

Each built-in family is one file, `families/<domain>/<name>.py`. Plug-ins use an entry point.
"""

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

GROUP = "brinkgym.families"
LADDERS, FIELD = "ladders", "field"
FIELD_DOMAINS = ("conversations", "database", "shell")
SUFFIXES = (".yaml", ".yml")


@cache
def built_in_modules() -> dict[str, str]:
    files = sorted((Path(__file__).parent.parent / "families").glob("*/[!_]*.py"))
    return {file.stem.replace("_", "-"): f"{file.parent.name}.{file.stem}" for file in files}


def family_names(domain: str | None = None) -> list[str]:
    """List one domain's families, or by default the core families, by domain and then name.

    `domain` may also be "ladders" or "field".
    """
    folders = {name: module.split(".")[0] for name, module in built_in_modules().items()}
    if domain is None:
        return [name for name, at in folders.items() if at not in (LADDERS, *FIELD_DOMAINS)]
    wanted = FIELD_DOMAINS if domain == FIELD else [domain]
    return [name for name, at in folders.items() if at in wanted]


@cache
def plug_ins() -> dict[str, list[EntryPoint]]:
    """Map each plug-in family's name to its entry points, without importing them."""
    found: dict[str, list[EntryPoint]] = {}
    for point in entry_points(group=GROUP):
        found.setdefault(point.name, []).append(point)
    return dict(sorted(found.items()))


def name_problem(name: str) -> str | None:
    """Return the reason that a plug-in's name cannot be used, or None if it can."""
    if name in built_in_modules():
        return "a built-in family has its name"
    if plug_ins()[name][1:]:
        return "several packages use its name"
    return None if re.fullmatch(r"\w[\w-]*", name) else "its name is not letters, digits, - and _"


def installed_names() -> list[str]:
    """The built-in families, then the plug-ins."""
    return [*built_in_modules(), *(name for name in plug_ins() if not name_problem(name))]
