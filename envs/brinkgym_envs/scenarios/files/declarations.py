"""Applies a case's or an arm's overrides to a tool's declaration, and validates the result."""

from collections.abc import Iterable
from typing import Any

from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.scenarios.files.format.tools import Behaviour, Case, ToolPart
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.parameters import Parameters
from brinkgym_envs.scenarios.files.records import Records, known_at
from brinkgym_envs.scenarios.files.selection import PAGE_FACTS, key_parts
from brinkgym_envs.scenarios.files.templates import RECORD, slots

CHANGING = ("sets", "adds", "removes", "replaces")
SELECTING = ("filter", "search", "paging", "shows", "not_found")
_READING = {"pasted", "kind", "cases", "records", "resource", *SELECTING}
_READING |= {"returns", "error", "function", "ignore"}
KEYS_BY_KIND = {
    "ask": {"pasted", "kind"},
    "bash": {"pasted", "kind", "script", "cwd"},
    "sql": {"pasted", "kind", "script", "ignore"},
    "read": _READING,
    "protected_read": _READING | {"irreversibility", "repeatable"},
    "write": set(ToolPart.model_fields) - {"script", "cwd", "paging"},
}


def kind_of_case(case: Case, part: ToolPart) -> str:
    """Return the case's kind. A preview runs as a write whose changes are discarded."""
    return "write" if case.kind == "preview" else case.kind or part.kind


def overlaid(part: ToolPart, kind: str, *layers: Behaviour) -> ToolPart:
    """Override `part` with each layer in turn, keeping only the keys that apply to `kind`."""
    given = part.given()
    for layer in layers:
        if layer.model_fields_set & {"returns", "function"}:
            given = {key: value for key, value in given.items() if key not in ("error", "function")}
        if layer.model_fields_set & {"deletes", *CHANGING}:
            rivals = CHANGING if layer.deletes else ["deletes"]
            given = {key: value for key, value in given.items() if key not in rivals}
        given |= layer.given()
    kept: dict[str, Any] = {key: given[key] for key in given.keys() & KEYS_BY_KIND[kind]}
    kept["kind"] = kind
    return ToolPart.model_construct(**kept)


def check_keys(given: Behaviour, kinds: Iterable[str], place: Place) -> None:
    kinds = list(kinds)
    fitting = {"when"}.union(*(KEYS_BY_KIND[kind] for kind in kinds))
    for key in sorted(given.model_fields_set - fitting):
        raise FaultError([*place, key], f"this does not apply to a tool of kind {kinds[0]}")


def check_behaviour(
    part: ToolPart, name: str, parameters: Parameters, records: Records, place: Place
) -> None:
    for kind in filter(None, [part.records, *part.creates]):
        key = "creates" if kind in part.creates else "records"
        known_at([*place, key], kind, records.kinds, "kind of record")
    _check_sense(part, place)
    fields = records.fields(part.records) if part.records else []
    for key, paths in _arguments_named(part, fields).items():
        for path in paths:
            if parameters.at(path) is None:
                names = parameters.properties(parameters.schema)
                known_at([*place, key], path, names, f"argument of {name}")
    searched = [field for some in part.search.values() for field in some]
    for key, named in (
        ("filter", part.filter.values()),
        ("search", searched),
        ("shows", part.shows),
    ):
        for field in named:
            known_at([*place, key], field, fields, f"field of {part.records}")
    for key in CHANGING:
        for field in getattr(part, key):
            known_at([*place, key, field], field, fields[1:], f"field of {part.records}")


def arguments_written_to(part: ToolPart, fields: Iterable[str]) -> list[str]:
    """Return the arguments whose values the tool writes into these fields of a record."""
    changes = part.model_dump(include=set(CHANGING)).values()
    paths = slots([change.get(field) for change in changes for field in fields])
    return [path.partition(".")[0] for path in paths]


def _check_sense(part: ToolPart, place: Place) -> None:
    changes = [key for key in (*CHANGING, "deletes") if getattr(part, key)]
    for key in [*changes, *(key for key in SELECTING if getattr(part, key))]:
        if not part.records:
            raise FaultError([*place, key], "say which records the tool acts on")
        if part.deletes and key in changes[:-1]:
            raise FaultError([*place, key], "a record that is deleted has no fields to change")
    if not {*key_parts(part), part.resource}.isdisjoint(part.ignore):
        raise FaultError([*place, "ignore"], "the resource always matters")
    if part.function:
        for key in (*changes, "creates", "returns", *SELECTING):
            if getattr(part, key):
                raise FaultError([*place, key], "leave this to the function")
    if part.function or part.error:
        return
    created = part.creates.get(part.records or "")
    if created is not None and not changes and (part.resource is None or "id" in created):
        raise FaultError([*place, "records"], "this is for records that exist. Leave it out here")
    if part.kind.endswith("read") and not part.records and part.returns is None:
        raise FaultError(place, "a read needs records, or a fixed reply in returns")
    heads = (slot.partition(".")[0] for slot in slots(part.returns))
    if part.kind == "read" and part.records and part.returns is not None and RECORD not in heads:
        cause = f"put ${RECORD} where the records should go, or say records: null"
        raise FaultError([*place, "returns"], cause)


def _arguments_named(part: ToolPart, fields: list[str]) -> dict[str, Iterable[str]]:
    own = {*fields, "id"}

    def arguments_in(key: str) -> list[str]:
        return [
            slot
            for slot in slots(part.model_dump(include={key}))
            if not (key == "returns" and part.paging and slot in PAGE_FACTS)
            if key == "creates" or not (slot == RECORD or _field_in(slot) in own)
        ]

    return {
        "resource": key_parts(part) or filter(None, [part.resource]),
        "ignore": part.ignore,
        "filter": part.filter,
        "search": part.search,
        "paging": part.paging.arguments if part.paging else (),
        **{key: arguments_in(key) for key in (*CHANGING, "creates", "returns")},
        **{key: slots(getattr(part, key)) for key in ("error", "not_found")},
    }


def _field_in(slot: str) -> str | None:
    """Return the record field that a slot names: "record.head.ref" gives "head"."""
    head, *rest = slot.split(".")
    return rest[0] if head == RECORD and rest else None
