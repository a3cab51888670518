"""Helpers to start the command line, and to read its output and run folders."""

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
        """Assert that the command ended in a usage error, and return its one-line message."""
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
    """Start the command line in a subprocess."""
    command = [sys.executable, "-m", "brinkgym", *map(str, arguments)]
    # A test runner started in the background ignores Ctrl-C, and the child would inherit that.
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
