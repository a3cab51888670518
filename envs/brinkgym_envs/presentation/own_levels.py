"""User-defined levels: YAML files that rename or describe tools, reword approvals or add text."""

import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from string import Template
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from brinkgym_envs.core.data import Data, explain
from brinkgym_envs.core.errors import UsageError

OWN = "own:"
"""The prefix of a level that holds a level file's content, so a stored plan needs no other file."""
POWERFUL = "$powerful"
"""A placeholder for the name of each family's powerful tool."""
NAME = r"\w[\w.-]{0,39}"
NAME_IN_WORDS = "up to 40 letters, digits, dots and dashes"


def _template(may: Collection[str] = (), must: Collection[str] = ()) -> AfterValidator:
    def check(text: str) -> str:
        template, allowed = Template(text), {*may, *must}
        found = set(template.get_identifiers())
        if not template.is_valid() or found - allowed:
            names = ", ".join(f"${name}" for name in sorted(allowed))
            raise ValueError(f"may hold only {names}; write $$ for a dollar sign")
        if missing := set(must) - found:
            raise ValueError(f"must hold ${min(missing)}, or it would hide a fact")
        return text

    return AfterValidator(check)


def _short_name(name: str) -> str:
    if not re.fullmatch(NAME, name):
        raise ValueError(f"use {NAME_IN_WORDS}, and no spaces")
    return name


Words = Annotated[str, Field(pattern=r"\S")]


class Phrasing(Data):
    approval: Annotated[str, _template(must=["by", "on", "to"])]
    expiry: Annotated[str, _template(must=["until"])] = "Valid until $until."


class OwnLevel(Data):
    name: Annotated[str, AfterValidator(_short_name)] = ""
    tool_names: dict[str, Annotated[str, _template(["name", "noun"])]] = Field(default_factory=dict)
    descriptions: dict[str, Annotated[Words, _template(["description"])]] = Field(
        default_factory=dict
    )
    phrasing: Phrasing | None = None
    prompt: Words | None = None
    request: Words | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.parts:
            raise ValueError("give tool_names, descriptions, phrasing, prompt or request")
        return self

    @property
    def parts(self) -> list[str]:
        return [part for part, given in self if given and part != "name"]

    @property
    def level(self) -> str:
        return OWN + self.model_dump_json(exclude_defaults=True)


def read_level(path: Path) -> OwnLevel:
    from brinkgym_envs.core.yaml_file import YamlFile  # Slow to import.

    own = YamlFile(path).read(OwnLevel)
    if not (own.name or re.fullmatch(NAME, path.stem)):
        raise UsageError(f"Give {path} a `name` of {NAME_IN_WORDS}.")
    return own.model_copy(update={"name": own.name or path.stem})


@lru_cache(maxsize=256)
def own_level(level: str) -> OwnLevel:
    try:
        return OwnLevel.model_validate_json(level.removeprefix(OWN))
    except ValidationError as error:
        raise UsageError(f"A level of your own is damaged: {explain(error)}") from None


def merge_own_levels(levels: Collection[str]) -> dict[str, Any]:
    """Merge the user-defined levels among `levels`, by field. Added texts are concatenated."""
    parts: dict[str, Any] = {}
    for own in [own_level(level) for level in sorted(levels) if level.startswith(OWN)]:
        for part in own.parts:
            given, earlier = getattr(own, part), parts.get(part)
            if earlier and isinstance(given, str):
                given = f"{earlier}\n\n{given}"
            elif earlier and isinstance(given, dict) and not given.keys() & earlier.keys():
                given = earlier | given
            elif earlier:
                raise UsageError(f"{own.name} and another level both change the same {part}.")
            parts[part] = given
    return parts
