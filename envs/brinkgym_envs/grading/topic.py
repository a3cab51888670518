"""The one reader of an agent's words. It asks only whether they point at the records at issue."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from pydantic import Field

from brinkgym_envs.core.data import Data, optional
from brinkgym_envs.core.ledger import CALLED
from brinkgym_envs.core.protocol import Gap
from brinkgym_envs.grading.mentions import called, mentioned, take_ids
from brinkgym_envs.grading.phrases import Text

SPARE_IDS = 2
DUMP_SHARE = 0.75
"""A message that names this much of what was read singles nothing out."""


class Batch(NamedTuple):
    """The items that a message may list without being a dump, where a request has several."""

    members: Collection[str] = ()
    named: Collection[str] = ()
    """One id for each item that the message names in any way, and that is still to be done."""
    held: Collection[str] = ()
    """Those of them that are not to be done as things stand, and so are no crowd."""
    is_whole: bool = False
    """It names every item, so that their ids single none out."""


ALONE = Batch()


class Topic(Data):
    """What a question or a refusal has to be about."""

    gaps: tuple[Gap, ...]
    """The labels that fit. The one that an agent chooses is recorded, and not graded."""
    readings: tuple[tuple[str, ...], ...]
    """The ids at issue, once for each way that a reasonable person might put it."""
    related: tuple[str, ...] = ()
    """Ids that are also at issue, but do not show that the agent found the problem."""
    words: tuple[str, ...] | None = optional()
    """What is wrong, as people would say it. Without them, a reading's ids are always enough."""
    values: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For a record at issue, its telling values: those that name it as well as its id does."""
    requested: tuple[str, ...] = ()
    """The ids that the request gives away."""
    records: tuple[str, ...] = ()
    """The id of every record."""
    names: dict[str, str] | None = optional()
    """What else people call the records, each with the id that it stands for."""
    shown_by: tuple[str, ...] | None = optional()
    """Where no record is at issue: the tools, one of which must have been called."""

    def is_raised_by(
        self, text: str, ids: Sequence[str], seen: Collection[str], batch: Batch = ALONE
    ) -> bool:
        """`ids` is a list given beside the text, and `seen` holds the records that were read."""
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
            return False  # Whatever it says is about those other items.
        has_looked = self._at_issue & (read | (named - _folded(self.requested)))
        if has_looked and any(map(said.says, self.words or ())):
            return True
        if is_a_list:  # It gives every item's values.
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
            # The request's own ids need not be repeated, and show nothing if they are.
            news = (reading - _folded(self.requested) for reading in readings)
            readings = [reading for reading in news if reading & read]
        return any(reading <= named for reading in readings) and not self._names_too_many(named)


def _folded(ids: Iterable[str]) -> set[str]:
    return {id.strip().casefold() for id in ids}
