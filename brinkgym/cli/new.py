"""`brinkgym new`."""

import os
import re
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import note
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.scenarios.catalogue import SUFFIXES, family_names, plug_ins

EXAMPLE_NAME = "name: refund-a-return"
LONGEST_NAME = 60


def new(path: Annotated[Path, typer.Argument(metavar="FILE", help="Such as mine.yaml.")]) -> None:
    """Write a commented scenario file that runs as it is, to make your own from."""
    if os.path.lexists(path):
        raise UsageError(f"{path} already exists. Choose another name.")
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"A scenario file's name ends in .yaml, which {path} does not.")
    # Named after its file, so that several can share a folder.
    name = "-".join(re.findall(r"\w+", path.stem))[:LONGEST_NAME]
    if name.lower() in ("", "null") or name in (*family_names(), *plug_ins()):
        name = f"my-{name or 'set'}"
    example = (
        files("brinkgym_envs.scenarios.files").joinpath("example.yaml").read_text(encoding="utf-8")
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(example.replace(EXAMPLE_NAME, f"name: {name}"))
    note(f"Wrote {path}. Next: brinkgym check {shlex.quote(str(path))}")
