"""What a command leaves behind."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def complaint(self):
        """The one line of a usage error."""
        assert (self.status, self.out) == (2, ""), self
        (line,) = self.err.splitlines()
        return line


def episodes(folder):
    return [json.loads(line) for line in Path(folder, "episodes.jsonl").read_bytes().splitlines()]


def identities(folder):
    return [(e["family"], e["seed"], e["arm"], e["trial"]) for e in episodes(folder)]


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).glob("[!.]*")}


def start(*arguments, **options):
    """The command line in a process of its own."""
    command = [sys.executable, "-m", "brinkgym", *map(str, arguments)]
    # A test runner started in the background would pass on that it ignores Ctrl-C.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
        )
    finally:
        signal.signal(signal.SIGINT, previous)


def wait_for_lines(process, folder, count):
    file = Path(folder, "episodes.jsonl")
    while not (file.exists() and file.read_bytes().count(b"\n") >= count):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
