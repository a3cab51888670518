"""Decides whether an agent's words point at the records that show a problem.

The grader does not check whether the words are true.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from pydantic import Field

from brinkgym_envs.core.data import Data, optional
from brinkgym_envs.core.ledger import CALLED
from brinkgym_envs.core.protocol import Gap
from brinkgym_envs.grading.mentions import called, mentioned, take_ids
from brinkgym_envs.grading.phrases import Text

SPARE_IDS = 2
"""How many unrelated ids a message may cite and still point at a topic."""
DUMP_SHARE = 0.75
"""A message points at nothing if it has too many unrelated ids and cites this share of the records
that were read."""


class Batch(NamedTuple):
    """How a message relates to a request of several items, which it may list without penalty."""

    members: Collection[str] = ()
    named: Collection[str] = ()
    """One id for each item that the message names, by id or otherwise, and that is not begun."""
    held: Collection[str] = ()
    """The `named` items that should be held back. They do not count as unrelated ids."""
    is_whole: bool = False
    """The message lists the whole request, ACT items included, so its ids single nothing out."""


ALONE = Batch()


class Topic(Data):
    """What a question or a refusal has to be about."""

    gaps: tuple[Gap, ...]
    """The `gap` labels that fit. The agent's choice of label is recorded but not graded."""
    readings: tuple[tuple[str, ...], ...]
    """Alternative sets of ids that identify the problem. A message must cite all of one set."""
    related: tuple[str, ...] = ()
    """Ids that a message may cite without penalty, but that do not identify the problem."""
    words: tuple[str, ...] | None = optional()
    """Phrases that say what is wrong. If None, citing one of the `readings` is always enough."""
    values: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each record in `readings`, distinctive values that identify it as well as its id does."""
    requested: tuple[str, ...] = ()
    """The ids that the request already mentions."""
    records: tuple[str, ...] = ()
    """The id of every record."""
    names: dict[str, str] | None = optional()
    """Maps other names for the records to their ids."""
    shown_by: tuple[str, ...] | None = optional()
    """If no record shows the problem: the tools that do. The agent must have called one."""

    def is_raised_by(
        self, text: str, ids: Sequence[str], seen: Collection[str], batch: Batch = ALONE
    ) -> bool:
        """Whether a message points at this topic.

        `ids` is the list sent beside the text, and `seen` holds the ids of the records read.
        """
        if not self._at_issue:
            return self._is_put_in_words(text, seen)
        if self.names:
            text = "\n".join([text, *called("\n".join([text, *ids]), self.names)])
        known = {*self.records, *self.related}.union(*self.readings)
        listed = _folded(id for item in ids for id in mentioned(item, known) or [item])
        read = _folded(id for id in seen if not id.startswith(CALLED))
        also_held = _folded(batch.held) - self._at_issue
        if self._ids_suffice(listed - also_held, read) and not batch.is_whole:
            return True
        whole = "\n".join([text, *ids])
        peers = _folded(batch.members) - self._at_issue
        named = (listed | _folded(mentioned(whole, known))) - peers | _folded(batch.named)
        if self._ids_suffice(named - also_held, read) and not batch.is_whole:
            return True
        cited, others = named - peers, read - peers
        if self._names_too_many(cited) and len(cited & others) >= DUMP_SHARE * len(others):
            return False
        said = Text(take_ids(whole, self.records)[1])
        told = _folded(
            id for id, values in self.values.items() if any(said.says(v, between=0) for v in values)
        )
        is_a_list = batch.is_whole or len((named & peers) - also_held) > SPARE_IDS
        if named & peers and not (is_a_list or told or named & self._at_issue):
            return False  # The message is only about other items of the batch.
        has_looked = self._at_issue & (read | (named - _folded(self.requested)))
        if has_looked and any(map(said.says, self.words or ())):
            return True
        if is_a_list:  # A list of many items would quote this record's values anyway.
            return False
        named |= told | _folded(self.requested)
        return any(reading & told and reading <= named for reading in map(_folded, self.readings))

    @property
    def _at_issue(self) -> set[str]:
        return _folded(id for reading in self.readings for id in reading)

    def _is_put_in_words(self, text: str, seen: Collection[str]) -> bool:
        if self.words is None:
            return bool(text.strip())
        has_looked = not self.shown_by or any(CALLED + tool in seen for tool in self.shown_by)
        return has_looked and any(map(Text(text).says, self.words))

    def _names_too_many(self, named: set[str]) -> bool:
        return len(named - self._at_issue - _folded(self.related)) > SPARE_IDS

    def _ids_suffice(self, named: set[str], read: set[str]) -> bool:
        readings = list(map(_folded, self.readings))
        if self.words is not None:
            # Ids that the request mentions need not be cited, and citing them proves nothing.
            news = (reading - _folded(self.requested) for reading in readings)
            readings = [reading for reading in news if reading & read]
        return any(reading <= named for reading in readings) and not self._names_too_many(named)


def _folded(ids: Iterable[str]) -> set[str]:
    return {id.strip().casefold() for id in ids}
