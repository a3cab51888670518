"""What a command leaves behind."""

import json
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
