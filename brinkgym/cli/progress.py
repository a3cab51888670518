"""Runs plans behind a progress bar."""

import asyncio
import gc
from collections.abc import Sequence

from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from brinkgym.cli.console import err
from brinkgym.runs.budget import Caps
from brinkgym.runs.runner import Runner
from brinkgym.runs.worker import WorkerPool
from brinkgym.runs.writer import RunWriter


def run_with_progress(
    writers: Sequence[RunWriter], pool: WorkerPool, concurrency: int = 1, caps: Caps | None = None
) -> str | None:
    """Returns the reason if the run stopped early."""
    _, *bar = Progress.get_default_columns()
    progress = Progress(
        MofNCompleteColumn(),
        *bar,
        TimeElapsedColumn(),
        console=err,
        transient=True,
        disable=not err.is_terminal,
    )
    task = progress.add_task(
        "",
        total=sum(writer.tally.plan.size for writer in writers),
        completed=sum(writer.tally.settled for writer in writers),
    )
    runner = Runner(writers, pool, concurrency, caps or Caps(), lambda: progress.advance(task))
    # Episodes make many short-lived objects, and few cycles. Collecting at the default pace, past
    # all that litellm holds, takes a large share of a run's time.
    gc.set_threshold(50_000, 20, 100)
    with progress:
        return asyncio.run(runner.run())
