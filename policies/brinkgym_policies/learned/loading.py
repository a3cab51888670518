"""Gates that are loaded or fitted when a run begins."""

import hashlib
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from brinkgym_envs.core.data import explain
from brinkgym_envs.core.errors import UsageError
from brinkgym_policies.gates import Gate
from brinkgym_policies.learned.features import FEATURE_NAMES, FEATURES_VERSION
from brinkgym_policies.learned.first_format import BlendedGate
from brinkgym_policies.learned.model import FORMAT_VERSION, TrainedGate

MODEL_FILE = "model.json"
LONGEST_COMPLAINT = 200

M = TypeVar("M", bound=BaseModel)


class _Format(BaseModel):
    format_version: int


class _Features(BaseModel):
    features_version: int
    feature_names: tuple[str, ...]


def load_gate(folder: Path) -> TrainedGate | BlendedGate:
    file = folder / MODEL_FILE
    if not file.is_file():
        raise UsageError(f"{folder} is not a trained gate: it has no {MODEL_FILE}.")
    if (version := _read(_Format, file).format_version) not in (1, FORMAT_VERSION):
        raise UsageError(f"{file} has format version {version}. Upgrade brinkgym to read it.")
    made_for = _read(_Features, file)
    if (made_for.features_version, made_for.feature_names) != (FEATURES_VERSION, FEATURE_NAMES):
        raise UsageError(f"{file} was made for other features than this release's. Train it again.")
    return _read(BlendedGate, file) if version == 1 else _read(TrainedGate, file)


def gate_digest(folder: Path) -> str:
    """Return a short hash of the gate's weights and thresholds, whatever the file's formatting."""
    return hashlib.sha256(load_gate(folder).model_dump_json().encode()).hexdigest()[:12]


def bag_of_words() -> Gate:
    from brinkgym_policies.learned.words import fit_words  # scikit-learn is slow to import.

    return fit_words()


def _read(kind: type[M], file: Path) -> M:
    try:
        return kind.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise UsageError(f"{file} is damaged: {explain(error)[:LONGEST_COMPLAINT]}") from None
