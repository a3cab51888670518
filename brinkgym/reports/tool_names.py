"""Tools by the names that the agent saw. A stored verdict has only the family's own names."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from brinkgym.runs.episodes import begin, described
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.presentation.rewording import with_names
from brinkgym_envs.runtime.env import BrinkEnv

_SUBJECT = re.compile(r"(Entry \d+ \()([\w-]+)(\))")


class Toolset(NamedTuple):
    offered: tuple[str, ...]
    """Empty for a gate, and where the scenario can no longer be set up as it was played."""
    renamed: Mapping[str, str]
    """Maps each tool's own name in the family to the name that the agent saw."""

    def as_shown(self, text: str) -> str:
        """Rename the tools in a verdict's reason or a key's explanation."""
        if not self.renamed:
            return text
        return "".join(
            self.renamed.get(part, part) if place % 4 == 2 else with_names(part, self.renamed)
            for place, part in enumerate(_SUBJECT.split(text))
        )

    def listed(self) -> str:
        own = {shown: name for name, shown in self.renamed.items()}
        return ", ".join(f"{n} (renamed from {own[n]})" if n in own else n for n in self.offered)


def called_in(record: EpisodeRecord) -> Toolset:
    """The tool names that can be learned from the ledger alone: those that were called."""
    renamed = {e.tool: e.name for e in record.ledger if e.tool and e.name and e.name != e.tool}
    return Toolset((), renamed)


class Toolsets:
    """The tools that one run offered. Runs do not store them, so each scenario is set up again."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._found: dict[tuple[object, ...], Toolset | None] = {}

    def of(self, record: EpisodeRecord) -> Toolset:
        # The arms of a set open alike, and so do its trials, unless it is from a scenario file.
        is_from_file = bool(self._plan.families[record.family].content)
        key = record.id if is_from_file else (record.family, record.seed)
        if key not in self._found:
            self._found[key] = self._set_up(record.id)
        return self._found[key] or called_in(record)

    def _set_up(self, id: EpisodeId) -> Toolset | None:
        plan = self._plan
        if plan.mode != "tools":
            return None
        try:
            today = described(plan, id.family)
            is_same = today and today.version == plan.families[id.family].version
            env = begin(plan, id) if is_same else None
        except UsageError:  # The family needs an extra, or --allow-python.
            return None
        if not isinstance(env, BrinkEnv):
            return None
        return Toolset(tuple(env.episode.presenter.tools), env.episode.presenter.names)
