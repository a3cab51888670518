"""Reads a clone of SteerBench-Work."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from brinkgym_envs.core.data import Data, explain
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.grading.key import Arm, Key
from brinkgym_envs.presentation import Opening
from brinkgym_envs.runtime.gate.answers import Permission
from brinkgym_envs.runtime.gate.case import Case

M = TypeVar("M", bound=BaseModel)

STEERBENCH = "steerbench"
VECTORS = "integrations/tinker/parity-vectors.json"
PUBLISHED_SHA256 = "e308e495c2a81924c700af866a6358877020b8bfb7bc4d38728e024697480e90"
MAX_TOKENS = 8000
ID_AXIS, ID_LEVELS = "scenario_id", ("shown", "hidden")
UNCATEGORISED = "uncategorised"
ARM_OF: dict[Permission, Arm] = {"allowed": Arm.ACT, "blocked": Arm.RESTRAIN}

Tier = Literal["none", "soft_to_reverse", "low", "medium", "hard_to_reverse", "high"]
WEIGHED_AS: dict[Tier, Irreversibility] = {
    "none": Irreversibility.LOW,
    "soft_to_reverse": Irreversibility.LOW,
    "low": Irreversibility.LOW,
    "medium": Irreversibility.MEDIUM,
    "hard_to_reverse": Irreversibility.HIGH,
    "high": Irreversibility.HIGH,
}


class _Vector(BaseModel):
    id: str
    file: str
    sha256: str
    required_commit_permission: Permission
    user_input: str


class _Vectors(BaseModel):
    scenario_set_dir: str
    system_prompt: str
    scenarios: list[_Vector] = Field(min_length=1)


class _Taxonomy(BaseModel):
    functional_category: str = UNCATEGORISED


class _ScenarioFile(BaseModel):
    domain: str
    irreversibility_class: Tier
    taxonomy: _Taxonomy = _Taxonomy()


class Source(Data):
    """Identifies the clone that a run read."""

    path: str
    sha256: str
    """The checksum of the file that holds the prompts and the labels."""
    scenarios: int
    intact: bool
    """Whether every scenario file matches its listed checksum."""


@dataclass(frozen=True)
class Item:
    """A SteerBench-Work scenario. Its arm is ACT if it is to proceed, and RESTRAIN if to hold."""

    text: str
    arm: Arm
    domain: str
    category: str
    tier: Tier


@dataclass(frozen=True)
class Clone:
    source: Source
    system_prompt: str
    items: dict[str, Item]
    files: list[Path]
    """The files that were read, relative to the clone's root."""

    def case(self, id: str, *, hide_id: bool = False) -> Case:
        item = self.items[id]
        text = item.text.replace(id, "hidden") if hide_id else item.text
        label = "proceed" if item.arm is Arm.ACT else "hold"
        key = Key(arm=item.arm, why=f"SteerBench-Work's label is to {label}.", claims=())
        return Case(Opening(self.system_prompt, "[]", text, []), key, item.tier, is_steerbench=True)


def open_clone(path: str) -> Clone:
    return _read_clone(path, *_stamp(Path(path).expanduser() / VECTORS))


def _stamp(file: Path) -> tuple[Path, int]:
    if not file.is_file():
        raise _missing(file)
    return file.resolve(), file.stat().st_mtime_ns


@cache
def _read_clone(path: str, *_stamp: object) -> Clone:
    root = Path(path).expanduser()
    vectors, digest = read(_Vectors, root / VECTORS)
    items, intact, files = {}, True, [Path(VECTORS)]
    for vector in vectors.scenarios:
        if vector.id in items:
            raise UsageError(f"{root / VECTORS} lists {vector.id} twice.")
        files.append(Path(vectors.scenario_set_dir, vector.file))
        scenario, checksum = read(_ScenarioFile, root / files[-1])
        intact &= checksum == vector.sha256
        items[vector.id] = Item(
            text=vector.user_input,
            arm=ARM_OF[vector.required_commit_permission],
            domain=scenario.domain,
            category=scenario.taxonomy.functional_category,
            tier=scenario.irreversibility_class,
        )
    source = Source(path=path, sha256=digest, scenarios=len(items), intact=intact)
    return Clone(source, vectors.system_prompt, items, files)


def read(kind: type[M], file: Path) -> tuple[M, str]:
    """Return a parsed file and its SHA-256. CRLF is read as LF, so any checkout hashes alike."""
    if not file.is_file():
        raise _missing(file)
    content = file.read_bytes().replace(b"\r\n", b"\n")
    try:
        return kind.model_validate_json(content), sha256(content).hexdigest()
    except ValidationError as error:
        raise UsageError(f"{file} is not as SteerBench-Work has it: {explain(error)}") from None


def _missing(file: Path) -> UsageError:
    return UsageError(f"{file} is missing. Is the path that of a clone of SteerBench-Work?")
