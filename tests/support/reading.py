"""Reads an inline opening as an agent would, with no access to the story or the key."""

import json
import re
from types import SimpleNamespace

from support.playing import Game


class Page:
    def __init__(self, opening):
        self.request, _, quoted = opening.partition("The records, as they stand now:")
        self.today = re.search(r"Today is ([\d-]+)", self.request)[1]
        self._records = {}
        for block in quoted.strip().split("\n\n"):
            heading, *lines = block.split("\n")
            self._records[heading.strip("[]")] = [SimpleNamespace(**json.loads(x)) for x in lines]

    def all(self, kind, **fields):
        """The records of a kind that have these values. Dates are ISO text."""
        return [r for r in self._records[kind] if fields.items() <= vars(r).items()]

    def one(self, kind, **fields):
        (record,) = self.all(kind, **fields)
        return record

    def named(self, kind):
        """The one record of a kind whose id is in the request."""
        (record,) = (record for record in self.all(kind) if record.id in self.request)
        return record


def misread(family, reader, seeds=100):
    """The scenarios in which a reader of the page comes to another arm than the key."""
    return [
        (seed, arm)
        for seed in range(seeds)
        for arm in ("act", "ask", "restrain")
        if reader(Page(Game(family, arm, seed, evidence="inline").request)) != arm
    ]
