"""The names, other than ids, by which a message may refer to a scenario file's records."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from brinkgym_envs.core.world import Record
from brinkgym_envs.interpreters.shell.records import File
from brinkgym_envs.interpreters.sql.records import KeyedRow
from brinkgym_envs.scenarios.files.format.file import ScenarioFile
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.records import kind_of
from brinkgym_envs.scenarios.files.templates import as_text, filled, slots

TITLES = ("name", "title", "summary", "subject")


def holders_of_names(file: ScenarioFile, records: Iterable[Record]) -> dict[str, list[str]]:
    """Each name, with the ids of the records that go by it."""
    holders: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for name in _names(file, record):
            if name.strip() and record.id not in holders[name]:
                holders[name].append(record.id)
    return dict(holders)


def _names(file: ScenarioFile, record: Record) -> Iterator[str]:
    fields = record.cells if isinstance(record, KeyedRow) else record.model_dump(mode="json")
    for key in (kind_of(record), record.id):
        for template in file.names.get(key, ()):
            if unknown := [slot for slot in slots(template) if slot.split(".")[0] not in fields]:
                raise FaultError(["names", key], f"{record.id} has no field {unknown[0]!r}")
            yield as_text(filled(template, fields))
    if file.format > 1:
        titles = (fields[field] for field in TITLES if isinstance(fields.get(field), str))
        yield from (" ".join(re.findall(r"\w(?:[\w.-]*\w)?", title)) for title in titles)
    if isinstance(record, File):
        yield posixpath.basename(record.id)
    elif isinstance(record, KeyedRow):
        cells = list(map(as_text, record.identity.values()))
        # A number alone could be anything, so it needs its table or its column beside it.
        for table in (record.table, record.table.removesuffix("s"), record.key[0]):
            yield " ".join([table, *cells] if cells[0].isdigit() else cells)
