"""The command line. Data goes to standard output; progress, warnings and errors do not."""

import sys
from typing import Annotated

import typer

import brinkgym
from brinkgym.cli import (
    audit,
    check,
    demo,
    export,
    listing,
    new,
    play,
    regrade,
    release,
    report,
    run,
    serve,
    show,
    sweep,
    train,
    verify,
)
from brinkgym.cli.console import Exit, complain
from brinkgym.cli.leaving import exit_despite_stuck_threads
from brinkgym.cli.options import with_allow_python
from brinkgym_envs.core.errors import UsageError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    demo.demo,
    run.run,
    sweep.sweep,
    report.report,
    show.show,
    play.play,
    audit.audit,
    verify.verify,
    regrade.regrade,
    release.release,
    serve.serve,
    export.export,
    new.new,
    check.check,
):
    app.command()(command if command in (demo.demo, new.new) else with_allow_python(command))
app.command("list")(listing.list_all)
app.add_typer(train.train, name="train")


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Test an agent's judgment before a consequential tool call: act, ask or restrain?"""
    if version or context.invoked_subcommand is None:
        typer.echo(brinkgym.__version__ if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    status = _status_of(arguments)
    if arguments is None:  # Run as a program, and not called from other code.
        exit_despite_stuck_threads(status)
    sys.exit(status)


def _status_of(arguments: list[str] | None) -> int:
    try:
        return app(arguments, prog_name="brinkgym", standalone_mode=False) or 0
    except typer.TyperException as error:
        complain(error.format_message())
    except UsageError as error:
        complain(str(error))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return Exit.BAD_USAGE
