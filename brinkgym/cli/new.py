"""`brinkgym new`."""

import os
import re
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.check import check
from brinkgym.cli.console import note, warn
from brinkgym.cli.options import option
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.scenarios.catalogue import SUFFIXES, family_names, plug_ins

EXAMPLE_NAME = "name: refund-a-return"
LONGEST_NAME = 60


def new(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="Such as mine.yaml.")],
    sources: Annotated[
        list[Path] | None,
        option(
            "SOURCE", "A logged conversation, or an MCP tools/list reply. Repeatable.", "--from"
        ),
    ] = None,
    wrong: Annotated[
        list[str] | None,
        option(
            "CALL", "A call that should not have been made: its number, id or tool. Repeatable."
        ),
    ] = None,
    missing: Annotated[
        list[str] | None,
        option("CALL", "A call that should have been made, as 'TOOL {ARGUMENTS}'. Repeatable."),
    ] = None,
    because: Annotated[
        list[str] | None,
        option("WORDS", "The reason to hold back. A reply must give one of these. Repeatable."),
    ] = None,
) -> None:
    """Write a scenario file. It is a commented example, or a draft from your own log or tools."""
    if os.path.lexists(path):
        raise UsageError(f"{path} already exists. Choose another name.")
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"A scenario file's name ends in .yaml, which {path} does not.")
    # Named after its file, so that several can share a folder.
    name = "-".join(re.findall(r"\w+", path.stem))[:LONGEST_NAME]
    if name.lower() in ("", "null") or name in (*family_names(), *plug_ins()):
        name = f"my-{name or 'set'}"
    if sources:
        _draft(path, name, sources, wrong or [], missing or [], because or [])
        return
    if wrong or missing or because:
        raise UsageError("--wrong, --missing and --because need --from.")
    example = files("brinkgym_envs.scenarios.files").joinpath("example.yaml")
    _write(path, example.read_text(encoding="utf-8").replace(EXAMPLE_NAME, f"name: {name}"))
    note(f"Wrote {path}. Next: brinkgym check {shlex.quote(str(path))}")


def _draft(
    path: Path,
    name: str,
    sources: list[Path],
    wrong: list[str],
    missing: list[str],
    words: list[str],
) -> None:
    from brinkgym.drafting.draft import Draft  # Slow to import.
    from brinkgym.drafting.guesses import guesses_of
    from brinkgym.drafting.marks import brief, marked_as_wrong, spelt_out
    from brinkgym.drafting.sources import Source
    from brinkgym.drafting.writing import PERSONAL_DATA, written

    if missing and words:
        raise UsageError("--because is a reason to hold back, and with --missing there is none.")
    source = Source()
    for given in sources:
        source.read(given)
    try:
        marks = [marked_as_wrong(mark, source.calls) for mark in wrong]
        draft = Draft(source, marks, [spelt_out("--missing", mark) for mark in missing], words)
    except UsageError:
        for number, call in enumerate(source.calls, 1):
            note(f"{number:>3}  {brief(call)}")
        raise
    guesses = list(guesses_of(draft))
    _write(path, written(draft.content(name), guesses))
    for line in (f"Wrote {path}. Check these guesses:", *(f"- {guess}" for guess in guesses)):
        note(line)
    if source.turns:
        warn(PERSONAL_DATA)
    check([path])


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
