"""Plays what is left of a run, or of the runs of a sweep, for as long as the caps allow."""

import errno
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager, suppress
from datetime import datetime
from math import isfinite
from pathlib import Path
from typing import NoReturn

import typer

from brinkgym.cli.checks import CheckOptions
from brinkgym.cli.console import Exit, note, warn
from brinkgym.cli.options import InvocationOptions
from brinkgym.cli.progress import run_with_progress
from brinkgym.cli.report import print_report
from brinkgym.reports.report import report_of
from brinkgym.runs.budget import Caps
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.players import RunSpec
from brinkgym.runs.pools import open_pool
from brinkgym.runs.tally import Tally
from brinkgym.runs.writer import writing
from brinkgym.sweeps.stored import Design, SweepFolder
from brinkgym_agents.pricing import listed_price
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.runtime.applicability import unused_tool_names

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def play_runs(
    path: Path,
    specs: Sequence[RunSpec],
    options: InvocationOptions,
    checks: CheckOptions,
    design: Design | None = None,
) -> None:
    """Play the runs, print the report, and set the exit status. `design` is given for a sweep."""
    sweep = SweepFolder(path)
    folders = sweep.cells(design) if design else [RunFolder(path)]
    caps, stopped = Caps(options.max_cost, options.max_total_tokens), None
    try:
        with ExitStack() as stack:
            writers = [
                stack.enter_context(writing(folder, spec.plan))
                for folder, spec in zip(folders, specs, strict=True)
            ]
            for kept in filter(None, (writer.earlier for writer in writers)):
                note(f"Regraded, since an older grader judged it. The run as it was is in {kept}")
            tallies = [writer.tally for writer in writers]
            for tally in tallies:
                _check_cost_cap(caps.cost, tally.plan)
            if design:
                stack.enter_context(sweep.saving_design(design))
            done, size = sum(t.settled for t in tallies), sum(t.plan.size for t in tallies)
            if done:
                note(f"Resuming: {done} of {size} episodes are already done.")
            if done < size:
                # A user's agent may change directory, and our paths may be relative.
                workers = options.workers, options.ray_address, options.episode_timeout
                with _resumable(path, tallies), chdir("."), open_pool(specs, *workers) as pool:
                    stopped = run_with_progress(writers, pool, options.concurrency, caps)
    except KeyboardInterrupt:
        _leave_incomplete(path, tallies, "it was interrupted")
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        _leave_incomplete(path, tallies, f"the folder cannot grow ({error.strerror})")

    by_folder = {folder.path: tally for folder, tally in zip(folders, tallies, strict=True)}
    report = report_of(by_folder, [sweep] if sweep.design_file.exists() else [])
    print_report(report)
    if any(tally.settled < tally.plan.size for tally in tallies):
        with suppress(typer.Exit):
            checks.apply(report.runs)
        _leave_incomplete(path, tallies, stopped or "some episodes errored")
    note(f"Stored in {path}")
    checks.apply(report.runs)


def warn_of_unused_names(plans: Sequence[Plan]) -> None:
    unused = {
        name
        for plan in plans
        if not plan.source
        for name in unused_tool_names(map(plan.family, plan.families), plan.axes)
    }
    if unused:
        warn(f"These families have no tool named {', '.join(sorted(unused))}.")


def new_folder(title: str) -> Path:
    name = re.sub(r"[^A-Za-z0-9.]+", "-", title)[:80]
    path = stem = Path("runs", f"{datetime.now():%Y%m%d-%H%M%S}-{name}")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}")
    return path


def _check_cost_cap(cap: float | None, plan: Plan) -> None:
    if cap is not None and not isfinite(cap):
        raise UsageError("--max-cost must be a number of dollars.")
    if cap is None or plan.settings is None or plan.price:
        return
    if listed_price(plan.agent) is None:
        raise UsageError(
            f"--max-cost needs a price, and none is known for {plan.agent}. "
            "Give --price IN,OUT in dollars for a million tokens, or use --max-total-tokens."
        )


@contextmanager
def _resumable(path: Path, tallies: Sequence[Tally]) -> Iterator[None]:
    """If a quota or a key runs out part-way, tell the user that the run can be resumed."""
    try:
        yield
    except UsageError as error:
        if any(tally.settled or tally.errored for tally in tallies):
            raise UsageError(f"{error} {_how_to_resume(path, tallies)}") from None
        raise


def _leave_incomplete(path: Path, tallies: Sequence[Tally], cause: str) -> NoReturn:
    note(f"Incomplete, because {cause}. {_how_to_resume(path, tallies)}")
    raise typer.Exit(Exit.INCOMPLETE)


def _how_to_resume(path: Path, tallies: Sequence[Tally]) -> str:
    if all(tally.plan.can_resume for tally in tallies):
        return f"To resume, repeat the command with --out {path}"
    return f"It is stored in {path}. Only a run that has an --agent-version can be resumed."
