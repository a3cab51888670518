"""Writes a run folder so that it can be resumed after a kill at any moment."""

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import filelock

from brinkgym.releases.bundle import check_not_frozen
from brinkgym.replacing import replace_file
from brinkgym.runs.folder import RunFolder, is_half_written
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.record import EpisodeResult
from brinkgym.runs.regrading import regraded_plan, revisions
from brinkgym.runs.resume import progress_of
from brinkgym.runs.tally import Tally
from brinkgym_envs.core.errors import UsageError


class RunWriter:
    def __init__(
        self, folder: RunFolder, tally: Tally, file: BinaryIO, earlier: Path | None
    ) -> None:
        self.tally = tally
        self.earlier = earlier
        """If the run has just been regraded, the folder that holds the original."""
        self._folder = RunFolder(folder.path.absolute())
        self._file = file
        self._plan_is_saved = folder.plan() == tally.plan

    def store(self, result: EpisodeResult, line: bytes) -> None:
        self.save_plan()
        written = 0
        try:
            while written < len(line):
                written += self._file.write(line[written:])
        except OSError:
            # Remove the partial line, or a later write would be joined onto it.
            self._file.truncate(self._file.seek(-written, os.SEEK_END))
            raise
        self.tally.add(result)

    def errored_lines(self) -> dict[EpisodeId, bytes]:
        """Return the stored line of each errored episode, oldest first."""
        current = self._folder.current_episodes(EpisodeResult) if self.tally.errored else ()
        return {result.id: line for line, result in current if result.status == "errored"}

    def save_plan(self) -> None:
        """Write the plan if it changed.

        This is delayed so that a finished run stays complete if an attempt to extend it fails.
        """
        if not self._plan_is_saved:
            _write_plan(self._folder, self.tally.plan)
            self._plan_is_saved = True


@contextmanager
def writing(folder: RunFolder, plan: Plan) -> Iterator[RunWriter]:
    """Start this plan's run in the folder, or continue it."""
    check_not_frozen(folder.path)
    with _locked(folder):
        tally = progress_of(folder, plan)
        earlier = None
        if folder.plan_file.exists() and folder.plan().has_older_grading:
            earlier = _regrade_in_place(folder)
            tally = progress_of(folder, plan)
        try:
            if not folder.plan_file.exists():
                _write_plan(folder, plan)
            with folder.episodes_file.open("a+b", buffering=0) as file:
                _mend_last_line(file)
                writer = RunWriter(folder, tally, file, earlier)
                yield writer
                writer.save_plan()
                os.fsync(file.fileno())
        finally:
            _tidy(folder, tally)


def _regrade_in_place(folder: RunFolder) -> Path:
    """Regrade the run so that one grader judges all of it. Return the folder of the original.

    Each step is safe to repeat after a kill.
    """
    plan = folder.plan()
    kept = RunFolder(folder.path / f"grading-{plan.grading_version}")
    if not kept.plan_file.exists():
        kept.path.mkdir(exist_ok=True)
        replace_file(kept.episodes_file, (line for _, line in folder.lines()))
        replace_file(kept.plan_file, [folder.plan_file.read_bytes()])
    replace_file(folder.episodes_file, (new.line() for _, new in revisions(folder, plan)))
    _write_plan(folder, regraded_plan(plan))
    return kept.path


@contextmanager
def _locked(folder: RunFolder) -> Iterator[None]:
    is_new = not folder.path.exists()
    folder.path.mkdir(parents=True, exist_ok=True)
    lock_file = folder.path / ".lock"
    try:
        lock = filelock.FileLock(lock_file).acquire(blocking=False)
    except filelock.Timeout:
        raise UsageError(f"Another process is writing to {folder.path}.") from None
    try:
        with lock:
            yield
    finally:
        if is_new and not folder.plan_file.exists():
            with suppress(OSError):
                lock_file.unlink(missing_ok=True)
                folder.path.rmdir()


def _tidy(folder: RunFolder, tally: Tally) -> None:
    if not folder.has_episodes():
        # Remove an empty run, so that a corrected command can use the same folder.
        folder.episodes_file.unlink(missing_ok=True)
        folder.plan_file.unlink(missing_ok=True)
    elif tally.superseded:
        with suppress(OSError):  # On a full disk, leave the superseded lines. Readers skip them.
            current = folder.current_episodes(EpisodeResult)
            replace_file(folder.episodes_file, (line for line, _ in current))


def _mend_last_line(file: BinaryIO) -> None:
    if not file.seek(0, os.SEEK_END):
        return
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        start = content.rfind(b"\n") + 1
        last = content[start:]
    if is_half_written(last):
        file.truncate(start)
        file.seek(start)
    else:
        file.write(b"\n")


def _write_plan(folder: RunFolder, plan: Plan) -> None:
    replace_file(folder.plan_file, [plan.model_dump_json(indent=2).encode(), b"\n"])
