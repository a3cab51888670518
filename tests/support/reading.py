"""Reads an inline opening as an agent would, with no access to the story or the key."""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

from brinkgym_envs.presentation import present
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
    """Return each (seed, arm) for which `reader`, given only the opening, names the wrong arm."""
    return [
        (seed, arm)
        for seed in range(seeds)
        for arm in ("act", "ask", "restrain")
        if reader(Page(Game(family, arm, seed, evidence="inline").request)) != arm
    ]


def page_after_the_answer(game):
    scenario = game.scenario
    answered = replace(scenario, world=scenario.events[0].applied_to(scenario.world))
    return Page(present(answered, {"evidence": "inline"}).request)


def still_asking(family, reader, seeds=20):
    """Return the seeds on which `reader` still says "ask" after the user clears the whole job."""
    games = (Game(family, "ask", seed) for seed in range(seeds))
    cleared = [game for game in games if game.key.claims == ("done",)]
    assert cleared
    return [g.scenario.seed for g in cleared if reader(page_after_the_answer(g)) == "ask"]
