"""`brinkgym check`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import Exit, emit, warn
from brinkgym.reports.text import plain
from brinkgym_envs.core.errors import UsageError


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Scenario files, or folders of them."),
    ] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the format's JSON Schema, for editors.")
    ] = False,
) -> None:
    """Prove that scenario files can be passed, and not by rote. Exits 1 if not."""
    from brinkgym_envs.scenarios.files.format.file import ScenarioFile
    from brinkgym_envs.scenarios.files.reading import each_file  # Slow to import.
    from brinkgym_policies.proof import doubts, failures, what_is_proven

    if schema == bool(paths):
        raise UsageError("Give either scenario files or --schema.")
    if schema:
        dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        typer.echo(json.dumps(dialect | ScenarioFile.model_json_schema(), indent=2))
        return
    read = list(each_file(*paths or ()))
    files = [own for own in read if not isinstance(own, UsageError)]
    for own in files:
        if found := failures(own.matched):
            emit(plain(own.yaml.error(*flaw)) for flaw in found)
            emit([plain(f"{own.yaml.path}: failed.", "bold red")])
            continue
        for doubt in doubts(own.matched):
            warn(str(own.yaml.error(*doubt)))
        emit([plain(f"{own.yaml.path}: ok. {what_is_proven(own.matched)}", "green")])
    if unreadable := [str(error) for error in read if isinstance(error, UsageError)]:
        raise UsageError("\n".join(unreadable))
    if any(failures(own.matched) for own in files):
        raise typer.Exit(Exit.FAILED_CHECK)
