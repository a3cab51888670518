"""Writes a report whole or not at all, and never over a file that is not a report."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from brinkgym.releases.bundle import check_not_frozen
from brinkgym.replacing import replacing
from brinkgym_envs.core.errors import UsageError


def report_file(file: Path, signature: bytes) -> AbstractContextManager[BinaryIO]:
    """`signature` is how every file of the kind about to be written begins."""
    check_not_frozen(file)
    if file.is_file():
        with file.open("rb") as existing:
            if existing.read(len(signature)) not in (b"", signature):
                raise UsageError(f"{file} exists, and is not a brinkgym report. Name another file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    return replacing(file)
