"""Runs scripts on a small world, outside any scenario."""

from datetime import date

from brinkgym_envs.core.executor import execute
from brinkgym_envs.core.world import World

TODAY = date(2028, 3, 4)


class Console:
    def __init__(self, tool, records):
        self.tool, self.world = tool, World(TODAY, records)
        self.effects = set()

    def __call__(self, script):
        (argument,) = self.tool.schema["function"]["parameters"]["properties"]
        run = execute(self.tool, {argument: script}, self.world)
        self.world, self.result = run.world, run.result
        self.effects |= {(e.operation, e.resource, e.detail) for e in run.effects}
        return run.result.reply
