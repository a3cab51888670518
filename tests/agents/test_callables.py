"""Frameworks read a tool's schema back from its function's signature."""

import pytest
from pydantic import TypeAdapter, ValidationError

from brinkgym_agents.custom.callables import as_function

EDIT = {
    "type": "object",
    "properties": {
        "old-text": {"type": "string", "description": "What to find."},
        "count": {"type": ["integer", "null"]},
        "then": {"$ref": "#/$defs/edit"},
    },
    "required": ["old-text"],
}
PARAMETERS = {
    "type": "object",
    "properties": {
        "edits": {"type": "array", "items": {"$ref": "#/$defs/edit"}},
        "note": {"type": "string", "nullable": True},
        "labels": {"type": "object"},
    },
    "required": ["edits", "note"],
    "$defs": {"edit": EDIT},
}


@pytest.fixture
def types():
    function = as_function({"function": {"name": "edit", "parameters": PARAMETERS}}, print)
    return {name: TypeAdapter(kind) for name, kind in function.__annotations__.items()}


def test_objects_inside_a_list_keep_their_fields(types):
    schema = types["edits"].json_schema()
    edit = schema["$defs"][schema["items"]["$ref"].rpartition("/")[2]]
    assert (list(edit["properties"]), edit["required"]) == (list(EDIT["properties"]), ["old-text"])
    assert edit["properties"]["old-text"]["description"] == "What to find."


def test_values_pass_through_as_plain_json(types):
    edits = [{"old-text": "a", "count": None, "then": {"old-text": "b"}}]
    assert types["edits"].validate_python(edits) == edits
    assert types["note"].validate_python(None) is None
    assert types["labels"].validate_python({"any": 1}) == {"any": 1}
    with pytest.raises(ValidationError):
        types["edits"].validate_python([{"count": 1}])
